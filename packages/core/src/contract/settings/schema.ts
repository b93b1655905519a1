import * as z from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { isRecord } from '../../lib/paths.ts';
import { section } from '../../lib/schema.ts';
import { copyJson } from '../../lib/snapshot.ts';
import type { ActionPattern, Json } from '../game.ts';
import { agentSettings } from './agent.ts';
import { modelSettings } from './model.ts';
import { type Expectations, oracleSettings } from './oracles.ts';
import { reportSettings } from './report.ts';
import { routeSettings } from './routes.ts';

// Node's timers fire at once when given more than this.
const milliseconds = z
  .number()
  .positive()
  .max(2 ** 31 - 1);

export const actionPattern = z.custom<ActionPattern<unknown>>(
  (value) => (typeof value === 'string' ? value.trim() !== '' : typeof value === 'function' || isRecord(value)),
  { error: 'expected a kind, part of an action, a RegExp or a function' },
);

function checkIsJson({ value, issues }: z.core.ParsePayload<Json>): void {
  try {
    structuredClone(value);
    copyJson(value, 'it');
  } catch (error) {
    issues.push({ code: 'custom', input: value, message: messageOf(error) });
  }
}

export const settingsShape = {
  seed: z.int().default(1),
  setup: z.custom<Json>().check(checkIsJson).optional(),
  /** For reaching the goal. */
  budget: section({
    actions: z.int().nonnegative().default(2000),
    seconds: z.number().positive().max(1_000_000).default(300),
    modelCalls: z.int().nonnegative().default(50),
    tokens: z.int().nonnegative().default(500_000),
  }).prefault({}),
  /** The hang deadline. */
  actionTimeout: milliseconds.default(10_000),
  /** For `connect` and `reset`. */
  startTimeout: milliseconds.default(60_000),
  /** Where reports and learned memory go. */
  outputDir: z.string().min(1).default('.gametask'),
  forbid: z.preprocess((value) => [value].flat(), z.array(actionPattern)).default([]),
  ...agentSettings,
  ...modelSettings,
  ...oracleSettings,
  ...routeSettings,
  ...reportSettings,
};

export const settingsSchema = section(settingsShape);

type Typed = keyof Expectations<unknown> | 'forbid';

/** What the config file, a game's definition and a task may each set. The later one wins, and lists add up. */
export interface SettingsInput<State> extends Omit<z.input<typeof settingsSchema>, Typed>, Expectations<State> {
  /** Actions that no player may take. */
  forbid?: ActionPattern<State> | ActionPattern<State>[];
}

export interface Settings<State> extends Omit<z.output<typeof settingsSchema>, Typed>, Expectations<State> {
  forbid: ActionPattern<State>[];
  /** The project's folder. `outputDir` is absolute here. */
  root: string;
}

// biome-ignore lint/suspicious/noExplicitAny: one config serves games of many types
export function defineConfig<State = any>(config: SettingsInput<State>): SettingsInput<State> {
  return config;
}
