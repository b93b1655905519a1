import type { Action } from '../contract/game.ts';
import { actionText, type Step, stepsTo } from '../contract/step.ts';
import { splitPath } from '../lib/paths.ts';
import { Deeds } from '../oracles/inferred/reading/deed.ts';
import { isErrand } from '../perception/english/lexicon.ts';
import { type Move, moveOf, movesTo } from '../session/move.ts';
import { isOffered } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { shrink } from './delta-debugging.ts';
import { replay } from './replay.ts';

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
    const taken = await replay(session, moves, {
      by: 'proof',
      until: (step) => target.shows(step) || step.number > target.best.number,
      navigate,
      timeout: target.timeout,
    });
    if (!taken || session.current.number > target.best.number) return undefined;
    target.best = session.current;
    return moves;
  };
  const pass = async (moves: Move[], navigate: boolean): Promise<void> => {
    // Equal moves share one object, so that leaving out either of two is tried once.
    const shared = new Map<string, Move>();
    const items = moves.map((move) => {
      const key = `${move.place} ${actionText(move.action)}`;
      return shared.get(key) ?? (shared.set(key, move).get(key) as Move);
    });
    // Whatever else goes, the last move is the one that shows it.
    const last = items.pop() as Move;
    const test = async (candidate: Move[]): Promise<Move[] | undefined> =>
      (await attempt([...candidate, last], navigate))?.slice(0, -1);
    if (items.length > 0 && !(await test([]))) await shrink(items, test, { groupOf: ({ action }) => action.kind });
  };

  if (target.timeout) await guessBoldly(session, target, attempt);
  await keepTheEnd(session, target, attempt);
  const related = relatedTo(session, target.best);
  if (related.length < target.best.number) await attempt(related, true);
  const direct = withoutDetours(session, target.best);
  if (direct.length < target.best.number) await attempt(direct, false);
  await substitute(session, target, attempt);
  // Without the walking a line is far shorter, and each errand can go without first taking out the way there and back.
  const errands = errandsTo(session, target.best);
  const walks = errands.length < target.best.number && (await attempt(errands, true));
  if (walks) {
    await pass(errandsTo(session, target.best), true);
    await regroup(session, target, attempt);
  }
  await substitutePair(session, target.best, attempt);
  await pass(movesTo(session, target.best), false);
}

type Attempt = (moves: Move[], navigate: boolean) => Promise<unknown>;

function withoutWalking(moves: Move[]): Move[] {
  return moves.filter((move, index) => !move.travel || index === moves.length - 1);
}

function errandsTo<State>(session: Session<State>, last: Step<State>): Move[] {
  return withoutWalking(movesTo(session, last));
}

const LONG_LINE = 30;

/** Of a long line, often only the end matters, once the way to it has been walked. */
async function keepTheEnd<State>(session: Session<State>, target: Target<State>, attempt: Attempt): Promise<void> {
  if (target.best.number <= LONG_LINE) return;
  const errands = errandsTo(session, target.best);
  for (let kept = 1; kept < errands.length; kept *= 2) if (await attempt(errands.slice(-kept), true)) return;
}

/** A try that hangs costs a whole deadline and one that does not is cheap, so the shortest lines are tried first. */
async function guessBoldly<State>(session: Session<State>, target: Target<State>, attempt: Attempt): Promise<void> {
  const errands = errandsTo(session, target.best);
  const last = errands.pop() as Move;
  const different = [...new Map(errands.map((move) => [actionText(move.meaning), move])).values()];
  for (const lead of [[], ...different.slice(0, MOST_SUBSTITUTES).map((move) => [move])]) {
    if (lead.length + 1 >= target.best.number || (await attempt([...lead, last], true))) return;
  }
}

