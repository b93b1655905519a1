import * as z from 'zod';
import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { MAX_PROCESSES, type SweepPlay, type SweepResult } from '../../contract/sweep.ts';
import { TaskError } from '../../lib/errors.ts';
import { canonical } from '../../lib/hash.ts';
import { userFunction } from '../../lib/schema.ts';
import { goalShape } from '../../session/goal.ts';
import type { Task } from '../play.ts';

export interface SweepOptions<State, Measure extends string = string> extends Omit<Task<State>, 'goal'> {
  /** The default is the title. */
  goal?: string;
  /** How many, counted from `seed`, or which. */
  seeds?: number | readonly number[];
  /** Each is played with every seed. */
  setups?: readonly Json[];
  /** Numbers to read where a play ends. Undefined leaves that play out of the measure. */
  measures?: Record<Measure, (state: NoInfer<State>, step: Step<NoInfer<State>>) => number | undefined>;
  /** The bound. It is asked once, about all of the plays. */
  expect?: (result: SweepResult<NoInfer<Measure>>) => boolean;
  /** False gives each seed one life: the agent may not reset, or load a save. */
  rewind?: boolean;
  /** How many processes play. By default, a sweep that takes a while uses every core. */
  workers?: number;
  /** Declares this many tests, each with a share of the plays, for the runner's shards. */
  parts?: number;
}

export type SweepCase = Pick<SweepPlay, 'index' | 'seed' | 'setup'>;

const MAX_PLAYS = 100_000;

const allDiffer = (items: unknown[]): boolean => new Set(items.map((item) => canonical(item))).size === items.length;

export const sweepShape = {
  game: z.unknown(),
  ...goalShape,
  goal: goalShape.goal.optional(),
  seeds: z
    .union([z.int().positive(), z.array(z.int()).min(1)], 'expected a count from 1, or a list of whole numbers')
    .refine((seeds) => typeof seeds === 'number' || allDiffer(seeds), 'a seed is listed twice')
    .optional(),
  setups: z.array(z.json()).min(1).refine(allDiffer, 'a setup is listed twice').optional(),
  measures: z.record(z.string(), userFunction).optional(),
  expect: userFunction.optional(),
  rewind: z.boolean().optional(),
  workers: z.int().min(1).max(MAX_PROCESSES).optional(),
  parts: z.int().min(1).max(MAX_PROCESSES).optional(),
};

/** Every seed of every setup. `first` is the seed and the setup in the settings. */
export function casesOf<State>({ seeds, setups }: SweepOptions<State>, first: Omit<SweepCase, 'index'>): SweepCase[] {
  if (seeds === undefined && !setups) throw new TaskError('settings', 'a sweep needs seeds, setups or both');
  const count = typeof seeds === 'object' ? seeds.length : (seeds ?? 1);
  if (count * (setups?.length ?? 1) > MAX_PLAYS)
    throw new TaskError('settings', `a sweep may have at most ${MAX_PLAYS} plays (seeds times setups)`);
  const list = typeof seeds === 'object' ? seeds : Array.from({ length: count }, (_, index) => first.seed + index);
  return (setups ?? [first.setup])
    .flatMap((setup) => list.map((seed) => ({ seed, setup })))
    .map((one, index) => ({ index, ...one }));
}
