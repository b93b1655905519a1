import type { Session } from '../session/session.ts';
import { Planner } from './planner/planner.ts';
import { conditionWords } from './prober/conditions.ts';
import { Explorer } from './prober/explorer.ts';
import type { ProbeTally } from './prober/tally.ts';

const SPELL = 30;
const ROAM_WORTH_AN_ACTION = 0.002;
/** The explorer keeps the game while its moves are worth this much. */
const RICH = 1.5;
/** The planner's map and archive grow with play, so a very long hunt starts them afresh. */
const PLANNER_LIFE = 5000;
const MOST_HANGS = 5;
const MOST_PATIENCE = 8;

/** Plays until the budget in force is spent. The planner pushes on into the game, and the explorer tests what it opens. */
export async function roam<State>(session: Session<State>, title: string, tally: ProbeTally): Promise<void> {
  const memory = session.memory;
  const edges = memory.steers ? [...memory.earlier.edges.values()] : [];
  const familiar = new Set(edges.filter(({ tries }) => tries > 0).map(({ action }) => action));
  const topics = new Set(conditionWords(title));
  const explorer = new Explorer(session, {
    tally,
    floor: ROAM_WORTH_AN_ACTION,
    interestIn: (label) =>
      (familiar.has(label) ? 0.5 : 1) * (conditionWords(label).some((word) => topics.has(word)) ? 2 : 1),
    salt: edges.reduce((sum, { tries }) => sum + tries, 0),
  });
  explorer.learn(session.current);
  let planner = new Planner(session, undefined, false);
  let plannerBorn = 0;
  let hangs = 0;
  /** The explorer's spells for each of the planner's, which grow while the planner opens nothing. */
  let patience = 1;
  const stop = session.onStep(({ fault }) => {
    hangs += Number(fault?.kind === 'hang');
  });

  async function plan(): Promise<boolean> {
    const start = session.usage.actions;
    if (start - plannerBorn > PLANNER_LIFE && session.canReset) {
      planner.stop();
      await session.reset();
      [planner, plannerBorn] = [new Planner(session, undefined, false), start];
    }
    // It cannot go on from an action that the game should have refused.
    if (session.current.acceptedUnoffered) await session.reset();
    for (let moves = 0; moves < SPELL || (planner.sinceProgress < 3 && moves < SPELL * 2); moves++) {
      session.budgets.check();
      const move = await planner.next(session.current);
      if ('stop' in move) break;
      if ('returnTo' in move) await session.checkpoints.returnTo(move.returnTo);
      else await session.step(move.action, move);
    }
    return session.usage.actions > start;
  }

  async function explore(): Promise<boolean> {
    const start = session.usage.actions;
    for (let moves = 0; moves < SPELL || explorer.rate >= RICH; moves++) if (!(await explorer.next())) break;
    return session.usage.actions > start;
  }

  try {
    for (let alive = true; alive; alive &&= hangs < MOST_HANGS) {
      let explored = await explore();
      for (let spell = 1; spell < patience && explored; spell++) explored = await explore();
      const known = explorer.novelty.discoveries;
      alive = (await plan()) || explored;
      patience = explorer.novelty.discoveries > known ? 1 : Math.min(patience * 2, MOST_PATIENCE);
    }
    if (hangs >= MOST_HANGS) session.notes.add(`The hunt ended early, after ${hangs} hangs.`);
  } finally {
    planner.stop();
    explorer.stop();
    stop();
  }
}
