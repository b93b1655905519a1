import type { Finding } from '../contract/finding.ts';
import type { Action } from '../contract/game.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { now } from '../lib/clock.ts';
import { isTaskError } from '../lib/errors.ts';
import { isDisturbed, isRaced } from '../perception/seats.ts';
import { type Recurrence, recurrence } from '../replay/recurrence.ts';
import { untangle } from '../replay/untangle.ts';
import type { ObservedViolation } from '../session/oracle-runner.ts';
import type { Session } from '../session/session.ts';
import { violationAt } from './replay.ts';

export interface Proof<State> {
  /** The end of the shortest line of play that shows the finding. */
  step: Step<State>;
  /** Absent if it was not replayed. */
  count?: Finding['proof'];
  /** The steps at which replays of that line showed it. */
  replays: Step<State>[];
}

/** A test that is going to pass should not wait long for a slow game's suspicions. */
const SUSPICION_SHARE = 0.25;
const SHORTEST_HANG_MS = 100;
const HANG_MARGIN = 10;
/** Three replays would give no rate. */
const REPLAYS_OF_A_RACE = 20;
const SHRINKS_OF_A_RACE = 5;

/** Shrinks a finding within `actions`, and counts how often it recurs in fresh games. Nothing starts after `end`. */
export async function prove<State>(
  session: Session<State>,
  sighting: ObservedViolation<State>,
  { actions, end }: { actions: number; end: number },
): Promise<Proof<State>> {
  const { step: seen, violation } = sighting;
  const { replays, seconds } = session.settings.proof;
  if (!session.canReset || replays === 0) return { step: seen, replays: [] };
  const shows = judgeOf(session, sighting);
  const timeout = violation.kind === 'hang' ? shortDeadline(session, seen) : undefined;
  const limit = (): { seconds: number; setting: string } => ({
    seconds: Math.min(seconds * (violation.status === 'suspected' ? SUSPICION_SHARE : 1), (end - now()) / 1000),
    setting: 'proof',
  });
  const guarded = async (work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      // The finding was seen, whatever goes wrong now.
      if (!isTaskError(error) || error.kind === 'aborted') throw error;
      session.notes.add(`The proof of "${violation.title}" was cut short: ${error.message}`);
    }
  };
  const replayed = async (step: Step<State>, most: number): Promise<Proof<State>> => {
    const count: Recurrence = { attempts: 0, recurred: 0 };
    const again: Step<State>[] = [];
    const noting = (other: Step<State>): boolean => shows(other) && again.push(other) > 0;
    await guarded(() =>
      session.budgets.within(limit(), async () => {
        // A hang that was shrunk under the short deadline must also outlast the real one.
        if (timeout && step !== seen) {
          if ((await recurrence(session, step, { shows: noting, replays: 1, count })).recurred === 0) return;
        }
        await recurrence(session, step, { shows: noting, replays: most, timeout, count });
      }),
    );
    return { step, count: count.attempts > 0 ? count : undefined, replays: again };
  };

  let short = seen;
  const shrink = (): Promise<void> =>
    guarded(async () => {
      const { shorten } = await import('../replay/shorten.ts');
      const options = { shows, timeout, paths: violation.paths, exhaustive: true };
      if (isDisturbed(short) && actions > 0)
        short = await untangle(session, short, { ...options, limit: { ...limit(), actions } });
      if (short.number > 1 && actions > 0)
        short = await shorten(session, short, { ...options, limit: { ...limit(), actions } });
    });
  const replaysOf = (step: Step<State>): number => (isRaced(step) ? Math.max(replays, REPLAYS_OF_A_RACE) : replays);
  await shrink();
  let proof = await replayed(short, replaysOf(short));
  // A shorter line may have missed a race only by chance, so one that does not always recur is shrunk again.
  if (isRaced(short) && proof.count && proof.count.recurred < proof.count.attempts) {
    await guarded(() =>
      session.budgets.within({ ...limit(), actions }, async () => {
        for (let round = 0; round < SHRINKS_OF_A_RACE; round++) await shrink();
      }),
    );
    if (short !== proof.step) proof = await replayed(short, replaysOf(short));
  }
  return short !== seen && proof.count?.recurred === 0 ? replayed(seen, replaysOf(seen)) : proof;
}

/** Whether a step of another line of play shows the same finding. */
function judgeOf<State>(
  { perception }: Session<State>,
  { id, step: seen, byOracle, like, violation }: ObservedViolation<State>,
): (step: Step<State>) => boolean {
  if (like) return (step) => like(step) !== false;
  // A shorter line may settle what was in doubt, and must not cast doubt on what was settled.
  if (byOracle) return (step) => ['confirmed', violation.status].includes(violationAt(step, id)?.status ?? '');
  // Nothing says what the finding depends on, so all of the state may matter.
  return (step) =>
    perception.effects(step).label === perception.effects(seen).label && perception.sameState(step, seen);
}

/** Far longer than any answer on the way took, and only for the kind of action that hung. */
function shortDeadline<State>(session: Session<State>, hung: Step<State>): (action: Action) => number | undefined {
  const slowest = stepsTo(hung).reduce((most, { ms, fault }) => (fault ? most : Math.max(most, ms)), 0);
  const ms = Math.min(session.settings.actionTimeout, Math.max(SHORTEST_HANG_MS, slowest * HANG_MARGIN));
  return ({ kind }) => (kind === hung.action.kind ? ms : undefined);
}
