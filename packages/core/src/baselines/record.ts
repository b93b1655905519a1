import { type Step, stepsTo } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import { Explorer } from '../players/prober/explorer.ts';
import { ProbeTally } from '../players/prober/tally.ts';
import { isOffered } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { digest } from '../session/test-files.ts';
import type { Baseline, PlayMove, SessionFor, Start, StoredPlay } from './baseline.ts';
import { ChanceLearner, diceOf } from './chance.ts';
import { labelAt } from './fact-reader.ts';
import { NoisyFields } from './noisy-fields.ts';
import { recordOdds } from './odds.ts';
import { type MoveOutcome, Performer, playMoveOf } from './perform.ts';
import { PlayTree } from './play-tree.ts';
import { TRAIT_WEIGHTS } from './traits.ts';

export interface MoveList extends Start {
  moves: PlayMove[];
}

/** The size of a recording. All but the games are actions, and grow with `budget.actions`. */
interface Scale {
  exploring: number;
  plays: number;
  /** Other seeds for each play. */
  seeds: number;
  /** The ways to the steps whose odds are counted, and the games for each. */
  odds: number;
  games: number;
  /** How many actions a reset is worth, beyond what it is in any game. A page takes long to load. */
  reset: number;
}

const QUICK_GAME: Scale = { exploring: 20_000, plays: 3600, seeds: 8, odds: 80, games: 200, reset: 0 };
const SLOW_GAME: Scale = { exploring: 600, plays: 150, seeds: 5, odds: 12, games: 100, reset: 16 };
/** Sizes come in two steps and never from the clock itself, so that recording twice gives the same file. */
const SLOW_STEP_MS = 3;
const SMALL_STATE_BYTES = 1500;
const MOST_HALVINGS = 2;
const USUAL_BUDGET = 2000;
/** An update may add this much for what is new. */
const ROOM_TO_GROW = 1.1;
const LEAST_WORTH = 0.002;
const EXPLORING_ROUNDS = 6;
const HANGS_TO_STOP = 3;
const OPENINGS_SHARE = 0.01;
const PILOT_STEPS = 30;
const START_LABEL = 'start';

export const routesDigest = (routes: MoveList[]): string =>
  digest(routes.map(({ seed, moves }) => [seed, moves.map((move) => move.do)]));

/** Explores from each route, and keeps the plays that show the most. The plays of `old` stay, so that its file changes little. */
export async function recordBaseline<State>(
  sessionFor: SessionFor<State>,
  routes: MoveList[],
  old?: Baseline,
): Promise<Baseline> {
  const fields = new NoisyFields<State>();
  const scout = new Performer(sessionFor, { ignored: [], clocks: [], scenery: [] });
  const scale = await scaleOf(await sessionFor(routes[0]?.setup));
  const tree = new PlayTree(scale.reset);
  const kept = (old?.plays ?? []).map(({ steps, ...start }) => ({
    ...start,
    moves: steps.slice(1).map(({ move }) => move),
  }));
  const setups = [...new Set([...routes, ...kept].map(({ setup }) => canonical(setup)))];
  for (const setup of setups) {
    const lines = [...kept, ...routes].filter((line) => canonical(line.setup) === setup);
    const session = await sessionFor(lines[0]?.setup);
    const stop = session.onStep((step) => {
      tree.add(session, step);
      fields.learn(step);
    });
    const share = (routes.filter((line) => lines.includes(line)).length / routes.length) * scale.exploring;
    const last = await explore(session, share, async () => {
      for (const line of lines) {
        await scout.perform(line, line.moves, 'route');
        if (!old || kept.includes(line) || old.routes !== routesDigest(routes)) tree.keep(session.current);
      }
    }).finally(stop);
    await pilot(scout, session, last, fields);
    fields.consult(session);
  }
  const oldActions = kept.reduce((sum, { moves }) => sum + moves.length, 0);
  // An old play that takes another course loses steps. Their room goes first to the effects that no play shows any more.
  tree.cover(oldActions, TRAIT_WEIGHTS.effect);
  tree.cover(old ? oldActions / ROOM_TO_GROW : scale.plays, TRAIT_WEIGHTS.circumstance);
  tree.cover(Math.max(scale.plays, tree.actions) * ROOM_TO_GROW, TRAIT_WEIGHTS.word);

  const noisy = fields.result();
  const performer = new Performer(sessionFor, noisy);
  const chance = new ChanceLearner(performer);
  const plays: StoredPlay[] = [];
  const lines = tree.plays().sort((a, b) => setups.indexOf(canonical(a.setup)) - setups.indexOf(canonical(b.setup)));
  for (const { moves, ...start } of lines) {
    const exactly = moves.map((move) => ({ ...move, last: undefined }));
    const { session, literal } = await performer.perform(start, exactly, 'route');
    const taken = literal.filter(({ taken, step }) => taken && !step.fault);
    const play = { ...start, steps: taken.map((outcome) => recorded(session, outcome)) };
    await chance.learn(play, taken, scale.seeds);
    plays.push(play);
  }
  const throws = chance.throws();
  return {
    ...noisy,
    dice: diceOf(throws, chance.pairs),
    odds: await recordOdds(performer, plays, throws, scale),
    plays,
    routes: routesDigest(routes),
  };
}

