import type { Random } from '../../lib/random.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { StepSample } from '../world/sample.ts';
import { bitOf, type Variable } from '../world/variables.ts';
import type { Appraiser } from './appraiser.ts';

/** How one line of play weighs learning against getting on. */
export interface Mood {
  /** Scales what is gained by learning. */
  inquisitiveness: number;
  /** Added to the cost of every plan. The more it is, the further a large gain is worth going. */
  overhead: number;
}

const INTENT_SHARE = 0.4;
const NEARNESS_WINDOW = 40;

/** The line of play that leads to the current step, and what it has had so far. */
export class CurrentLine<State> {
  mood: Mood = { inquisitiveness: 1, overhead: 4 };
  /** Grows with each action, and falls with each gain. */
  idle = 0;
  /** By variable, the bits of the values that it has had. */
  private bits: number[] = [];
  private readonly model: LearntModel<State>;
  private readonly appraiser: Appraiser<State>;

  constructor(model: LearntModel<State>, appraiser: Appraiser<State>) {
    this.model = model;
    this.appraiser = appraiser;
  }

  bitsOf(variable: Variable): number {
    return this.bits[variable.index] ?? bitOf(variable, variable.initial);
  }

  /** Some lines only go for the goal, with what the others have taught. */
  changeMood(random: Random): void {
    const { appraiser } = this;
    const isIntent = appraiser.roles.hasWants && random() < INTENT_SHARE;
    appraiser.temperament = 1 + Math.floor(random() * 2 ** 30);
    appraiser.breadth = isIntent ? 0.03 : 1;
    this.mood = { inquisitiveness: isIntent ? 0.1 : 0.3 ** random(), overhead: (isIntent ? 8 : 2) * 4 ** random() };
    this.idle = 0;
  }

  /** Takes up the line that leads to the current step. */
  resume(): void {
    const { variables, current } = this.model;
    this.bits = variables.all.map(() => 0);
    for (let sample: StepSample<State> | undefined = current; sample; sample = sample.parent) {
      const values = variables.pad(sample);
      for (const variable of sample === current || !sample.parent
        ? variables.all
        : sample.changes.map(([each]) => each))
        this.note(variable, values[variable.index] as number);
    }
  }

  /** Adds the latest step, and returns the worth of what it won that this line had not had. */
  extend({ parent, changes, operator }: StepSample<State>): number {
    const { appraiser, model } = this;
    let gain = 0;
    for (const [variable, value] of changes) {
      if (variable.isIgnored || (variable.leaf && model.places.isSight(variable.leaf, operator?.verb ?? ''))) continue;
      const from = parent?.values[variable.index] ?? variable.initial;
      const bits = this.bitsOf(variable);
      gain += appraiser.regainOf(variable, value, from, bits);
      if (!(bits & bitOf(variable, value)))
        gain += 4 * Math.max(0, appraiser.nearness(variable, value) - appraiser.nearness(variable, from));
      this.note(variable, value);
    }
    return gain;
  }

  /** After a real gain, the places and people that it has been to may have something new to offer. */
  forgetVisits(): void {
    const { variables, current } = this.model;
    for (const variable of variables.active) {
      const { isSymbol, rises, falls, seen, index } = variable;
      if (isSymbol && rises > 0 && falls > 0 && seen.size > 2 && this.appraiser.roles.of(index).goals.length === 0)
        this.bits[index] = bitOf(variable, current.values[index] as number);
    }
  }

  /** The nearest that it has lately come to the goal. */
  nearness(): number {
    const { appraiser, model } = this;
    const aims = model.variables.active.filter(({ index }) => appraiser.roles.of(index).goals.length > 0);
    let nearest = -Infinity;
    let sample: StepSample<State> | undefined = model.current;
    for (let steps = 0; sample && steps < NEARNESS_WINDOW; sample = sample.parent, steps++) {
      const { values } = sample;
      const parts = aims.map((aim) => appraiser.nearness(aim, values[aim.index] ?? aim.initial));
      nearest = Math.max(
        nearest,
        parts.reduce((sum, part) => sum + part, 0),
      );
    }
    return nearest;
  }

  private note(variable: Variable, value: number): void {
    this.bits[variable.index] = this.bitsOf(variable) | bitOf(variable, value);
  }
}
