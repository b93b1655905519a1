import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { UNTIL_GONE } from '../../perception/english/answers.ts';
import type { Session } from '../../session/session.ts';
import {
  conditionHolds,
  formatCondition,
  observed,
  parseConditions,
  resolveConditions,
  type StateCondition,
  type StepSpan,
} from './condition.ts';
import { actionMeant } from './match.ts';
import type { PlannedStep } from './plan.ts';

/** What the model expected of a planned step, and what of that did not come about. */
export interface PlanStepOutcome<State> extends StepSpan<State> {
  expected: StateCondition[];
  broken: StateCondition[];
}

export type Directive<State> =
  | { action: Action }
  /** A planned step is finished. */
  | { outcome: PlanStepOutcome<State> }
  /** The plan cannot go on, for this reason. */
  | { surprise: string }
  | { end: true };

interface StepInProgress<State> {
  from: Step<State>;
  until: StateCondition[];
  /** How often to act, where no condition decides it. */
  times: number;
  taken: number;
  last?: Action;
  /** What the `until` paths have held. While that keeps changing, the repetition is getting somewhere. */
  readings: Set<string>;
}

const MOST_PLAN_REPEATS = 500;
const TIMES = /^x? ?(\d+) ?(?:x|times)?$/i;

/** Walks through a plan: repeats what should be repeated, finds each action by its meaning, and checks the effects. */
export class PlanFollower<State> {
  /** How many actions have moved a value that their `until` waits for. */
  advances = 0;
  private readonly session: Session<State>;
  private readonly ahead: PlannedStep[];
  private inProgress: StepInProgress<State> | undefined;
  private acted = false;

  constructor(session: Session<State>, plan: readonly PlannedStep[]) {
    this.session = session;
    this.ahead = [...plan];
  }

  /** What is still to do, to remind the model. */
  get rest(): readonly PlannedStep[] {
    return this.ahead;
  }

  /** Call it again after each directive, with the step that the game is then at. */
  next(step: Step<State>): Directive<State> {
    const [planned] = this.ahead;
    if (!planned) return { end: true };
    const { acted } = this;
    this.acted = false;
    if (!this.inProgress?.taken) this.inProgress = begin(planned, step);
    const work = this.inProgress;
    const openEnded = work.times === Number.POSITIVE_INFINITY;
    const untilExhausted = openEnded && work.until.length === 0;
    const refusal = parseConditions(planned.expect).find(({ path }) => path === '$refused');
    if (acted && step.rejected) {
      if (refusal || /refused/i.test(planned.until) || (untilExhausted && work.taken > 1))
        return this.finish(work, step);
      return { surprise: `"${planned.action}" was refused.` };
    }
    if (work.taken >= work.times || this.reached(work, step, acted)) return this.finish(work, step);
    const action = actionMeant(this.session, planned.action, step, work.last);
    const targetIsGone = work.last && canonical(action) !== canonical(work.last) && !/done/i.test(planned.until);
    if (untilExhausted && work.last && (!action || targetIsGone)) return this.finish(work, step);
    // A game that does not offer an action has refused it in its own way.
    if (!action && work.taken === 0 && refusal?.value) return this.finish(work, step);
    if (!action) {
      const short = work.taken > 0 ? ` any more, short of "${planned.until}"` : '';
      return { surprise: `"${planned.action}" is not on offer${short}.` };
    }
    if (work.taken >= MOST_PLAN_REPEATS)
      return { surprise: `"${planned.until}" did not come in ${MOST_PLAN_REPEATS} tries.` };
    return { action };
  }

  /** Says that the action which `next` gave is being taken. A rule may take another instead. */
  taking(action: Action): void {
    const work = this.inProgress as StepInProgress<State>;
    work.taken++;
    work.last = action;
    this.acted = true;
  }

  private reached(work: StepInProgress<State>, step: Step<State>, acted: boolean): boolean {
    const { perception } = this.session;
    const span = { from: work.from, to: step };
    const until = resolveConditions(perception, work.until, span);
    const reading = until.map((condition) => observed(perception, condition, span)).join();
    if (acted && !work.readings.has(reading)) this.advances++;
    work.readings.add(reading);
    if (until.length > 0) return until.every((condition) => conditionHolds(perception, condition, span));
    // A path that is still unknown may yet appear, as a first drop does, but not once nothing changes.
    return acted && work.until.length > 0 && perception.sameState(step, step.before ?? step);
  }

  private finish({ from, taken }: StepInProgress<State>, to: Step<State>): Directive<State> {
    const { perception } = this.session;
    const { expect } = this.ahead.shift() as PlannedStep;
    this.inProgress = undefined;
    const expected = taken > 0 ? resolveConditions(perception, parseConditions(expect), { from, to }) : [];
    const broken = expected.filter((condition) => !conditionHolds(perception, condition, { from, to }));
    return { outcome: { from, to, expected, broken } };
  }
}

export function describeBroken<State>({ perception }: Session<State>, outcome: PlanStepOutcome<State>): string {
  const told = (condition: StateCondition): string =>
    `expected ${formatCondition(condition)}, saw ${observed(perception, condition, outcome)}`;
  return outcome.broken.map(told).join('; ');
}

function begin<State>({ until: written }: PlannedStep, from: Step<State>): StepInProgress<State> {
  const until = UNTIL_GONE.test(written) ? [] : parseConditions(written);
  const openEnded = until.length > 0 || UNTIL_GONE.test(written);
  const times = openEnded ? Number.POSITIVE_INFINITY : Math.max(1, Number(TIMES.exec(written)?.[1] ?? 1));
  return { from, until, times, taken: 0, readings: new Set() };
}
