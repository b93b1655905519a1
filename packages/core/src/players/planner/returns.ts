import type { Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import type { Random } from '../../lib/random.ts';
import type { Checkpoints } from '../../session/checkpoints.ts';
import { type Cell, CellArchive, term } from '../search/archive.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Sample, Transition } from '../search/sample.ts';
import type { Variable } from '../search/variables.ts';
import type { Appraisal } from './appraisal.ts';
import type { Danger } from './danger.ts';
import type { Worth } from './worth.ts';

const WALK_CELLS = 200;
const MOST_PAIRS = 300_000;

/** Decides which of the states seen are worth going back to, and which have something left to try. */
export class Returns<State> {
  readonly archive = new CellArchive<State>();
  /** The steps from the last fallback to the state that it was chosen for. */
  skipped: Step<State>[] = [];

  private readonly observer: Observer<State>;
  private readonly danger: Danger<State>;
  private readonly random: Random;
  private readonly checkpoints: Checkpoints<State>;
  /** Returns since play last got further than ever. */
  private fruitless = 0;
  /** Play never goes back to before the step at which it took over. */
  private firstNumber = Number.POSITIVE_INFINITY;
  /** The cell that play is going back to. */
  private expected: Cell<State> | undefined;
  private leader: Cell<State> | undefined;
  private readonly pairs = new Set<number>();
  private readonly measure: Worth<State>;

  constructor({ observer, danger, worth }: Appraisal<State>, random: Random, checkpoints: Checkpoints<State>) {
    this.observer = observer;
    this.danger = danger;
    this.measure = worth;
    this.random = random;
    this.checkpoints = checkpoints;
  }

  record(transition?: Transition<State>, novelty = 0): void {
    const { observer } = this;
    const { sample, place, variables, model } = observer;
    this.firstNumber = Math.min(this.firstNumber, sample.step.number);
    let key = hashText(place.name) % 2 ** 40;
    let stage = hashText(place.area) % 2 ** 40;
    for (const variable of variables.changing) {
      if (variable.now === variable.initial || observer.isRestless(variable) || this.danger.vitals.has(variable))
        continue;
      key += term(variable.index, variable.now);
      if (model.sources(variable, -1).length > 0 || model.isScenery(variable)) continue;
      const isWide = variable.kind === 'number' && variable.highest > 12;
      stage += term(variable.index, isWide ? Math.floor(Math.log2(1 + Math.abs(variable.now))) : variable.now);
    }
    // What is on offer counts too, since a state may not show that a drawer is open.
    key += sample.offers.size * 977;
    const health = this.danger.health(sample.values);
    const rate = (): number =>
      Math.max(novelty >= 0.3 ? 2 : 0, Number(transition !== undefined && this.hasNewPair(transition)));
    this.archive.record(sample, { key, stage, health, novelty: rate }, transition?.label);
    // What counts as noise has changed since the cell was made, or the game does not repeat itself.
    if (!transition && this.expected?.sample.step.number === sample.step.number) this.archive.replace(this.expected);
    this.expected = undefined;
    if (this.archive.isFull) {
      this.archive.thin((cell) => this.worth(cell) + cell.novelty);
    }
  }

  /** A state's worth, with its health. */
  worth({ sample, health }: Cell<State>): number {
    return this.measure.of(sample) + 2 * health;
  }

  worthOf(sample: Sample<State>): number {
    return this.measure.of(sample) + 2 * this.danger.health(sample.values);
  }

  /**
   * A step to play on from, when the game has ended or this line of play leads nowhere. It is none if `mayStay` and
   * no other is worth its cost.
   */
  fallback(affordable: number, mayStay: boolean): Step<State> | undefined {
    const { current } = this.archive;
    const cells = [...this.archive.cells.values()].filter(
      (cell) => cell.sample.offers.size > 0 && (cell === current ? mayStay : returnCost(cell) <= affordable),
    );
    let [leader, high, deepest] = [cells[0], Number.NEGATIVE_INFINITY, 1];
    for (const cell of cells) {
      if (this.worth(cell) > high) [leader, high] = [cell, this.worth(cell)];
      deepest = Math.max(deepest, cell.sample.step.number);
    }
    if (!leader) return undefined;
    this.fruitless = this.leader && high < this.worth(this.leader) + 0.1 ? this.fruitless + 1 : 0;
    if (this.fruitless === 0) this.leader = leader;
    const span = Math.max(1, high - this.worth(cells[0] as Cell<State>));
    // Time may be running out unseen, so how much an early state is worth differs from one choice to the next.
    const haste = this.random() * Math.min(this.danger.endings > 0 ? 12 : 4, 2 + this.fruitless);
    let [best, bestValue] = [leader, Number.NEGATIVE_INFINITY];
    for (const cell of cells) {
      const cost = cell === current ? 0 : returnCost(cell);
      const age = this.measure.age(cell.sample);
      const value =
        (6 * (this.worth(cell) - high)) / span +
        0.2 * cell.novelty +
        2 * Math.min(1, 1.5 * cell.health) -
        haste * (age ?? cell.sample.step.number / deepest) +
        2.5 * Math.log(1.05 - (age ?? 0) ** 2) -
        0.6 * Math.log1p(cell.stage.returns) -
        0.4 * Math.log1p(cell.returns) -
        cost / (this.danger.endings > 0 ? 40 : 10) -
        0.4 * Math.log1p(cost);
      if (value + 0.5 < bestValue) continue;
      const jittered = value + 0.5 * this.random();
      if (jittered > bestValue) [best, bestValue] = [cell, jittered];
    }
    best.stage.returns++;
    const step = this.take(best);
    this.skipped = [];
    if (best === current) return undefined;
    return this.random() < Math.min(0.5, this.fruitless / 8) ? this.backOff(best) : step;
  }

  /** The best states may all be doomed by something done on the way to them, so this picks a step on that way. */
  private backOff(cell: Cell<State>): Step<State> {
    let { step } = cell.sample;
    const skipped: Step<State>[] = [];
    const distance = Math.floor(1 + step.number ** Math.sqrt(this.random()));
    while (skipped.length < distance && step.before && step.number > this.firstNumber) {
      skipped.unshift(step);
      step = step.before;
    }
    if (this.checkpoints.cost(step) > returnCost(cell) + 3) return cell.sample.step;
    this.skipped = skipped;
    return step;
  }

  /** Counts a return to a cell, and gives its step. */
  take(cell: Cell<State>): Step<State> {
    cell.returns++;
    this.expected = cell;
    return cell.sample.step;
  }

  /** The state with something untried that promises most for the actions it costs, and the first label if it is a walk. */
  frontier(canReturn: boolean): { cell: Cell<State>; first?: Label } | undefined {
    const walks = this.archive.walks(WALK_CELLS);
    let best: { cell: Cell<State>; first?: Label } | undefined;
    let bestValue = Number.NEGATIVE_INFINITY;
    for (const cell of canReturn ? this.archive.cells.values() : walks.keys()) {
      if (cell.exits.size >= cell.sample.offers.size) continue;
      const walk = walks.get(cell);
      const back = canReturn ? returnCost(cell) + 0.1 : Number.POSITIVE_INFINITY;
      const cost = Math.min(walk?.distance ?? back, back);
      const value =
        this.worth(cell) +
        1.5 * cell.novelty -
        0.05 * cell.exits.size -
        (cell.saved ? 0 : 0.3 * cell.returns) -
        cost / 6 -
        2.5 * Math.log1p(cost);
      if (value + 0.1 <= bestValue || this.untried(cell).length === 0) continue;
      const jittered = value + 0.1 * this.random();
      if (jittered > bestValue)
        [bestValue, best] = [jittered, { cell, first: walk && walk.distance <= back ? walk.first : undefined }];
    }
    return best;
  }

  /** What has not been tried from a cell, without what is known not to work there. */
  untried({ sample, exits }: Cell<State>): Label[] {
    const { model } = this.observer;
    const place = model.placeAt(sample);
    return [...sample.offers.keys()].filter((label) => {
      const option = place.options.get(label);
      if (exits.has(label) || !option) return false;
      const { stats, failures, endings, tries } = option;
      const resting = model.now - option.triedAt < failures ** 2 * (place.square ? 300 : model.actions.size ** 2 / 200);
      return (
        stats.faults === 0 &&
        !option.isWall &&
        (endings < 3 || endings < tries) &&
        !(option.successes === 0 && failures >= (place.square ? 1 : 3) && resting)
      );
    });
  }

  /** Whether the step made two values hold together that never had (novelty of width two). */
  private hasNewPair({ changes }: Transition<State>): boolean {
    const { observer } = this;
    if (this.pairs.size > MOST_PAIRS) this.pairs.clear();
    const known = this.pairs.size;
    const counts = (variable: Variable): boolean =>
      !observer.isRestless(variable) &&
      !this.danger.vitals.has(variable) &&
      (variable.now !== 0 || variable.kind === 'number');
    const mark = ({ index, now }: Variable): number => term(index, now) % 2 ** 15;
    const changed = [...changes.keys()].filter(counts).slice(0, 4).map(mark);
    let looked = 0;
    for (const variable of observer.variables.changing) {
      if (!counts(variable)) continue;
      if (looked++ > 60) break;
      const other = mark(variable);
      for (const one of changed) this.pairs.add(Math.min(one, other) * 2 ** 15 + Math.max(one, other));
    }
    return this.pairs.size !== known;
  }
}

function returnCost<State>({ saved, sample }: Cell<State>): number {
  return saved ? 0 : sample.step.number;
}
