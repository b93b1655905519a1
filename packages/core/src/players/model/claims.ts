import { idOf, type Violation } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import { ruleName, sentenceAgainst, sentencesOf } from '../../rules/file.ts';
import type { ObservedViolation } from '../../session/oracle-runner.ts';
import { documentedResults } from '../../session/rule-results.ts';
import type { Investigation } from './investigation.ts';
import type { OperationOf } from './operations.ts';

const STEPS_OF_EVIDENCE = 3;

interface UpheldReport<State> {
  expect: string;
  rule?: string;
  /** Whether a suspicion is this same bug. */
  covers(other: ObservedViolation<State>): boolean;
}

/** What a model says is wrong with a game. Code checks each claim, and answers with what became of it. */
export class Claims<State> {
  /** How many reports and rules were sent back. */
  declined = 0;
  /** By suspicion, the finding whose bug it shows again. It is not reported, and its rule stays. */
  readonly duplicates = new Map<string, string>();
  /** Whether an earlier process has saved this finding. */
  earlier: (id: string) => boolean = () => false;
  private readonly investigation: Investigation<State>;
  private readonly reported = new Map<string, UpheldReport<State>>();
  private readonly told = new Set<string>();

  constructor(investigation: Investigation<State>) {
    this.investigation = investigation;
  }

  async report(claim: OperationOf<'report'>): Promise<void> {
    const { investigation } = this;
    const { session, docs, language } = investigation;
    const { title, expect, when, confidence = 1 } = claim;
    const decline = (why: string): void => {
      this.declined++;
      investigation.say(`Not reported: "${oneLine(title, 80)}", since ${why}.`);
    };
    const step = await investigation.look(claim.step);
    if (!step) return;
    if (step.fault) return decline(`the ${step.fault.kind} is a finding already`);
    const least = session.settings.model.confidence;
    if (confidence < least)
      return decline(`you are not sure enough: test it further, until your confidence is ${least}`);
    if (!expect) return session.goal ? this.suspectStuck(title, step) : decline('it has no "expect"');
    const applies = language.compile(when || 'true');
    const expected = language.compile(expect);
    const verdict = expected.judge(step);
    if (verdict.outcome === 'error') return decline(`"expect" is no test: ${verdict.problem}`);
    if (verdict.outcome !== 'broken') return decline(`"expect" is true at #${claim.step} (${verdict.observed})`);
    if (!applies.holds(step)) return decline(`"when" is not true at #${claim.step}`);
    const sentence = claim.sentence === undefined ? undefined : docs.sentence(claim.sentence);
    const violationAt = (at: Step<State>, cause: string): Violation => {
      const { observed, paths } = expected.judge(at);
      return {
        kind: sentence ? 'design' : paths.length === 0 && /\btext\b/.test(expect) ? 'text' : 'effect',
        status: 'suspected',
        title: `the model suspects: ${oneLine(title)}`,
        cause,
        expected: oneLine(expect, 400) + (sentence ? `, from "${oneLine(sentence.text)}" in ${sentence.file}` : ''),
        observed: observed || oneLine(at.text),
        paths,
        claim: `${oneLine(title)} (confidence ${confidence})`,
      };
    };
    // Its id should outlast the model's wording, but two bugs must never share one.
    let cause = `${step.action.kind} ${sentence?.text ?? verdict.paths}`;
    if ((this.reported.get(idOf(violationAt(step, cause)))?.expect ?? expect) !== expect) cause += ` ${expect}`;
    const id = idOf(violationAt(step, cause));
    const like = (other: Step<State>): Violation | false =>
      this.isAlike(step, other) &&
      applies.holds(other) &&
      expected.judge(other).outcome === 'broken' &&
      violationAt(other, cause);
    // A rule is asked about a step that is no move only if it names its kind.
    const scope = step.passive && when && `action.kind === '${step.action.kind}' && ${language.asOperand(when)}`;
    const code = { when: scope || when, expect };
    this.duplicates.delete(id);
    session.referee.report(violationAt(step, cause), step, { like, expect: this.conditionOf(code) });
    if (!session.referee.standing().some((seen) => seen.id === id))
      return decline('the project has muted its kind, or has too many of it');
    const draft = { sentence: sentence?.text ?? sentenceAgainst(title), ...code };
    const trial = when ? await session.rules.propose(draft) : undefined;
    if (trial?.id) this.fold(idOf({ ...violationAt(step, trial.id), kind: 'design' }), id);
    else this.declined++;
    if (sentence)
      session.model.documentedRules.push({ file: sentence.file, sentence: sentence.text, result: 'suspected' });
    const covers = ({ step: at, violation }: ObservedViolation<State>): boolean => {
      const isHere = investigation.transcript.numberOf(at) === claim.step;
      if (!isHere && !(when && applies.holds(at) && expected.judge(at).outcome === 'broken')) return false;
      const rule = session.rules.proposalBehind(violation);
      // Two bugs may show at one step, so both must be about the same things, and by the same sentence.
      if (rule?.doc && !(sentence && sentencesOf(rule).includes(sentence.text))) return false;
      return expected.judge(at).paths.some((path) => violation.paths?.includes(path));
    };
    this.reported.set(id, { expect, rule: trial?.id, covers });
    const kept = trial?.summary ?? 'No rule will catch it in later builds: send it again with "when".';
    investigation.say(`Reported as ${id}: "${oneLine(title, 80)}". ${kept}`);
  }

