import type { Task } from 'gametask';
import type { Build } from '../examples/catalogue.ts';
import { games } from './games.ts';
import {
  ACTIONS,
  completionOf,
  type Outcome,
  overSeeds,
  playAtRandom,
  playForwardOnly,
  playWithPlanner,
  SEEDS,
  summarise,
} from './players.ts';
import { printTable } from './table.ts';

interface Variant {
  player: (task: Task<unknown>) => Promise<Outcome>;
  build: Build;
  agent?: Task<unknown>['agent'];
}

const SIZES = ['simple', 'medium', 'hard'];

const PLAYERS: Record<string, Variant> = {
  'planner, save and load': { player: playWithPlanner, build: { saves: true } },
  'planner, reset and replay': { player: playWithPlanner, build: { saves: false } },
  'planner, forward only': { player: playForwardOnly, build: { saves: false } },
  random: { player: playAtRandom, build: { saves: false } },
};

const ABLATIONS: Record<string, Variant> = Object.fromEntries(
  [undefined, 'perception', 'shortlist', 'reflection'].map((part) => [
    part ? `no ${part}` : 'whole planner',
    { player: playWithPlanner, build: { saves: false }, agent: part ? { [part]: false } : {} },
  ]),
);

export default async function completion(): Promise<void> {
  const variants = process.env.ABLATIONS ? ABLATIONS : PLAYERS;
  const tasks = games.flatMap((game) => game.tasks.map((task) => ({ game, task })));
  const byPlayer: Record<string, string | number>[] = [];
  const byTask = tasks.map(
    ({ game, task }): Record<string, string> => ({ task: `${game.name} ${task.name}`, size: task.size }),
  );

  for (const [name, { player, build, agent }] of Object.entries(variants)) {
    console.error(`Playing: ${name}`);
    const results: Outcome[][] = [];
    for (const [index, { game, task }] of tasks.entries()) {
      const { goal, done, setup } = task;
      const outcomes = await overSeeds({ game: game.define(build), goal, done, setup, agent }, player);
      results.push(outcomes);
      const cell = `${outcomes.filter(({ completed }) => completed).length}, ${summarise(outcomes)['median actions to win']}`;
      Object.assign(byTask[index] ?? {}, { [name]: cell });
    }
    const ofSize = (size: string): Outcome[] => results.filter((_, index) => tasks[index]?.task.size === size).flat();
    const sizes = Object.fromEntries(SIZES.map((size) => [size, completionOf(ofSize(size))]));
    byPlayer.push({ player: name, ...sizes, ...summarise(results.flat()) });
  }

  console.log(`${tasks.length} tasks on seeds 1 to ${SEEDS}, with ${ACTIONS} actions a task and no model.\n`);
  printTable(byPlayer);
  console.log('By task: seeds completed, and the median actions that a win took.\n');
  printTable(byTask);
}
