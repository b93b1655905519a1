import { wordsIn } from '../../perception/english/words.ts';
import type { FlatState, Leaf } from './leaves.ts';

/** A state as one number for each variable. */
export type Values = Float64Array;

/** What the variables of one field, such as `foes[].hp`, have in common. */
export interface Field {
  variables: Variable[];
  /** The distinct values that they have shown. */
  facts: number;
  /** By verb, the steps in which it changed. */
  changesBy: Map<string, number>;
  /** The share of verbs that change it. */
  ubiquity: number;
  /** How often a change of it was predicted, and of those how often its direction and its very value came true. */
  predictions: number;
  rightWay: number;
  exact: number;
}

/** A leaf that play has changed. */
export interface Variable {
  index: number;
  leaf: Leaf | undefined;
  path: string;
  field: Field;
  words: Set<string>;
  isSymbol: boolean;
  initial: number;
  min: number;
  max: number;
  rises: number;
  falls: number;
  /** Rises by exactly one. */
  ticks: number;
  /** By the bucket of each value seen, the fewest steps in which it was reached. */
  seen: Map<number, number>;
  /** A clock, a crowd or the like: it is neither predicted nor relied on. */
  isIgnored: boolean;
  /** It shows the place where the player is, and is as it was left when they come back. */
  isView: boolean;
}

export type VariableChange = [variable: Variable, value: number];

/** Three variables are derived: where the player stands, whether play has ended, and the user's `progress`. */
export const LOCATION = 0;
export const ENDED = 1;
export const PROGRESS = 2;

const MOST_VARIABLES = 700;
const EXACT_UP_TO = 12;
const BUCKET_RATIO = Math.log(1.12);

/** Words are cut short, so that their endings matter little in any language. */
export function stemsIn(text: string): string[] {
  return wordsIn(text).map((word) => (/^\d/.test(word) ? word : word.slice(0, 5)));
}

/** Small numbers are told apart exactly, and large ones by their size. */
export function bucketOf({ isSymbol }: Variable, value: number): number {
  const size = Math.abs(value);
  if (isSymbol || size <= EXACT_UP_TO) return isSymbol ? value : Math.round(value);
  return Math.sign(value) * (EXACT_UP_TO + Math.ceil(Math.log(size / EXACT_UP_TO) / BUCKET_RATIO));
}

/** One of 32 bits, so that a number can say roughly which values a variable has had. Larger values have higher bits. */
export function bitOf({ isSymbol }: Variable, value: number): number {
  if (isSymbol) return 1 << (value % 32);
  if (value < 0) return value < -8 ? 1 : 2;
  return 4 << (value <= 10 ? Math.round(value) : Math.min(28, 10 + Math.ceil(Math.log2(value / 10) * 2.2)));
}

/** The parts of the state that play changes. What never changes costs nothing. */
export class Variables {
  readonly all: Variable[] = [];
  /** Those that are not ignored. */
  active: Variable[] = [];
  private readonly byLeaf = new Map<Leaf, Variable>();
  private readonly fields = new Map<string, Field>();
  private readonly stepsBy = new Map<string, number>();

  constructor() {
    this.add(undefined, 'place', 0).isSymbol = true;
    this.add(undefined, 'ending', 0).isSymbol = true;
    this.add(undefined, 'progress', 0);
  }

  /** Makes a variable of the leaf if it is none yet. `initial` is what it has been until now. */
  of(leaf: Leaf, initial: number): Variable | undefined {
    const known = this.byLeaf.get(leaf);
    return known || this.all.length >= MOST_VARIABLES ? known : this.add(leaf, leaf.path, initial);
  }

  find(leaf: Leaf): Variable | undefined {
    return this.byLeaf.get(leaf);
  }

  changesBetween(before: FlatState, after: FlatState): VariableChange[] {
    const changes: VariableChange[] = [];
    const note = (leaf: Leaf, was: number, now: number): void => {
      const variable = was === now ? undefined : this.of(leaf, was);
      if (!variable) return;
      variable.isSymbol ||= leaf.type === 'symbol';
      changes.push([variable, now]);
    };
    for (const [leaf, now] of after.values) note(leaf, before.values.get(leaf) ?? 0, now);
    for (const [leaf, was] of before.values) if (!after.values.has(leaf)) note(leaf, was, 0);
    return changes;
  }

  /** The same values, with those of the variables that have been found since. */
  padded(values: Values): Values {
    if (values.length === this.all.length) return values;
    const longer = new Float64Array(this.all.length);
    longer.set(values);
    for (let index = values.length; index < longer.length; index++)
      longer[index] = (this.all[index] as Variable).initial;
    return longer;
  }

