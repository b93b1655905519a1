import type { Action } from '../game/contract.ts';
import type { Session } from '../game/session.ts';
import { actionText, type Step, stepsTo } from '../game/step.ts';
import { type Move, movesTo, retrace } from './retrace.ts';
import { shrink } from './shrink.ts';

export interface Target<State> {
  /** The shortest line so far that shows it. `minimize` replaces it, so a spent budget loses nothing. */
  best: Step<State>;
  shows: (step: Step<State>) => boolean;
  timeout?: (action: Action) => number | undefined;
}

/** Shortens `target.best` by replays from fresh games. The caller sets the budget. */
export async function minimize<State>(session: Session<State>, target: Target<State>): Promise<void> {
  const attempt = async (moves: Move[], navigate: boolean): Promise<Move[] | undefined> => {
    if (moves.length === 0) return undefined;
    session.budgets.check();
    await session.reset('proof');
    const taken = await retrace(session, moves, {
      by: 'proof',
      until: target.shows,
      navigate,
      timeout: target.timeout,
    });
    if (!taken || session.current.number > target.best.number) return undefined;
    target.best = session.current;
    return taken;
  };
  const pass = async (moves: Move[], navigate: boolean): Promise<void> => {
    // Equal moves share one object, so that leaving out either of two is tried once.
    const shared = new Map<string, Move>();
    const items = moves.map((move) => {
      const key = `${move.spot} ${actionText(move.action)}`;
      return shared.get(key) ?? (shared.set(key, move).get(key) as Move);
    });
    // Whatever else goes, the last move is the one that shows it.
    const last = items.pop() as Move;
    const test = async (candidate: Move[]): Promise<Move[] | undefined> =>
      (await attempt([...candidate, last], navigate))?.slice(0, -1);
    if (items.length > 0 && !(await test([]))) await shrink(items, test, { groupOf: ({ action }) => action.kind });
  };

  const direct = withoutDetours(session, target.best);
  if (direct.length < target.best.number) await attempt(direct, false);
  // Without the walking a line is far shorter, and each errand can go without first taking out the way there and back.
  const moves = movesTo(session, target.best);
  const errands = moves.filter((move, index) => !move.travel || index === moves.length - 1);
  if (errands.length < moves.length) await pass(errands, true);
  await pass(movesTo(session, target.best), false);
  await substitute(session, target, attempt);
}

/** Costs no action: where play came back to a state, all that lay between is left out. */
function withoutDetours<State>(session: Session<State>, last: Step<State>): Move[] {
  const steps = stepsTo(last);
  const moves = movesTo(session, last);
  const startOf = (index: number): number => session.perception.key(steps[index]?.before ?? last);
  const latest = new Map(steps.map((_, index) => [startOf(index), index]));
  const direct: Move[] = [];
  for (let index = 0; index < steps.length; index++) {
    index = latest.get(startOf(index)) as number;
    direct.push(moves[index] as Move);
  }
  return direct;
}

const MOST_SUBSTITUTES = 12;

/** Many bugs show with any target. One that is at hand earlier saves the steps that fetched this one. */
async function substitute<State>(
  session: Session<State>,
  target: Target<State>,
  attempt: (moves: Move[], navigate: boolean) => Promise<unknown>,
): Promise<void> {
  const { best } = target;
  if (!best.actions && !session.game.actions) return;
  const moves = movesTo(session, best);
  const tried = new Set([actionText(best.action)]);
  for (const step of stepsTo(best).slice(0, -1)) {
    const at = step.before as Step<State>;
    for (const action of session.offered(at)) {
      if (action.kind !== best.action.kind || tried.has(actionText(action))) continue;
      if (tried.add(actionText(action)).size > MOST_SUBSTITUTES) return;
      const move = { action, meaning: session.perception.meaning(action, at), offered: true };
      if (await attempt([...moves.slice(0, at.number), move], false)) return;
    }
  }
}
