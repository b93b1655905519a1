import type { KnownPlace, PlacedAction } from './action-stats.ts';
import type { WorldModel } from './world-model.ts';

type PursuitTarget = PlacedAction | KnownPlace;
type Whereabouts = Pick<WorldModel<unknown>, 'now' | 'place' | 'offered' | 'sinceProgress' | 'newsSince'>;

const COMMITMENT = 1.5;

/** What the planner is on its way to. It keeps the planner from walking to and fro between two aims. */
export class Pursuit {
  private readonly world: Whereabouts;
  private current: { target: PursuitTarget; due: number } | undefined;
  /** Changes of mind since it last got where it was going. */
  private switches = 0;
  /** Targets that it travelled to and then did not take. */
  private readonly skipped = new WeakMap<PursuitTarget, { times: number; at: number }>();

  constructor(world: Whereabouts) {
    this.world = world;
  }

  /** A factor on the worth of a target. */
  pull(target: PursuitTarget, distance: number): number {
    if (target === this.current?.target) return COMMITMENT * 2 ** Math.min(4, this.switches);
    return distance === 0 ? 1 : 0.3 ** this.timesSkipped(target);
  }

  aimAt(target: PursuitTarget, distance: number): void {
    const { now, place, offered, sinceProgress } = this.world;
    const dropped = this.current?.target;
    if (dropped !== target) {
      if (dropped && 'stats' in dropped && offered.includes(dropped))
        this.skipped.set(dropped, { times: this.timesSkipped(dropped) + 1, at: now });
      else if (dropped && 'stats' in dropped && dropped.place === place) this.miss(dropped);
      else if (dropped && dropped !== place && sinceProgress > 0) this.switches++;
      this.current = { target, due: now + distance };
    }
    if (distance > 0) return;
    if (dropped === target || sinceProgress === 0) this.switches = 0;
    this.drop();
  }

  drop(): void {
    this.current = undefined;
  }

  /** Records a miss if it should have arrived by now and the target is not on offer. */
  review(): void {
    const { current, world } = this;
    if (!current || world.now < current.due || !('stats' in current.target)) return;
    if (!world.offered.includes(current.target)) this.miss(current.target);
  }

  private timesSkipped(target: PursuitTarget): number {
    const skipped = this.skipped.get(target);
    return skipped ? Math.max(0, skipped.times - this.world.newsSince(skipped.at)) : 0;
  }

  private miss(sought: PlacedAction): void {
    if (sought.tool !== undefined && sought.seenAt === this.world.now) return;
    sought.absences++;
    sought.absentAt = this.world.now;
    this.switches = 0;
    this.drop();
  }
}
