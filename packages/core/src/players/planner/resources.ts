import type { Step } from '../../contract/step.ts';
import { parentOf, splitPath } from '../../lib/paths.ts';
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

export interface Shift {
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

const UNTELLING_KEY = /^(?:count|qty|quantity|amount|n|num|stack|id|name|type|kind|key|item|owned|length|\d+)$/i;
// Where others stand and look changes all the time, and is nothing to work towards.
const DRIFTING = /\.(?:pos|position|velocity|rotation)\.[xyz]$|\.(?:facing|yaw|pitch|angle|v[xyz])$/;
const NO_FOE = ['self', 'inventory', 'trade'] as const;
const LONGEST_VALUE = 200;
const LONGEST_NAME = 40;
const MAX_ATOMS = 200_000;

/** The current state as amounts of atoms, kept up to date from differences. */
export class Resources<State> {
  holdings: Resource[] = [];
  private readonly perception: Perception<State>;
  private readonly atoms = new Map<string, Resource>();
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

  /** Whether an atom stays as it is wherever the player goes. */
  lasts(atom: Resource): boolean {
    return (
      (atom.held || !(this.scenery.has(atom.field) || names('mode', atom.field))) &&
      !this.perception.noise.covers(atom.field)
    );
  }

  noteScenery({ changes }: Shift): void {
    for (const [atom, change] of changes) {
      if (atom.amount === 0 || atom.amount === change) this.scenery.add(atom.field);
      // A list of names looks like a bag until something in it is left behind.
      if (atom.held && change < 0 && !atom.numeric && !names('inventory', atom.field)) this.disown(atom.field);
    }
  }

  private disown(field: string): void {
    this.disowned.add(field);
    for (const atom of this.holdings) atom.held &&= atom.field !== field;
    this.holdings = this.holdings.filter(({ held }) => held);
  }

  moveTo(step: Step<State>): Shift {
    const { perception, at } = this;
    if (at && this.version !== perception.noise.version) {
      for (const atom of this.atoms.values()) atom.amount = 0;
      this.apply([], perception.facts(at), at);
    }
    this.version = perception.noise.version;
    this.at = step;
    const { lost, gained } = at ? perception.differences(at, step) : { lost: [], gained: perception.facts(step) };
    return this.apply(lost, gained, step);
  }

  private apply(lost: Fact[], gained: Fact[], step: Step<State>): Shift {
    const { paths } = this.perception.body(step);
    const changes = new Map<Resource, number>();
    const tally = (facts: Fact[], sign: number): void => {
      for (const fact of facts) {
        const { path, value } = fact;
        if (paths.some((own) => path.startsWith(own) && !/\w/.test(path[own.length] ?? ''))) continue;
        if (typeof value === 'number' && DRIFTING.test(path)) continue;
        const atom = this.atomFor(fact);
        const amount = typeof value === 'number' ? (Number.isFinite(value) ? value : 0) : 1;
        if (atom) changes.set(atom, (changes.get(atom) ?? 0) + sign * amount);
      }
    };
    tally(lost, -1);
    tally(gained, 1);
    const novel: Resource[] = [];
    let novelty = 0;
    for (const [atom, change] of changes) {
      // Rounded, so that sums of fractions come back to zero.
      atom.amount = Math.round((atom.amount + change) * 1e6) / 1e6;
      if (change === 0) changes.delete(atom);
      // Having less of something is nothing new, but wearing a foe down is.
      if (atom.amount > atom.highest || (atom.foe && atom.amount > 0 && atom.amount < atom.lowest)) {
        const fading =
          1 / (1 + atom.records++) ** (atom.foe || (atom.numeric && !atom.held && /[[.]/.test(atom.field)) ? 0.8 : 2);
        // However slowly savings grow, twice as much may buy something new.
        const doubled = atom.held && atom.amount > 4 && Math.floor(Math.log2(atom.amount)) > Math.log2(atom.highest);
        novelty = Math.max(novelty, fading, doubled ? 0.2 : 0);
        novel.push(atom);
      }
      atom.highest = Math.max(atom.highest, atom.amount);
      if (atom.amount > 0) atom.lowest = Math.min(atom.lowest, atom.amount);
    }
    return { changes, novelty, novel, gained };
  }

  private atomFor({ path, field, value }: Fact): Resource | undefined {
    const numeric = typeof value === 'number';
    const key = numeric ? path : `${path}=${String(value).slice(0, LONGEST_VALUE)}`;
    let atom = this.atoms.get(key);
    if (atom || this.atoms.size >= MAX_ATOMS) return atom;
    const keys = splitPath(path);
    const leaf = keys.at(-1) ?? '';
    const telling = keys.findLast((part) => !UNTELLING_KEY.test(part)) ?? leaf;
    const name = typeof value === 'string' && value.length < LONGEST_NAME ? value : telling;
    const [top = ''] = keys;
    const elsewhere =
      names('rival', field) ||
      names('trade', field) ||
      isNamed('place', top) ||
      names('world', top) ||
      (keys.length > 2 && isNamed('objective', top));
    const depth = keys.length - Number(isNamed('self', top));
    const own = numeric
      ? depth === 1
      : depth === 2 && leaf === value && !names('nearby', field) && /^\p{L}/u.test(leaf);
    // Of a stack such as `{ id, qty, weight }`, only the name and the count say what is held.
    const detail = field.includes('[].') && (numeric ? !UNTELLING_KEY.test(leaf) : keys.at(-2) !== value);
    atom = {
      id: this.atoms.size,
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
    this.atoms.set(key, atom);
    if (atom.held) this.holdings.push(atom);
    for (let owner = parentOf(path); numeric && owner !== ''; owner = parentOf(owner)) {
      if (!this.byOwner.get(owner)?.push(atom)) this.byOwner.set(owner, [atom]);
    }
    return atom;
  }
}
