// A real model on the yardstick: its tasks, its hunts with every bug on, and the same model one action a call.
import * as z from 'zod';
import { type FrontierOptions, PLAYERS, type Row } from './frontier/measure.ts';
import { mean, percent, printTable } from './table.ts';
import { measureGames } from './yardstick/jobs.ts';
import { readOptions } from './yardstick/options.ts';
import { groupBy, shareOf, sum } from './yardstick/totals.ts';

const count = z.coerce.number().int().positive();

const environment = z.object({
  BASE_URL: z.url(),
  MODEL: z.string().default('frontier'),
  /** How many games, after the first `SKIP` in the order of their names. */
  COUNT: count.default(Number.POSITIVE_INFINITY),
  SKIP: z.coerce.number().int().nonnegative().default(0),
  TASKS: count.default(Number.POSITIVE_INFINITY),
  CALLS: count.default(10),
});

export default async function frontier(): Promise<void> {
  if (!process.env.BASE_URL) return console.log("Skipped: set BASE_URL to a model's endpoint.");
  const { BASE_URL, MODEL, COUNT, SKIP, TASKS, CALLS } = environment.parse(process.env);
  const given = await readOptions(Object.values(PLAYERS));
  const options: FrontierOptions = {
    ...given,
    games: given.games.slice(SKIP, SKIP + COUNT),
    // It takes a call for every action, so it is played only on request.
    players: given.players.filter((player) => process.env.PLAYERS || player !== PLAYERS.stepwise),
    model: { name: MODEL, baseURL: BASE_URL, timeout: 3_600_000 },
    tasks: TASKS,
    huntCalls: CALLS,
  };
  const { rows } = await measureGames<Row>(new URL('frontier/measure.ts', import.meta.url).href, options);
  console.log(`${options.games.length} game(s) of the ${options.half} half, played by "${MODEL}".\n`);
  const costs = (own: Row[]) => ({
    'calls each': mean(own.map(({ calls }) => calls)).toFixed(1),
    'input tokens each': Math.round(mean(own.map(({ inputTokens }) => inputTokens))),
  });
  const tasks = groupBy(
    rows.filter(({ bugs }) => !bugs),
    ({ player }) => player,
  );
  const hunts = rows.filter(({ bugs }) => bugs);
  if (tasks.length > 0) {
    printTable(
      tasks.map(([player, own]) => ({
        player,
        finished: shareOf(own, ({ finished }) => finished),
        'with no takeover': shareOf(own, ({ finishedByModel }) => finishedByModel),
        ...costs(own),
      })),
    );
  }
  if (hunts.length === 0) return;
  type Count = keyof NonNullable<Row['bugs']>;
  const total = (key: Count): number => sum(hunts.map(({ bugs }) => bugs?.[key] ?? 0));
  const share = (part: Count, whole: Count): string =>
    `${total(part)}/${total(whole)} (${percent(total(part), total(whole) || 1)})`;
  printTable([
    {
      'bugs found': share('found', 'planted'),
      'false reports': share('falseReports', 'reports'),
      ...costs(hunts),
      'again, by rules and routes': share('again', 'planted'),
      'or by a repro': share('againWithRepros', 'planted'),
      'failures of healthy builds': total('falseFailures'),
    },
  ]);
}
