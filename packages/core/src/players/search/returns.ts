import type { Random } from '../../lib/random.ts';
import type { Checkpoints } from '../../session/checkpoints.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { StepSample } from '../world/sample.ts';
import { keyPart } from '../world/state-graph.ts';
import { ENDED } from '../world/variables.ts';
import type { Appraiser } from './appraiser.ts';

interface Visit<State> {
  sample: StepSample<State>;
  returns: number;
}

const MOST_VISITS = 600;

/** The states that play has been in, and which of them to go back to. */
export class Returns<State> {
  private readonly visits = new Map<number, Visit<State>>();
  /** The returns to each stage. */
  private readonly stages = new Map<number, number>();
  private readonly model: LearntModel<State>;
  private readonly appraiser: Appraiser<State>;
  private readonly checkpoints: Checkpoints<State>;
  private readonly random: Random;

  constructor(model: LearntModel<State>, appraiser: Appraiser<State>, checkpoints: Checkpoints<State>, random: Random) {
    this.model = model;
    this.appraiser = appraiser;
    this.checkpoints = checkpoints;
    this.random = random;
  }

  /** Keeps the shortest line to each state. */
  note(sample: StepSample<State>): void {
    const key = this.model.graph.keyOf(sample);
    const known = this.visits.get(key);
    if (known && known.sample.step.number <= sample.step.number) return;
    this.visits.set(key, { sample, returns: known?.returns ?? 0 });
    if (this.visits.size < MOST_VISITS * 2) return;
    const ranked = [...this.visits].map(([key, { sample }]) => ({ key, score: this.score(sample) }));
    for (const { key } of ranked.sort((a, b) => b.score - a.score).slice(MOST_VISITS)) this.visits.delete(key);
  }

  /** The state that is furthest on. */
  best(): StepSample<State> | undefined {
    return this.top(({ sample }) => this.score(sample))?.sample;
  }

  /** A good state that has seldom been gone back to, or some way before one, since the mistake may lie earlier. */
  choose(isViable: (sample: StepSample<State>) => boolean, mostActions: number): StepSample<State> | undefined {
    const visit = this.top(({ sample, returns }) => {
      const cost = this.checkpoints.cost(sample.step);
      if (this.checkpoints.actionsTo(sample.step) > mostActions || !isViable(sample)) return -Infinity;
      return (
        this.score(sample) -
        0.006 * cost -
        0.15 * returns -
        0.3 * (this.stages.get(this.stageOf(sample)) ?? 0) +
        0.15 * this.random()
      );
    });
    if (!visit) return undefined;
    visit.returns++;
    const stage = this.stageOf(visit.sample);
    this.stages.set(stage, (this.stages.get(stage) ?? 0) + 1);
    let { sample } = visit;
    const back = this.random() < 0.3 ? 0 : sample.step.number * this.random() ** 2;
    for (let steps = 1; steps < back && sample.parent; steps++) sample = sample.parent;
    return sample;
  }

  /** Equal for states that agree in all that play has never undone. */
  private stageOf({ values }: StepSample<State>): number {
    return this.appraiser.total(values, (variable, value) => {
      const { index, rises, falls, isView, seen, isSymbol } = variable;
      if (isView || index <= ENDED || (rises > 0 && falls > 0)) return 0;
      return keyPart(variable, isSymbol || seen.size < 8 || value === variable.initial ? value : Math.round(value / 6));
    });
  }

  private score(sample: StepSample<State>): number {
    const { appraiser } = this;
    const worth = appraiser.total(sample.values, (variable, value) => appraiser.worthOf(variable, value));
    return worth + appraiser.advance(sample) - 0.003 * sample.step.number;
  }

  private top(rank: (visit: Visit<State>) => number): Visit<State> | undefined {
    let [best, bestRank]: [Visit<State> | undefined, number] = [undefined, -Infinity];
    for (const visit of this.visits.values()) {
      const own = rank(visit);
      if (own > bestRank) [best, bestRank] = [visit, own];
    }
    return best;
  }
}
