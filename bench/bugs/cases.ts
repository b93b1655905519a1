// The planted bugs as the benchmarks meet them: one to a build, on the task whose route passes nearest.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, type Host, play, type Run, type Task } from 'gametask';
import * as z from 'zod';
import { type ExampleGame, type PlantedBug, taskOf, triggeredBy } from '../../examples/catalogue.ts';
import { games } from '../games.ts';

export const PROBE_ACTIONS = 2000;
/** A planted hang never ends, so a short deadline loses nothing. */
export const ACTION_TIMEOUT = 1000;

/** Only counts of actions then bound a run, so a busy machine gives the same figures. */
const UNHURRIED = { proof: { seconds: 600 }, routes: { shortenSeconds: 600 } };

export interface Case {
  game: ExampleGame<unknown>;
  bug: PlantedBug;
  seed: number;
}

/** What any player says that it has found. */
export interface Report {
  title: string;
  repro: Action[];
  foundAfter?: number;
}

export function seeds(usually: number): number[] {
  const count = z.coerce
    .number('SEEDS must be a number')
    .int()
    .positive()
    .parse(process.env.SEEDS ?? usually);
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** `ONLY` is a pattern that narrows a benchmark to some games, tasks or bugs. */
export const isWanted = (name: string): boolean => new RegExp(process.env.ONLY ?? '').test(name);

export function casesOn(seeds: number[]): Case[] {
  return games.flatMap((game) =>
    game.bugs
      .filter(({ name }) => isWanted(`${game.name} ${name}`))
      .flatMap((bug) => seeds.map((seed) => ({ game, bug, seed }))),
  );
}

export function taskFor({ game, bug, seed }: Case, bugs = [bug.name]): Task<unknown> {
  const { goal, done, setup } = taskOf(game, bug.task);
  return { game: game.define({ bugs }), goal, done, setup, seed, actionTimeout: ACTION_TIMEOUT };
}

/** A report is of the bug if its repro, played in a fresh game, runs the planted line to some effect. */
export function isOfBug({ game, bug, seed }: Case, { repro }: Report): boolean {
  const { setup } = taskOf(game, bug.task);
  return triggeredBy(game, { bugs: [bug.name] }, { seed, setup }, repro).includes(bug.name);
}

/** Runs with a store of its own, so that no case learns from another. */
export async function inFreshStore<T>(work: (outputDir: string) => Promise<T>): Promise<T> {
  const outputDir = await mkdtemp(join(tmpdir(), 'gametask-bench-'));
  try {
    return await work(outputDir);
  } finally {
    await rm(outputDir, { recursive: true });
  }
}

export function checked(run: Run): Run {
  if (run.error) throw new Error(`${run.game}, "${run.goal}", seed ${run.seed}: ${run.error.stack}`);
  if (run.usage.modelCalls > 0) throw new Error('This benchmark is played with no model: unset GAMETASK_MODEL');
  return run;
}

export function playCase(one: Case, host?: Host): Promise<Run> {
  return inFreshStore(async (outputDir) => {
    const settings = { outputDir, explore: PROBE_ACTIONS, ...UNHURRIED };
    // Time is judged against a baseline, which the build before the bug would have left.
    if (one.bug.kind === 'slow') checked(await play({ ...taskFor(one, []), ...settings }));
    return checked(await play({ ...taskFor(one), ...settings }, host));
  });
}
