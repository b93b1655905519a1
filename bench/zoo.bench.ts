import { ACTIONS, completionOf, type Outcome, overSeeds, playAtRandom, playWithPlanner, summarise } from './players.ts';
import { printTable } from './table.ts';
import { zoo } from './zoo/index.ts';

export default async function zooBench(): Promise<void> {
  const results: { game: string; planner: Outcome[]; random: Outcome[] }[] = [];
  for (const task of zoo) {
    const planner = await overSeeds(task, playWithPlanner);
    results.push({ game: task.game.name, planner, random: await overSeeds(task, playAtRandom) });
  }
  const all = { game: 'all', planner: results.flatMap((r) => r.planner), random: results.flatMap((r) => r.random) };
  console.log(`The planner on 5 seeds, with ${ACTIONS} actions a task.\n`);
  printTable(
    [...results, all].map(({ game, planner, random }) => ({
      game,
      ...summarise(planner),
      'random player': completionOf(random),
    })),
  );
}
