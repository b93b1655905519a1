import type { Game, Observation } from 'gametask';
import type { PartyOptions } from 'gametask/adapters';
import { SHARD_BUGS, Shard, type ShardBuild, type ShardState } from './shard.ts';

export type Duo = Record<'ann' | 'bob', ShardState>;

export const bugs = Object.keys(SHARD_BUGS);

/** A client shows the last thing that the shard sent it. */
function client(shard: Shard, name: string): Game<ShardState> {
  let shown: Observation<ShardState>;
  return {
    reset() {
      shard.logIn(name, (update) => {
        shown = update;
      });
      return shown;
    },
    async act(action) {
      const { text, rejected, ...update } = await shard.command(name, action);
      shown = update;
      return { ...update, text, rejected };
    },
    observe: () => shown,
    close: () => shard.logOut(name),
  };
}

/** The options of `party` for two characters on one shard. */
export function create(build: ShardBuild = {}): PartyOptions<Duo> {
  const shard = new Shard(['ann', 'bob'], build);
  return {
    seats: { ann: () => client(shard, 'ann'), bob: () => client(shard, 'bob') },
    reset: (options) => shard.reset(options),
  };
}
