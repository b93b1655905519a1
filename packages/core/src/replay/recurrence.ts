import type { Step } from '../contract/step.ts';
import { type MoveOptions, movesTo } from '../session/move.ts';
import type { Session } from '../session/session.ts';
import { replay } from './replay.ts';

export interface Recurrence {
  attempts: number;
  recurred: number;
}

export interface RecurrenceOptions<State> extends Pick<MoveOptions, 'timeout'> {
  shows: (step: Step<State>) => boolean;
  replays: number;
  /** Counted in place, so that a budget that runs out loses no attempt. */
  count?: Recurrence;
}

/** Plays the line of play to `last` in fresh games, and counts those in which `shows` came to hold. */
export async function recurrence<State>(
  session: Session<State>,
  last: Step<State>,
  { shows, replays, timeout, count = { attempts: 0, recurred: 0 } }: RecurrenceOptions<State>,
): Promise<Recurrence> {
  const moves = movesTo(session, last);
  while (session.canReset && count.attempts < replays) {
    session.budgets.check();
    const again =
      shows(await session.reset('proof', last.seed)) ||
      (await replay(session, moves, { by: 'proof', until: shows, timeout }));
    count.attempts++;
    count.recurred += Number(again);
  }
  return count;
}
