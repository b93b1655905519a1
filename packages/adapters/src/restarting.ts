import type { Connect } from '@gametask/core/base';
import { forward } from './forward.ts';

/** For a game that can only start over as a new process: each reset after the first connects anew. */
export function restarting<State>(connect: Connect<State>): Connect<State> {
  return async (context) => {
    let game = await connect(context);
    let used = false;
    return forward(() => game, {
      async reset(options) {
        if (used) {
          await game.close?.();
          game = await connect(context);
        }
        used = true;
        return game.reset(options);
      },
    });
  };
}
