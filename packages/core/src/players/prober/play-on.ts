import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { openWaits, type Wait } from '../../oracles/stated/eventually.ts';
import { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';

const MOST_OPENINGS = 20;
const MOST_REFUSALS = 100;

type Choose = () => Promise<Action | undefined>;

/** Decides each `eventually` that is still open where play ended. */
export async function playOn<State>(session: Session<State>, last: Step<State>): Promise<void> {
  if (last.over || last.fault || session.settings.mute.includes('rule')) return;
  for (const wait of openWaits(last)) await decide(session, wait, last);
}

/** The test never asked for these moves, so the rule is broken only if none of the lines that are tried keeps it. */
async function decide<State>(session: Session<State>, wait: Wait<State>, last: Step<State>): Promise<void> {
  let kept = false;
  let report: (() => void) | undefined;
  let ended = false;
  const isOpen = (): boolean => wait.waited.at(session.current) !== undefined && !session.current.over;
  const follow = async (choose: Choose): Promise<void> => {
    for (let refusals = 0; !ended && isOpen() && refusals < MOST_REFUSALS; ) {
      const action = await choose();
      if (!action) return;
      const step = await session.step(action, { by: 'probe', reason: `waiting for "${wait.name}"` });
      refusals = step.rejected ? refusals + 1 : 0;
    }
  };
  const tryLine = async (line: () => Promise<void>): Promise<void> => {
    if (kept) return;
    if (session.canReset) await session.checkpoints.returnTo(last);
    // A world that cannot be reset has gone on meanwhile, and a game that does not repeat itself may be elsewhere.
    if (!isOpen()) return;
    ended = false;
    wait.onEnd = (fail) => {
      ended = true;
      kept ||= !fail;
      report ??= fail;
    };
    try {
      await line();
    } finally {
      wait.onEnd = undefined;
    }
  };
  const canChoose = last.actions !== undefined || session.game.actions !== undefined;
  const openings = canChoose ? session.offered(last).slice(0, MOST_OPENINGS) : [];
  await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
    if (openings.length === 0) return;
    await tryLine(() => withPlanner(session, wait, follow));
    for (const action of session.canReset ? openings : []) await tryLine(() => follow(repeating(session, action)));
  });
  if (kept) return;
  if (report) report();
  else if (!session.current.over && (session.canReset || isOpen()))
    session.notes.add(`eventually "${wait.name}" was still open when play ended, and playing on did not decide it.`);
}

async function withPlanner<State>(
  session: Session<State>,
  { name, holds }: Wait<State>,
  follow: (choose: Choose) => Promise<void>,
): Promise<void> {
  const { Planner } = await import('../planner/planner.ts');
  const planner = new Planner(session, new Goal({ goal: name, done: holds }, session.current), true);
  const fallback = repeating(session, undefined);
  try {
    await planner.ready;
    await follow(async () => {
      const move = await planner.next(session.current);
      return 'action' in move ? move.action : fallback();
    });
  } finally {
    planner.stop();
  }
}

/** Takes one action for as long as the game does, and else each of the others in turn. */
function repeating<State>(session: Session<State>, favourite: Action | undefined): Choose {
  let turns = 0;
  return async () => {
    const offered = session.offered();
    const same = offered.find((action) => canonical(action) === canonical(favourite));
    return same && !session.current.rejected ? same : offered[turns++ % offered.length];
  };
}
