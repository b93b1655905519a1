import type { Action } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Keyboard } from '@playwright/test';

const NUDGE_MS = 64;
const SIDEWAYS = /^(?:ArrowLeft|ArrowRight|(?:Key)?[ad])$/i;
const UP = /^(?:ArrowUp|(?:Key)?w)$/i;
const DOWN = /^(?:ArrowDown|(?:Key)?s)$/i;

/** By custom these restart, pause, mute or open a menu, which nobody does on the run. */
const MENU = /^(?:(?:Key)?[rpm]|Escape|Enter|Backspace|Tab|F\d+)$/i;

const keysIn = (chord: unknown): string[] => String(chord).split(/(?<=.)\+/);

/**
 * A real-time game is also offered a nudge and a run in each direction, and each other key struck on the run. What is
 * offered may not depend on earlier play, or a stored route would not find its moves again.
 */
export function keyOffers(keys: string[], realTime: boolean): Action[] {
  const presses = keys.map((key) => ({ kind: 'press', key }));
  if (!realTime) return presses;
  const directions = keys.filter((key) => [SIDEWAYS, UP, DOWN].some((side) => side.test(key)));
  const listed = keys.filter((key) => keysIn(key).length > 1);
  const struck = keys.filter((key) => ![SIDEWAYS, DOWN, MENU].some((sort) => sort.test(key)));
  const chords = keys.filter((key) => SIDEWAYS.test(key)).flatMap((run) => struck.map((key) => `${run}+${key}`));
  return [
    ...presses,
    ...[...(directions.length > 0 ? directions : keys), ...(listed.length > 0 ? listed : chords)].map((key) => ({
      kind: 'hold',
      key,
    })),
    ...directions.map((key) => ({ kind: 'press', key, ms: NUDGE_MS })),
  ];
}

/** The keys that are down. Only the first key of a `hold` stays down after its step. */
export class Keys {
  down: string[] = [];
  private readonly keyboard: Keyboard;

  constructor(keyboard: Keyboard) {
    this.keyboard = keyboard;
  }

  /** Puts down those of an action's keys that are up, and says how many it has. */
  async press(action: Action): Promise<number> {
    const keys = keysIn(action.key);
    for (const key of keys.filter((one) => !this.down.includes(one))) {
      await this.keyboard.down(key).catch((cause: unknown) => {
        if (!messageOf(cause).includes('Unknown key')) throw cause;
        throw new TaskError(
          'settings',
          `browser: "${action.key}" is no key; they have names like ArrowLeft, Space and w`,
        );
      });
      this.down.push(key);
    }
    return keys.length;
  }

  /** Lets go of every key but the one that this action holds. */
  async release(action?: Action): Promise<void> {
    const held = action?.kind === 'hold' ? keysIn(action.key)[0] : undefined;
    const lifted = this.down.filter((key) => key !== held).reverse();
    this.down = this.down.filter((key) => key === held);
    for (const key of lifted) await this.keyboard.up(key);
  }
}
