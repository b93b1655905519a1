import type { Action, Json } from '../contract/game.ts';
import { isCompound, TOGETHER } from '../contract/party.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { isRecord } from '../lib/paths.ts';

export function viewOf(state: unknown, seat: string): Json | undefined {
  return (state as Record<string, Json | undefined> | null)?.[seat];
}

/** Generated ids differ in their digits, and are one thing for what is learned about them. */
export function withoutDigits(text: string): string {
  return text.replace(/\d+/g, '#');
}

/** Whether a probe has sent two actions at once, or dropped a seat, here or earlier in this line of play. */
export function isDisturbed(last: Step<unknown>): boolean {
  for (let step: Step<unknown> | undefined = last; step; step = step.before) if (isCompound(step.action)) return true;
  return false;
}

export function isRaced(last: Step<unknown>): boolean {
  return stepsTo(last).some(({ action }) => action.kind === TOGETHER);
}

/** The texts that stand for a player: the seats' names, and what each fresh view holds where no two views agree. */
export class SeatNames {
  private readonly names: Set<string>;

  constructor(seats: readonly string[], first: unknown) {
    const views = seats.map((seat) => viewOf(first, seat));
    const shared = (name: string): boolean => views.every((view) => JSON.stringify(view).includes(`"${name}"`));
    // A starting weapon may differ by seat too, but a player's id is known to all of them.
    const aliases = distinctTexts(views, 2).filter(shared);
    this.names = new Set([...seats, ...aliases].map((name) => name.toLowerCase()));
  }

  has(value: Json | undefined): boolean {
    return typeof value === 'string' && this.names.has(value.toLowerCase());
  }

  /** A text without which player or which generated id it names. */
  general(text: string): string {
    return withoutDigits(text.replace(/[\p{L}\p{N}_-]+/gu, (word) => (this.has(word) ? '@' : word)));
  }

  /** What an action is about, apart from players. */
  subjects({ kind: _, seat: __, ...params }: Action): string[] {
    const leaves = (value: Json): Json[] =>
      typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [value];
    return leaves(params).flatMap((value) => (this.has(value) ? [] : [String(value)]));
  }
}

function distinctTexts(values: (Json | undefined)[], depth: number): string[] {
  const [first] = values;
  if (typeof first === 'string')
    return new Set(values).size === values.length ? values.filter((value) => typeof value === 'string') : [];
  if (!isRecord(first) || depth === 0) return [];
  return Object.keys(first).flatMap((key) =>
    distinctTexts(
      values.map((value) => (isRecord(value) ? value[key] : undefined)),
      depth - 1,
    ),
  );
}
