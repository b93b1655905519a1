import { isRecord, valueAt } from '../game/paths.ts';
import type { Session } from '../game/session.ts';
import { type Step, stepsTo } from '../game/step.ts';
import { completes } from '../oracles/count.ts';
import { counterAt } from '../oracles/reading/counters.ts';
import { Deeds } from '../oracles/reading/deed.ts';
import { Trail } from '../oracles/trail.ts';
import type { Goal } from '../task/goal.ts';

/**
 * For a task that was not finished: its counter is full, everything on offer has been tried since, and still nothing
 * about it has moved. An agent that never filled the counter, or left something untried, proves nothing.
 */
export class MissingTrigger<State> {
  private readonly session: Session<State>;
  private full: { step: Step<State>; owner: string; path: string; text: string } | undefined;
  private moved = false;
  private readonly untried = new Map<string, boolean>();
  private readonly trail = new Trail<true>();

  constructor(session: Session<State>, goal: Goal<State>, last: Step<State>) {
    this.session = session;
    const read = goal.hints.pathsRead(last);
    for (const step of stepsTo(last)) {
      for (const { keys, path } of step.changes) {
        const counter = counterAt(valueAt(step.state, keys.slice(0, -1)), keys.at(-1));
        const owner = path.slice(0, -String(keys.at(-1)).length);
        if (!counter || counter.value < counter.required || !read.some((other) => other.startsWith(owner))) continue;
        const holder = valueAt(last.state, keys.slice(0, -1));
        const now = isRecord(holder) ? counterAt(holder, counter.key) : undefined;
        if (now && now.value >= now.required)
          this.full ??= { step, owner, path, text: `${counter.value} of ${counter.required}` };
      }
      this.learn(step);
    }
  }

  learn(step: Step<State>): void {
    const { full, session } = this;
    if (!full) return;
    // A return replays the line, and so makes its steps anew.
    const isFull = step.number === full.step.number && session.perception.sameState(step, full.step);
    if (!isFull && !this.trail.at(step.before)) return;
    this.trail.set(step, true);
    const { label, changes } = Deeds.of(session).at(step);
    if (!isFull) this.untried.set(label, false);
    this.moved ||= !isFull && changes.some((change) => change.path.startsWith(full.owner) && completes(change));
    for (const action of session.offered(step)) {
      const offered = session.perception.label(action, step);
      if (!this.untried.has(offered)) this.untried.set(offered, true);
    }
  }

  conclude(): void {
    const { full, untried } = this;
    if (!full || this.moved || untried.size === 0 || [...untried.values()].includes(true)) return;
    this.session.referee.report(
      {
        kind: 'stuck',
        status: 'suspected',
        title: `${full.path} reached ${full.text}, and nothing completes the task`,
        cause: `trigger ${full.path}`,
        expected: 'some action to complete it',
        observed: `all ${untried.size} actions that were on offer afterwards were tried`,
        paths: [full.path],
      },
      full.step,
    );
  }
}
