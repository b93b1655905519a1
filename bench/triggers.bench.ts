// Which planted bugs and mutants each player's play would set off, whether or not anything would notice.
import { mean, printTable } from './table.ts';
import { CONTESTANTS, type Play, playsOf } from './yardstick/contestants.ts';
import { measureGames } from './yardstick/jobs.ts';
import { loadGame, type YardstickGame } from './yardstick/load.ts';
import { transcriptOf, triggeredAt } from './yardstick/log.ts';
import { type Mutant, mutantsOf } from './yardstick/mutants.ts';
import { type Options, readOptions } from './yardstick/options.ts';
import { groupBy, shareOf } from './yardstick/totals.ts';

interface Trigger {
  name: string;
  /** In further actions a task: 0 on the way to a goal, and Infinity for never. */
  after: number;
}

interface Row {
  game: string;
  player: string;
  bugs: Trigger[];
  mutants: Trigger[];
  /** Actions a task that went to its goal. */
  beforehand: number;
  errors: string[];
}

export async function measure(name: string, options: Options): Promise<Row[]> {
  const game = await loadGame(options.half, name);
  const bugs = game.bugs.map((bug): Mutant => ({ name: bug.name, create: () => game.create(new Set([bug.name])) }));
  const mutants = mutantsOf(game);
  const rows: Row[] = [];
  for (const seed of options.seeds) {
    for await (const [player, plays] of playsOf(game, seed, options)) {
      const triggerOf = judgeBy(game, plays);
      rows.push({
        game: name,
        player,
        bugs: bugs.map(triggerOf),
        mutants: mutants.map(triggerOf),
        beforehand: mean(plays.map(({ beforehand, tasks }) => beforehand / tasks)),
        errors: plays.flatMap(({ error }) => error ?? []),
      });
    }
  }
  return rows;
}

function judgeBy(game: YardstickGame, plays: Play[]): (build: Mutant) => Trigger {
  const records = plays.map((play) => ({ ...play, transcript: transcriptOf(play.log, () => game.create()) }));
  return ({ name, create }) => {
    let after = Infinity;
    for (const { transcript, beforehand, tasks } of records) {
      const further = (actions: number): number => Math.max(0, actions - beforehand) / tasks;
      const sooner = transcript.filter(({ call }) => further(call.actions) < after);
      after = Math.min(after, further(triggeredAt(sooner, create)));
    }
    return { name, after };
  };
}

function summarise(rows: Row[], actions: number): Record<string, string | number> {
  const within = (faults: 'bugs' | 'mutants', limit: number): string =>
    shareOf(
      rows.flatMap((row) => row[faults]),
      ({ after }) => after <= limit,
    );
  return {
    [`bugs in ${actions}`]: within('bugs', actions),
    [`mutants in ${actions / 2}`]: within('mutants', actions / 2),
    [`mutants in ${actions}`]: within('mutants', actions),
    'actions a task beforehand': Math.round(mean(rows.map(({ beforehand }) => beforehand))),
    errors: rows.flatMap(({ errors }) => errors).length,
  };
}

function printGames(rows: Row[], actions: number): void {
  printTable(
    groupBy(rows, ({ game, player }) => `${game}, ${player}`).map(([game, seeds]) => {
      const missed = seeds.flatMap(({ bugs }) => bugs.filter(({ after }) => after > actions).map(({ name }) => name));
      const errors = [...new Set(seeds.flatMap((row) => row.errors))].join('; ');
      return { game, ...summarise(seeds, actions), errors, 'bugs missed': [...new Set(missed)].join(', ') };
    }),
  );
}

export default async function triggers(): Promise<void> {
  const options = await readOptions(CONTESTANTS);
  const { half, seeds, actions } = options;
  const { rows, cpuSeconds } = await measureGames<Row>(import.meta.url, options);
  console.log(`The ${half} half, ${seeds.length} seed(s). Counts are of further actions a task, after its goal.`);
  console.log("A hunt has one task's actions for a whole game. Some mutants change nothing.\n");
  if (half === 'open') printGames(rows, actions);
  printTable(groupBy(rows, ({ player }) => player).map(([player, own]) => ({ player, ...summarise(own, actions) })));
  console.log(`${cpuSeconds} s of processor time.`);
}
