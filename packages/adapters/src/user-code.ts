import type { Awaitable } from '@gametask/core/base';
import { callUser } from '@gametask/core/base';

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
