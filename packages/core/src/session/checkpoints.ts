import type { Json } from '../contract/game.ts';
import { type PlayerName, type Step, stepsTo } from '../contract/step.ts';
import { moveOf, takeMove } from './move.ts';
import type { Session } from './session.ts';

/** Takes the game back to an earlier step: by `load` where a save was made, and else by reset and replay. */
export class Checkpoints<State> {
  private readonly session: Session<State>;
  private readonly saves = new WeakMap<Step<State>, Json>();
  private trusted = true;

  constructor(session: Session<State>) {
    this.session = session;
  }

  /**
   * Saves the current step, if the game can, and says whether it did. A save lives as long as its step.
   * If saving crashes the game, it is played to the same place again, and not saved any more.
   */
  async mark(): Promise<boolean> {
    const { current } = this.session;
    if (!this.trusted || current.fault) return false;
    const saved = this.saves.get(current) ?? (await this.session.save());
    if (saved !== undefined) this.saves.set(current, saved);
    if (this.session.current.fault) {
      this.trusted = false;
      await this.returnTo(current);
    }
    return saved !== undefined;
  }

  /** How many actions `returnTo` would spend. */
  actionsTo(target: Step<State>): number {
    return target.number - (this.startFor(target)?.number ?? 0);
  }

  /** How long `returnTo` would take, in actions. That counts a reset, which no budget of actions does. */
  cost(target: Step<State>): number {
    const start = this.startFor(target);
    return start ? target.number - start.number : target.number + this.session.resetCost;
  }

  /** Resolves with where the game then is. A game that does not repeat itself may end up elsewhere. */
  async returnTo(target: Step<State>, by: PlayerName = 'return'): Promise<Step<State>> {
    const { session } = this;
    let start = this.startFor(target);
    if (start && start !== session.current) {
      const saved = this.saves.get(start) as Json;
      // A save that loads wrongly would send play down a line that no repro could follow.
      this.trusted = await session.load(saved, start);
      if (this.trusted) this.saves.set(session.current, saved);
      else start = undefined;
    }
    if (!start) await session.reset(by, target.seed);
    for (const step of stepsTo(target, start?.number)) {
      if (session.current.fault || session.current.over) break;
      if (!(await takeMove(session, moveOf(session, step), { by }))) break;
    }
    return session.current;
  }

  private startFor(target: Step<State>): Step<State> | undefined {
    for (let step: Step<State> | undefined = target; step; step = step.before) {
      if (step === this.session.current || (this.trusted && this.saves.has(step))) return step;
    }
    return undefined;
  }
}
