import * as z from 'zod';
import type { Step } from '../game/step.ts';
import { userFunction } from '../settings/section.ts';

/** The settings whose types depend on the game's state. */
export interface Expectations<State> {
  /** By name, what must hold after every step. */
  always?: Record<string, (state: State, step: Step<State>) => boolean>;
}

export const oracleSettings = {
  always: z.record(z.string(), userFunction).optional(),
  /** Further actions for off-route probes, returns included. */
  explore: z.int().nonnegative().optional(),
  /** Logged errors that are known noise. */
  ignoreErrors: z.array(z.union([z.string(), z.instanceof(RegExp)])).default([]),
};
