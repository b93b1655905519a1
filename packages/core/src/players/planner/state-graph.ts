import type { Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import type { Random } from '../../lib/random.ts';
import { Facts } from '../../perception/facts.ts';
import type { Session } from '../../session/session.ts';
import type { ActionStats, PlacedAction } from './action-stats.ts';
import type { Resource } from './resources.ts';
import type { StepSummary, WorldModel } from './world-model.ts';

/** One exact state, noise aside. */
export interface StateNode<State> {
  /** The shortest known way there. */
  step: Step<State>;
  score: number;
  /** The harm done to others on the way, and the player's own health, from 0 to 1. */
  damage: number;
  health: number;
  ended: boolean;
  /** 2 for a value never seen, 1 for a pair of values never seen together, and else 0. */
  novelty: number;
  options: PlacedAction[];
  readonly exits: Map<ActionStats, { to: StateNode<State>; uses: number }>;
  saved: boolean;
  returns: number;
  /** Walks towards it that were given up. */
  misses: number;
}

const MAX_NODES = 5000;
const MAX_PAIRS = 500_000;
const MAX_TRACKED = 60;
const WALK_NODES = 200;
const FAVOURITES = 64;

/** The graph of exact states, for the novelty search that solves puzzles. */
export class StateSearch<State> {
  current!: StateNode<State>;
  /** Whether the last step reached a state not seen before. */
  isNew = true;
  private nodes = new Map<number, StateNode<State>>();
  private readonly session: Session<State>;
  private readonly world: WorldModel<State>;
  private readonly reader: Facts;
  private readonly pairs = new Set<number>();
  /** The resources that have changed lately, which are the ones that tell states apart. */
  private readonly moving = new Set<Resource>();
  private version = -1;
  private ranked: StateNode<State>[] = [];
  private choicesSinceRanking = 0;

  constructor(session: Session<State>, world: WorldModel<State>) {
    this.session = session;
    this.world = world;
    const { noise, hidden } = session.perception;
    const vitals = session.perception.vitals(session.current);
    // Health is left out of a state's key, and only ranks visits to it.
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

  record(step: Step<State>, summary: StepSummary): void {
    this.rekey();
    const key = this.keyOf(step, this.world.offered);
    const from = this.current;
    let node = this.nodes.get(key);
    this.isNew = !node;
    const health = Math.min(1, ...this.session.perception.vitals(step).map(({ value, max }) => value / max));
    if (!node) {
      const novelty = Math.max(summary.novelty >= 0.5 ? 2 : 0, Number(this.hasNewPair(summary)));
      const damage = summary.option ? from.damage + summary.damage : 0;
      const ended = step.over || step.fault !== undefined;
      node = {
        step,
        score: summary.score,
        damage,
        health,
        ended,
        novelty,
        options: this.world.offered,
        exits: new Map(),
        saved: false,
        returns: 0,
        misses: 0,
      };
      this.nodes.set(key, node);
      this.ranked.push(node);
      if (this.ranked.length > 3 * FAVOURITES) this.choicesSinceRanking = FAVOURITES;
      if (this.ranked.length > 4 * FAVOURITES) this.ranked = [];
    } else if (health > node.health + 0.1 || (health >= node.health && step.number < node.step.number && !node.saved)) {
      // What was fatal when weak may not be now.
      for (const [stats, { to }] of health > node.health + 0.1 ? node.exits : [])
        if (to.ended) node.exits.delete(stats);
      Object.assign(node, { step, health, saved: false });
    }
    const { option } = summary;
    if (option) from.exits.set(option.stats, { to: node, uses: (from.exits.get(option.stats)?.uses ?? 0) + 1 });
    this.current = node;
    if (this.nodes.size > MAX_NODES) this.thin();
  }

  uses({ stats }: PlacedAction): number {
    const exit = this.current.exits.get(stats);
    return exit?.to.ended ? 10 * exit.uses : (exit?.uses ?? 0);
  }

  /** What has not been tried from a node, without what has never done anything. */
  untried({ options, exits }: StateNode<State>): PlacedAction[] {
    return options.filter((option) => !exits.has(option.stats) && this.worthTrying(option));
  }

  /** The open node that promises most for the actions it costs to get there, and the first step if it is a walk. */
  choose(canReturn: boolean, random: Random): { node: StateNode<State>; first?: ActionStats } | undefined {
    const walks = this.walks();
    let best: { node: StateNode<State>; first?: ActionStats } | undefined;
    let bestValue = Number.NEGATIVE_INFINITY;
    for (const node of canReturn ? new Set([...walks.keys(), ...this.favourites()]) : walks.keys()) {
      const walk = walks.get(node);
      const back = canReturn ? returnCost(node) : Number.POSITIVE_INFINITY;
      const cost = Math.min(walk?.distance ?? back, back);
      const value = worthAt(node, cost);
      if (value + 0.1 <= bestValue || !this.isOpen(node)) continue;
      const jittered = value + 0.1 * random();
      if (jittered <= bestValue) continue;
      bestValue = jittered;
      best = { node, first: walk && walk.distance <= back ? walk.first : undefined };
    }
    return best;
  }

  /** A state to start over from, when the game has ended or this life leads nowhere. */
  fallback(affordable: number, random: Random): StateNode<State> | undefined {
    let best: StateNode<State> | undefined;
    let bestValue = Number.NEGATIVE_INFINITY;
    for (const node of this.nodes.values()) {
      const cost = node.saved ? 0 : node.step.number;
      if (node.options.length === 0 || cost > affordable || (node.novelty < 2 && node.step.number > 0)) continue;
      const value =
        valueOfNode(node) +
        (node.options.some(({ stats, tries, leadsTo }) => stats.travels && tries === 0 && !leadsTo) ? 2 : 0) +
        2 * node.health -
        node.returns -
        Math.log1p(cost) / 2 +
        1.5 * random();
      if (value > bestValue) [best, bestValue] = [node, value];
    }
    return best;
  }

  /** The step with the highest score, for the report of a task that was given up. */
  furthest(): Step<State> {
    return [...this.nodes.values()].reduce((best, node) => (node.score > best.score ? node : best)).step;
  }

  /** The open nodes that are best to return to. Ranking them all at every step would grow with the graph. */
  private favourites(): StateNode<State>[] {
    if (++this.choicesSinceRanking > FAVOURITES || !this.ranked.some((node) => this.isOpen(node))) {
      const open = [...this.nodes.values()].filter((node) => this.isOpen(node));
      const worths = open.map((node) => ({ node, worth: worthAt(node, returnCost(node)) }));
      this.ranked = worths
        .sort((a, b) => b.worth - a.worth)
        .slice(0, FAVOURITES)
        .map(({ node }) => node);
      this.choicesSinceRanking = 0;
    }
    return this.ranked;
  }

  private isOpen({ options, exits }: StateNode<State>): boolean {
    return options.some((option) => !exits.has(option.stats) && this.worthTrying(option));
  }

  private worthTrying({ stats, deaths, failures, tries }: PlacedAction): boolean {
    const { now, map } = this.world;
    // What has never worked gets another chance now and then, and less often where there is much else to try.
    const resting = now - stats.failedAt < (stats.failures * map.actionStats.size) ** 2 / 200;
    const useless =
      stats.uses === 0 &&
      (stats.stride || stats.travels ? failures >= 2 && failures === tries : stats.failures >= 4 && resting);
    return !useless && stats.faults === 0 && (deaths < 3 || deaths < tries);
  }

  private walks(): Map<StateNode<State>, { first: ActionStats | undefined; distance: number }> {
    const walks = new Map([[this.current, { first: undefined as ActionStats | undefined, distance: 0 }]]);
    for (const [node, { first, distance }] of walks) {
      if (walks.size > WALK_NODES) break;
      for (const [stats, { to }] of node.exits)
        if (!walks.has(to)) walks.set(to, { first: first ?? stats, distance: distance + 1 });
    }
    return walks;
  }

  private hasNewPair({ delta }: StepSummary): boolean {
    for (const resource of delta.changes.keys()) if (this.moving.size < MAX_TRACKED) this.moving.add(resource);
    const known = this.pairs.size;
    if (known > MAX_PAIRS) this.pairs.clear();
    const mark = (resource: Resource): number => (resource.id * 1009 + Math.round(resource.amount) + 1) % 2 ** 26;
    const place = hashText(this.world.place.name) % 2 ** 26;
    const changed = [
      place,
      ...[...delta.changes.keys()]
        .filter((resource) => this.moving.has(resource))
        .slice(0, 8)
        .map(mark),
    ];
    for (const resource of this.moving) {
      if (resource.amount === 0 && !resource.numeric) continue;
      const other = mark(resource);
      for (const one of changed) this.pairs.add(Math.min(one, other) * 2 ** 26 + Math.max(one, other));
    }
    return this.pairs.size !== known;
  }

  /** Includes the actions on offer, since a state may not show that a drawer is open. */
  private keyOf(step: Step<State>, options: PlacedAction[]): number {
    const offer = step.actions ? options.reduce((sum, { stats }) => sum + (hashText(stats.label) % 2 ** 40), 0) : 0;
    return (this.reader.key(step.state) + offer + Number(step.over || step.fault !== undefined)) % 2 ** 52;
  }

  private rekey(): void {
    const { version } = this.session.perception.noise;
    if (version === this.version) return;
    this.version = version;
    const nodes = [...this.nodes.values()].reverse();
    this.nodes = new Map(
      nodes.map((node) => [this.keyOf(node.step, node.options), node]).reverse() as [number, StateNode<State>][],
    );
  }

  private thin(): void {
    const worth = ([, node]: [number, StateNode<State>]): number =>
      node === this.current || node.step.number === 0 ? 1e9 : node.score + 2 * node.novelty - node.step.number * 0.002;
    const ranked = [...this.nodes].sort((a, b) => worth(b) - worth(a));
    this.nodes = new Map(ranked.slice(0, MAX_NODES * 0.7));
    const kept = new Set(this.nodes.values());
    for (const { exits } of kept) for (const exit of exits.values()) if (!kept.has(exit.to)) exit.to = this.current;
  }
}

function returnCost<State>({ saved, step }: StateNode<State>): number {
  return saved ? 0.1 : step.number + 1;
}

/** What a node promises, less the actions that it costs to get there. */
function worthAt<State>(node: StateNode<State>, cost: number): number {
  const disappointment = node.saved ? 0 : 0.3 * node.returns + (cost > 0 ? 2 * node.misses : 0);
  return valueOfNode(node) + 1.5 * node.novelty - 0.05 * node.exits.size - disappointment - 2.5 * Math.log1p(cost);
}

function valueOfNode<State>({ score, damage, health, step }: StateNode<State>): number {
  return 2 * score + 5 * Math.log1p(damage) + 3 * health - step.number * 0.003;
}
