import type { Action, Json, Observation } from 'gametask';
import type { ResetOptions } from '../../catalogue.ts';
import { contentWith, UPDATE_NAMES, type UpdateName } from '../content/updates.ts';
import { BUG_NAMES, type BugName } from './bugs.ts';
import { offeredActions, perform } from './commands.ts';
import { newWorld } from './setup.ts';
import type { RealmState } from './state.ts';
import { view } from './view.ts';
import { type Host, here, type Scene, type World } from './world.ts';

const SAVE_VERSION = 1;

/** Which build of the game to run. With neither list it is the clean release. */
export interface Build {
  bugs?: readonly string[];
  updates?: readonly string[];
}

export interface Engine {
  reset(options: ResetOptions): Observation<RealmState>;
  act(action: Action): Observation<RealmState>;
  observe(): Observation<RealmState>;
  /** The character's world itself, for a shard that moves things between characters. */
  world(): World;
  save(): Json;
  load(saved: Json): Observation<RealmState>;
}

function knownNames<Name extends string>(what: string, names: readonly string[], known: readonly Name[]): Name[] {
  const unknown = names.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new Error(`Realm has no ${what} "${unknown}". It has: ${known.join(', ')}.`);
  return names as Name[];
}

export function checkBuild({ bugs = [], updates = [] }: Build): { bugs: BugName[]; updates: UpdateName[] } {
  return { bugs: knownNames('bug', bugs, BUG_NAMES), updates: knownNames('update', updates, UPDATE_NAMES) };
}

/** Reads a list such as `a, b` from an environment variable. */
export const nameList = (text: string | undefined): string[] => text?.match(/[^,\s]+/g) ?? [];

/** The rules, with no input or output of their own. `onBug` hears of each planted bug as it takes effect. */
export function createEngine(build: Build, host: Host, onBug?: (name: BugName) => void): Engine {
  const { bugs, updates } = checkBuild(build);
  const content = contentWith(updates);
  let world: World | undefined;
  let connectionId = '';

  function scene(): Scene {
    if (!world) throw new Error('No character is logged in: call reset first');
    return { world, content };
  }

  function observe(): Observation<RealmState> {
    const now = scene();
    return { state: view(now, connectionId), actions: offeredActions(now), over: now.world.lives === 0 };
  }

  function bug(name: BugName): boolean {
    if (bugs.includes(name)) onBug?.(name);
    return bugs.includes(name);
  }

  return {
    observe,
    world: () => scene().world,
    reset({ seed, setup }) {
      world = newWorld(content, seed, setup);
      connectionId = crypto.randomUUID();
      const { name, description } = here(scene());
      return { ...observe(), text: `Welcome to Realm. You are in ${name}. ${description}` };
    },
    act(action) {
      const lines: string[] = [];
      const errors: string[] = [];
      const say = (line: string): void => void lines.push(line);
      const logError = (line: string): void => void errors.push(line);
      const refusal = perform({ ...scene(), host, bug, say, logError }, action);
      return { ...observe(), text: refusal ?? lines.join(' '), rejected: refusal !== undefined, errors };
    },
    save: () => ({ version: SAVE_VERSION, world: structuredClone(scene().world) }),
    load(saved) {
      const file = saved as { version?: number; world: World } | null;
      if (file?.version !== SAVE_VERSION) throw new Error(`This is not a Realm save of version ${SAVE_VERSION}`);
      world = structuredClone(file.world);
      return observe();
    },
  };
}
