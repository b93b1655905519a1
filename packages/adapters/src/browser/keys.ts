import type { Action } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Keyboard } from '@playwright/test';

const NUDGE_MS = 64;
const MOST_STRIKES = 2;
const SIDEWAYS = /^(?:ArrowLeft|ArrowRight|(?:Key)?[ad])$/i;
const LEFT = /^(?:ArrowLeft|(?:Key)?a)$/i;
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

/** The keys that move a hero. */
export type Steering = Partial<Record<'left' | 'right' | 'up' | 'down' | 'jump', string>>;

const strikesIn = (keys: string[]): string[] =>
  keys.filter((key) => keysIn(key).length === 1 && ![SIDEWAYS, UP, DOWN, MENU].some((sort) => sort.test(key)));

export function steeringOf(keys: string[]): Steering {
  const [left, up, down] = [LEFT, UP, DOWN].map((side) => keys.find((key) => side.test(key)));
  const right = keys.find((key) => SIDEWAYS.test(key) && !LEFT.test(key));
  return { left, right, up, down, jump: up ?? strikesIn(keys)[0] };
}

/** A walk to each thing: as it is, and with a key struck on the way, as to shoot, dig or open. */
export function walkOffers(keys: string[], destinations: string[]): Action[] {
  const { left, right } = steeringOf(keys);
  const strikes = strikesIn(keys).slice(0, MOST_STRIKES);
  const walksTo = (name: string): Action[] => [
    { kind: 'walk', name },
    ...strikes.map((key) => ({ kind: 'walk', name, key })),
  ];
  return left && right ? destinations.flatMap(walksTo) : [];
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
    await this.set([...this.down, ...keys]);
    return keys.length;
  }

  /** Lets go of every key but the one that this action holds. */
  async release(action?: Action): Promise<void> {
    const held = action?.kind === 'hold' ? keysIn(action.key)[0] : undefined;
    await this.set(this.down.filter((key) => key === held));
  }

  /** Leaves just these down. */
  async set(keys: string[]): Promise<void> {
    const lifted = this.down.filter((key) => !keys.includes(key)).reverse();
    this.down = this.down.filter((key) => keys.includes(key));
    for (const key of lifted) await this.keyboard.up(key);
    for (const key of keys.filter((one) => !this.down.includes(one))) {
      await this.keyboard.down(key).catch((cause: unknown) => {
        if (!messageOf(cause).includes('Unknown key')) throw cause;
        throw new TaskError('settings', `browser: "${key}" is no key; they have names like ArrowLeft, Space and w`);
      });
      this.down.push(key);
    }
  }
}
