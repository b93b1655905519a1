import type { Json } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import { gameCrash } from '../crash.ts';
import type { CallDriver } from './input.ts';
import type { Keys } from './keys.ts';
import type { PageSave } from './page/saves.ts';
import { explained } from './tab.ts';

/** A string is what the user's function threw. */
export async function saveInPage(call: CallDriver, keys: Keys): Promise<Json> {
  const saved = await call('save');
  return typeof saved === 'object' ? { ...saved, held: keys.down[0] ?? null } : (saved ?? null);
}

export async function loadInPage(call: CallDriver, keys: Keys, saved: Json): Promise<string | undefined> {
  const { held, ...save } = saved as unknown as PageSave & { held: string | null };
  await keys.release();
  await call('take');
  if (held) await keys.press({ kind: 'hold', key: held });
  return call('load', save);
}

/** A function that uses a variable of the test's file is the test's mistake. Any other throw is the game's. */
export function throwIfFailed(name: string, answer: unknown): void {
  if (typeof answer !== 'string') return;
  const [message = ''] = answer.split('\n', 1);
  if (!message.startsWith('ReferenceError')) throw gameCrash(message, answer);
  throw new TaskError('predicate', `browser: ${name} threw: ${explained(message)}`);
}
