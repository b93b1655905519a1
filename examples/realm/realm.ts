import type { Action, Game, Json } from 'gametask';
import type { BugName } from './engine/bugs.ts';
import { type Build, createEngine } from './engine/engine.ts';
import { busyWait } from './engine/host.ts';
import type { RealmState } from './engine/state.ts';
import type { Host } from './engine/world.ts';

export type { RealmSetup } from './engine/setup.ts';
export type { RealmState };

export interface RealmOptions extends Build {
  /** False leaves out `save` and `load`, as on a live server. */
  saves?: boolean;
  /** Hears of each planted bug as it takes effect. Observations never tell. */
  onBug?: (name: BugName) => void;
}

class Frozen extends Error {}

/** A game that shares its caller's process can neither spin nor exit for real. */
const guest: Host = {
  hang() {
    throw new Frozen();
  },
  exit(code) {
    throw new Error(`The Realm server exited with code ${code}`);
  },
  stall: busyWait,
};

/** Realm in the caller's process. A hang is a promise that never settles, and an exit is an exception. */
export function createRealm({ saves = true, onBug, ...build }: RealmOptions = {}): Game<RealmState> {
  const { reset, act, save, load } = createEngine(build, guest, onBug);
  return {
    reset,
    act(action) {
      try {
        return act(action);
      } catch (error) {
        if (error instanceof Frozen) return new Promise(() => {});
        throw error;
      }
    },
    ...(saves && { save, load }),
  };
}

/** The planted bugs that these actions set off in a fresh game, in order. A crash or a hang ends the replay. */
export function triggeredBugs(actions: readonly Action[], options: Build & { seed?: number; setup?: Json }): BugName[] {
  const triggered = new Set<BugName>();
  const engine = createEngine(options, { ...guest, stall() {} }, (name) => triggered.add(name));
  engine.reset({ seed: options.seed ?? 1, setup: options.setup });
  try {
    for (const action of actions) engine.act(action);
  } catch (error) {
    if (triggered.size === 0) throw error;
  }
  return [...triggered];
}
