import type { Step } from '../../contract/step.ts';
import { replay } from '../../replay/replay.ts';
import { type Move, moveOf } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';

const LONGEST_DEATH = 80;
const MOST_PERILS = 200;

/** Learns which moves wear the player down, and makes them until the player dies. */
export class DeathProbe<State> {
  /** Death ends this game, so dying at other times would show nothing more. */
  isFinal = false;
  private readonly session: Session<State>;
  private readonly perils = new Map<string, { move: Move; harm: number; times: number }>();

  constructor(session: Session<State>) {
    this.session = session;
  }

  learn(step: Step<State>): void {
    if (!step.before || step.passive || step.fault) return;
    const { perception } = this.session;
    const harm = this.health(step.before) - this.health(step);
    const key = `${perception.place(step.before)} ${perception.label(step.action, step.before)}`;
    const peril = this.perils.get(key);
    if (peril) Object.assign(peril, { harm: peril.harm + harm, times: peril.times + 1 });
    else if (harm > 0 && this.perils.size < MOST_PERILS) {
      const move = moveOf(this.session, step);
      if (!move.travel && !move.forced) this.perils.set(key, { move, harm, times: 1 });
    }
    this.isFinal ||= step.over && this.health(step) <= 0;
  }

  get knowsHow(): boolean {
    return this.perils.size > 0;
  }

  async dieFrom(start: Step<State>): Promise<void> {
    const { session } = this;
    await session.checkpoints.returnTo(start);
    const worst = [...this.perils.values()].sort((a, b) => b.harm / (b.times + 1) - a.harm / (a.times + 1));
    const end = session.usage.actions + LONGEST_DEATH;
    // Some games bring the player back within the step.
    const dead = (step: Step<State>): boolean =>
      step.over || this.health(step) <= 0 || this.health(step) - this.health(step.before ?? step) > 0.6;
    for (const { move } of worst.slice(0, 4)) {
      for (let harmless = 0; harmless < 4 && session.usage.actions < end && !session.current.fault; ) {
        const before = this.health(session.current);
        if (await replay(session, [move], { by: 'probe', reason: 'die midway', navigate: true, until: dead })) return;
        harmless = this.health(session.current) < before ? 0 : harmless + 1;
      }
    }
  }

  private health(step: Step<State>): number {
    return Math.min(1, ...this.session.perception.vitals(step).map(({ value, max }) => value / max));
  }
}