  async rule({ sentence, when, expect, remember }: OperationOf<'rule'>): Promise<void> {
    const { session, docs } = this.investigation;
    const text = docs.sentence(sentence)?.text ?? (typeof sentence === 'string' ? sentence : '');
    const { summary, problem } = await session.rules.propose({ sentence: text, when, expect, remember });
    if (problem) this.declined++;
    this.investigation.say(`"${oneLine(text, 60)}": ${summary}`);
  }

  async amend({ id, withdraw, sameAs, title }: OperationOf<'amend'>): Promise<void> {
    const { investigation } = this;
    const { referee, rules, notes } = investigation.session;
    if (withdraw && !sameAs && rules.withdraw(id)) return investigation.say(`Rule ${id} is withdrawn.`);
    const standing = referee.standing();
    const found = standing.find((seen) => seen.id === id)?.violation;
    const original = this.duplicates.get(id);
    if (!found)
      return investigation.say(original ? `${id} counts as ${original}.` : `There is no finding ${oneLine(id)}.`);
    if ((withdraw || sameAs) && found.status === 'confirmed')
      return investigation.say(`${id} is confirmed, and stays.`);
    if (sameAs) {
      // Otherwise two findings that name each other would both be lost.
      const named = standing.find((seen) => seen.violation.cause === sameAs)?.id ?? sameAs;
      const other = this.duplicates.get(named) ?? named;
      if (other === id || !(standing.some((seen) => seen.id === other) || this.earlier(other)))
        return investigation.say(`${id} stays, since ${oneLine(sameAs)} is no other finding.`);
      this.fold(id, other);
      return investigation.say(`${id} counts as ${oneLine(other)}, and any rule behind it is kept.`);
    }
    referee.amend(id, withdraw ? undefined : oneLine(title || found.title));
    investigation.say(`${id} is ${withdraw ? 'withdrawn' : 'amended'}.`);
    if (!withdraw) return;
    const isOwn = rules.withdraw(this.reported.get(id)?.rule ?? found.cause ?? '');
    if (!this.reported.delete(id) && !isOwn)
      notes.add(`model: withdrew the suspicion "${oneLine(found.title, 120)}"${title ? `: ${oneLine(title)}` : ''}`);
    this.release(id);
  }

  /** A report as one condition, which its repro holds. The rule that was made of the report gives the same. */
  conditionOf({ when, expect }: { when?: string; expect: string }): string {
    const { language } = this.investigation;
    return when ? `!${language.asOperand(when)} || ${language.asOperand(expect)}` : expect;
  }

  /** Lets the duplicates of a withdrawn finding stand for themselves. */
  release(original: string): void {
    for (const [duplicate, of] of this.duplicates)
      if (of === original && this.duplicates.delete(duplicate)) this.investigation.session.referee.reinstate(duplicate);
  }

  fold(duplicate: string, original: string): void {
    this.duplicates.set(duplicate, original);
    for (const [other, of] of this.duplicates) if (of === duplicate) this.duplicates.set(other, original);
    this.investigation.session.referee.amend(duplicate, undefined);
  }

  /** Folds each suspicion that only shows a reported bug again. */
  foldRepeats(): void {
    for (const seen of this.reported.size > 0 ? this.investigation.session.referee.standing() : []) {
      const [original] = (!this.isSettled(seen) && [...this.reported].find(([, own]) => own.covers(seen))) || [];
      if (original) this.fold(seen.id, original);
    }
  }

  /** How a step names a finding that shows at it. One that was withdrawn is not named. */
  markOf(id: string): string | undefined {
    const seen = this.investigation.session.referee.standing().find((own) => own.id === id);
    if (!seen) return this.duplicates.has(id) ? `known ${this.duplicates.get(id)}` : undefined;
    return this.told.has(id) || this.isJudged(seen) ? `known ${id}` : `FINDING ${id}`;
  }

