import type { RouteReport } from '../contract/run.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { showsDate } from '../lib/clock.ts';
import { isTaskError, messageOf } from '../lib/errors.ts';
import { reachGoal } from '../players/reach.ts';
import { withoutLoops } from '../replay/loops.ts';
import type { Route } from '../replay/route.ts';
import { shortenRoute } from '../replay/shorten.ts';
import type { Attempt } from '../session/attempt.ts';
import { diffRoutes, sharedStart } from './diff.ts';
import { writeRoute } from './file.ts';
import { type Journey, updateMode } from './journey.ts';
import { canReplay, check, type Polished } from './polish.ts';
import { record, runsIn } from './record.ts';
import { Repair } from './repair.ts';
import { checkAtTeardown } from './scripted.ts';
import { survey } from './survey.ts';
import { isTuned } from './tuning.ts';
import type { Break } from './walk.ts';

const ACTIONS_FOR_ONE_USE = 1500;
const ACTIONS_AFRESH = 500;
const FEW_LINES = 10;

/** Makes a route of live play's way to the goal. */
export async function adoptNew<State>(journey: Journey<State>, live: Attempt<State>): Promise<Attempt<State>> {
  const { session, goal, forwardOnly, facts } = journey;
  if (facts.storedRoute) facts.storedRoute.status = 'recorded';
  if (!facts.storedRoute || updateMode(session) === 'none') {
    if (forwardOnly || !canReplay(session, goal)) return live;
    // Nothing is kept, so a short route is worth no more than what is left of the budget.
    const { routes, budget } = session.settings;
    const actions = Math.min(routes.shortenActions, ACTIONS_FOR_ONE_USE, budget.actions - session.usage.actions);
    return ended(
      journey,
      live,
      await shortenRoute(session, goal, live.last, { actions, accept: acceptable(journey, live) }),
    );
  }
  const polished = await prepare(journey, live);
  planToKeep(journey, polished, live.last);
  return ended(journey, live, polished.last);
}

/** Brings a route that held through small differences, or one of version 1, up to date. */
export async function adoptAbsorbed<State>(journey: Journey<State>, followed: Attempt<State>): Promise<Attempt<State>> {
  const { session, goal, forwardOnly, old } = journey;
  const taken = stepsTo(followed.last, goal.start.number).filter(({ rejected }) => !rejected);
  const now = { steps: record(session, taken) };
  // Pop-ups come and go, and would change the file on every run.
  const deeds = ({ steps }: Route): Route['steps'] => steps.filter(({ optional }) => !optional);
  const isSame = (route: Route): boolean =>
    !old?.rigid && diffRoutes(deeds(old as Route), deeds(route)).every(({ change }) => change === 'same');
  if (isSame(now)) return followed;
  const polished = forwardOnly
    ? { route: now, last: followed.last }
    : await survey(session, goal, await check(session, goal, followed.last));
  if (!isSame(polished.route)) planToKeep(journey, polished, followed.last);
  return followed;
}

/** Finds a way on from a break. A `binding` route has then changed, unless only its amounts have; any other was a hint. */
export async function adoptRepair<State>(
  journey: Journey<State>,
  broke: Break<State>,
  binding: boolean,
): Promise<Attempt<State>> {
  const { session, goal, forwardOnly, old, facts } = journey;
  const report = facts.storedRoute as RouteReport;
  const oldSteps = old?.steps ?? [];
  const mode = updateMode(session);
  const isFixed = binding && (old?.edited || old?.played || mode === 'none');
  report.status = binding ? 'broken' : 'hint';
  if (binding) report.repair = { reason: broke.reason, diff: [] };
  const callsBefore = session.usage.modelCalls;
  const live = await new Repair(session, goal, forwardOnly, oldSteps, broke).run();
  if (isFixed && !(live.completed && session.settings.routes.acceptRepairs)) {
    facts.stale = true;
    report.advice = adviceOn(journey, report.file, live) + dateAdvice(journey, broke);
  }
  if (!live.completed || (!binding && mode !== 'all')) return live;
  const polished = await orAfresh(journey, await prepare(journey, live, broke.index));
  if (binding && !old?.rigid && isTuned(session, oldSteps, polished)) {
    delete facts.stale;
    const absorbed = [...report.absorbed, `${broke.reason}; the same way works with other amounts`];
    Object.assign(report, { status: 'followed', absorbed, repair: undefined, advice: undefined });
  } else if (binding) {
    const by = session.usage.modelCalls > callsBefore ? 'model' : 'planner';
    report.status = 'repaired';
    report.repair = { reason: broke.reason, by, diff: diffRoutes(oldSteps, polished.route.steps) };
  }
  if (mode === 'all' || (mode === 'new' && report.repair)) planToKeep(journey, polished, live.last);
  return ended(journey, live, polished.last);
}

function adviceOn<State>({ old, forwardOnly }: Journey<State>, file: string, live: Attempt<State>): string {
  if (old?.edited) return `${file} was edited by hand, so it was not overwritten: edit it again, or delete it.`;
  if (old?.played) return `${file} was played by a person, so it was not overwritten: play it again, or delete it.`;
  if (live.completed) return `If the change is meant, run the test outside CI or with -u, and commit ${file}.`;
  return forwardOnly || live.stop?.reason === 'seconds'
    ? `No way on was found, and a fresh game was not played to the end. To see if there is one, delete ${file}.`
    : 'Fresh play with the whole budget found no way to the goal either, so the game may well be broken.';
}

