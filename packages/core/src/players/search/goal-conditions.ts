import type { Json } from '../../contract/game.ts';
import type { Goal } from '../../session/goal.ts';
import { atLeast, type Constraint, isMetBy } from '../world/conditions.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { FlatState, Leaf } from '../world/leaves.ts';
import type { StepSample } from '../world/sample.ts';
import { PROGRESS, type Variable } from '../world/variables.ts';
import { ANYTHING_ELSE, type Contrast, GoalReader } from './goal-reader.ts';

const MOST_TEXTS = 700;
const LONGEST_DOCS = 100_000;
/** The steps after which what has never happened is taken not to. */
const FAIR_SAMPLE = 60;
/** A `done` that assigns, or fills a collection, may remember made-up states, so it is shown none. */
const REMEMBERS = /(?:\|\||&&|\?\?)=|[;{)]\s*[\w$.]+\s*=(?![=>])|\.push\(|\.add\(/;

/** What `done` wants, as conditions on the world model's variables. */
export class GoalConditions<State> {
  conditions: Constraint[] = [];
  /** They are all of the goal, and not just its first part. */
  isWhole = false;
  /** The variables that `done` reads. */
  readonly read = new Set<Variable>();
  /** The records that hold those. */
  readonly holders = new Set<Leaf | undefined>();

  private readonly goal: Goal<State>;
  private readonly model: LearntModel<State>;
  private readonly source: string;
  /** Further texts that `done` may compare with. */
  private vocabulary: string[] = [];
  private dueAt = 0;
  private lastRead = -Infinity;

  constructor(goal: Goal<State>, model: LearntModel<State>) {
    this.goal = goal;
    this.model = model;
    this.source = String(goal.done);
  }

  /** Reads `done` again now and then, since play shows new names and parts of the state. Says whether it did. */
  update(best: () => StepSample<State>): boolean {
    const { samples, current } = this.model;
    const seemsMet = this.conditions.length > 0 && this.unmet(current).length === 0;
    const isMisread = seemsMet && samples.length > this.lastRead + 5 + samples.length / 8;
    if (samples.length < this.dueAt && !isMisread) return false;
    [this.lastRead, this.dueAt] = [samples.length, samples.length * (this.isWhole ? 2.5 : 1.7) + 12];
    this.readAt(isMisread ? current : best());
    return true;
  }

  unmet(sample: StepSample<State>): Constraint[] {
    const values = this.model.variables.pad(sample);
    return this.conditions.filter((condition) => !isMetBy(condition, values[condition.index] as number));
  }

  readWords(docs: string): void {
    this.vocabulary = [...new Set(docs.slice(0, LONGEST_DOCS).match(/[\p{L}_-]+/gu))];
  }

  /** The conditions, and for a user's `progress`, more than there has been. */
  aims(): Constraint[] {
    const { max } = this.model.variables.all[PROGRESS] as Variable;
    return this.goal.progress
      ? [...this.conditions, atLeast(PROGRESS, max + Math.max(1, Math.abs(max)))]
      : this.conditions;
  }

  /** Whether the step met a part of the goal that was not met before it. */
  isAdvancedBy(sample: StepSample<State>): boolean {
    return sample.parent !== undefined && this.unmet(sample).length < this.unmet(sample.parent).length;
  }

  /** Whether a part of the goal held at the start, and was lost in a way that play has never undone. */
  isSpoilt(sample: StepSample<State>): boolean {
    const { samples, variables } = this.model;
    return (
      samples.length >= FAIR_SAMPLE &&
      this.unmet(sample).some((condition) => {
        const { initial, rises, falls } = variables.all[condition.index] as Variable;
        return (
          isMetBy(condition, initial) && ((sample.values[condition.index] as number) > initial ? falls : rises) === 0
        );
      })
    );
  }

  private readAt({ step }: StepSample<State>): void {
    const { goal, model } = this;
    const seen = goal.asSeen(step.number < goal.start.number ? goal.start : step);
    const texts = this.texts();
    const done = (state: Json): boolean => goal.done(state as State, { ...seen, state: state as State });
    const wish = new GoalReader(done, () => texts, !REMEMBERS.test(this.source)).wish(seen.state as Json);
    if (wish.isWhole || !this.isWhole) {
      const conditions = wish.contrasts.flatMap((contrast) => this.conditionsOf(contrast));
      this.conditions = [
        ...new Map(conditions.map((each) => [`${each.index} ${each.min} ${each.max}`, each])).values(),
      ];
      this.isWhole = wish.isWhole;
    }
    const fields = new Set(wish.reads.map((keys) => keys.filter((key) => typeof key === 'string').join('.')));
    for (const leaf of model.flat.values.keys()) if (fields.has(leaf.field) && !leaf.isListed) this.note(leaf);
    for (const variable of model.variables.all)
      if (fields.has(variable.leaf?.field.replace(/\[\d*\]/g, '') ?? ' ') && !wish.isWhole) this.read.add(variable);
  }

  private conditionsOf(contrast: Contrast): Constraint[] {
    const { flattener } = this.model;
    const [better, worse] = contrast.map((state) => flattener.flatten(state, false)) as [FlatState, FlatState];
    const differing = [...new Set([...better.values.keys(), ...worse.values.keys()])].filter(
      (leaf) => (better.values.get(leaf) ?? 0) !== (worse.values.get(leaf) ?? 0) && !/\[(?:\0|null)\]/.test(leaf.path),
    );
    // When an item comes or goes, its parts and the list's length only follow.
    const counts =
      ['count', 'length']
        .map((sort) => differing.filter(({ type, key }) => type === sort || key === sort))
        .find((some) => some.length > 0)
        ?.slice(0, 1) ?? [];
    return (counts.length > 0 ? counts : differing).flatMap((leaf): Constraint[] => {
      const [good, bad] = [better.values.get(leaf) ?? 0, worse.values.get(leaf) ?? 0];
      const variable = this.note(leaf);
      if (!variable) return [];
      const open = atLeast(variable.index, -Infinity);
      if (leaf.type !== 'symbol') return [good > bad ? { ...open, min: bad + 1 } : { ...open, max: bad - 1 }];
      const isAny = good === flattener.symbols.get(ANYTHING_ELSE);
      return [{ ...open, allowed: new Set(isAny ? [] : [good]), denied: isAny ? new Set([bad]) : undefined }];
    });
  }

  private note(leaf: Leaf): Variable | undefined {
    const { variables, flat, needed } = this.model;
    const variable = variables.of(leaf, flat.values.get(leaf) ?? 0);
    if (!variable) return undefined;
    variable.isSymbol ||= leaf.type === 'symbol';
    this.read.add(variable);
    this.holders.add(leaf.parent);
    needed.add(variable);
    return variable;
  }

  /** The likeliest first: what the game has shown, then what the function and the goal spell out, then the docs. */
  private texts(): string[] {
    const { flattener, operators } = this.model;
    const named = [...operators.values()].flatMap(({ label }) => label.split(' ').slice(1));
    const quoted = [...this.source.matchAll(/(["'`])(.{1,60}?)\1/g)].map((match) => match[2] as string);
    const numbers = `${this.source} ${this.goal.text}`.match(/\d+/g) ?? [];
    const words = this.goal.text.match(/[\p{L}\d_-]+/gu) ?? [];
    const shown = [...flattener.symbols.keys(), ...named].filter((text) => text.length < 40).slice(0, MOST_TEXTS / 2);
    const all = [
      ...shown,
      ...quoted,
      ...numbers,
      ...words,
      ...words.map((word) => word.toLowerCase()),
      ...this.vocabulary,
    ];
    return [...new Set(all)].filter((text) => text !== ANYTHING_ELSE).slice(0, MOST_TEXTS);
  }
}
