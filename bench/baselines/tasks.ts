// The builds that should fail no task: harmless ones, and those with one number tuned. Routes are the authors' solutions.
import { play } from 'gametask';
import type { Row } from '../baselines.bench.ts';
import { storeScript } from '../routes/store-script.ts';
import { inScratch } from '../scratch.ts';
import { harmlessBuilds } from '../yardstick/harmless.ts';
import type { YardstickGame } from '../yardstick/load.ts';
import { type Mutant, mutantsOf } from '../yardstick/mutants.ts';

const MUTANTS = 60;
const TUNED_BUILDS = 6;
const A_NUMBER = / [\d.]+ to [\d.]+$/;

export function tasksOn(game: YardstickGame): Promise<Omit<Row, 'game'>[]> {
  return inScratch(async (root) => {
    const defined = (create: Mutant['create']) => ({ name: '1', connect: () => create() });
    const tasks = game.tasks.map(({ goal, done, setup, solution }, at) => ({
      goal,
      done,
      setup,
      solution,
      file: `${at}.json`,
    }));
    for (const { solution, ...task } of tasks) await storeScript(defined(game.create), solution, { root, ...task });
    const tuned = mutantsOf(game, MUTANTS).filter(({ name }) => A_NUMBER.test(name));
    const builds = [
      ...harmlessBuilds(game).map((build) => ({ ...build, sort: 'a task, on a harmless build' })),
      ...tuned.slice(0, TUNED_BUILDS).map((build) => ({ ...build, sort: 'a task, with a number changed' })),
    ];
    const rows: Omit<Row, 'game'>[] = [];
    for (const { sort, name, create } of builds) {
      for (const { goal, done, setup, file } of tasks) {
        const task = { game: defined(create), goal, done, setup, explore: 0, routes: { file }, mute: ['slow'] };
        const { verdict, storedRoute, usage } = await play(task, { root, update: 'none' });
        const titles = [`${file}: ${storedRoute?.repair?.reason ?? storedRoute?.status}`];
        rows.push({ sort, name, faulty: false, verdict, titles, actions: usage.actions, kilobytes: 0 });
      }
    }
    return rows;
  });
}
