import type { Action, Json } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import type { Page } from '@playwright/test';
import type { Keys, Steering } from './keys.ts';
import type { Driver } from './page/driver.ts';
import type { Point } from './page/points.ts';

export type CallDriver = <Method extends Exclude<keyof Driver, 'started'>>(
  method: Method,
  ...args: Parameters<Driver[Method]>
) => Promise<Awaited<ReturnType<Driver[Method]>>>;

export interface Hands {
  page: Page;
  call: CallDriver;
  keys: Keys;
  steering: Steering;
  /** Makes sure that the page takes the input that follows for the agent's. */
  take(): Promise<void>;
  /** Runs a wait that the agent chose, so that it counts as no hang. */
  patiently(wait: Promise<void>): Promise<void>;
  hearsRelease: boolean;
  stepMs: number;
  holdMs: number | undefined;
}

/** How far the game is still to run, or why the action was refused. */
export type Outcome = number | string;

const FRAME_MS = 16;
const LONGEST_HOLD_MS = 256;
const LONGEST_WAIT_MS = 86_400_000;
// One move to pass a library's threshold, one to travel, and one to arrive.
const DRAG_MOVES = 3;

function numberIn(action: Action, param: string, fallback?: number): number {
  const value: Json | undefined = action[param] ?? fallback;
  if (typeof value === 'number' && value >= 0 && value <= LONGEST_WAIT_MS) return value;
  throw new TaskError('no-such-action', `${action.kind} needs "${param}", a number from 0 to ${LONGEST_WAIT_MS}`);
}

const pointIn = (action: Action, x: string, y: string): Point => ({ x: numberIn(action, x), y: numberIn(action, y) });

/** A game that polls its input sees only what is down while one of its frames runs. */
async function hold({ call, stepMs, holdMs }: Hands, action: Action, fullMs?: number): Promise<Outcome> {
  const ms = action.ms === undefined ? holdMs : numberIn(action, 'ms');
  if (ms !== undefined) await call('run', ms);
  return Math.max(0, stepMs - (ms ?? (await call('hold', LONGEST_HOLD_MS, fullMs))));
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
    const { keys, stepMs, holdMs, hearsRelease } = hands;
    await hands.take();
    await keys.press(action);
    try {
      if (!hearsRelease && (action.ms ?? holdMs) === undefined) return stepMs;
      // A game that looks for a key's edge needs a frame without it.
      return await hold(hands, action, Math.min(LONGEST_HOLD_MS, stepMs - FRAME_MS));
    } finally {
      await keys.release();
    }
  },

  async hold({ keys, call, take, stepMs }, action) {
    const ms = numberIn(action, 'ms', stepMs);
    await take();
    if ((await keys.press(action)) === 1) return ms;
    await call('run', Math.max(FRAME_MS, ms - FRAME_MS));
    await keys.release(action);
    return FRAME_MS;
  },

  async walk({ call, keys, steering, patiently, stepMs }, { name, key }) {
    const refusal = await call('setOut', String(name), steering, key === undefined ? '' : String(key));
    if (refusal) return refusal;
    async function steer(): Promise<void> {
      for (let down = await call('stride'); down; down = await call('stride')) await keys.set(down);
    }
    await patiently(steer().finally(() => keys.release()));
    return stepMs;
  },

  async clickAt(hands, action) {
    const { mouse } = hands.page;
    const { x, y } = pointIn(action, 'x', 'y');
    await hands.take();
    await Promise.all([mouse.move(x, y), mouse.down()]);
    return hold(hands, action).finally(() => mouse.up());
  },

  async drag({ page: { mouse }, call, stepMs }, action) {
    const ends =
      action.name === undefined
        ? ([pointIn(action, 'x', 'y'), pointIn(action, 'toX', 'toY')] as const)
        : await call('aimDrag', action);
    if (typeof ends === 'string') return ends;
    const [from, to] = ends;
    await call('followInput', 'adapter');
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: DRAG_MOVES });
    await mouse.up();
    return stepMs;
  },

  async wait({ call, patiently, stepMs }, action) {
    if (action.until === undefined) return numberIn(action, 'ms', stepMs);
    if (action.until !== 'ready') throw new TaskError('no-such-action', 'the "until" of a wait can only be "ready"');
    await patiently(call('waitOut'));
    return 0;
  },

  async reload({ page }) {
    await page.reload();
    return 0;
  },
};
