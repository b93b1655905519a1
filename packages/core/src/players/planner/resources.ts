import type { Step } from '../../contract/step.ts';
import { append } from '../../lib/groups.ts';
import { parentOf, splitPath } from '../../lib/paths.ts';
import { GENERIC_KEY, POSE_PATH } from '../../perception/english/keys.ts';
import { isNamed, names } from '../../perception/english/names.ts';
import { wordsIn } from '../../perception/english/words.ts';
import type { Fact } from '../../perception/facts.ts';
import type { Perception } from '../../perception/perception.ts';

/** One countable thing about a state: a number, or how many times a value stands at a path. */
export interface Resource {
  readonly id: number;
  readonly path: string;
  readonly field: string;
  readonly leaf: string;
  readonly numeric: boolean;
  /** True or false. */
  readonly flag: boolean;
  /** What it is called: `iron`, `ore`. */
  readonly words: string[];
  /** The player's own: part of an inventory, a purse or a tally. */
  held: boolean;
  /** The health of someone else. */
  readonly foe: boolean;
  amount: number;
  highest: number;
  lowest: number;
  /** How often it has passed its old extremes. */
  records: number;
}

export interface ResourceDelta {
  changes: Map<Resource, number>;
  /** How new the state is: 1 for each value never seen, less for a number's further records. */
  novelty: number;
  novel: Resource[];
  gained: Fact[];
}

/** Whether its path names one of these things. */
export function concerns({ path }: Resource, nouns: readonly string[]): boolean {
  return wordsIn(path).some((word) => nouns.includes(word));
}

const NO_FOE = ['self', 'inventory', 'trade'] as const;
const LONGEST_RESOURCE_VALUE = 200;
const LONGEST_RESOURCE_NAME = 40;
const MAX_RESOURCES = 200_000;

/** The current state as amounts of resources, kept up to date from differences. */
export class Resources<State> {
  holdings: Resource[] = [];
  /** The key of the object that is the player. */
  player: string | undefined;
  private readonly perception: Perception<State>;
  private readonly byKey = new Map<string, Resource>();
  private readonly byOwner = new Map<string, Resource[]>();
  /** Fields that come and go with the place, such as what is nearby. */
  private readonly scenery = new Set<string>();
  private readonly disowned = new Set<string>();
  private at: Step<State> | undefined;
  private version = -1;

  constructor(perception: Perception<State>) {
    this.perception = perception;
  }

  numbersUnder(owner: string): readonly Resource[] {
    return this.byOwner.get(owner) ?? [];
  }

  /** Whether a resource stays as it is wherever the player goes. */
  lasts(resource: Resource): boolean {
    return (
      (resource.held || !(this.scenery.has(resource.field) || names('mode', resource.field))) &&
      !this.perception.noise.covers(resource.field)
    );
  }

  noteScenery({ changes }: ResourceDelta): void {
    for (const [resource, change] of changes) {
      if (resource.amount === 0 || resource.amount === change) this.scenery.add(resource.field);
      // A list that loses items when the player moves is not an inventory.
      if (resource.held && change < 0 && !resource.numeric && !names('inventory', resource.field))
        this.disown(resource.field);
    }
  }

  private disown(field: string): void {
    this.disowned.add(field);
    for (const resource of this.holdings) resource.held &&= resource.field !== field;
    this.holdings = this.holdings.filter(({ held }) => held);
  }

  moveTo(step: Step<State>): ResourceDelta {
    const { perception, at } = this;
    if (at && this.version !== perception.noise.version) {
      for (const resource of this.byKey.values()) resource.amount = 0;
      this.apply([], perception.facts(at), at);
    }
    this.version = perception.noise.version;
    this.at = step;
    const { lost, gained } = at ? perception.differences(at, step) : { lost: [], gained: perception.facts(step) };
    return this.apply(lost, gained, step);
  }

