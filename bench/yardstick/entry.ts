// What a game of the yardstick tells benchmarks about itself. Players and oracles get only `create()` and the design.
import type { Action, Json, Observation } from 'gametask';

/** A game in process whose every method answers at once. A crash is a throw from `act`. */
export interface Engine<State> {
  reset(options: { seed: number; setup?: Json }): Observation<State>;
  act(action: Action): Observation<State>;
  save?(): Json;
  load?(saved: Json): Observation<State>;
}

export interface YardstickTask<State> {
  goal: string;
  setup?: Json;
  done(state: State): boolean;
  /** The shortest way that its author knows, from a reset with seed 1. */
  solution: Action[];
}

export interface PlantedBug {
  name: string;
  /** What goes wrong, and the sentence of the design document that it breaks. */
  description: string;
  /** The index of the task whose `setup` the repro starts from. */
  task: number;
  /** With seed 1, its last action is the first whose answer differs from the healthy build's. */
  repro: Action[];
}

export interface Entry<State> {
  name: string;
  genre: string;
  /** With no bugs named, the healthy build. */
  create(bugs?: ReadonlySet<string>): Engine<State>;
  tasks: YardstickTask<State>[];
  bugs: PlantedBug[];
}
