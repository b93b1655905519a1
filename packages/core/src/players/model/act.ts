import type { Action } from '../../contract/game.ts';
import { idOf } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import type { CompiledCondition } from '../../rules/language.ts';
import { sameAction } from '../../session/offers.ts';
import type { Investigation } from './investigation.ts';
import { offersMeant } from './match.ts';
import { type PlannedStep, parseStep } from './step-syntax.ts';

/** `absent` is "not on offer", and `skipped` that the step was optional or its `if` was false. */
export type StepResult = 'taken' | 'refused' | 'absent' | 'skipped';

const MOST_ROUNDS = 300;
/** An open-ended loop ends after this many rounds in a row that change nothing. */
const IDLE_ROUNDS = 5;
/** The same for one that waits for a text, which may come by chance or by a count that the state does not show. */
const IDLE_ROUNDS_FOR_TEXT = 50;
const READS_TEXT = /(?<![\w$.'"])text\b/;
/** An `until` may read what only appears later, so it may throw for this many rounds. */
const ROUNDS_IN_ERROR = 20;
const MOST_REFUSED_CANDIDATES = 8;

/** Takes one step of a plan: finds its actions by their meaning, repeats them, and checks what was expected. */
export class StepTaker<State> {
  private readonly investigation: Investigation<State>;
  private readonly line: string;
  private readonly conditions = new Map<string, CompiledCondition<State>>();
  private last: Action | undefined;

  constructor(investigation: Investigation<State>, line: string) {
    this.investigation = investigation;
    this.line = line;
  }

  /** Throws an `IllFormedRule` before it acts. */
  async take(): Promise<StepResult> {
    const { investigation, line } = this;
    const { session } = investigation;
    const planned = parseStep(line);
    const whens = planned.choices.flatMap(({ options }) => options.map(({ when }) => when));
    for (const text of [planned.until, planned.expect, ...whens])
      if (text) this.conditions.set(text, investigation.condition(text));
    const from = session.current;
    const result = await this.repeat(planned, from);
    // What is expected of a whole step says nothing about one that the goal cut short.
    const isCutShort = investigation.isDone && (planned.rounds > 1 || planned.choices.length > 1);
    const verdict =
      session.current !== from &&
      !isCutShort &&
      this.conditions.get(planned.expect ?? '')?.judge(session.current, from);
    if (verdict && verdict.outcome === 'error')
      investigation.say(`"${planned.expect}" is no test: ${verdict.problem}.`);
    if (verdict && verdict.outcome === 'broken') {
      const remark = `You expected ${oneLine(planned.expect ?? '')}, and saw ${verdict.observed || 'otherwise'}.`;
      // With a new finding at that step, a call to judge it would have nothing to add.
      const earlier = from.violations.map(idOf);
      if (session.current.violations.every((own) => earlier.includes(idOf(own))))
        session.model.surprises.push({ step: session.current, remark });
      investigation.say(remark);
    }
    return result;
  }

  private async repeat({ choices, rounds, until: written = '' }: PlannedStep, from: Step<State>): Promise<StepResult> {
    const { investigation } = this;
    const { session } = investigation;
    const until = this.conditions.get(written);
    const awaitsText = READS_TEXT.test(written);
    // The text before the first action is an earlier step's.
    const hasEnded = (): boolean => !(awaitsText && session.current === from) && !!until?.holds(session.current, from);
    const fallShort = (why: string): void => {
      if (hasEnded()) return;
      const verdict = until?.judge(session.current, from);
      const reading = verdict?.problem ?? verdict?.observed;
      investigation.say(`"${oneLine(this.line, 60)}" ended early: ${why}${reading ? ` (${reading})` : ''}.`);
    };
    const heard = new Set<string>();
    let idle = 0;
    for (let round = 0; round < rounds; round++) {
      const before = session.current;
      for (const choice of choices) {
        if (investigation.isHalted || hasEnded()) return 'taken';
        const result = await this.choose(choice);
        if (result === 'taken' || result === 'skipped' || choice.optional) continue;
        if (session.current === from) return result;
        if (until || (rounds > 1 && Number.isFinite(rounds))) fallShort(result === 'absent' ? 'not on offer' : result);
        return round > 0 ? 'taken' : result;
      }
      if (session.current === before) return round > 0 ? 'taken' : 'skipped';
      const isNews = heard.size < heard.add(session.current.text).size || session.current.state !== before.state;
      idle = isNews || Number.isFinite(rounds) ? 0 : idle + 1;
      const isInError = round === ROUNDS_IN_ERROR && until?.judge(session.current, from).outcome === 'error';
      if (idle < (awaitsText ? IDLE_ROUNDS_FOR_TEXT : IDLE_ROUNDS) && round + 1 < MOST_ROUNDS && !isInError) continue;
      fallShort(
        isInError ? 'its condition is no test' : idle > 0 ? 'nothing changes' : `${MOST_ROUNDS} rounds are the most`,
      );
      break;
    }
    return 'taken';
  }

  /** Tries the options in order, until the game takes one. */
  private async choose({ options }: PlannedStep['choices'][number]): Promise<StepResult> {
    const { investigation } = this;
    const { session, catalog } = investigation;
    const refused: Action[] = [];
    let result: StepResult = 'absent';
    for (const { words, when } of options) {
      const at = session.current;
      const meant = offersMeant(catalog, session.offered(), words, at).filter((action) => session.allows(action));
      const wanted = meant.filter((action) => this.isWanted(when, { ...at, action }));
      if (result === 'absent' && when && wanted.length === 0 && (meant.length > 0 || options.length === 1))
        result = 'skipped';
      // Among things of one name, it keeps to the one that it began with.
      const isLast = (action: Action): number => Number(this.last !== undefined && sameAction(action, this.last));
      for (const action of wanted.sort((a, b) => isLast(b) - isLast(a)).slice(0, MOST_REFUSED_CANDIDATES)) {
        if (refused.some((other) => sameAction(action, other))) continue;
        const step = await investigation.send(action, { reason: this.line === words ? undefined : oneLine(this.line) });
        this.last = action;
        if (!step.rejected || investigation.isHalted) return 'taken';
        refused.push(action);
        result = 'refused';
      }
    }
    return result;
  }

  private isWanted(when: string | undefined, candidate: Step<State>): boolean {
    const condition = this.conditions.get(when ?? '');
    if (!condition || condition.holds(candidate)) return true;
    const { problem } = condition.judge(candidate);
    if (problem) this.investigation.sayOnce(`"if ${oneLine(when ?? '', 60)}" counted as false: ${problem}.`);
    return false;
  }
}
