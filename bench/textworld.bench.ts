import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { defineQuest, type QuestState } from '../examples/textworld/textworld.game.ts';
import { type Outcome, playAtRandom, playWithPlanner, summarise } from './players.ts';
import { printTable } from './table.ts';

const QUESTS = 30;
/** Tune on `TEXTWORLD_SET=tune` only, so that the default stays unseen. */
const FIRST_SEED: Record<string, number> = { tune: 1, 'held-out': 1001 };
const BANDS = [
  [5, 8],
  [9, 12],
  [13, 15],
] as const;

const example = fileURLToPath(new URL('../examples/textworld', import.meta.url));
const cache = fileURLToPath(new URL('../.cache/textworld', import.meta.url));
const python = join(cache, 'venv/bin/python');

async function install(): Promise<void> {
  const stamp = join(cache, 'installed');
  if (existsSync(stamp)) return;
  await execa('python3', ['-m', 'venv', join(cache, 'venv')]);
  await execa(python, ['-m', 'pip', 'install', '-r', join(example, 'requirements.txt')]);
  writeFileSync(stamp, '');
}

export default async function textworld(): Promise<void> {
  const set = process.env.TEXTWORLD_SET ?? 'held-out';
  const firstSeed = FIRST_SEED[set];
  if (firstSeed === undefined) throw new Error(`TEXTWORLD_SET is "${set}"; it must be tune or held-out`);
  const folder = join(cache, set);
  await install();
  await execa(python, [join(example, 'generate.py'), folder, String(firstSeed), String(QUESTS)]);

  const players = process.env.TEXTWORLD_RANDOM
    ? { planner: playWithPlanner, random: playAtRandom }
    : { planner: playWithPlanner };
  for (const [player, playTask] of Object.entries(players)) {
    const outcomes: (Outcome & { seed: number; steps: number })[] = [];
    for (let seed = firstSeed; seed < firstSeed + QUESTS; seed++) {
      const { goal, steps } = JSON.parse(readFileSync(join(folder, `${seed}.quest.json`), 'utf8'));
      const game = defineQuest(python, join(folder, `${seed}.z8`));
      outcomes.push({ seed, steps, ...(await playTask({ game, goal, done: (s: QuestState) => s.won })) });
    }
    const rows = BANDS.map(([least, most]) => ({
      quests: `${least} to ${most} steps`,
      ...summarise(outcomes.filter(({ steps }) => steps >= least && steps <= most)),
    }));
    console.log(`The ${set} set, played by: ${player}.\n`);
    printTable([...rows, { quests: 'all', ...summarise(outcomes) }]);
    const missed = outcomes.filter(({ completed }) => !completed).map(({ seed }) => seed);
    if (missed.length > 0) console.log(`Seeds not completed: ${missed.join(', ')}\n`);
  }
}
