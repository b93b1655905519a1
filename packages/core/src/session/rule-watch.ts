import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Doc } from '../contract/doc.ts';
import type { Action } from '../contract/game.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { RULES_FILE } from '../contract/settings/model.ts';
import { actionText, type Step, stepsTo } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { revealJson } from '../lib/secrets.ts';
import { damaged } from '../lib/stored-file.ts';
import { counted, oneLine } from '../lib/text.ts';
import { readDocs } from '../perception/docs.ts';
import { readChecks, type StoredCheck } from '../rules/checks.ts';
import { isDocumented, isSameStatement, statementsIn } from '../rules/documented.ts';
import { readRules, ruleId, ruleName, type StoredRule, sentenceAgainst, sentencesOf } from '../rules/file.ts';
import type { RuleGroup, RuleListener, WatchedRule } from '../rules/group.ts';
import type { RuleLanguage } from '../rules/language.ts';
import type { ObservedViolation } from './oracle-runner.ts';
import type { Session } from './session.ts';

/** What came of proposing a rule. With a `problem`, it was not kept. */
export interface RuleTrial {
  id?: string;
  problem?: string;
  applied: number;
  broken: number;
  /** For whoever proposed it. */
  summary: string;
}

/** A new rule is tried on this many of a run's first steps, and on up to as many of its latest. */
const KEPT_STEPS = 2_000;
const MOST_FORESEEN_ACTIONS = 200;

/** The accepted and the proposed rules of one session, and how each has fared. */
export class RuleWatch<State> {
  /** The accepted checks of the first release, each with its worst result. */
  readonly checks = new Map<StoredCheck, 'untested' | 'held' | 'broken'>();
  readonly groups: RuleGroup<State>[] = [];
  /** Confirmed bugs that need no rule to be seen, such as crashes, each with the lines of play that led to it. */
  readonly reached = new Map<string, { rule: StoredRule; ends: Step<State>[] }>();
  /** The game's design documents, once there is a rule. They are read in player mode too, where no player sees them. */
  docs: readonly Doc[] = [];
  isDocumented: (sentence: string) => boolean = () => true;
  /** Set by the oracle. */
  listener: RuleListener<State> = () => {};
  private readonly session: Session<State>;
  private readonly steps: Step<State>[] = [];
  private loading: Promise<void> | undefined;
  private opened: RuleLanguage<State> | undefined;

  constructor(session: Session<State>) {
    this.session = session;
  }

  /** Reads the committed files, once. A game with no rules never loads the sandbox. */
  load(): Promise<void> {
    this.loading ??= this.readCommitted();
    return this.loading;
  }

  get language(): RuleLanguage<State> {
    if (!this.opened) throw new TaskError('internal', 'the language of rules is not loaded yet');
    return this.opened;
  }

  async open(): Promise<RuleLanguage<State>> {
    const { session } = this;
    if (this.opened) return this.opened;
    this.docs = await readDocs(session);
    this.isDocumented = isDocumented(this.docs);
    const { openRuleLanguage } = await import('../rules/language.ts');
    this.opened = await openRuleLanguage({
      offered: (at) => session.offered(at),
      hidden: session.game.profile?.hide?.length ? session.perception.hidden : undefined,
      setup: session.settings.setup,
    });
    return this.opened;
  }

  /** Whether the docs have its sentences, if it is from them. */
  isCurrent(rule: StoredRule): boolean {
    return !rule.doc || sentencesOf(rule).every(this.isDocumented);
  }

  /** Each rule that has not been withdrawn. */
  results(): WatchedRule<State>[] {
    return this.groups.flatMap(({ rules }) => rules.filter(({ withdrawn }) => !withdrawn));
  }

  /** The steps so far, as far as they are kept. */
  played(): Step<State>[] {
    return this.session.resets > 0 ? [...new Set([...this.steps, ...stepsTo(this.session.current, -1)])] : [];
  }

  hear(step: Step<State>): void {
    const { goal, settings } = this.session;
    // Nothing proposes rules in a task with no model.
    if ((!goal || settings.model.name) && step.by !== 'return' && step.by !== 'proof') this.steps.push(step);
    if (this.steps.length > KEPT_STEPS * 2) this.steps.splice(KEPT_STEPS, KEPT_STEPS / 2);
    for (const group of this.groups) group.hear(step, this.listener);
  }

  /** Tries proposed rules on the steps so far, and watches them from now on. One that is watched already stays as it is. */
  async adopt(rules: readonly StoredRule[]): Promise<WatchedRule<State>[]> {
    await this.load();
    const language = await this.open();
    const { RuleGroup } = await import('../rules/group.ts');
    const known = new Map(this.results().map((rule) => [rule.id, rule]));
    const fresh = new Map(rules.filter((rule) => !known.has(ruleId(rule))).map((rule) => [ruleId(rule), rule]));
    const group = new RuleGroup(language, [...fresh.values()], () => 'proposed');
    for (const step of fresh.size > 0 ? this.played() : []) group.hear(step, this.listener);
    if (fresh.size > 0) this.groups.push(group);
    for (const rule of group.rules) known.set(rule.id, rule);
    return rules.map((rule) => known.get(ruleId(rule)) as WatchedRule<State>);
  }

