import { once } from 'node:events';
import { statSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { TaskError } from '@gametask/core/base';
import { pathFrom } from '../process/command.ts';
import type { Served } from '../serve.ts';

/** Serves a folder's files, without dotfiles, on a free port of the loopback address. */
export async function serveFolder(folder: string | URL): Promise<Served> {
  const path = pathFrom(process.cwd(), folder);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new TaskError('settings', `cannot serve ${path}: it is not a folder`);
  }
  const [{ createServer }, { default: serveStatic }] = await Promise.all([import('node:http'), import('serve-static')]);
  const serveFile = serveStatic(path);
  const server = createServer((request, response) => serveFile(request, response, () => response.writeHead(404).end()));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: async () => server.close().closeAllConnections(),
  };
}
