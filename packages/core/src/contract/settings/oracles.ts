import * as z from 'zod';
import { section, userFunction } from '../../lib/schema.ts';
import type { Oracle } from '../oracle.ts';
import type { Step } from '../step.ts';

type StepPredicate<State> = (state: State, step: Step<State>) => boolean;

/** The settings whose types depend on the game's state. */
export interface Expectations<State> {
  /** By name, what must hold after every step. */
  always?: Record<string, StepPredicate<State>>;
  /** By name, what must come true within so many actions of `when`, or else of the reset. */
  eventually?: Record<string, { when?: StepPredicate<State>; holds: StepPredicate<State>; within: number }>;
  /** Your own oracles, which run beside the built-in ones. */
  oracles?: Oracle<State>[];
}

const has =
  (method: string) =>
  (value: unknown): boolean =>
    typeof (value as Record<string, unknown> | undefined)?.[method] === 'function';

const isOracle = (value: unknown): boolean => has('watch')(value) || has('review')(value);

export const oracleSettings = {
  always: z.record(z.string(), userFunction).optional(),
  eventually: z
    .record(z.string(), section({ when: userFunction.optional(), holds: userFunction, within: z.int().positive() }))
    .optional(),
  /** A zod schema that every state must fit. */
  schema: z.custom<z.ZodType>(has('safeParse'), 'expected a zod schema').optional(),
  /** By kind of action, or `*` for all, the paths that it may change. A path after `!` is denied, which wins. */
  mayChange: z.record(z.string(), z.array(z.string().regex(/[^!.\s]/, 'expected a path'))).optional(),
  oracles: z.array(z.custom<Oracle>(isOracle, 'expected an oracle: { name, watch } or { name, review }')).optional(),
  /** Kinds of finding that are not reported. */
  mute: z.array(z.string()).default([]),
  /** Kinds of suspicion to report besides those that are on by default. */
  suspect: z.union([z.literal('all'), z.array(z.string())]).default([]),
  /** Further actions for off-route probes, returns included. */
  explore: z.int().nonnegative().optional(),
  /** Logged errors that are known noise. */
  ignoreErrors: z.array(z.union([z.string(), z.instanceof(RegExp)])).default([]),
  /** An action or a task is slow when it takes this many times its baseline, and at least this much longer. */
  slow: section({ factor: z.number().gt(1).default(5), ms: z.number().nonnegative().default(50) }).prefault({}),
  proof: section({
    /** Replays from a fresh game, to say how often a finding recurs. */
    replays: z.int().nonnegative().default(3),
    /** For shrinking one finding. */
    actions: z.int().nonnegative().default(3000),
    seconds: z.number().positive().default(20),
  }).prefault({}),
  /** The committed file of accepted and dismissed findings. */
  triageFile: z.string().min(1).default('gametask.findings.json'),
};
