import type { Action } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import type { PlaceGraph } from '../perception/place-graph.ts';
import { type Move, moveOf } from '../session/move.ts';
import { isOffered, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { mapFor } from './line-map.ts';

/** Something to do, and where. The way there is worked out afresh, so dropping an errand drops its walk too. */
export interface Errand<State> extends Move {
  /** The step that it was read from. */
  step: Step<State>;
  /** It is repeated until one of these fields changes, as a blow is until the foe falls. */
  signs?: readonly string[];
  /** How often it may be taken in all. */
  most?: number;
}

const SPARE_REPEATS = 3;
const MOST_REPEATS = 40;
/** A field is a sign of an action's work if at most this share of that kind's steps change it. */
const RARE = 0.7;
const MOST_PREPARATIONS = 2;
const ERRAND_LOOK_BACK = 300;

/** Reads steps as errands, by what one line of play shows of the game. It uses no words. */
export class ErrandReader<State> {
  readonly map: PlaceGraph<State>;
  private readonly session: Session<State>;
  private readonly accepted = new Tally();
  /** By field, how many steps of each kind changed it. */
  private readonly writers = new Map<string, Tally>();
  private readonly pathWriters = new Map<string, Tally>();
  /** By kind, the kinds that came just before it with the same target, as `approach` comes before `talk`. */
  private readonly preparations = new Map<string | undefined, Tally>();
  private readonly openers = new WeakMap<Step<State>, Step<State>[]>();

  constructor(session: Session<State>, steps: readonly Step<State>[]) {
    this.session = session;
    this.map = mapFor(session, steps);
    let previous: Action | undefined;
    for (const step of steps.filter(({ rejected }) => !rejected)) {
      const { action } = step;
      this.accepted.add(action.kind);
      for (const field of this.fieldsOf(step)) tallyIn(this.writers, field).add(action.kind);
      for (const { path } of session.perception.effects(step).changes) tallyIn(this.pathWriters, path).add(action.kind);
      if (previous && previous.kind !== action.kind && sharesTarget(previous, action)) {
        for (const kind of [action.kind, undefined]) tallyIn(this.preparations, kind).add(previous.kind);
      }
      previous = action;
    }
  }

  /** The steps without their walks, and with each fight as one errand. The last step is always kept. */
  read(steps: readonly Step<State>[]): Errand<State>[] {
    const errands: Errand<State>[] = [];
    for (const step of steps) {
      if (step !== steps.at(-1) && this.map.isTravel(step)) continue;
      const errand = this.errandOf(step);
      const signs = this.signsOf(step);
      const times = signs.length > 0 ? this.timesTaken(step) : 1;
      if (times > 1) {
        const leadsUpToIt = (other: Errand<State> | undefined): boolean =>
          other !== undefined && !other.signs && other.place === errand.place && sameAction(other.action, step.action);
        while (leadsUpToIt(errands.at(-1))) errands.pop();
      }
      if (signs.length > 0) Object.assign(errand, { signs, most: times > 1 ? times + SPARE_REPEATS : 1 });
      errands.push(errand);
    }
    return errands;
  }

  errandOf(step: Step<State>): Errand<State> {
    return { ...moveOf(this.session, step), place: this.map.placeOf(step.before ?? step), step };
  }

  fieldsOf(step: Step<State>): Set<string> {
    return new Set(this.session.perception.effects(step).changes.map(({ field }) => field));
  }

  /** Whether a value changes whatever is done, as a clock, upkeep or a crowd does. */
  isRestless(path: string): boolean {
    const writers = this.pathWriters.get(path);
    return writers !== undefined && writers.size >= 3 && writers.total > this.accepted.total / 3;
  }

  /** The kinds of action that may make a refused one work, when aimed at the same target. */
  preparationsFor({ kind }: Action): string[] {
    const kinds = [kind, undefined].flatMap((key) => this.preparations.get(key)?.ranked() ?? []);
    return [...new Set(kinds)].filter((other) => other !== kind).slice(0, MOST_PREPARATIONS);
  }

  /** The latest and the earliest step, other than a walk, that put a step's action on offer. */
  openersOf(step: Step<State>): Step<State>[] {
    let openers = this.openers.get(step);
    if (openers) return openers;
    const found: Step<State>[] = [];
    let offered = true;
    for (let at = step.before; at?.before && at.number > step.number - ERRAND_LOOK_BACK; at = at.before) {
      const earlier = isOffered(this.session, step.action, at.before);
      if (offered && !earlier && !this.map.isTravel(at)) found.push(at);
      offered = earlier;
    }
    const [latest, earliest] = [found[0], found.at(-1)];
    openers = latest && earliest ? (sameAction(latest.action, earliest.action) ? [latest] : [latest, earliest]) : [];
    this.openers.set(step, openers);
    return openers;
  }

  /** What this step did that its kind of action does only now and then, and other kinds seldom do. */
  private signsOf(step: Step<State>): string[] {
    const { kind } = step.action;
    return [...(step.rejected || this.map.isTravel(step) ? [] : this.fieldsOf(step))].filter((field) => {
      const writers = this.writers.get(field);
      const own = writers?.count(kind) ?? 0;
      return own > 0 && own <= this.accepted.count(kind) * RARE && own * 2 >= (writers?.total ?? 0);
    });
  }

  private timesTaken(step: Step<State>): number {
    let times = 0;
    for (let at: Step<State> | undefined = step; at && at.number > step.number - ERRAND_LOOK_BACK; at = at.before) {
      if (!at.rejected && sameAction(at.action, step.action)) times++;
    }
    return Math.min(times, MOST_REPEATS);
  }
}

export function sharesTarget({ kind: _, ...one }: Action, { kind: __, ...other }: Action): boolean {
  const values = Object.values(other);
  return Object.values(one).some((value) => values.includes(value));
}

/** How often each key has been met. */
export class Tally {
  total = 0;
  private readonly counts = new Map<string, number>();

  get size(): number {
    return this.counts.size;
  }

  add(key: string): void {
    this.counts.set(key, this.count(key) + 1);
    this.total++;
  }

  count(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  /** The most frequent first. */
  ranked(): string[] {
    return [...this.counts.keys()].sort((one, other) => this.count(other) - this.count(one));
  }
}

function tallyIn<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  const tally = tallies.get(key) ?? new Tally();
  tallies.set(key, tally);
  return tally;
}
