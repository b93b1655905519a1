import { idOf, type Violation } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import { ruleName } from '../../rules/file.ts';
import { documentedResults } from '../../session/rule-results.ts';
import type { Investigation } from './investigation.ts';
import type { OperationOf } from './operations.ts';

const STEPS_OF_EVIDENCE = 3;

/** What a model says is wrong with a game. Code checks each claim, and answers with what became of it. */
export class Claims<State> {
  /** How many reports could not be upheld. */
  declined = 0;
  private readonly investigation: Investigation<State>;
  /** By finding, the expectation that it was reported with, and the rule that was made of it. */
  private readonly reported = new Map<string, { expect: string; rule?: string }>();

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
    if (confidence < session.settings.model.confidence) return decline('you are not sure enough: test it further');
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
    session.referee.report(violationAt(step, cause), step, {
      like,
      expect: when ? `!(${when}) || (${expect})` : expect,
    });
    if (!session.referee.standing().some((seen) => seen.id === id))
      return decline('the project has muted its kind, or has too many of it');
    const trial = sentence && when ? await session.rules.propose({ sentence: sentence.text, when, expect }) : undefined;
    // The rule's own suspicion would be the same bug again.
    if (trial?.id) session.referee.amend(idOf({ ...violationAt(step, trial.id), kind: 'design' }), undefined);
    if (sentence)
      session.model.documentedRules.push({ file: sentence.file, sentence: sentence.text, result: 'suspected' });
    this.reported.set(id, { expect, rule: trial?.id });
    investigation.say(`Reported as ${id}: "${oneLine(title, 80)}". ${trial?.summary ?? ''}`.trim());
  }

  async rule({ sentence, when, expect, remember }: OperationOf<'rule'>): Promise<void> {
    const { session, docs } = this.investigation;
    const text = docs.sentence(sentence)?.text ?? (typeof sentence === 'string' ? sentence : '');
    const { summary } = await session.rules.propose({ sentence: text, when, expect, remember });
    this.investigation.say(`"${oneLine(text, 60)}": ${summary}`);
  }

  async amend({ id, withdraw, title }: OperationOf<'amend'>): Promise<void> {
    const { investigation } = this;
    const { referee, rules, notes } = investigation.session;
    if (withdraw && rules.withdraw(id)) return investigation.say(`Rule ${id} is withdrawn.`);
    const found = referee.standing().find((seen) => seen.id === id)?.violation;
    if (!found) return investigation.say(`There is no finding ${oneLine(id)}.`);
    if (withdraw && found.status === 'confirmed') return investigation.say(`${id} is confirmed, and stays.`);
    referee.amend(id, withdraw ? undefined : oneLine(title || found.title));
    const isOwn =
      withdraw && (rules.withdraw(this.reported.get(id)?.rule ?? found.cause ?? '') || this.reported.has(id));
    if (withdraw && !isOwn)
      notes.add(`model: withdrew the suspicion "${oneLine(found.title, 120)}"${title ? `: ${oneLine(title)}` : ''}`);
    investigation.say(`${id} is ${withdraw ? 'withdrawn' : 'amended'}.`);
  }

  /** The findings that stand, and of those the suspicions that the model has not yet judged. */
  findings(): { settled: string[]; unjudged: string[] } {
    const { session, transcript } = this.investigation;
    const lists = { settled: [] as string[], unjudged: [] as string[] };
    for (const { id, step, claim: added, violation } of session.referee.standing()) {
      if (!this.mayShow(violation)) continue;
      const { status, title, cause, expected = '', claim = added } = violation;
      // With no paths named, it may tell of any change.
      const observed = session.game.profile?.hide && !violation.paths?.length ? '' : (violation.observed ?? '');
      const isReviewed = session.rules.results().some((rule) => rule.id === cause && rule.reviewed);
      const head = `${id} at #${transcript.numberOf(step)}: ${oneLine(claim ?? title, 160)}`;
      if (status === 'confirmed' || claim || isReviewed) lists.settled.push(head);
      else {
        const way = stepsTo(step, Math.max(-1, step.number - STEPS_OF_EVIDENCE));
        const steps = way.map((own, index) => `  ${transcript.stepText(own, way[index - 1], true)}`);
        lists.unjudged.push(
          [head, `  expected ${oneLine(expected, 600)}; saw ${oneLine(observed)}`, ...steps].join('\n'),
        );
      }
    }
    return lists;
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
