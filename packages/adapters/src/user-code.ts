import type { Awaitable } from '@gametask/core/game/contract';
import { callUser } from '@gametask/core/game/user-code';

/** As `callUser`, for a function that may be async. */
export async function awaitUser<T>(name: string, call: () => Awaitable<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    return callUser(name, () => {
      throw error;
    });
  }
}