  /** Notes that the confirmed findings so far have been shown. */
  markTold(): void {
    for (const { id, violation } of this.investigation.session.referee.standing())
      if (violation.status === 'confirmed') this.told.add(id);
  }

  /** The findings that stand, and of those the suspicions that the model has not yet judged. */
  findings(): { settled: string[]; unjudged: string[] } {
    const { session, transcript } = this.investigation;
    const lists = { settled: [] as string[], unjudged: [] as string[] };
    for (const seen of session.referee.standing()) {
      const { id, step, claim: added, violation } = seen;
      if (!this.mayShow(violation)) continue;
      const { title, expected = '', claim = added } = violation;
      // With no paths named, it may tell of any change.
      const observed = session.game.profile?.hide && !violation.paths?.length ? '' : (violation.observed ?? '');
      const head = `${id} at #${transcript.numberOf(step)}: ${oneLine(claim ?? title, 160)}`;
      if (this.isSettled(seen)) lists.settled.push(head);
      else {
        const way = stepsTo(step, Math.max(-1, step.number - STEPS_OF_EVIDENCE));
        const steps = way.map((own, index) => `  ${transcript.stepText(own, way[index - 1], true)}`);
        const advice = session.rules.proposalBehind(violation) ? '' : ' (no rule sees it, so if it is true, report it)';
        lists.unjudged.push(
          [head + advice, `  expected ${oneLine(expected, 600)}; saw ${oneLine(observed)}`, ...steps].join('\n'),
        );
      }
    }
    return lists;
  }

  unjudged(): ObservedViolation<State>[] {
    const { referee } = this.investigation.session;
    return referee.standing().filter((seen) => this.mayShow(seen.violation) && !this.isSettled(seen));
  }

  mayShow({ paths = [] }: Violation): boolean {
    return !paths.some(this.investigation.session.perception.hidden);
  }

  /** The rules that no step has put to the test, and the sentences that no rule has. */
  untested(): { rules: string[]; sentences: Set<string> } {
    const { session } = this.investigation;
    const rules = session.rules
      .results()
      .filter(({ applied }) => applied === 0 && !this.investigation.docs.isEmpty)
      .map(({ id, stored }) => `${id} ${ruleName(stored)}: when ${oneLine(stored.when ?? '', 160)}`);
    const results = documentedResults(session) ?? [];
    return {
      rules,
      sentences: new Set(results.flatMap(({ result, sentence }) => (result === 'untested' ? sentence : []))),
    };
  }

  private isSettled(seen: ObservedViolation<State>): boolean {
    return seen.violation.status === 'confirmed' || this.isJudged(seen);
  }

  private isJudged({ id, claim, violation }: ObservedViolation<State>): boolean {
    const { referee, rules } = this.investigation.session;
    if (claim || violation.claim || referee.isRuledOn(id)) return true;
    return rules.results().some((rule) => rule.id === violation.cause && rule.reviewed);
  }

  /** A claim was made of one situation, so a shorter line of play must end in a step that does just the same. */
  private isAlike(seen: Step<State>, other: Step<State>): boolean {
    const { session, writer } = this.investigation;
    const { perception } = session;
    if (!other.before !== !seen.before || other.fault || other.rejected !== seen.rejected) return false;
    if (perception.effects(other).label !== perception.effects(seen).label) return false;
    const effectOf = (step: Step<State>): string[] =>
      perception
        .meaningful(step)
        .filter(({ field }) => !writer.isBackground(field))
        .map(
          ({ field, before, after }) =>
            `${field} ${typeof after === 'number' ? Math.sign(after - Number(before)) : typeof after}`,
        );
    const [wanted, found] = [new Set(effectOf(seen)), new Set(effectOf(other))];
    if (wanted.size === 0) return perception.sameState(other, seen);
    return wanted.size === found.size && [...wanted].every((effect) => found.has(effect));
  }

  /** Only reported while the goal stays unreached, since reaching it refutes the suspicion. */
  private suspectStuck(claim: string, step: Step<State>): void {
    const { session } = this.investigation;
    const { goal, memory } = session;
    if (!goal) return;
    const note = `Suspected, for "${oneLine(goal.text, 80)}": ${oneLine(claim)}`;
    memory.notes.add(note);
    let refuted = false;
    const stop = session.onStep((later) => {
      if (later.by === 'proof' || later.passive || !goal.reached(later)) return;
      refuted = true;
      memory.notes.delete(note);
      stop();
    });
    const title = `the model suspects that "${oneLine(goal.text, 80)}" cannot be finished`;
    session.referee.report({ kind: 'stuck', status: 'suspected', title, claim: oneLine(claim, 600) }, step, {
      unless: () => refuted,
    });
  }
}
