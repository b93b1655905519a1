import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build as bundle } from 'rolldown';
import { type Build, checkBuild, nameList } from '../engine/engine.ts';

export interface WebServer {
  url: string;
  close(): Promise<void>;
}

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Serves the web client on the loopback address. The build defaults to `REALM_BUGS` and `REALM_UPDATES`. */
export async function startWeb({
  bugs = nameList(process.env.REALM_BUGS),
  updates = nameList(process.env.REALM_UPDATES),
  port = 0,
}: Build & { port?: number } = {}): Promise<WebServer> {
  const { output } = await bundle({
    input: beside('client.ts'),
    transform: { define: { REALM_BUILD: JSON.stringify(checkBuild({ bugs, updates })) } },
    write: false,
  });
  const files = new Map<string, [type: string, body: string]>([
    ['/', ['text/html', await readFile(beside('index.html'), 'utf8')]],
    ['/style.css', ['text/css', await readFile(beside('style.css'), 'utf8')]],
    ['/client.js', ['text/javascript', output[0].code]],
  ]);

  const server = createServer((request, response) => {
    const file = files.get(request.url?.split('?')[0] ?? '');
    if (file) response.writeHead(200, { 'content-type': `${file[0]}; charset=utf-8` }).end(file[1]);
    else response.writeHead(404).end();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
