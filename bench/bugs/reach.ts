import type { Action } from 'gametask';

/** `attack bandit-3220` and `attack bandit-3221` are one thing to do. */
export const nameOf = (action: Action): string =>
  Object.values(action)
    .join(' ')
    .replace(/-?\d{2,}/g, '');

/** Coverage as every player can be measured: how many different things it did that the game accepted. */
export class Reach {
  private readonly names = new Set<string>();

  add(action: Action): void {
    if (!action.kind.startsWith('$')) this.names.add(nameOf(action));
  }

  get size(): number {
    return this.names.size;
  }
}
