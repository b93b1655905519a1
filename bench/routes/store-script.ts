import type { Action, GameDefinition, Json } from 'gametask';
import type { GameDefinition as SourceDefinition } from '../../packages/core/src/contract/definition.ts';
import { savePlayAsRoute } from '../../packages/core/src/routes/person.ts';
import { RunBuilder } from '../../packages/core/src/run/run-builder.ts';

/** Stores a script as a route, as `gametask play` stores a person's moves, so that both take the same way. */
export async function storeScript<State>(
  game: GameDefinition<State>,
  script: readonly Action[],
  { root, file, setup }: { root: string; file: string; setup?: Json },
): Promise<void> {
  const session = await new RunBuilder('script', file, game as unknown as SourceDefinition<State>).open(
    { setup },
    { root },
  );
  for (const action of script) await session.step(action, { by: 'script' });
  await savePlayAsRoute(session, session.current, file);
  await session.close();
}
