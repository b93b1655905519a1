// What an example game tells tests and benchmarks about itself. No player or oracle may read any of it.
import type { Action, Game, GameDefinition, Json, Observation } from 'gametask';

export type ResetOptions = Parameters<Game<unknown>['reset']>[0];

/** One version of a game. With nothing set it is the clean build. An unknown name is an error. */
export interface Build {
  bugs?: readonly string[];
  /** Names from `updates` or `regressions`. */
  updates?: readonly string[];
  /** Whether the game offers `save` and `load`; each game has its own default. */
  saves?: boolean;
}

/** The game in process. A planted crash throws from `act`; a planted hang returns a promise that never settles. */
export interface Engine<State> extends Game<State> {
  reset(options: ResetOptions): Observation<State>;
  act(action: Action): Observation<State> | Promise<never>;
  /** The planted bugs and regressions that have changed an outcome since `reset`. No observation shows this. */
  triggered(): string[];
}

export interface ExampleTask<State> {
  name: string;
  goal: string;
  /** By the solver's route: about 10 steps, about 20, or well over 20. */
  size: 'simple' | 'medium' | 'hard';
  setup?: Json;
  done(state: State): boolean;
  /** The solver: the next action on the way to the goal, on the clean build and under every harmless update. */
  next(observation: Observation<State>): Action;
}

export type BugKind =
  | 'crash'
  | 'hang'
  | 'logged-error'
  | 'stuck'
  | 'slow'
  /** Breaks one of the definition's `always` rules. */
  | 'rule'
  /** A counter that contradicts completion. */
  | 'count'
  | 'prerequisite'
  /** NaN, a vanished value, or a number outside its own limits. */
  | 'value'
  /** A refused action that changed something. */
  | 'refusal'
  | 'double-reward'
  /** A loop that makes something from nothing. */
  | 'free-loop'
  /** An undo, or a save and load, that does not restore. */
  | 'undo'
  /** Text that contradicts the state or names what is still hidden. */
  | 'text'
  | 'position'
  /** Visible only against the design document. */
  | 'design';

export interface PlantedBug {
  name: string;
  kind: BugKind;
  difficulty: 'easy' | 'medium' | 'hard';
  description: string;
  /** The task whose route passes nearest. The repro starts from its `setup`. */
  task: string;
  /** The shortest known way to trigger it, with seed 1 and only this bug switched on. */
  repro: Action[];
}

export interface Update {
  name: string;
  description: string;
  /** The task whose route it touches. */
  task: string;
}

export interface ExampleGame<State> {
  name: string;
  engine(build?: Build): Engine<State>;
  /** The definition that a team would write, connected to `engine(build)` in process. */
  define(build?: Build): GameDefinition<State>;
  tasks: ExampleTask<State>[];
  bugs: PlantedBug[];
  /** Harmless: renamed, moved, rebalanced, an extra dialogue. */
  updates: Update[];
  /** Each breaks the usual way to its task's goal and leaves another. */
  regressions: Update[];
}

export function taskOf<State>(game: ExampleGame<State>, name: string): ExampleTask<State> {
  const task = game.tasks.find((candidate) => candidate.name === name);
  if (!task) throw new Error(`${game.name} has no task named "${name}"`);
  return task;
}

/** The planted bugs that these actions trigger in a fresh game, up to the first crash or hang. */
export function triggeredBy<State>(
  game: ExampleGame<State>,
  build: Build,
  start: ResetOptions,
  actions: readonly Action[],
): string[] {
  const engine = game.engine(build);
  engine.reset(start);
  for (const action of actions) {
    try {
      if (engine.act(action) instanceof Promise) break;
    } catch (error) {
      if (engine.triggered().length === 0) throw error;
      break;
    }
  }
  return engine.triggered();
}

const SOLVER_STEP_LIMIT = 300;

/** The solver's remaining actions to the goal, once the actions in `after` have been taken. */
export function solve<State>(
  game: ExampleGame<State>,
  task: ExampleTask<State>,
  { build = {}, seed = 1, after = [] }: { build?: Build; seed?: number; after?: readonly Action[] } = {},
): Action[] {
  const engine = game.engine(build);
  const act = (action: Action): Observation<State> => {
    const observation = engine.act(action);
    if (observation instanceof Promise) throw new Error(`${game.name} hung on ${JSON.stringify(action)}`);
    return observation;
  };
  let observation = engine.reset({ seed, setup: task.setup });
  for (const action of after) observation = act(action);

  const route: Action[] = [];
  while (!task.done(observation.state)) {
    if (observation.over || route.length === SOLVER_STEP_LIMIT) {
      throw new Error(`The solver did not finish "${task.name}" with seed ${seed}: ${observation.text}`);
    }
    const action = task.next(observation);
    route.push(action);
    observation = act(action);
  }
  return route;
}
