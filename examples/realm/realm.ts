import type { Action, Observation } from 'gametask';
import type { Build, Engine } from '../catalogue.ts';
import { createEngine } from './engine/engine.ts';
import { busyWait } from './engine/host.ts';
import type { RealmState } from './engine/state.ts';
import type { Host } from './engine/world.ts';

export type { RealmSetup } from './engine/setup.ts';
export type { RealmState };

/** A regression is an edit to the content, with no line of code to report it. These say when a step ran into one. */
const FELT: Record<string, (action: Action, after: Observation<RealmState>) => boolean | undefined> = {
  'forest-road-gone': ({ to }, { state, rejected }) => rejected && to === 'forest' && state.zone.id === 'town',
  'flare-not-in-bag': ({ kind, item }, { state }) =>
    kind === 'use' && item === 'flare' && state.quests.signal.status === 'active',
  'iron-vein-gone': ({ kind, item }, { state }) => kind === 'gather' && item === 'ore' && state.zone.id === 'mine',
  'letter-skips-fisher': (_, { state }) => state.quests.letter.status === 'active',
  'log-turn-in-gone': ({ quest }, { state, rejected }) =>
    rejected && (quest === 'cull' || quest === 'wolves') && state.quests[quest].ready,
};

class Frozen extends Error {}

/** A game that shares its caller's process can neither spin nor exit for real. */
export const guest: Host = {
  hang() {
    throw new Frozen();
  },
  exit(code) {
    throw new Error(`The Realm server exited with code ${code}`);
  },
  stall: busyWait,
};

/** Realm in the caller's process. A hang is a promise that never settles, and an exit is an exception. */
export function createRealm({ saves = true, ...build }: Build = {}): Engine<RealmState> {
  const triggered = new Set<string>();
  const { reset, act, save, load } = createEngine(build, guest, (name) => triggered.add(name));
  return {
    reset(options) {
      triggered.clear();
      return reset(options);
    },
    act(action) {
      try {
        const observation = act(action);
        for (const name of build.updates ?? []) if (FELT[name]?.(action, observation)) triggered.add(name);
        return observation;
      } catch (error) {
        if (error instanceof Frozen) return new Promise<never>(() => {});
        throw error;
      }
    },
    triggered: () => [...triggered],
    ...(saves && { save, load }),
  };
}