/** Two visits to one spot may be made into one, by doing the later's errands early or the earlier's late. */
async function regroup<State>(session: Session<State>, target: Target<State>, attempt: Attempt): Promise<void> {
  const tried = new Set<string>();
  const merged = function* (): Generator<Move[]> {
    const errands = errandsTo(session, target.best);
    const last = errands.pop() as Move;
    const visits: Move[][] = [];
    for (const move of errands)
      if (visits.at(-1)?.[0]?.place !== move.place || !visits.at(-1)?.push(move)) visits.push([move]);
    for (const [later, second] of visits.entries()) {
      const earlier = visits.findLastIndex(([move], at) => at < later && move?.place === second[0]?.place);
      if (earlier < 0) continue;
      const both = [...(visits[earlier] as Move[]), ...second];
      for (const kept of [earlier, later])
        yield [...visits.with(earlier, []).with(later, []).with(kept, both).flat(), last];
    }
  };
  for (let improved = true; improved; ) {
    improved = false;
    for (const moves of merged()) {
      const key = moves.map(({ action }) => actionText(action)).join();
      improved = !tried.has(key) && Boolean(await attempt(moves, true));
      tried.add(key);
      if (improved) break;
    }
  }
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

/** A first guess that costs no action: the last move, and those that touched what it or another such move touched. */
function relatedTo<State>(session: Session<State>, last: Step<State>): Move[] {
  const deeds = Deeds.of(session);
  const wanted = new Set<string>();
  const kept: Move[] = [];
  for (const step of stepsTo(last).reverse()) {
    const { targets, gains, losses, changes, moved } = deeds.at(step);
    const errands = changes.filter(({ field }) => isErrand(field)).flatMap(({ path }) => splitPath(path).slice(1, 2));
    const gave = [...gains.map(({ thing }) => thing), ...errands];
    const opensTheMenu =
      kept[0] &&
      step.actions &&
      step.before &&
      !moved &&
      !isOffered(session, kept[0].action, step.before) &&
      isOffered(session, kept[0].action, step);
    if (
      step !== last &&
      !opensTheMenu &&
      (moved || ![...gave, ...(step.rejected ? [] : targets)].some((name) => wanted.has(name)))
    )
      continue;
    for (const name of [
      ...(moved ? [] : targets),
      ...errands,
      ...losses.filter(({ role }) => role !== 'money').map(({ thing }) => thing),
    ])
      wanted.add(name);
    kept.unshift(moveOf(session, step));
  }
  return kept;
}

const MOST_SUBSTITUTES = 12;

/** Many bugs show with any target. One that is at hand earlier saves the steps that fetched this one. */
async function substitute<State>(session: Session<State>, target: Target<State>, attempt: Attempt): Promise<void> {
  const { best } = target;
  if (!best.actions && !session.game.actions) return;
  const moves = movesTo(session, best);
  const { place } = moves.at(-1) as Move;
  const deeds = Deeds.of(session);
  const tried = new Set([actionText(best.action)]);
  for (const step of stepsTo(best).slice(0, -1)) {
    const at = step.before as Step<State>;
    const offered = session.offered(at).filter(({ kind }) => kind === best.action.kind);
    // What was just gained may be offered only somewhere else, such as at a shop.
    const param = Object.keys(best.action).find((key) => key !== 'kind' && typeof best.action[key] === 'string');
    const gained = param ? deeds.at(at).gains.filter(({ role }) => role === 'item') : [];
    for (const action of [...offered, ...gained.map(({ thing }) => ({ ...best.action, [param as string]: thing }))]) {
      if (tried.has(actionText(action))) continue;
      if (tried.add(actionText(action)).size > MOST_SUBSTITUTES) return;
      const move = { action, meaning: session.perception.meaning(action, at), offered: true };
      const start = moves.slice(0, at.number);
      if (offered.includes(action) && (await attempt([...start, move], false))) return;
      if (await attempt([...start, { ...move, place }], true)) return;
    }
  }
}

/** The same for two actions on one target, such as to deposit an amount and withdraw it. */
async function substitutePair<State>(session: Session<State>, last: Step<State>, attempt: Attempt): Promise<void> {
  const first = last.before;
  const [param, ...more] = Object.keys(last.action).filter((key) => key !== 'kind');
  if (!first?.before || !param || more.length > 0 || first.action[param] !== last.action[param]) return;
  const moves = movesTo(session, last);
  const tried = new Set([actionText(first.action)]);
  for (const { before } of stepsTo(first.before)) {
    const at = before as Step<State>;
    for (const action of session.offered(at).filter(({ kind }) => kind === first.action.kind)) {
      if (tried.has(actionText(action)) || tried.add(actionText(action)).size > MOST_SUBSTITUTES) continue;
      const pair = [action, { ...action, kind: last.action.kind }].map((action) => ({
        action,
        meaning: action,
        offered: true,
      }));
      if (await attempt([...moves.slice(0, at.number), ...pair], false)) return;
    }
  }
}
