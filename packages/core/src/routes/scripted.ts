import { type Step, stepsTo } from '../contract/step.ts';
import type { Route } from '../replay/route.ts';
import { shortenRoute } from '../replay/shorten.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { gameCounter } from './follow.ts';
import { check, type Polished, retake } from './polish.ts';
import { survey } from './survey.ts';

/**
 * A scripted test's game cannot be reset until the test is over, so its route is checked then. The test's later lines
 * were written for the game as this play left it, so a shorter way must leave it, and the end of the test, the same.
 */
export function checkAtTeardown<State>(
  session: Session<State>,
  goal: Goal<State>,
  live: Step<State>,
): () => Promise<Route | undefined> {
  let end = live;
  let alone = stepsTo(goal.start).every(({ by }) => by === 'script');
  const stopListening = session.onStep((step) => {
    if (step.before !== end || step.by === 'proof' || step.by === 'return') return;
    alone &&= step.by === 'script';
    end = step;
  });
  // A later run cannot try a second game to tell bad luck from a change, so any sign of luck makes the route a hint.
  const checked = async (last: Step<State>): Promise<Polished<State> | undefined> => {
    const playsOn = gameCounter(session);
    const first = await check(session, goal, last);
    const isSteady = ({ route, varies, unchecked }: Polished<State>): boolean => !route.hint && !varies && !unchecked;
    let latest = first;
    while (isSteady(latest) && playsOn(false)) latest = await check(session, goal, last);
    if (first.unchecked) return undefined;
    return isSteady(latest) || latest.unchecked ? first : { ...first, route: { ...first.route, hint: true } };
  };
  const surveyed = async (polished?: Polished<State>): Promise<Route | undefined> =>
    (polished && !polished.route.hint ? await survey(session, goal, polished) : polished)?.route;
  return async () => {
    stopListening();
    const { perception, settings } = session;
    try {
      // Shortening one of several plays would change the game that the others were checked in.
      if (alone) {
        const short = await shortenRoute(session, goal, live, {
          actions: settings.routes.shortenActions,
          keep: goal.start.number,
          accept: (last) => perception.sameState(last, live),
        });
        const made = await checked(short);
        if (!made || short === live || (!made.route.hint && (await endsAlike(session, live, end))))
          return await surveyed(made);
      }
      return await surveyed(await checked(live));
    } finally {
      await session.close();
    }
  };
}

async function endsAlike<State>(session: Session<State>, live: Step<State>, end: Step<State>): Promise<boolean> {
  const stop = await session.budgets.within({ setting: 'routes' }, () => retake(session, stepsTo(end, live.number)));
  return !stop && session.perception.sameState(session.current, end);
}
