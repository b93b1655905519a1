import { serve, serveHttp } from '@gametask/adapters/serve';
import { messageOf, oneLine, TaskError } from '@gametask/core/base';
import { withBugs } from '@gametask/world/studio/bugs/trigger';
import { readDesign, readGame } from '@gametask/world/studio/files';
import { gameOf } from '@gametask/world/studio/rules/world';
import { pageOf } from './page.ts';
import { SharedGame } from './shared-game.ts';

export interface ServeFlags {
  clean?: boolean;
  port?: number;
  stdio?: boolean;
}

export async function serveGame(folder: string, { clean, port = 0, stdio }: ServeFlags): Promise<void> {
  const { blueprint, bugs } = readGame(folder);
  const game = gameOf(withBugs(blueprint, clean ? [] : bugs));
  if (stdio) return serve(game);
  const tasks = blueprint.tasks.map(({ done }) => done);
  const shared = new SharedGame(game, await game.reset({ seed: 1 }), tasks);
  const design = readDesign(folder);
  const { url } = await serveHttp(shared.game, port, () => pageOf(blueprint, design, shared)).catch(
    (cause: unknown) => {
      throw new TaskError('settings', `--port ${port}: ${messageOf(cause)}`, { cause });
    },
  );
  console.log(
    `${oneLine(blueprint.title)} is at ${url} (the page by GET, the wire protocol by POST). Ctrl-C stops it.`,
  );
}