/** A game that hides its date shows only that the same moves no longer win. */
function dateAdvice<State>({ goal: { start }, old }: Journey<State>, { index, doubt }: Break<State>): string {
  const mayBeDaily = (index === old?.steps.length && !doubt) || showsDate(JSON.stringify([start.state, start.text]));
  return mayBeDaily ? " If the game changes with the date, define reset: 'fresh'." : '';
}

/** Short, checked and surveyed for chance, as far as the game allows at this point. */
async function prepare<State>(journey: Journey<State>, live: Attempt<State>, brokeAt = 0): Promise<Polished<State>> {
  const { session, goal, forwardOnly } = journey;
  const steps = stepsTo(live.last, goal.start.number);
  if ((session.game.reset ?? 'exact') !== 'exact') {
    return { route: { steps: record(session, withoutLoops(session.perception, steps)) }, last: live.last };
  }
  if (forwardOnly || !canReplay(session, goal)) return { route: { steps: record(session, steps) }, last: live.last };
  const short = await shortenRoute(session, goal, live.last, {
    actions: session.settings.routes.shortenActions,
    ...unbroken(journey, steps, brokeAt),
    accept: acceptable(journey, live),
  });
  return survey(session, goal, await check(session, goal, short, live.last));
}

/** Keeping the old route's ends can take a long way round. A patch far longer than the route is worse than a new route. */
async function orAfresh<State>(journey: Journey<State>, patched: Polished<State>): Promise<Polished<State>> {
  const { session, goal, forwardOnly, old, passes } = journey;
  const lines = patched.route.steps.length;
  if (forwardOnly || !canReplay(session, goal) || lines <= 2 * (old?.steps.length ?? 0) + FEW_LINES) return patched;
  let fresh: Attempt<State> | undefined;
  await session.budgets.within({ actions: ACTIONS_AFRESH, setting: 'routes' }, async () => {
    await session.reset();
    fresh = await reachGoal(session, goal, { forwardOnly, useModel: false });
  });
  if (!fresh?.completed || passes?.(fresh.last) === false) return patched;
  const polished = await prepare(journey, fresh);
  return !polished.route.hint && !polished.unchecked && polished.route.steps.length < lines ? polished : patched;
}

/** How many steps lie before the broken stretch and after it. The walks to and from it belong to it. */
function unbroken<State>(
  { session, old }: Journey<State>,
  steps: Step<State>[],
  brokeAt: number,
): { keep: number; keepLast: number } {
  const oldSteps = old?.steps ?? [];
  const now = record(session, steps);
  const head = sharedStart(now, oldSteps.slice(0, brokeAt));
  const tail = sharedStart(now.slice(head).reverse(), oldSteps.slice(head).reverse());
  const isDeed = (step: Step<State>): boolean => !session.perception.effects(step).moved;
  const runs = runsIn(session, steps);
  const lastBefore = runs.slice(0, head).flat().findLast(isDeed);
  const firstAfter = runs
    .slice(runs.length - tail)
    .flat()
    .find(isDeed);
  return { keep: lastBefore?.number ?? 0, keepLast: firstAfter ? steps.length + 1 - firstAfter.number : 0 };
}

function acceptable<State>({ passes }: Journey<State>, live: Attempt<State>): (last: Step<State>) => boolean {
  // Shortening must neither lose a milestone that play reached, nor be asked for one that it missed.
  return passes?.(live.last) ? passes : () => true;
}

function ended<State>({ facts }: Journey<State>, live: Attempt<State>, last: Step<State>): Attempt<State> {
  if (last.number < live.last.number) facts.shortenedFrom = live.last.number;
  return { completed: true, last };
}

function planToKeep<State>(journey: Journey<State>, { route, unchecked }: Polished<State>, live: Step<State>): void {
  const { session, goal, forwardOnly, file, old, facts } = journey;
  const report = facts.storedRoute as RouteReport;
  // A test that passes only when retried is no ground for replacing a route.
  if (!file || old?.edited || old?.played || (old && session.host.test?.retry)) return;
  const finish =
    forwardOnly && canReplay(session, goal)
      ? checkAtTeardown(session, goal, live)
      : async () => (unchecked ? undefined : route);
  journey.keep = async () => {
    const checked = await finish();
    if (!checked) {
      session.notes.add(`The test's time ran out before its route was checked, so none was written (timeout).`);
      return;
    }
    if (checked.hint && old && !old.hint) {
      session.notes.add(`The new route did not repeat in a fresh game, so ${file.shownAs} was left as it is.`);
      return;
    }
    if (checked.hint) {
      session.notes.add(
        `The route did not repeat in a fresh game, so it is only a hint. If no two games are alike, define reset: 'fresh'.`,
      );
    }
    try {
      report.saved = await writeRoute(session, file, goal.text, checked, old);
    } catch (error) {
      session.notes.add(
        isTaskError(error) ? error.message : `${file.shownAs} could not be written: ${messageOf(error)}`,
      );
    }
  };
}