  async propose(draft: { sentence: string; when?: string; expect: string; remember?: string }): Promise<RuleTrial> {
    const language = await this.open();
    const refusal = (problem: string): RuleTrial => ({
      problem,
      applied: 0,
      broken: 0,
      summary: `Not kept: ${problem}`,
    });
    const [sentence, when, remember] = [draft.sentence, draft.when, draft.remember].map(
      (text) => text?.trim() || undefined,
    );
    const code = { when, expect: draft.expect.trim(), remember };
    const problem = sentence ? language.problemWith(code) : 'a rule needs a sentence that says what it tests';
    if (problem || !sentence) return refusal(problem as string);
    const source = statementsIn(this.docs).find(({ text }) => isSameStatement(text, sentence));
    const stored = { game: this.session.game.name, doc: source?.file, sentence: source?.text ?? sentence, ...code };
    const [rule] = (await this.adopt([stored])) as [WatchedRule<State>];
    const { id, applied, broken, firstBreak, firstError } = rule;
    const error = firstError && `after "${oneLine(actionText(firstError.step.action))}", ${firstError.verdict.problem}`;
    // One that sees a bug is worth keeping, even if there are steps that it cannot judge.
    if (error && rule.standing === 'proposed' && !this.isBroken(rule)) {
      this.withdraw(id);
      return refusal(error);
    }
    const evidence =
      firstBreak && `, first after "${oneLine(actionText(firstBreak.step.action))}": ${firstBreak.verdict.observed}`;
    const outcome = broken > 0 ? `was broken on ${broken}${evidence}` : 'held on all';
    const fate = applied > 0 ? `applied to ${counted(applied, 'step')} so far, and ${outcome}` : 'has not applied yet';
    return {
      id,
      applied,
      broken,
      summary: `Rule ${id} ${fate}.${error ? ` It gives no answer ${error}.` : ''}${source ? '' : ' Its sentence is not one of the docs.'}`,
    };
  }

  /** Proposes the way to a confirmed bug of a hunt that a model led, as a rule that asks nothing but has plays. */
  keepWayTo(bug: Violation, ends: Step<State>[]): void {
    const { goal, actionsBy, game } = this.session;
    if (goal || !actionsBy.model || bug.status !== 'confirmed' || bug.kind === 'design') return;
    const id = `reach-${idOf(bug)}`;
    this.reached.set(id, { rule: { id, game: game.name, sentence: sentenceAgainst(bug.title), expect: 'true' }, ends });
  }

  /** Takes back a proposed rule, and with it its suspicion. */
  withdraw(id: string): boolean {
    const rule = this.results().find((own) => own.id === id && own.standing === 'proposed');
    if (!rule) return false;
    rule.withdrawn = true;
    for (const sighting of this.sightingsOf(id)) this.session.referee.forget(sighting.id);
    return true;
  }

  /** Takes back a proposed rule's suspicion, and keeps the rule. */
  silence(id: string): void {
    for (const sighting of this.sightingsOf(id)) this.session.referee.amend(sighting.id, undefined);
  }

  /** Whether it was broken. After an action that was not on offer, that counts only in a game that refuses most such. */
  isBroken({ id, broken }: WatchedRule<State>): boolean {
    return broken > 0 || this.sightingsOf(id).some(({ unless }) => !unless?.());
  }

  /** The rule that a finding's repro must carry, since no committed file has it. */
  proposalBehind(finding: Violation): StoredRule | undefined {
    const rule = this.results().find(({ id, standing }) => standing === 'proposed' && isCausedBy(finding, id));
    return rule && { ...rule.stored, plays: undefined };
  }

  /** The ids of the rules that applied at a step. To a search, one that has not applied before is news. */
  appliedAt(step: Step<State>): string[] {
    return this.groups.flatMap((group) => group.appliedAt(step));
  }

  /** About how many untested rules seem about to apply, if `action` is taken at a step. */
  promise(step: Step<State>, action: Action): number {
    const offers = (): Action[] => this.session.offered(step).slice(0, MOST_FORESEEN_ACTIONS);
    return this.groups.reduce((total, group) => total + group.promise(step, action, offers), 0);
  }

  private sightingsOf(id: string): ObservedViolation<State>[] {
    return [...this.session.referee.sightings.values()].filter(({ violation }) => isCausedBy(violation, id));
  }

  private async readCommitted(): Promise<void> {
    const { game, settings } = this.session;
    const { root, rulesFile, checksFile } = settings;
    const all = readRules(resolve(root, rulesFile), rulesFile);
    if (rulesFile !== RULES_FILE && !existsSync(resolve(root, rulesFile)))
      this.session.notes.add(`rulesFile: there is no file ${rulesFile}, so no rule was checked`);
    const rules = all.filter((rule) => (rule.game ?? game.name) === game.name);
    // Renaming a game would otherwise switch its rules off unseen.
    if (all.length > 0 && rules.length === 0)
      this.session.notes.add(`${rulesFile} has no rule for the game "${game.name}", only for others`);
    for (const check of revealJson(readChecks(resolve(root, checksFile))))
      if (check.game === game.name) this.checks.set(check, 'untested');
    if (rules.length + this.checks.size === 0) return;
    const language = await this.open();
    for (const rule of rules) {
      const problem = language.problemWith(rule);
      if (problem) throw damaged(rulesFile, `has an ill-formed rule, "${ruleName(rule)}": ${problem}`);
    }
    if (rules.length === 0) return;
    const { RuleGroup } = await import('../rules/group.ts');
    this.groups.push(new RuleGroup(language, rules, (rule) => (this.isCurrent(rule) ? 'accepted' : 'outdated')));
  }
}

/** A ruling may have added the action to the cause. */
function isCausedBy({ kind, cause = '' }: Violation, rule: string): boolean {
  return kind === 'design' && `${cause} `.startsWith(`${rule} `);
}
