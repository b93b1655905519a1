import { parentOf, splitPath } from '../../game/paths.ts';
import type { Step } from '../../game/step.ts';
import type { Fact } from '../../perception/facts.ts';
import type { Perception } from '../../perception/perception.ts';
import { names } from '../../perception/vocabulary.ts';
import { wordsIn } from '../../perception/words.ts';

/** One countable thing about a state: a number, or how many times a value stands at a path. */
export interface Atom {
  readonly id: number;
  readonly field: string;
  readonly leaf: string;
  readonly numeric: boolean;
  /** What it is called: `iron`, `ore`. */
  readonly words: string[];
  /** Part of an inventory or a purse. */
  readonly held: boolean;
  amount: number;
  highest: number;
  lowest: number;
  /** How often it has passed its old extremes. */
  records: number;
}

export interface Shift {
  changes: Map<Atom, number>;
  /** How new the state is: 1 for each value never seen, less for a number's further records. */
  novelty: number;
  novel: Atom[];
  gained: Fact[];
}

const COUNT_KEY = /^(?:count|qty|quantity|amount|n|num|stack)$/;
const LONGEST_VALUE = 200;
const MAX_ATOMS = 200_000;

/** The current state as amounts of atoms, kept up to date from differences. */
export class Stock<State> {
  private readonly perception: Perception<State>;
  private readonly atoms = new Map<string, Atom>();
  private readonly byOwner = new Map<string, Atom[]>();
  readonly holdings: Atom[] = [];
  private at: Step<State> | undefined;
  private version = -1;

  constructor(perception: Perception<State>) {
    this.perception = perception;
  }

  under(owner: string): readonly Atom[] {
    return this.byOwner.get(owner) ?? [];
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
    const changes = new Map<Atom, number>();
    const tally = (facts: Fact[], sign: number): void => {
      for (const fact of facts) {
        const { path, value } = fact;
        if (paths.some((own) => path.startsWith(own) && !/\w/.test(path[own.length] ?? ''))) continue;
        const atom = this.atomFor(fact);
        const amount = typeof value === 'number' ? (Number.isFinite(value) ? value : 0) : 1;
        if (atom) changes.set(atom, (changes.get(atom) ?? 0) + sign * amount);
      }
    };
    tally(lost, -1);
    tally(gained, 1);
    const novel: Atom[] = [];
    let novelty = 0;
    for (const [atom, change] of changes) {
      atom.amount += change;
      if (change === 0) changes.delete(atom);
      // Having less of something is nothing new, but wearing a foe down is.
      const lower = atom.amount < atom.lowest && atom.amount > 0 && atom.numeric && !atom.held;
      if (atom.amount > atom.highest || lower) {
        novelty += 1 / (1 + atom.records++ / 2) ** 1.5;
        novel.push(atom);
      }
      atom.highest = Math.max(atom.highest, atom.amount);
      if (atom.amount > 0) atom.lowest = Math.min(atom.lowest, atom.amount);
    }
    return { changes, novelty, novel, gained };
  }

  private atomFor({ path, field, value }: Fact): Atom | undefined {
    const numeric = typeof value === 'number';
    const key = numeric ? path : `${path}=${String(value).slice(0, LONGEST_VALUE)}`;
    let atom = this.atoms.get(key);
    if (atom || this.atoms.size >= MAX_ATOMS) return atom;
    const keys = splitPath(path);
    const leaf = keys.at(-1) ?? '';
    const plain = numeric && !COUNT_KEY.test(leaf);
    const name = plain
      ? leaf
      : `${
          keys
            .slice(1)
            .filter((part) => !COUNT_KEY.test(part))
            .slice(-2)
            .join(' ') || leaf
        } ${typeof value === 'string' && value.length < 40 ? value : ''}`;
    const held =
      names('inventory', field) &&
      !names('place', keys[0] ?? '') &&
      !/shop|store|market|price|cost|rooms|ground|recipe/i.test(field);
    const words = [...new Set(wordsIn(name))].filter((word) => word !== 'id' && word !== 'name');
    atom = {
      id: this.atoms.size,
      field,
      leaf,
      numeric,
      words,
      held,
      amount: 0,
      highest: 0,
      lowest: Number.POSITIVE_INFINITY,
      records: 0,
    };
    this.atoms.set(key, atom);
    if (held) this.holdings.push(atom);
    for (let owner = parentOf(path); numeric && owner !== ''; owner = parentOf(owner)) {
      if (!this.byOwner.get(owner)?.push(atom)) this.byOwner.set(owner, [atom]);
    }
    return atom;
  }
}
