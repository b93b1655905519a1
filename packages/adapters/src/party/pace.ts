import type { GameContext } from '@gametask/core/base';
import { nextTurn, now, sleep, TaskError } from '@gametask/core/base';
import type { SeatClient } from './client.ts';

/** How long the views are watched after the first action of each kind, to see whether anything comes late. */
const FIRST_WATCH_MS = 60;
/** How long an update is waited for while nothing is known, or where one has always come. */
const PATIENCE_MS = 300;
const PATIENT_STARTS = 2;
/** A seat is settled when it has been still for this many times the longest delay seen, and a margin. */
const DELAYS = 2;
const MARGIN_MS = 3;
/** One slow moment should not slow a whole run. */
const FADING = 0.998;
/** A stall of this process says nothing about the server, so no look counts for more time than this. */
const LONGEST_LOOK_MS = 10;
/** The first looks follow one another with no pause, which is enough for a server in this process. */
const QUICK_LOOKS = 8;
const QUICK_LOOK_MS = 0.125;
/** A field that changes this often with nobody acting is a clock or the like, and is not waited for. */
const RESTLESS = 3;
const ENOUGH_TO_EXPECT = 3;

interface Delays {
  /** From an action's answer to a seat's first update. */
  first: number;
  /** From one update of a seat to its next. */
  gap: number;
}

export interface SettleOptions {
  /** What was done, for learning how many views it usually reaches. */
  kind: string;
  /** It may set off several rounds of updates, as a reset does, so a view that has changed may change again. */
  inRounds: boolean;
  timeout: number;
  /** The user's test, which takes the place of all guessing. */
  settled?: () => boolean;
  context: GameContext;
}

/** Learns how late one world's updates come, and watches the seats after each action for no longer than that needs. */
export class Pace {
  private readonly delays = new Map<string, Delays>();
  private readonly restless = new Set<string>();
  /** By kind of action and by changed field: how often it was seen, and the fewest views that changed with it. */
  private readonly reach = new Map<string, { seen: number; views: number }>();
  private patientStarts = PATIENT_STARTS;

  async settle(
    seats: readonly SeatClient[],
    { kind, inRounds, timeout, settled, context }: SettleOptions,
  ): Promise<void> {
    const deadline = now() + timeout;
    const lastChange = new Map<SeatClient, number>();
    const lateChanges = new Map<string, number>();
    const signs = new Set([`kind ${kind}`]);
    const isNew = !this.reach.has(`kind ${kind}`);
    for (let looks = 0, waited = 0; ; looks++) {
      const began = now();
      await (looks < QUICK_LOOKS ? nextTurn() : rest(context));
      await Promise.all(seats.map((seat) => seat.look()));
      if (looks > 0) waited += looks < QUICK_LOOKS ? QUICK_LOOK_MS : Math.min(now() - began, LONGEST_LOOK_MS);
      const late = new Set<string>();
      for (const seat of seats) {
        const fields = seat.takeChanged().filter((field) => !this.restless.has(field));
        for (const field of fields) signs.add(field);
        for (const field of looks > 0 ? fields : []) {
          this.note(field, waited, lastChange.get(seat));
          late.add(`${seat.name}\n${field}`);
        }
        if (fields.length > 0) lastChange.set(seat, waited);
      }
      for (const key of late) {
        lateChanges.set(key, (lateChanges.get(key) ?? 0) + 1);
        if (lateChanges.get(key) === RESTLESS) this.ignore(key.slice(key.indexOf('\n') + 1));
      }
      if (now() > deadline) break;
      if (settled ? settled() : waited >= this.needed(seats, lastChange, signs, { isNew, inRounds })) break;
    }
    this.learn(signs, lastChange.size);
    // Only a plain action shows how one seat's news reaches another.
    if (!inRounds) this.patientStarts = lastChange.size > 1 ? 0 : this.patientStarts - 1;
  }

  /** How long after the action's answer the watch may end, if nothing more changes. */
  private needed(
    seats: readonly SeatClient[],
    lastChange: Map<SeatClient, number>,
    signs: Set<string>,
    { isNew, inRounds }: { isNew: boolean; inRounds: boolean },
  ): number {
    const longest = { first: 0, gap: 0 };
    for (const { first, gap } of this.delays.values()) {
      longest.first = Math.max(longest.first, first);
      longest.gap = Math.max(longest.gap, gap);
    }
    const stillFor = (delay: number): number =>
      Math.min(delay, PATIENCE_MS) * DELAYS + (delay * DELAYS < QUICK_LOOKS * QUICK_LOOK_MS ? 0 : MARGIN_MS);
    const ends = seats.map((seat) => {
      const changed = lastChange.get(seat);
      return changed === undefined ? stillFor(longest.first) : changed + stillFor(longest.gap);
    });
    ends.push(inRounds ? stillFor(longest.first) : longest.first);
    if (isNew) ends.push(FIRST_WATCH_MS + stillFor(longest.first));
    if (this.reach.size === 0 || (this.patientStarts > 0 && lastChange.size < 2 && !inRounds)) ends.push(PATIENCE_MS);
    for (const sign of signs) {
      const { seen = 0, views = 0 } = this.reach.get(sign) ?? {};
      if (seen >= ENOUGH_TO_EXPECT && views > lastChange.size)
        ends.push(this.delays.size > 0 ? PATIENCE_MS + stillFor(longest.first) : FIRST_WATCH_MS);
    }
    return Math.max(...ends);
  }

  private note(field: string, waited: number, changedAt: number | undefined): void {
    const delays = this.delays.get(field) ?? { first: 0, gap: 0 };
    this.delays.set(field, delays);
    // The seat that acted had its answer at once, and another may be as late as this.
    delays.first = Math.max(delays.first, waited);
    if (changedAt !== undefined) delays.gap = Math.max(delays.gap, waited - changedAt);
  }

  private ignore(field: string): void {
    this.restless.add(field);
    this.delays.delete(field);
  }

  private learn(signs: Set<string>, views: number): void {
    for (const sign of signs) {
      const known = this.reach.get(sign);
      this.reach.set(sign, { seen: (known?.seen ?? 0) + 1, views: Math.min(known?.views ?? views, views) });
    }
    for (const delays of this.delays.values()) {
      delays.first *= FADING;
      delays.gap *= FADING;
    }
  }
}

/** Our own waiting makes no action slow. */
function rest({ signal, pause = (wait) => wait() }: GameContext): Promise<void> {
  if (signal.aborted) throw new TaskError('aborted', 'stopped while waiting for the seats');
  return pause(() => sleep(1));
}
