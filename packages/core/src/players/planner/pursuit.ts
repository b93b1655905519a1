import type { Option, Place } from './knowledge.ts';
import type { WorldModel } from './world-model.ts';

type Target = Option | Place;
type Bearings = Pick<WorldModel<unknown>, 'now' | 'place' | 'offered' | 'sinceProgress' | 'newsSince'>;

const RESOLVE = 1.5;

/** What the planner is on its way to. It keeps the planner from walking to and fro between two aims. */
export class Pursuit {
  private readonly bearings: Bearings;
  private current: { target: Target; due: number } | undefined;
  /** Changes of mind since it last got where it was going. */
  private waverings = 0;
  /** What looked good from afar, and was passed over on arrival. */
  private readonly spurned = new WeakMap<Target, { times: number; at: number }>();

  constructor(bearings: Bearings) {
    this.bearings = bearings;
  }

  /** A factor on the worth of a target. */
  pull(target: Target, distance: number): number {
    if (target === this.current?.target) return RESOLVE * 2 ** Math.min(4, this.waverings);
    return distance === 0 ? 1 : 0.3 ** this.timesSpurned(target);
  }

  aimAt(target: Target, distance: number): void {
    const { now, place, offered, sinceProgress } = this.bearings;
    const dropped = this.current?.target;
    if (dropped !== target) {
      if (dropped && 'habit' in dropped && offered.includes(dropped))
        this.spurned.set(dropped, { times: this.timesSpurned(dropped) + 1, at: now });
      else if (dropped && 'habit' in dropped && dropped.place === place) this.miss(dropped);
      else if (dropped && dropped !== place && sinceProgress > 0) this.waverings++;
      this.current = { target, due: now + distance };
    }
    if (distance > 0) return;
    if (dropped === target || sinceProgress === 0) this.waverings = 0;
    this.drop();
  }

  drop(): void {
    this.current = undefined;
  }

  /** After each step: has it come as far as it meant to, and found nothing? */
  review(): void {
    const { current, bearings } = this;
    if (!current || bearings.now < current.due || !('habit' in current.target)) return;
    if (!bearings.offered.includes(current.target)) this.miss(current.target);
  }

  private timesSpurned(target: Target): number {
    const spurned = this.spurned.get(target);
    return spurned ? Math.max(0, spurned.times - this.bearings.newsSince(spurned.at)) : 0;
  }

  private miss(sought: Option): void {
    if (sought.tool !== undefined && sought.seenAt === this.bearings.now) return;
    sought.absences++;
    sought.absentAt = this.bearings.now;
    this.waverings = 0;
    this.drop();
  }
}
