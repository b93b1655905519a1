import type { Build, ExampleGame, ExampleTask } from '../examples/catalogue.ts';
import type { GameDefinition } from '../packages/core/src/game/definition.ts';
import type { Session } from '../packages/core/src/game/session.ts';
import { Trial } from '../packages/core/src/task/trial.ts';

/** A freshly reset example game, for benchmarks that take the steps themselves. */
export function sessionFor(
  game: ExampleGame<unknown>,
  task: ExampleTask<unknown>,
  root: string,
  build?: Build,
): Promise<Session<unknown>> {
  const definition = game.define(build) as unknown as GameDefinition<unknown>;
  return new Trial('script', task.goal, definition).open({ setup: task.setup }, { root });
}
