import type { Limit } from '../contract/budget.ts';
import { isCompound, partsOf, REJOIN } from '../contract/party.ts';
import type { Step } from '../contract/step.ts';
import { type Move, movesTo } from '../session/move.ts';
import type { Session } from '../session/session.ts';
import { replay } from './replay.ts';
import type { TrialAim } from './trials.ts';

const LONGEST_TAIL = 6;

/**
 * Replaces each race and rejoin of a line of play by plain actions, unless the finding needs it. One that is left in a
 * repro is then part of the cause.
 */
export async function untangle<State>(
  session: Session<State>,
  last: Step<State>,
  { shows, timeout, limit }: TrialAim<State> & { limit: Limit },
): Promise<Step<State>> {
  let best = last;
  const improves = async (moves: Move[]): Promise<boolean> => {
    session.budgets.check();
    await session.reset('proof', last.seed);
    const reached = await replay(session, moves, { by: 'proof', until: shows, timeout });
    if (reached) best = session.current;
    return reached;
  };
  await session.budgets.within(limit, async () => {
    // Probes go on from one experiment to the next, so the last few steps are often all that it takes.
    for (let tail = 1; tail < Math.min(best.number, LONGEST_TAIL + 1); tail++)
      await improves(movesTo(session, best).slice(-tail));
    for (let index = best.number - 1; index >= 0; index--) {
      const moves = movesTo(session, best);
      for (const plainer of plainerThan(moves[index], index === moves.length - 1))
        if (await improves(moves.toSpliced(index, 1, ...plainer))) break;
    }
  });
  return best;
}

function plainerThan(move: Move | undefined, isLast: boolean): Move[][] {
  if (!move || !isCompound(move.action)) return [];
  const meanings = partsOf(move.meaning);
  const parts = partsOf(move.action).map((action, index) => ({ ...move, action, meaning: meanings[index] ?? action }));
  const { actions: _, ...bare } = move.action;
  const rejoin = { ...move, action: bare as Move['action'], meaning: bare as Move['action'] };
  return [
    ...(isLast ? [] : [[]]),
    ...parts.map((part) => [part]),
    ...(parts.length > 1 ? [parts] : []),
    ...(move.action.kind === REJOIN && parts.length > 0 ? [[rejoin]] : []),
  ];
}
