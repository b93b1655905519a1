import type { Action, GameDefinition, Json, Task } from 'gametask';
import type { GameDefinition as SourceDefinition } from '../../packages/core/src/contract/definition.ts';
import { namedRouteFile, writeRoute } from '../../packages/core/src/routes/file.ts';
import { check } from '../../packages/core/src/routes/polish.ts';
import { survey } from '../../packages/core/src/routes/survey.ts';
import { RunBuilder } from '../../packages/core/src/run/run-builder.ts';
import { Goal, type GoalInput } from '../../packages/core/src/session/goal.ts';

/** Stores a script as a task stores its own way to the goal, but for shortening it, so that both take the same way. */
export async function storeScript<State>(
  game: GameDefinition<State>,
  script: readonly Action[],
  { root, file, setup, ...task }: { root: string; file: string; setup?: Json; goal: string; done: Task<State>['done'] },
): Promise<void> {
  const session = await new RunBuilder('script', file, game as unknown as SourceDefinition<State>).open(
    { setup },
    { root },
  );
  const goal = new Goal(task as GoalInput<State>, session.current);
  for (const action of script) if (!goal.reached(session.current)) await session.step(action, { by: 'script' });
  const { route } = await survey(session, goal, await check(session, goal, session.current));
  await writeRoute(session, namedRouteFile(root, file), task.goal, route, undefined);
  await session.close();
}