  private apply(lost: Fact[], gained: Fact[], step: Step<State>): ResourceDelta {
    const { paths, owner } = this.perception.body(step);
    this.player = owner;
    const changes = new Map<Resource, number>();
    const tally = (facts: Fact[], sign: number): void => {
      for (const fact of facts) {
        const { path, value } = fact;
        if (paths.some((own) => path.startsWith(own) && !/\w/.test(path[own.length] ?? ''))) continue;
        if (typeof value === 'number' && POSE_PATH.test(path)) continue;
        const resource = this.resourceFor(fact);
        const amount = typeof value === 'number' ? (Number.isFinite(value) ? value : 0) : 1;
        if (resource) changes.set(resource, (changes.get(resource) ?? 0) + sign * amount);
      }
    };
    tally(lost, -1);
    tally(gained, 1);
    const novel: Resource[] = [];
    let novelty = 0;
    for (const [resource, change] of changes) {
      // Rounded, so that sums of fractions come back to zero.
      resource.amount = Math.round((resource.amount + change) * 1e6) / 1e6;
      if (change === 0) changes.delete(resource);
      // A new maximum is novel, and so is a new minimum of a foe's health.
      if (
        resource.amount > resource.highest ||
        (resource.foe && resource.amount > 0 && resource.amount < resource.lowest)
      ) {
        const fading =
          1 /
          (1 + resource.records++) **
            (resource.foe || (resource.numeric && !resource.held && /[[.]/.test(resource.field)) ? 0.8 : 2);
        // However slowly savings grow, twice as much may buy something new.
        const doubled =
          resource.held && resource.amount > 4 && Math.floor(Math.log2(resource.amount)) > Math.log2(resource.highest);
        novelty = Math.max(novelty, fading, doubled ? 0.2 : 0);
        novel.push(resource);
      }
      resource.highest = Math.max(resource.highest, resource.amount);
      if (resource.amount > 0) resource.lowest = Math.min(resource.lowest, resource.amount);
    }
    return { changes, novelty, novel, gained };
  }

  private resourceFor({ path, field, value }: Fact): Resource | undefined {
    const numeric = typeof value === 'number';
    const key = numeric ? path : `${path}=${String(value).slice(0, LONGEST_RESOURCE_VALUE)}`;
    let resource = this.byKey.get(key);
    if (resource || this.byKey.size >= MAX_RESOURCES) return resource;
    const keys = splitPath(path);
    const leaf = keys.at(-1) ?? '';
    const telling = keys.findLast((part) => !GENERIC_KEY.test(part)) ?? leaf;
    const name = typeof value === 'string' && value.length < LONGEST_RESOURCE_NAME ? value : telling;
    const [top = ''] = keys;
    const elsewhere =
      names('rival', field) ||
      names('trade', field) ||
      isNamed('place', top) ||
      names('world', top) ||
      (keys.length > 2 && isNamed('objective', top));
    const depth = keys.length - Number(top === this.player || isNamed('self', top));
    const own = numeric
      ? depth === 1
      : depth === 2 && leaf === value && !names('nearby', field) && /^\p{L}/u.test(leaf);
    // Of a stack such as `{ id, qty, weight }`, only the name and the count say what is held.
    const detail = field.includes('[].') && (numeric ? !GENERIC_KEY.test(leaf) : keys.at(-2) !== value);
    resource = {
      id: this.byKey.size,
      path,
      field,
      leaf,
      numeric,
      flag: typeof value === 'boolean',
      words: wordsIn(name),
      held:
        !elsewhere &&
        !this.disowned.has(field) &&
        !detail &&
        !names('limit', leaf) &&
        (own || (names('inventory', field) && value !== null && value !== false)),
      foe: numeric && isNamed('vital', leaf) && keys.length > 1 && !NO_FOE.some((role) => names(role, top)),
      amount: 0,
      highest: 0,
      lowest: Number.POSITIVE_INFINITY,
      records: 0,
    };
    this.byKey.set(key, resource);
    if (resource.held) this.holdings.push(resource);
    for (let owner = parentOf(path); numeric && owner !== ''; owner = parentOf(owner)) {
      append(this.byOwner, owner, resource);
    }
    return resource;
  }
}
