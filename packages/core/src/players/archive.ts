import type { Step } from '../contract/step.ts';
import type { Session } from '../session/session.ts';

/** A line of play that can be returned to. */
export interface Line<State> {
  key: number;
  step: Step<State>;
  /** What a visit was worth when last valued. It is taken never to rise. */
  worth: number;
}

export interface ArchiveOptions<State> {
  /** What a visit to this step is worth now. */
  worthOf: (step: Step<State>) => number;
  /** The actions that a visit is expected to take, besides the way there. */
  visitActions: number;
}

const MOST_LINES = 300;
/** A long line makes a long repro, even where a save makes it free to return to. */
const COST_OF_LENGTH = 0.02;

/** The shortest line to each situation, and which of them is most worth the actions of a return. */
export class Archive<State> {
  private readonly session: Session<State>;
  private readonly options: ArchiveOptions<State>;
  private readonly lines = new Map<number, Line<State>>();

  constructor(session: Session<State>, options: ArchiveOptions<State>) {
    this.session = session;
    this.options = options;
  }

  /** Keeps the step unless a line as short leads to the same `key`, and says whether it did. */
  add(key: number, step: Step<State>, worth: number): boolean {
    const known = this.lines.get(key);
    if (known && known.step.number <= step.number) return false;
    this.lines.set(key, { key, step, worth });
    if (this.lines.size >= MOST_LINES * 2) this.prune();
    return true;
  }

  /** The line with the most worth for each action, if that is more than `toBeat`. */
  best(toBeat: number): { line: Line<State>; rate: number } | undefined {
    const { session, options } = this;
    let best: { line: Line<State>; rate: number } | undefined;
    // The likeliest first, so that few need valuing again.
    for (const line of [...this.lines.values()].sort((a, b) => b.worth - a.worth)) {
      const rate = best?.rate ?? toBeat;
      if (line.worth / options.visitActions <= rate) break;
      const effort = this.effortOf(line);
      if (line.worth / effort <= rate) continue;
      const way = session.checkpoints.actionsTo(line.step) + line.step.number * COST_OF_LENGTH;
      if (way >= session.budgets.actionsLeft) continue;
      line.worth = options.worthOf(line.step);
      if (line.worth / effort > rate) best = { line, rate: line.worth / effort };
    }
    return best;
  }

  /** Resolves with where the game then is. */
  async returnTo(line: Line<State>): Promise<Step<State>> {
    const { checkpoints, perception } = this.session;
    const now = await checkpoints.returnTo(line.step);
    // A game that does not repeat itself may never get there, and must not be sent again and again.
    if (perception.sameState(now, line.step)) line.step = now;
    else this.lines.delete(line.key);
    if (now.number > 0) await checkpoints.mark();
    return now;
  }

  private effortOf({ step }: Line<State>): number {
    return this.session.checkpoints.cost(step) + step.number * COST_OF_LENGTH + this.options.visitActions;
  }

  private prune(): void {
    const rated = [...this.lines.values()].map((line) => ({ line, rate: line.worth / this.effortOf(line) }));
    for (const { line } of rated.sort((a, b) => b.rate - a.rate).slice(MOST_LINES)) this.lines.delete(line.key);
  }
}
