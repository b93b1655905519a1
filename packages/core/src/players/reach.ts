import type { Stop } from '../contract/run.ts';
import type { Attempt } from '../session/attempt.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';

export interface LiveOptions {
  forwardOnly: boolean;
  /** False leaves a named model out, as for the first try at a repair. */
  useModel?: boolean;
}

// Once the game has crashed or hung the verdict is settled, and going on is only for what else there is to find.
const ACTIONS_AFTER_A_FAULT = 300;
const MAX_FAULTS = { crash: 10, hang: 2 };
const MAX_IDLE_RETURNS = 100;

/** The agent's loop: from the current step until `done` holds or the budget is spent. */
export async function reachGoal<State>(
  session: Session<State>,
  goal: Goal<State>,
  { forwardOnly, useModel = true }: LiveOptions,
): Promise<Attempt<State>> {
  if (useModel && session.settings.model.name !== undefined)
    return (await import('./model/task.ts')).playWithModel(session, goal, forwardOnly);
  const { Alternation } = await import('./alternation.ts');
  const player = new Alternation(session, goal, forwardOnly);
  let completed = false;
  let gaveUp: Stop | undefined;
  try {
    const faults = { crash: 0, hang: 0 };
    let lastAction = Number.POSITIVE_INFINITY;
    let idleReturns = 0;
    const spent = await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      while (!completed && !gaveUp) {
        session.budgets.check();
        const move = await player.next(session.current);
        if ('stop' in move) gaveUp = move.stop;
        else if ('returnTo' in move) {
          await session.checkpoints.returnTo(move.returnTo);
          if (++idleReturns > MAX_IDLE_RETURNS) gaveUp = { reason: 'stalled', message: 'no action is left to try' };
        } else {
          idleReturns = 0;
          const step = await session.step(move.action, move);
          completed = goal.reached(step);
          if (step.fault) {
            faults[step.fault.kind]++;
            lastAction = Math.min(lastAction, session.usage.actions + ACTIONS_AFTER_A_FAULT);
          }
          if (
            session.usage.actions >= lastAction ||
            faults.crash >= MAX_FAULTS.crash ||
            faults.hang >= MAX_FAULTS.hang
          ) {
            gaveUp = { reason: 'fault', message: `found no way round the ${faults.hang > 0 ? 'hang' : 'crash'}` };
          }
        }
      }
    });
    if (completed) return { completed, last: session.current };
    const absent = (step: typeof goal.start): string[] =>
      goal.hints.read(step).flatMap(({ path, value }) => (value === undefined ? [path] : []));
    for (const path of absent(goal.start).filter((path) => absent(player.furthest).includes(path)))
      session.notes.add(`done reads ${path}, which the state had neither at the start nor at the furthest point.`);
    for (const lesson of player.lessons()) session.notes.add(lesson);
    return { completed, last: forwardOnly ? session.current : player.furthest, stop: spent ?? gaveUp };
  } finally {
    player.stop();
  }
}
