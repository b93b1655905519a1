import type { Json } from './game.ts';

/** Each field replaces what would be inferred from the state's names and behaviour. */
export interface Profile<State> {
  place?: (state: State) => Json | undefined;
  objective?: (state: State) => Json | undefined;
  /** By name, the value and its maximum. A player runs out of these at zero. */
  vitals?: (state: State) => Record<string, readonly [value: number, max: number]>;
  nearby?: (state: State) => Json | undefined;
  inventory?: (state: State) => Json | undefined;
  effects?: (state: State) => Json | undefined;
  /** Paths that a player could not see, such as `rooms.*.trap`. No player is shown them; oracles and `done` are. */
  hide?: string[];
  /** Paths that move by themselves, such as clocks, and so do not make a state a different one. */
  noise?: string[];
}