  pad(holder: { values: Values }): Values {
    holder.values = this.padded(holder.values);
    return holder.values;
  }

  /** Notes a value, reached in so many steps, and says whether it is new. */
  see(variable: Variable, value: number, steps: number): boolean {
    const bucket = bucketOf(variable, value);
    const fewest = variable.seen.get(bucket);
    variable.seen.set(bucket, Math.min(steps, fewest ?? steps));
    variable.min = Math.min(variable.min, value);
    variable.max = Math.max(variable.max, value);
    if (fewest === undefined) variable.field.facts++;
    return fewest === undefined;
  }

  /** Counts a step that the game accepted. */
  learn(verb: string, before: Values, changes: readonly VariableChange[]): void {
    this.stepsBy.set(verb, (this.stepsBy.get(verb) ?? 0) + 1);
    for (const [variable, value] of changes) variable[value > (before[variable.index] ?? 0) ? 'rises' : 'falls']++;
    for (const [variable, value] of changes) variable.ticks += Number(value - 1 === before[variable.index]);
    for (const { changesBy } of new Set(changes.map(([{ field }]) => field)))
      changesBy.set(verb, (changesBy.get(verb) ?? 0) + 1);
  }

  /** Decides again what to ignore. `ruling` has the last word where it gives one. */
  review(targets: ReadonlySet<string>, ruling: (variable: Variable) => boolean | undefined): void {
    const steps = [...this.stepsBy.values()].reduce((sum, count) => sum + count, 0);
    for (const field of this.fields.values()) {
      const shares = [...this.stepsBy].map(([verb, count]) => (field.changesBy.get(verb) ?? 0) / count);
      field.ubiquity = shares.length < 2 || steps < 6 ? 0 : shares.reduce((a, b) => a + b) / shares.length;
    }
    const isRestless = ({ field, leaf }: Variable): boolean =>
      field.ubiquity > 0.85 && leaf?.isListed === true && leaf.type !== 'count' && this.stepsBy.size > 2;
    // Things that move by themselves and that no action names are bystanders, whose coming and going means nothing.
    const crowds = new Set(this.all.filter(isRestless).map(({ leaf }) => outerListOf(leaf)));
    for (const list of crowds)
      if ([...(list?.children.keys() ?? [])].some((name) => targets.has(name))) crowds.delete(list);
    for (const variable of this.all) {
      const { leaf, field, rises, falls } = variable;
      if (!leaf) continue;
      // A count of moves rises by one under several verbs, and seldom falls.
      const isTally = field.changesBy.size >= 2 && variable.ticks >= rises * 0.95 && rises > steps * 0.3 && steps > 12;
      const isClock =
        ((field.ubiquity > 0.7 && falls === 0) || (isTally && falls <= rises / 5)) &&
        !variable.isSymbol &&
        !leaf.isListed;
      const isCrowd =
        isRestless(variable) || crowds.has(outerListOf(leaf) ?? (leaf.key === 'length' ? leaf.parent : leaf));
      variable.isIgnored = ruling(variable) ?? (isClock || isCrowd || isInLog(leaf));
    }
    this.active = this.all.filter(({ isIgnored }) => !isIgnored);
  }

  private add(leaf: Leaf | undefined, path: string, initial: number): Variable {
    const name = leaf?.field ?? ` ${path}`;
    const field: Field = this.fields.get(name) ?? {
      variables: [],
      facts: 0,
      changesBy: new Map(),
      ubiquity: 0,
      predictions: 0,
      rightWay: 0,
      exact: 0,
    };
    this.fields.set(name, field);
    const variable: Variable = {
      index: this.all.length,
      leaf,
      path,
      field,
      words: new Set(leaf ? stemsIn(path) : []),
      isSymbol: leaf?.type === 'symbol',
      initial,
      min: initial,
      max: initial,
      rises: 0,
      falls: 0,
      ticks: 0,
      seen: new Map(),
      isIgnored: field.variables[0]?.isIgnored ?? false,
      isView: field.variables[0]?.isView ?? false,
    };
    this.see(variable, initial, 0);
    field.variables.push(variable);
    this.all.push(variable);
    if (!variable.isIgnored) this.active.push(variable);
    if (leaf) this.byLeaf.set(leaf, variable);
    return variable;
  }
}

/** The outermost list of named items that holds it. */
function outerListOf(leaf: Leaf | undefined): Leaf | undefined {
  return leaf?.isListed ? (leaf.parent?.isListed ? outerListOf(leaf.parent) : leaf.parent) : undefined;
}

function isInLog(leaf: Leaf | undefined): boolean {
  return leaf !== undefined && (leaf.isSkipped || isInLog(leaf.parent));
}
