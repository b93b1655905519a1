import type { Action, Json } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Page } from '@playwright/test';
import type { Point } from './page/controls.ts';
import type { Driver } from './page/driver.ts';

export type CallDriver = <Method extends Exclude<keyof Driver, 'started'>>(
  method: Method,
  ...args: Parameters<Driver[Method]>
) => Promise<Awaited<ReturnType<Driver[Method]>>>;

export interface Hands {
  page: Page;
  call: CallDriver;
  stepMs: number;
  holdMs: number | undefined;
}

/** How far the game is still to run, or why the action was refused. */
type Outcome = number | string;

const LONGEST_HOLD_MS = 256;
const LONGEST_WAIT_MS = 86_400_000;
const DRAG_MOVES = 5;

function numberIn(action: Action, param: string, fallback?: number): number {
  const value: Json | undefined = action[param] ?? fallback;
  if (typeof value === 'number' && value >= 0 && value <= LONGEST_WAIT_MS) return value;
  throw new TaskError('no-such-action', `${action.kind} needs "${param}", a number from 0 to ${LONGEST_WAIT_MS}`);
}

const pointIn = (action: Action, x: string, y: string): Point => ({ x: numberIn(action, x), y: numberIn(action, y) });

/** A game that polls its input sees only what is down while one of its frames runs. */
async function hold({ call, stepMs, holdMs }: Hands, action: Action, release: () => Promise<void>): Promise<Outcome> {
  const ms = action.ms === undefined ? holdMs : numberIn(action, 'ms');
  try {
    return Math.max(0, stepMs - (await call('hold', ms ?? LONGEST_HOLD_MS, ms === undefined)));
  } finally {
    await release();
  }
}

/** The kinds of action that every browser game has. Clicks and keys are real input, as from a mouse or keyboard. */
export const inputs: Record<string, (hands: Hands, action: Action) => Promise<Outcome>> = {
  async click({ page, call, stepMs }, action) {
    const point = await call('aim', action);
    if (typeof point === 'string') return point;
    await page.mouse.click(point.x, point.y);
    return stepMs;
  },

  fill: async ({ call, stepMs }, action) => (await call('fill', action)) ?? stepMs,

  select: async ({ call, stepMs }, action) => (await call('select', action)) ?? stepMs,

  async press(hands, action) {
    const { keyboard } = hands.page;
    const keys = String(action.key).split(/(?<=.)\+/);
    const release = async (): Promise<void> => {
      for (const key of keys.reverse()) await keyboard.up(key);
    };
    await hands.call('take');
    try {
      for (const key of keys) await keyboard.down(key);
    } catch (cause) {
      if (!messageOf(cause).includes('Unknown key')) throw cause;
      throw new TaskError(
        'settings',
        `browser: "${action.key}" is no key; they have names like ArrowLeft, Space and w`,
      );
    }
    return hold(hands, action, release);
  },

  async clickAt(hands, action) {
    const { mouse } = hands.page;
    const { x, y } = pointIn(action, 'x', 'y');
    await hands.call('take');
    await mouse.move(x, y);
    await mouse.down();
    return hold(hands, action, () => mouse.up());
  },

  async drag({ page, call, stepMs }, action) {
    const [from, to] = [pointIn(action, 'x', 'y'), pointIn(action, 'toX', 'toY')];
    await call('take');
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    let held = await call('hold', 1, true);
    await page.mouse.move(to.x, to.y, { steps: DRAG_MOVES });
    held += await call('hold', 1, true);
    await page.mouse.up();
    return Math.max(0, stepMs - held);
  },

  wait: async ({ stepMs }, action) => numberIn(action, 'ms', stepMs),

  async reload({ page }) {
    await page.reload();
    return 0;
  },
};
