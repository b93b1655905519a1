// This build and the release, played through the public API alone and with no say for the clock.
import { join } from 'node:path';
import type * as gametask from 'gametask';
import type { GameDefinition, Host, Hunt, Run, Task } from 'gametask';
import { inScratch } from '../scratch.ts';
import type { Engine } from './entry.ts';
import type { YardstickGame } from './load.ts';
import type { Options } from './options.ts';
import { entryOf } from './release.ts';

export type Settings = Omit<Task<unknown>, 'game' | 'goal' | 'done'>;

export interface Build {
  name: string;
  /** The settings that ask for every kind of finding, if the defaults leave some out. */
  everyKind?: Settings;
  play(task: Task<unknown>, host?: Host): Promise<Run>;
  hunt(options: Hunt<unknown>): Promise<Run>;
}

export const BUILDS = ['current', 'release'];
/** For benchmarks that read no findings. */
export const NO_PROOFS: Settings = { proof: { replays: 0, actions: 0 } };

/** By build. One that is absent reports every kind by default. */
const EVERY_KIND: Record<string, Settings> = { current: { suspect: 'all' } };
const SECONDS = 100_000;

export async function loadBuilds({ players, actions, release = '' }: Options): Promise<Build[]> {
  const builds: Build[] = [];
  for (const name of BUILDS.filter((build) => players.includes(build))) {
    const api: typeof gametask = await import(name === 'release' ? entryOf(release) : 'gametask');
    builds.push({
      name,
      everyKind: EVERY_KIND[name],
      play: (task, host) => inScratch((root) => api.play(unhurried(task, root, actions), { ...host, root })),
      hunt: (options) => inScratch((root) => api.hunt(unhurried(options, root, actions), { root })),
    });
  }
  return builds;
}

/** The name is blank of meaning, since a twin must get no English from it. */
export function definitionOf(game: YardstickGame, connect: () => Engine<unknown>): GameDefinition<unknown> {
  return { name: '1', connect, docs: [game.design] };
}

/** An empty store as well, so that no run learns from another. */
function unhurried<Given extends Settings>(given: Given, root: string, actions: number): Given {
  return {
    ...given,
    outputDir: join(root, '.gametask'),
    mute: ['slow'],
    budget: { actions, ...given.budget, seconds: SECONDS },
    proof: { ...given.proof, seconds: SECONDS },
    routes: { ...given.routes, shortenSeconds: SECONDS },
  };
}
