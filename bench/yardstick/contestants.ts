// Those who play a healthy game for the triggers benchmark, each leaving logs.
import type { Action, Host, Json } from 'gametask';
import { BudgetSpent, fastCheck, type Playable } from '../bugs/fast-check.ts';
import { BUILDS, type Build, definitionOf, loadBuilds, NO_PROOFS } from './builds.ts';
import type { Engine, YardstickTask } from './entry.ts';
import { explore } from './explorer.ts';
import type { YardstickGame } from './load.ts';
import { PlayLog } from './log.ts';
import type { Options } from './options.ts';
import { sum } from './totals.ts';

export interface Play {
  log: PlayLog;
  /** The actions that went to reaching goals. Only those after them are "further actions". */
  beforehand: number;
  /** The number of tasks whose budgets this one play had. */
  tasks: number;
  error?: string;
}

export const CONTESTANTS = [...BUILDS, 'explorer', 'fast-check'];

export async function* playsOf(game: YardstickGame, seed: number, options: Options): AsyncGenerator<[string, Play[]]> {
  const { players, actions } = options;
  for (const build of await loadBuilds(options)) {
    const plays: Play[] = [];
    for (const task of game.tasks) plays.push(await probe(build, game, task, seed, actions));
    yield [`${build.name}, tasks`, plays];
    yield [`${build.name}, one hunt`, [await hunt(build, game, seed)]];
  }
  if (players.includes('explorer')) yield ['explorer', [playExplorer(game, seed, actions)]];
  if (players.includes('fast-check')) {
    yield ['fast-check', game.tasks.map(({ setup }, index) => playFastCheck(game, { seed, setup }, index, actions))];
  }
}

async function probe(
  build: Build,
  game: YardstickGame,
  { goal, done, setup }: YardstickTask<unknown>,
  seed: number,
  actions: number,
): Promise<Play> {
  const log = new PlayLog();
  let beforehand = 0;
  let probing = false;
  // The probes may open with a return, which is theirs to pay for.
  const onStep: Host['onStep'] = ({ by }) => {
    probing ||= by === 'probe';
    if (!probing && by !== 'return') beforehand = log.actions;
  };
  const definition = definitionOf(game, () => log.wrap(game.create()));
  const task = { game: definition, goal, done, setup, seed, explore: actions, ...NO_PROOFS };
  const { error } = await build.play(task, { onStep });
  return { log, beforehand, tasks: 1, error: error?.message };
}

async function hunt(build: Build, game: YardstickGame, seed: number): Promise<Play> {
  const log = new PlayLog();
  const { error } = await build.hunt({ game: definitionOf(game, () => log.wrap(game.create())), seed, ...NO_PROOFS });
  return { log, beforehand: 0, tasks: 1, error: error?.message };
}

export function playExplorer({ create, tasks }: YardstickGame, seed: number, actions: number): Play {
  const log = new PlayLog();
  explore(log.wrap(create()), tasks, actions * tasks.length, seed);
  return { log, beforehand: sum(tasks.map(({ solution }) => solution.length)), tasks: tasks.length };
}

function playFastCheck(
  game: YardstickGame,
  start: { seed: number; setup?: Json },
  task: number,
  actions: number,
): Play {
  const log = new PlayLog();
  const engine: Engine<unknown> = log.wrap(game.create());
  let seen = engine.reset(start);
  const playable: Playable = {
    reset() {
      seen = engine.reset(start);
    },
    offered: () => (seen.over ? [] : (seen.actions ?? [])),
    act(action: Action) {
      if (log.actions === actions) throw new BudgetSpent();
      seen = engine.act(action);
      return undefined;
    },
  };
  try {
    fastCheck(playable, start.seed * game.tasks.length + task);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  return { log, beforehand: 0, tasks: 1 };
}
