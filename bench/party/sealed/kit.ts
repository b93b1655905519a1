export type Action = { kind: string; [parameter: string]: string | number };

export interface Observation<View> {
  state: View;
  actions: Action[];
  text?: string;
  rejected?: boolean;
}

export interface Client<View> {
  reset(): Observation<View> | Promise<Observation<View>>;
  observe(): Observation<View>;
  act(action: Action): Observation<View> | Promise<Observation<View>>;
  close?(): void;
}

export interface Build<Bug extends readonly string[]> {
  bug?: Bug[number];
  triggered(): void;
}

/** Returns a seeded die, which rolls from 0 to `sides - 1`. */
export function dice(seed: number): (sides: number) => number {
  let state = Math.imul(seed + 1, 2654435761);
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
}

/** Stands for one trip over the network or to a database. */
export const roundTrip = () => new Promise<void>((resolve) => setImmediate(resolve));

export const isOffered = (offers: Action[], action: Action) =>
  offers.some((offer) => Object.entries(offer).every(([key, value]) => action[key] === value));

export const when = (condition: unknown, ...actions: Action[]) => (condition ? actions : []);

export const without = <T>(list: T[], item: T) => list.filter((other) => other !== item);

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export const isDistinct = (list: unknown[]) => new Set(list).size === list.length;
