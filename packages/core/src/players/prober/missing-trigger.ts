import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, parentOf, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import type { Session } from '../../session/session.ts';

const MOST_COUNTERS = 40;
const MOST_TRIGGER_OPTIONS = 400;

/** A number that has counted up to another in the same record. */
interface TriggerCounter<State> {
  /** The earliest step that filled it. */
  step: Step<State>;
  path: string;
  /** Its record's path. */
  owner: string;
  value: number;
  /** Equal for counters of one sort, such as those of two quests. */
  shape: string;
  /** In some game, something else in its record changed once it was full. */
  movedOn: boolean;
  /** In some game it fell, or the game ended. */
  released: boolean;
  /** By what has been on offer since, the places where it is still to be tried. Null once it has done something. */
  options: Map<string, Map<string, boolean> | null>;
}

/**
 * A counter is full, everything on offer has been tried since, and still nothing has come of it. A store at its limit
 * looks the same, so something must be expected of it: the task waits on its record, or another of its sort moved on.
 */
export class MissingTrigger<State> {
  private readonly session: Session<State>;
  private readonly counters = new Map<string, TriggerCounter<State>>();
  private readonly fullOnLine = new Trail<TriggerCounter<State>[]>();

  constructor(session: Session<State>) {
    this.session = session;
    session.onStep((step) => this.learn(step));
  }

  /** `wanted` are the paths that an unfinished task was waiting on. */
  conclude(wanted: readonly string[] = []): void {
    const counters = [...this.counters.values()];
    for (const { step, path, owner, value, shape, movedOn, released, options } of counters) {
      const allTried = [...options.values()].every((places) => !places || ![...places.values()].includes(false));
      if (movedOn || released || !allTried || options.size === 0 || options.size >= MOST_TRIGGER_OPTIONS) continue;
      const isWanted = wanted.some((other) => other !== path && parentOf(other) === owner);
      if (!isWanted && !counters.some((other) => other.movedOn && other.shape === shape)) continue;
      this.session.referee.report(
        {
          kind: 'stuck',
          status: 'suspected',
          title: `${path} reached ${value} of ${value}, and nothing came of it`,
          cause: `trigger ${path}`,
          expected: 'some action to complete it',
          observed: `all ${options.size} actions on offer were tried afterwards`,
          paths: [path],
        },
        step,
        { like: (other) => other.changes.some((change) => change.path === path && shapeFilledBy(other, change)) },
      );
    }
  }

  private learn(step: Step<State>): void {
    if (step.fault || step.acceptedUnoffered) return;
    const full = [...(this.fullOnLine.at(step.before) ?? [])];
    for (const counter of full) this.tickOff(counter, step);
    for (const change of step.changes) {
      const shape = shapeFilledBy(step, change);
      const { path, after } = change;
      if (!shape || (!this.counters.has(path) && this.counters.size >= MOST_COUNTERS)) continue;
      const counter = this.counters.get(path) ?? {
        step,
        path,
        owner: parentOf(path),
        value: after as number,
        shape,
        movedOn: false,
        released: false,
        options: new Map(),
      };
      if (step.number < counter.step.number) counter.step = step;
      this.counters.set(path, counter);
      full.push(counter);
    }
    const waiting = full.filter((counter) => this.isWaiting(counter, step));
    if (waiting.length === 0) return;
    this.fullOnLine.set(step, waiting);
    const { perception } = this.session;
    const place = perception.places.placeOf(step);
    for (const action of this.session.offered(step)) {
      const label = perception.label(action, step);
      for (const { options } of waiting) {
        if (!options.has(label) && options.size < MOST_TRIGGER_OPTIONS) options.set(label, new Map());
        if (!options.get(label)?.has(place)) options.get(label)?.set(place, false);
      }
    }
  }

  /** What was refused, did nothing or led elsewhere may do otherwise in another place. */
  private tickOff({ options }: TriggerCounter<State>, step: Step<State>): void {
    const { perception } = this.session;
    const { label, changes, walked } = perception.effects(step);
    if (!options.has(label) || step.unoffered) return;
    if (changes.length > 0 && !walked && !step.rejected) options.set(label, null);
    else options.get(label)?.set(perception.places.placeOf(step.before as Step<State>), true);
  }

  private isWaiting(counter: TriggerCounter<State>, step: Step<State>): boolean {
    for (const { path, after } of step.changes) {
      if (path === counter.path) counter.released ||= after !== counter.value;
      else if (parentOf(path) === counter.owner) counter.movedOn ||= typeof after !== 'number';
      else counter.released ||= counter.path.startsWith(`${path}.`) || counter.path.startsWith(`${path}[`);
    }
    counter.released ||= step.over;
    return !counter.movedOn && !counter.released;
  }
}

/** The keys of the record in which this change counted up, by one, to a number that stood still. */
function shapeFilledBy(step: Step<unknown>, { keys, before, after }: Change): string | undefined {
  if (typeof before !== 'number' || after !== before + 1 || after < 2 || keys.length < 2) return undefined;
  const [was, now] = [valueAt(step.previous, keys.slice(0, -1)), valueAt(step.state, keys.slice(0, -1))];
  if (!isRecord(was) || !isRecord(now)) return undefined;
  const names = Object.keys(was);
  return names.some((key) => was[key] === after && now[key] === after) ? `${keys.at(-1)} in ${names}` : undefined;
}
