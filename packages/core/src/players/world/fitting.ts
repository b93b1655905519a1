import { append } from '../../lib/groups.ts';
import { type Candidate, type Guard, learnGuard } from './conditions.ts';
import { type Effect, type Example, learnEffects } from './effects.ts';
import type { Operator } from './operator.ts';
import type { Places } from './places.ts';
import { ENDED, LOCATION, type Values, type Variable } from './variables.ts';

/** What a guard is for decides how much evidence its conditions need. */
const SCEPTICISM = { effect: 1, travel: 1, offer: 0.5, refusal: 0.25 };
/** A condition with less doubt than this is kept on any evidence. */
const TRUSTED = 3.9;
const FEW_ENDINGS = 6;

const statesOf = (examples: readonly Example[]): Values[] => examples.map(({ before }) => before);

/** Draws an operator's effects and guards from the examples in which it worked. */
export class Fitting {
  private readonly operator: Operator;
  private readonly variables: readonly Variable[];
  private readonly places: Places;
  private readonly worked: readonly Example[];
  private readonly stayed: readonly Example[];
  /** By each variable that it changes, the amounts by which that fell. */
  private readonly drops = new Map<Variable, number[]>();
  /** Among many changes, any one is less likely to be what the action needs. */
  private readonly upheaval: number;

  constructor(operator: Operator, worked: readonly Example[], variables: readonly Variable[], places: Places) {
    this.operator = operator;
    this.variables = variables;
    this.places = places;
    this.worked = worked;
    this.stayed = worked.filter((example) => !places.isTravel(example));
    let changes = 0;
    for (const { before, after } of worked) {
      for (const variable of variables) {
        const drop = (before[variable.index] as number) - (after[variable.index] as number);
        if (drop === 0) continue;
        append(this.drops, variable, drop);
        changes++;
      }
    }
    this.upheaval = Math.max(0, Math.log2(changes / Math.max(1, worked.length) / 6)) * 1.5;
  }

  /** By variable, the likeliest first. */
  effects(): Effect[][] {
    const { places, operator, worked } = this;
    const candidates = { effect: this.candidates('effect'), travel: this.candidates('travel') };
    const sources = [...candidates.effect].sort((a, b) => a.doubt - b.doubt).map(({ variable }) => variable);
    // Variables that change together share a guard.
    const guards = new Map<string, Guard>();
    const numbers = new Map(worked.map((example, number) => [example, number]));
    return [...this.drops.keys()].flatMap((variable) => {
      const { index, leaf, isView } = variable;
      if (index === LOCATION || (leaf && places.isSight(leaf, operator.verb))) return [];
      const sort = variable === places.zone || places.axes.includes(variable) ? 'travel' : 'effect';
      const guardFor = (positives: Example[], negatives: Example[]): Guard => {
        // After few endings, only a state much like those is taken to be fatal.
        const trusted = index === ENDED && positives.length < FEW_ENDINGS ? Infinity : 0;
        const key = [
          sort,
          trusted,
          ...[positives, negatives].map((some) => some.map((each) => numbers.get(each))),
        ].join('/');
        if (!guards.has(key))
          guards.set(key, learnGuard(statesOf(positives), statesOf(negatives), candidates[sort], trusted));
        return guards.get(key) as Guard;
      };
      // A step that ends play may stop short of the action's usual effects.
      const telling = (isView ? this.stayed : worked).filter(
        ({ before, after }) => !after[ENDED] || before[index] !== after[index],
      );
      const effects = learnEffects(variable, telling, sources, guardFor, operator.words);
      return effects.length > 0 ? [effects.sort((a, b) => b.chance - a.chance)] : [];
    });
  }

  /** The effects by which it always uses something up. */
  payments(): Effect[] {
    const { worked, places, operator } = this;
    if (this.stayed.length < worked.length || this.upheaval >= 1) return [];
    return operator.effects.flat().filter(({ variable, keeps, support }) => {
      const { index, leaf, isSymbol } = variable;
      const isTargets = leaf?.parent?.isListed && leaf.parent.key === operator.target;
      if (isSymbol || !keeps || isTargets || leaf?.key === 'length' || places.axes.includes(variable)) return false;
      const falls = ({ before, after }: Example): boolean =>
        (after[index] as number) >= 0 && (after[index] as number) < (before[index] as number);
      return (support === worked.length || leaf?.isListed) && worked.every(falls);
    });
  }

  guard(sort: 'offer' | 'refusal', positives: Values[], negatives: Values[]): Guard {
    const unexplained = negatives.filter((values) => this.operator.canAfford(values));
    return learnGuard(positives, unexplained, this.candidates(sort), TRUSTED * SCEPTICISM[sort]);
  }

  /** A condition is likeliest on where the action is done, on what it changes, and on what it or its refusal names. */
  private candidates(sort: keyof typeof SCEPTICISM): Candidate[] {
    const { places, operator, variables } = this;
    const isEffect = sort === 'effect' || sort === 'travel';
    const sound = isEffect ? operator.effects.flat().filter(({ support, chance }) => support > 3 && chance > 0.9) : [];
    const proven = new Set(sound.map(({ conditions }) => conditions[0]?.index));
    const unrelated = Math.max(5, Math.log2(variables.length) + 1);
    return variables.map((variable) => {
      const { index, isSymbol, seen, field } = variable;
      const drops = this.drops.get(variable);
      const spent = drops && !isSymbol ? Math.max(0, Math.min(...drops)) : 0;
      if (places.isWhereabouts(variable))
        return { variable, spent, doubt: SCEPTICISM[sort] * (sort === 'effect' ? 2.8 : 1.2) };
      const own = drops
        ? Math.min(7, (spent > 0 ? 4 : 5) - (2 * drops.length) / this.worked.length + this.upheaval)
        : 9;
      const isPosition = index === LOCATION || places.axes.includes(variable);
      const prior = isPosition ? 12 : Math.min(own, proven.has(index) ? 2.5 : unrelated);
      const randomness = (field.predictions - field.exact) / (field.predictions + 3);
      const noise = Math.log2(1 + seen.size) / 6 + field.ubiquity + 4 * randomness;
      return { variable, spent, doubt: SCEPTICISM[sort] * (prior * (operator.names(variable) ? 0.45 : 1) + noise) };
    });
  }
}
