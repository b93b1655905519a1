import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from '@playwright/test';
import { browser } from 'gametask/adapters';
import { afterAll, onTestFinished } from 'vitest';
import { withChromium } from '../../packages/adapters/src/browser/chromium.ts';

/** Serves pages on loopback until the test ends. A function answers the request itself. */
export async function site(pages) {
  const hits = [];
  const server = createServer((request, response) => {
    const path = request.url.split('?')[0];
    const page = (typeof pages === 'string' ? { '/': pages } : pages)[path];
    hits.push(path);
    if (typeof page === 'function') return page(request, response);
    const type = path.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8';
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': type }).end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, hits };
}

let shared: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await shared)?.close());

export async function newPage(options = {}) {
  shared ??= chromium.launch(withChromium(chromium, {}));
  const context = await (await shared).newContext(options);
  onTestFinished(() => context.close());
  return context.newPage();
}

export async function connect(options, page, more = {}) {
  const context = { signal: new AbortController().signal, workerIndex: 0, root: process.cwd(), fixtures: { page } };
  return browser(options)({ ...context, ...more });
}

/** A game on the given pages, reset with seed 1. */
export async function start(pages, options = {}) {
  const [{ url, hits }, page] = await Promise.all([site(pages), newPage()]);
  const game = await connect({ url, ...options }, page);
  const first = await game.reset({ seed: 1 });
  const click = (name, more) => game.act({ kind: 'click', name, ...more });
  return { game, first, page, url, hits, click };
}
