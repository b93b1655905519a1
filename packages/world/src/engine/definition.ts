import type { Action, Awaitable, Json, Permission, ResetOptions } from '@gametask/core/base';
import { parseOrExplain, section, splitPath, TaskError, userFunction } from '@gametask/core/base';
import * as z from 'zod';
import { type Edit, isName } from './edits.ts';

/** A zod schema for each type of entity. */
export type Types = Record<string, z.ZodType>;

/** Entities by type and then by id. It is read-only: only a committed proposal changes it. */
export type WorldState<T extends Types = Types> = { readonly [Type in keyof T]: Record<string, z.output<T[Type]>> };

export interface Proposal {
  narration: string;
  changes?: Edit[];
  /** Values that the narration states, which are compared with the state that results. */
  claims?: { path: string; value: Json }[];
  /** The action cannot be done. The turn ends with this narration and no changes. */
  declined?: boolean;
}

export interface Scene<T extends Types> {
  /** With what has been accepted so far in this turn. */
  state: WorldState<T>;
  action: Action;
  /** What has been narrated so far in this turn. */
  story: string;
  turn: number;
}

export interface Agent<T extends Types> {
  /** What it may change. All else is refused, and `deny` wins. */
  may: Permission & { allow: readonly string[] };
  /** By default it takes part in every turn. */
  when?(scene: Scene<T>): boolean;
  /** Its instructions, when the world has a model. */
  prompt?: string;
  /** Its rules, when the world has no model or it has no prompt. */
  propose?(scene: Scene<T>): Awaitable<Proposal | undefined>;
}

export interface AmbientEvent<T extends Types> extends Pick<Agent<T>, 'may'> {
  when(scene: Scene<T>): boolean;
  propose(scene: Scene<T>): Proposal;
  once?: boolean;
}

export interface Proposed<T extends Types> {
  before: WorldState<T>;
  action: Action;
  by: string;
  /** The entities that it changes, such as `npc.marta`. A rule that reads only these costs the same in any world. */
  touched: string[];
}

export interface WorldDefinition<T extends Types = Types> {
  name: string;
  types: T;
  /** The first entities, or a function of a task's `seed` and `setup` that gives them. */
  start: Partial<WorldState<T>> | ((options: ResetOptions) => Partial<WorldState<T>>);
  /** They propose in this order. If the first to answer is refused or declines, or none answers, the turn ends. */
  agents: Record<string, Agent<T>>;
  /** By name, what must hold of the state that a proposal would leave. */
  rules?: Record<string, (state: WorldState<T>, proposed: Proposed<T>) => boolean>;
  events?: Record<string, AmbientEvent<T>>;
  /** The entities that a model is shown, besides those whose ids the action mentions. */
  slice?(state: WorldState<T>, action: Action): string[];
  /** What the player sees on looking around. */
  describe?(state: WorldState<T>): string;
  /** How a refusal is told, given the name of the broken rule if it was one. */
  refusal?(rule: string | undefined): string;
  /** By name, what must hold between a proposal's narration and the state that it leaves. */
  narration?: Record<string, (text: string, state: WorldState<T>, proposed: Proposed<T>) => boolean>;
  actions?(state: WorldState<T>): Action[];
  over?(state: WorldState<T>): boolean;
}

const paths = z.array(z.string().min(1));
const may = section({ allow: paths, deny: paths.optional() });
const optionalFunction = userFunction.optional();
const functions = z.record(z.string(), userFunction).optional();
const agent = section({ may, when: optionalFunction, prompt: z.string().optional(), propose: optionalFunction });

const definitionSchema = section({
  name: z.string().min(1),
  types: z.record(
    z.string().refine(isName, 'a type is named with letters, digits, _ and -'),
    z.custom((schema) => typeof (schema as z.ZodType | undefined)?.safeParse === 'function', 'expected a zod schema'),
  ),
  start: z.union([userFunction, z.record(z.string(), z.record(z.string(), z.unknown()))]),
  agents: z
    .record(
      z.string(),
      agent.refine(({ prompt, propose }) => prompt || propose, 'expected a prompt, a propose function or both'),
    )
    .refine((agents) => Object.keys(agents).length > 0, 'expected at least one agent'),
  rules: functions,
  events: z
    .record(z.string(), section({ may, when: userFunction, propose: userFunction, once: z.boolean().optional() }))
    .optional(),
  slice: optionalFunction,
  describe: optionalFunction,
  refusal: optionalFunction,
  narration: functions,
  actions: optionalFunction,
  over: optionalFunction,
});

export function defineWorld<T extends Types>(definition: WorldDefinition<T>): WorldDefinition<T> {
  parseOrExplain(definitionSchema, definition, `the world "${definition?.name}"`);
  const shared = Object.keys(definition.events ?? {}).find((name) => Object.hasOwn(definition.agents, name));
  const mistake = (text: string): TaskError => new TaskError('settings', `the world "${definition.name}": ${text}`);
  if (shared) throw mistake(`"${shared}" names an agent and an event`);
  for (const [name, { may }] of Object.entries({ ...definition.agents, ...definition.events })) {
    // A misspelt denial would protect nothing.
    const stray = [...may.allow, ...(may.deny ?? [])].find((path) => {
      const [type = ''] = splitPath(path);
      return type !== '*' && !Object.hasOwn(definition.types, type);
    });
    if (stray) throw mistake(`"${stray}", in what "${name}" may change, starts with no type`);
  }
  return definition;
}
