import type { Game, GameContext } from '@gametask/core/base';
import { noteSources } from '@gametask/core/base';
import { pathFrom } from '../process/command.ts';
import { serveFolder } from './folder.ts';
import { FreezeWatch } from './freeze.ts';
import { BrowserGame } from './game.ts';
import { type BrowserOptions, checkOptions } from './options.ts';
import { takeSeat } from './seat.ts';

/** One server a folder for the life of the process, so that a game keeps its origin when it is connected again. */
const servers = new Map<string, Promise<{ url: string }>>();

export async function connectBrowser<State>(
  options: BrowserOptions<State>,
  context: GameContext,
): Promise<Game<State>> {
  checkOptions(options, context);
  const { fixtures, root, signal } = context;
  const folder = options.folder === undefined ? undefined : pathFrom(root, options.folder);
  if (folder) noteSources(folder);
  if (folder && !servers.has(folder)) servers.set(folder, serveFolder(folder));
  const served = folder ? await servers.get(folder) : undefined;
  const headed = fixtures.headed === true || options.launch?.headless === false;
  const seat = await takeSeat(context, { headless: !headed, ...options.launch });
  const leave = (): unknown => seat.leave().catch(() => {});
  if (signal.aborted) leave();
  signal.addEventListener('abort', leave);
  const start = options.url === undefined && seat.firstUrl.startsWith('http') ? seat.firstUrl : undefined;
  const base = served?.url ?? start ?? (fixtures.baseURL as string | undefined) ?? process.env.PLAYWRIGHT_TEST_BASE_URL;
  const unwatched = context.unwatched && !headed;
  const freeze = await FreezeWatch.attach(seat.page);
  if (freeze) {
    await context.inspect?.({
      send: (method, params) => freeze.devtools.send(method as 'Profiler.enable', params),
      download: async (url) => (await seat.page.request.get(url, { maxRedirects: 0, failOnStatusCode: true })).text(),
    });
  }
  return new BrowserGame(options, {
    seat,
    context: { ...context, unwatched },
    base,
    headed,
    freeze,
  });
}
