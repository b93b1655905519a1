import { dirname, relative, resolve } from 'node:path';
import * as z from 'zod';
import type { GameDefinition } from '../../contract/definition.ts';
import type { Host } from '../../contract/host.ts';
import { defaultsForModel } from '../../contract/settings/model.ts';
import {
  actionPattern,
  type Settings,
  type SettingsInput,
  settingsSchema,
  settingsShape,
} from '../../contract/settings/schema.ts';
import { TaskError } from '../../lib/errors.ts';
import { parseOrExplain } from '../../lib/parse.ts';
import { isRecord } from '../../lib/paths.ts';
import { section, userFunction } from '../../lib/schema.ts';
import { findConfig } from './config-file.ts';

const template = section({
  kind: z.string().min(1),
  params: z
    .record(z.string(), z.union([z.array(z.unknown()), userFunction], 'expected a list or a function'))
    .optional(),
  when: userFunction.optional(),
  description: z.string().optional(),
});

// Defaults are filled in once, after merging.
const optionalSettings = Object.fromEntries(
  Object.entries(settingsShape).map(([key, schema]) => [
    key,
    (schema instanceof z.ZodPrefault ? (schema.unwrap() as z.ZodType) : schema).optional(),
  ]),
);
const taskSchemas = new Map<string, z.ZodType>();
const checked = new WeakSet<object>();

const definitionSchema = section({
  name: z.string().min(1),
  connect: userFunction,
  docs: z.array(z.string()).optional(),
  actions: z.array(z.preprocess((kind) => (typeof kind === 'string' ? { kind } : kind), template)).optional(),
  advice: z
    .array(
      section({ when: userFunction.optional(), prefer: actionPattern.optional(), avoid: actionPattern.optional() }),
    )
    .optional(),
  profile: section({
    ...Object.fromEntries(
      (['place', 'objective', 'vitals', 'nearby', 'inventory', 'effects'] as const).map((name) => [
        name,
        userFunction.optional(),
      ]),
    ),
    hide: z.array(z.string()).optional(),
    noise: z.array(z.string()).optional(),
  }).optional(),
  reset: z.enum(['exact', 'fresh', 'impossible']).optional(),
  source: z.string().optional(),
  ...optionalSettings,
});

/**
 * Checks and merges the config file, `GAMETASK_MODEL`, the game's definition and a task's own settings, in that order.
 * `own` are the task's keys that are not settings, such as `goal`.
 */
export async function resolveSettings<State>(
  game: GameDefinition<State> | undefined,
  task: SettingsInput<State>,
  host: Host,
  own: z.ZodRawShape = {},
): Promise<Settings<State>> {
  const folder = host.root ?? process.cwd();
  const file = await findConfig(folder, host.configPath);
  const root = file ? dirname(file.path) : folder;
  if (file) checkOnce(settingsSchema, file.config, relative(folder, file.path));
  if (game) checkOnce(definitionSchema, game, `the definition of "${game.name}"`);
  const ownKeys = Object.keys(own).join();
  if (!taskSchemas.has(ownKeys)) taskSchemas.set(ownKeys, section({ ...own, ...optionalSettings }));
  parseOrExplain(taskSchemas.get(ownKeys) as z.ZodType, task, 'the task');
  const name = process.env.GAMETASK_MODEL;
  const defaults = defaultsForModel([file?.config, game, task] as SettingsInput<State>[]);
  const layers = [defaults, file?.config, name ? { model: { name } } : undefined, game, task].map(settingsIn);
  const merged = layers.reduce((below, above) => merge(below, above, 'setup'));
  const settings = parseOrExplain(settingsSchema, merged, 'the settings');
  return { ...settings, root, outputDir: resolve(root, settings.outputDir) } as Settings<State>;
}

function checkOnce(schema: z.ZodType, value: unknown, where: string): void {
  if (checked.has(value as object)) return;
  parseOrExplain(schema, value, where);
  checked.add(value as object);
}

export function checkIsDefinition(game: unknown): void {
  if (!isRecord(game)) throw new TaskError('settings', 'the task: game: expected what defineGame returns');
}

type Layer = Record<string, unknown>;

function settingsIn(source: unknown): Layer {
  const entries = Object.entries(source ?? {}).filter(([key]) => Object.hasOwn(settingsShape, key));
  return Object.fromEntries(entries.map(([key, value]) => [key, key === 'forbid' ? [value ?? []].flat() : value]));
}

function merge(below: Layer, above: Layer, replacedWhole?: string): Layer {
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    const old = below[key];
    if (value === undefined) continue;
    if (key === replacedWhole) merged[key] = value;
    else if (Array.isArray(old) && Array.isArray(value)) merged[key] = [...old, ...value];
    else merged[key] = isPlain(old) && isPlain(value) ? merge(old, value) : value;
  }
  return merged;
}

function isPlain(value: unknown): value is Layer {
  return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype;
}