function recorded<State>(session: Session<State>, { step, facts }: MoveOutcome<State>): StoredPlay['steps'][number] {
  return {
    move: playMoveOf(session, step),
    label: step.before ? labelAt(step.action, step.before) : START_LABEL,
    facts,
  };
}

async function scaleOf<State>(session: Session<State>): Promise<Scale> {
  const first = await session.reset();
  const size = JSON.stringify(first.state).length;
  const times = [first.ms];
  for (let turn = 0; turn < PILOT_STEPS; turn++) {
    const offers = session.offered();
    const action = offers[turn % offers.length];
    if (action) times.push((await session.step(action, { by: 'probe' })).ms);
  }
  // A busy machine slows most steps, and a slow game all of them.
  const isSlow = (times.sort((a, b) => a - b)[times.length >> 2] as number) > SLOW_STEP_MS;
  // A large state makes each step slower to judge, and longer in the file. Only its order of size counts.
  const halvings = Math.max(0, Math.floor(Math.log2(size / SMALL_STATE_BYTES)));
  const forSize = 0.5 ** Math.min(halvings, MOST_HALVINGS);
  const scale = isSlow ? SLOW_GAME : QUICK_GAME;
  const factor = (session.settings.budget.actions / USUAL_BUDGET) * (isSlow ? 1 : forSize);
  return { ...scale, exploring: scale.exploring * factor, plays: scale.plays * factor, odds: scale.odds * factor };
}

/** Resolves with the end of the longest line. `lead` plays the lines to start from. */
async function explore<State>(
  session: Session<State>,
  actions: number,
  lead: () => Promise<void>,
): Promise<Step<State>> {
  const explorerFor = (salt: number): Explorer<State> =>
    new Explorer(session, { tally: new ProbeTally(), floor: LEAST_WORTH, interestIn: () => 1, salt });
  let explorer = explorerFor(0);
  let longest = await session.reset('route');
  let hangs = 0;
  const stop = session.onStep((step) => {
    hangs += Number(step.fault?.kind === 'hang');
    if (!step.fault && step.number > longest.number) longest = step;
  });
  try {
    // What can be done at once has the shortest repro.
    for (const action of session.offered().slice(0, actions * OPENINGS_SHARE)) {
      await session.reset('route');
      if (isOffered(session, action, session.current) && session.allows(action))
        await session.step(action, { by: 'probe' });
    }
    await lead();
    const seconds = session.budgets.msLeft / 1000 / 3;
    const limit = {
      actions: Math.ceil(actions),
      seconds: Math.min(seconds, session.settings.budget.seconds / 3),
      setting: 'budget',
    };
    const ended = await session.budgets.within(limit, async () => {
      for (let round = 1; round <= EXPLORING_ROUNDS; round++) {
        while (hangs < HANGS_TO_STOP && (await explorer.next()));
        if (hangs >= HANGS_TO_STOP || round === EXPLORING_ROUNDS) return;
        // One that has run out of ideas has met each condition once. Another meets them in other combinations.
        explorer.stop();
        explorer = explorerFor(round);
        await lead();
      }
    });
    if (ended?.reason === 'seconds')
      session.notes.add('Time cut the exploring short (budget.seconds), so another recording may keep other plays.');
  } finally {
    explorer.stop();
    stop();
  }
  return longest;
}

/** Plays one line under two seeds, to see which fields are not the same in every game. */
async function pilot<State>(
  scout: Performer<State>,
  session: Session<State>,
  last: Step<State>,
  fields: NoisyFields<State>,
): Promise<void> {
  const moves = stepsTo(last)
    .slice(0, PILOT_STEPS)
    .map((step) => ({ ...playMoveOf(session, step), last: undefined }));
  const { setup } = session.settings;
  const one = await scout.perform({ setup, seed: last.seed }, moves, 'proof');
  // Only the same seed tells a score that is thrown for from the wall's clock.
  for (const seed of fields.scores().length > 0 ? [last.seed + 1, last.seed] : [last.seed + 1]) {
    const other = await scout.perform({ setup, seed }, moves, 'proof');
    for (const [index, { step, taken }] of other.literal.entries()) {
      const twin = one.literal[index] as MoveOutcome<State>;
      if (!taken || !twin.taken || step.rejected !== twin.step.rejected) break;
      fields.compare(step, twin.step);
    }
  }
}
