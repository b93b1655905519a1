import type { Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import type { Random } from '../../lib/random.ts';
import { Facts } from '../../perception/facts.ts';
import type { Session } from '../../session/session.ts';
import type { ActionStats, Option } from './knowledge.ts';
import type { Resource } from './resources.ts';
import type { Lesson, WorldModel } from './world-model.ts';

/** One exact state, noise aside. */
export interface Cell<State> {
  /** The shortest known way there. */
  step: Step<State>;
  score: number;
  /** The harm done to others on the way, and the player's own health, from 0 to 1. */
  damage: number;
  health: number;
  ended: boolean;
  /** 2 for a value never seen, 1 for a pair of values never seen together, and else 0. */
  novelty: number;
  options: Option[];
  readonly exits: Map<ActionStats, { to: Cell<State>; uses: number }>;
  saved: boolean;
  returns: number;
  /** Walks towards it that were given up. */
  misses: number;
}

const MAX_CELLS = 5000;
const MAX_PAIRS = 500_000;
const MAX_TRACKED = 60;
const WALK_CELLS = 200;
const FAVOURITES = 64;

/** The graph of exact states, with those worth coming back to. This is what solves puzzles. */
export class Archive<State> {
  current!: Cell<State>;
  /** Whether the last step reached a state not seen before. */
  isNew = true;
  private cells = new Map<number, Cell<State>>();
  private readonly session: Session<State>;
  private readonly experience: WorldModel<State>;
  private readonly reader: Facts;
  private readonly pairs = new Set<number>();
  /** The atoms that have changed lately, which are the ones that tell states apart. */
  private readonly moving = new Set<Resource>();
  private version = -1;
  private ranked: Cell<State>[] = [];
  private choicesSinceRanking = 0;

  constructor(session: Session<State>, experience: WorldModel<State>) {
    this.session = session;
    this.experience = experience;
    const { noise, hidden } = session.perception;
    const vitals = session.perception.vitals(session.current);
    // Health is how good a visit to a state is, not which state it is.
    this.reader = new Facts(
      {
        get version(): number {
          return noise.version;
        },
        covers: (field) => noise.covers(field) || vitals.some(({ path }) => path === field),
      },
      hidden,
    );
  }

  record(step: Step<State>, lesson: Lesson): void {
    this.rekey();
    const key = this.keyOf(step, this.experience.offered);
    const from = this.current;
    let cell = this.cells.get(key);
    this.isNew = !cell;
    const health = Math.min(1, ...this.session.perception.vitals(step).map(({ value, max }) => value / max));
    if (!cell) {
      const novelty = Math.max(lesson.novelty >= 0.5 ? 2 : 0, Number(this.hasNewPair(lesson)));
      const damage = lesson.option ? from.damage + lesson.damage : 0;
      const ended = step.over || step.fault !== undefined;
      cell = {
        step,
        score: lesson.score,
        damage,
        health,
        ended,
        novelty,
        options: this.experience.offered,
        exits: new Map(),
        saved: false,
        returns: 0,
        misses: 0,
      };
      this.cells.set(key, cell);
      this.ranked.push(cell);
      if (this.ranked.length > 3 * FAVOURITES) this.choicesSinceRanking = FAVOURITES;
      if (this.ranked.length > 4 * FAVOURITES) this.ranked = [];
    } else if (health > cell.health + 0.1 || (health >= cell.health && step.number < cell.step.number && !cell.saved)) {
      // What was fatal when weak may not be now.
      for (const [habit, { to }] of health > cell.health + 0.1 ? cell.exits : [])
        if (to.ended) cell.exits.delete(habit);
      Object.assign(cell, { step, health, saved: false });
    }
    const { option } = lesson;
    if (option) from.exits.set(option.habit, { to: cell, uses: (from.exits.get(option.habit)?.uses ?? 0) + 1 });
    this.current = cell;
    if (this.cells.size > MAX_CELLS) this.thin();
  }

  uses({ habit }: Option): number {
    const exit = this.current.exits.get(habit);
    return exit?.to.ended ? 10 * exit.uses : (exit?.uses ?? 0);
  }

  /** What has not been tried from a cell, without what has never done anything. */
  untried({ options, exits }: Cell<State>): Option[] {
    return options.filter((option) => !exits.has(option.habit) && this.worthTrying(option));
  }

  /** The open cell that promises most for the actions it costs to get there, and the first step if it is a walk. */
  choose(canReturn: boolean, random: Random): { cell: Cell<State>; first?: ActionStats } | undefined {
    const walks = this.walks();
    let best: { cell: Cell<State>; first?: ActionStats } | undefined;
    let bestValue = Number.NEGATIVE_INFINITY;
    for (const cell of canReturn ? new Set([...walks.keys(), ...this.favourites()]) : walks.keys()) {
      const walk = walks.get(cell);
      const back = canReturn ? returnCost(cell) : Number.POSITIVE_INFINITY;
      const cost = Math.min(walk?.distance ?? back, back);
      const value = worthAt(cell, cost);
      if (value + 0.1 <= bestValue || !this.isOpen(cell)) continue;
      const jittered = value + 0.1 * random();
      if (jittered <= bestValue) continue;
      bestValue = jittered;
      best = { cell, first: walk && walk.distance <= back ? walk.first : undefined };
    }
    return best;
  }

  /** A state to start over from, when the game has ended or this life leads nowhere. */
  fallback(affordable: number, random: Random): Cell<State> | undefined {
    let best: Cell<State> | undefined;
    let bestValue = Number.NEGATIVE_INFINITY;
    for (const cell of this.cells.values()) {
      const cost = cell.saved ? 0 : cell.step.number;
      if (cell.options.length === 0 || cost > affordable || (cell.novelty < 2 && cell.step.number > 0)) continue;
      const value =
        promiseOf(cell) +
        (cell.options.some(({ habit, tries, leadsTo }) => habit.travels && tries === 0 && !leadsTo) ? 2 : 0) +
        2 * cell.health -
        cell.returns -
        Math.log1p(cost) / 2 +
        1.5 * random();
      if (value > bestValue) [best, bestValue] = [cell, value];
    }
    return best;
  }

  /** The step with the highest score, for the report of a task that was given up. */
  furthest(): Step<State> {
    return [...this.cells.values()].reduce((best, cell) => (cell.score > best.score ? cell : best)).step;
  }

  /** The open cells that are best to return to. Ranking them all at every step would grow with the archive. */
  private favourites(): Cell<State>[] {
    if (++this.choicesSinceRanking > FAVOURITES || !this.ranked.some((cell) => this.isOpen(cell))) {
      const open = [...this.cells.values()].filter((cell) => this.isOpen(cell));
      const worths = open.map((cell) => ({ cell, worth: worthAt(cell, returnCost(cell)) }));
      this.ranked = worths
        .sort((a, b) => b.worth - a.worth)
        .slice(0, FAVOURITES)
        .map(({ cell }) => cell);
      this.choicesSinceRanking = 0;
    }
    return this.ranked;
  }

  private isOpen({ options, exits }: Cell<State>): boolean {
    return options.some((option) => !exits.has(option.habit) && this.worthTrying(option));
  }

  private worthTrying({ habit, deaths, failures, tries }: Option): boolean {
    const { now, atlas } = this.experience;
    // What has never worked gets another chance now and then, and less often where there is much else to try.
    const resting = now - habit.failedAt < (habit.failures * atlas.habits.size) ** 2 / 200;
    const useless =
      habit.uses === 0 &&
      (habit.stride || habit.travels ? failures >= 2 && failures === tries : habit.failures >= 4 && resting);
    return !useless && habit.faults === 0 && (deaths < 3 || deaths < tries);
  }

  private walks(): Map<Cell<State>, { first: ActionStats | undefined; distance: number }> {
    const walks = new Map([[this.current, { first: undefined as ActionStats | undefined, distance: 0 }]]);
    for (const [cell, { first, distance }] of walks) {
      if (walks.size > WALK_CELLS) break;
      for (const [habit, { to }] of cell.exits)
        if (!walks.has(to)) walks.set(to, { first: first ?? habit, distance: distance + 1 });
    }
    return walks;
  }

  private hasNewPair({ shift }: Lesson): boolean {
    for (const atom of shift.changes.keys()) if (this.moving.size < MAX_TRACKED) this.moving.add(atom);
    const known = this.pairs.size;
    if (known > MAX_PAIRS) this.pairs.clear();
    const mark = (atom: Resource): number => (atom.id * 1009 + Math.round(atom.amount) + 1) % 2 ** 26;
    const place = hashText(this.experience.place.name) % 2 ** 26;
    const changed = [
      place,
      ...[...shift.changes.keys()]
        .filter((atom) => this.moving.has(atom))
        .slice(0, 8)
        .map(mark),
    ];
    for (const atom of this.moving) {
      if (atom.amount === 0 && !atom.numeric) continue;
      const other = mark(atom);
      for (const one of changed) this.pairs.add(Math.min(one, other) * 2 ** 26 + Math.max(one, other));
    }
    return this.pairs.size !== known;
  }

  /** What is on offer counts too, since a state may not show that a drawer is open. */
  private keyOf(step: Step<State>, options: Option[]): number {
    const offer = step.actions ? options.reduce((sum, { habit }) => sum + (hashText(habit.label) % 2 ** 40), 0) : 0;
    return (this.reader.key(step.state) + offer + Number(step.over || step.fault !== undefined)) % 2 ** 52;
  }

  private rekey(): void {
    const { version } = this.session.perception.noise;
    if (version === this.version) return;
    this.version = version;
    const cells = [...this.cells.values()].reverse();
    this.cells = new Map(
      cells.map((cell) => [this.keyOf(cell.step, cell.options), cell]).reverse() as [number, Cell<State>][],
    );
  }

  private thin(): void {
    const worth = ([, cell]: [number, Cell<State>]): number =>
      cell === this.current || cell.step.number === 0 ? 1e9 : cell.score + 2 * cell.novelty - cell.step.number * 0.002;
    const ranked = [...this.cells].sort((a, b) => worth(b) - worth(a));
    this.cells = new Map(ranked.slice(0, MAX_CELLS * 0.7));
    const kept = new Set(this.cells.values());
    for (const { exits } of kept) for (const exit of exits.values()) if (!kept.has(exit.to)) exit.to = this.current;
  }
}

function returnCost<State>({ saved, step }: Cell<State>): number {
  return saved ? 0.1 : step.number + 1;
}

/** What a cell promises, less the actions that it costs to get there. */
function worthAt<State>(cell: Cell<State>, cost: number): number {
  const disappointment = cell.saved ? 0 : 0.3 * cell.returns + (cost > 0 ? 2 * cell.misses : 0);
  return promiseOf(cell) + 1.5 * cell.novelty - 0.05 * cell.exits.size - disappointment - 2.5 * Math.log1p(cost);
}

function promiseOf<State>({ score, damage, health, step }: Cell<State>): number {
  return 2 * score + 5 * Math.log1p(damage) + 3 * health - step.number * 0.003;
}
