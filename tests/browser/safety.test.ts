/** @module-tag chromium */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineGame, hunt, play } from 'gametask';
import { browser, serveFolder } from 'gametask/adapters';
import { describe, expect, test } from 'vitest';
import { Guard } from '../../packages/adapters/src/browser/guard.ts';
import { connect, newPage, site, start } from './site.ts';

async function playOn(options, task = {}, fixtures = undefined) {
  const game = defineGame({ name: 'page', connect: browser(options) });
  const host = { root: mkdtempSync(join(tmpdir(), 'gametask-')), fixtures: fixtures ?? { page: await newPage() } };
  return play({ game, goal: 'win', done: () => false, budget: { actions: 3 }, explore: 0, ...task }, host);
}

describe('findings', () => {
  test('errors, rejections, throws in a frame, logged errors and server failures are reported', async () => {
    const { click, first } = await start({
      '/': `<img src=/missing.png><button onclick="null.x">Throw</button>
        <button onclick="Promise.reject(new Error('no save slot'))">Reject</button>
        <button onclick="requestAnimationFrame(function draw() { throw new Error('bad sprite') })">Draw</button>
        <button onclick="console.error('quest is corrupt'); console.error('Warning: a key is missing')">Log</button>
        <button onclick="fetch('/buy', { method: 'POST' })">Buy</button>`,
      '/buy': (_, response) => response.writeHead(500).end(),
    });
    expect(first.errors).toEqual([]);
    expect((await click('Throw')).errors).toEqual([expect.stringContaining("null (reading 'x')")]);
    expect((await click('Reject')).errors).toEqual([expect.stringContaining('no save slot')]);
    expect((await click('Draw')).errors).toEqual([
      expect.stringMatching(/^Error: bad sprite\n +at draw \(\/:3:\d+\)$/),
    ]);
    expect((await click('Log')).errors).toEqual(['quest is corrupt']);
    expect((await click('Buy')).errors).toEqual(['POST /buy answered 500']);
  });

  test('a frozen page is a hang that names the loop, and the page can be used again', async () => {
    const { url } = await site({
      '/': '<script src=/game.js></script><button onclick="debugger; findPath()">Walk</button>',
      '/game.js':
        'function cost(n) { return String(n).length }\nfunction findPath() { for (let n = 0; ; n++) cost(n) }',
    });
    const page = await newPage();
    const run = await playOn({ url }, { actionTimeout: 2500 }, { page });
    expect(run.findings).toMatchObject([{ kind: 'hang', repro: [{ kind: 'click', name: 'Walk' }] }]);
    expect(run.findings[0].stack).toMatch(/stuck in findPath\n +at findPath \(\/game.js:2:/);
    expect(await page.evaluate('1 + 1')).toBe(2);
  });

  test('a request that is never answered is named', async () => {
    const { game, click } = await start({
      '/': `<button onclick="fetch('/act', { method: 'POST' })">Act</button>`,
      '/act': () => {},
    });
    click('Act').catch(() => {});
    await expect.poll(() => game.explainHang(), { timeout: 20_000 }).toBe('the page is waiting for POST /act');
  });

  test('a dead renderer is a crash, and the next connection gets a new page', async () => {
    const { click, game, page, url } = await start('<button>Go</button>');
    (await page.context().newCDPSession(page)).send('Page.crash').catch(() => {});
    await page.waitForEvent('crash');
    await expect(click('Go')).rejects.toThrow("the page's renderer crashed");
    await game.close();
    const again = await connect({ url }, page);
    expect((await again.reset({ seed: 1 })).state.lines).toEqual(['Go']);
    await again.close();
  });
});

describe('the origin guard', () => {
  const exits = (other) => ({
    '/': `<button onclick="location = '${other}/a'">Script</button><button onclick="window.open('${other}/b')">Popup</button>
      <form action="${other}/c"><button>Form</button></form><form method=post action="${other}/f"><button>Post</button></form><form method=post action=/resend><button>Resend</button></form>
      <a href=/away>Redirect</a><a href="${other}/d">Link</a>`,
    '/resend': (_, response) => response.writeHead(307, { location: `${other}/g` }).end(),
    '/away': (_, response) => response.writeHead(302, { location: `${other}/e` }).end(),
  });

  test('no way out reaches another origin', async () => {
    const other = await site({});
    const { click, page, url } = await start(exits(other.url));
    for (const name of ['Popup', 'Script', 'Form', 'Post', 'Resend', 'Redirect', 'Link']) {
      const seen = await click(name);
      expect(seen).toMatchObject({ errors: [], state: { lines: expect.arrayContaining(['Form']) } });
      if (name !== 'Popup')
        expect(seen).toMatchObject({ rejected: true, text: `leaving for ${other.url} was blocked` });
    }
    expect([other.hits, page.url()]).toEqual([[], `${url}/`]);
  });

  test('a page with no game on it ends a line of play, and not a hunt', async () => {
    const { url } = await site({
      '/': `<a href=/scores>Scores</a><button onclick="location = 'about:blank'">Quit</button><a href=/manual>Manual</a><script>s = {}</script>`,
      '/manual': 'How to play',
    });
    const game = { name: 'page', connect: browser({ url, state: (w) => w.s, reload: false }) };
    const ends = new Set();
    const run = await hunt(
      { game, budget: { actions: 3 } },
      {
        root: mkdtempSync(join(tmpdir(), 'gametask-')),
        fixtures: { page: await newPage() },
        onStep: ({ over, text }) => void (over && ends.add(text)),
      },
    );
    expect(run).toMatchObject({ verdict: 'passed', findings: [] });
    expect(ends).toEqual(
      new Set(['/scores', 'about:blank', '/manual'].map((to) => `the page left the game for ${to}`)),
    );
  });

  test('an allowed origin can be entered', async () => {
    const other = await site({ '/d': 'Welcome' });
    const { click } = await start(exits(other.url), { allow: [other.url] });
    expect((await click('Link')).state.lines).toEqual(['Welcome']);
  });

  test('requests may go to loopback and what is allowed, and nowhere else', () => {
    const { requests } = new Guard(undefined, ['https://game.example', 'https://*.cdn.example'], undefined);
    const allowed = [
      'https://game.example/a',
      'wss://game.example/',
      'https://eu.cdn.example/',
      'ws://localhost:81/',
      'http://[::1]/',
    ];
    const refused = [
      'https://game.example.org/',
      'https://game.example:8/',
      'http://127.0.0.1.example/',
      'https://x.example/game.example/',
    ];
    expect([...allowed, ...refused].filter((url) => requests.test(url))).toEqual(allowed);
  });
});

describe('a reset', () => {
  const pages = {
    '/login': '',
    '/': `<script>
      const db = (name) => new Promise((done) => Object.assign(indexedDB.open(name), {
        onupgradeneeded: (e) => e.target.result.createObjectStore('s'), onsuccess: (e) => done(e.target.result) }));
      const put = async (name, key) => (await db(name)).transaction('s', 'readwrite').objectStore('s').put(1, key);
      const keys = async (name) => { const all = (await db(name)).transaction('s').objectStore('s').getAllKeys();
        return new Promise((done) => all.onsuccess = () => done(all.result)) };
      const mark = (key) => { localStorage[key] = sessionStorage[key] = 1; document.cookie = key + '=1' };
      read = async () => [Object.keys(localStorage), Object.keys(sessionStorage), [document.cookie], await keys('db')].map((k) => k.sort().join());
      </script><button onclick="mark('progress'); put('db', 'progress'); onpagehide = () => mark('autosave')">Play</button>`,
  };

  test.each([false, true])(
    "keeps the test's login and drops the game's progress (login in IndexedDB: %s)",
    async (inDatabase) => {
      const [{ url }, page] = await Promise.all([site(pages), newPage()]);
      await page.goto(url);
      await page.evaluate(
        `mark('login'); mark('old'); ${inDatabase ? "put('db', 'login').then(() => keys('db'))" : ''}`,
      );
      const options = { state: (w) => w.read(), forget: ['old'] };
      const loggedIn = ['login', 'login', 'login=1', inDatabase ? 'login' : ''];
      const game = await connect(options, page);
      expect((await game.reset({ seed: 1 })).state).toEqual(loggedIn);
      const played = (await game.act({ kind: 'click', name: 'Play' })).state;
      expect(played.filter((keys) => keys.includes('progress'))).toHaveLength(4);

      const second = await connect(options, page);
      expect((await second.reset({ seed: 1 })).state).toEqual(loggedIn);
      expect((await game.observe()).state).toEqual(played);
      await Promise.all([second.close(), game.close()]);
      expect((await (await connect(options, page)).reset({ seed: 1 })).state).toEqual(loggedIn);
    },
  );
});

describe('bad input is an error, never a bug', () => {
  const outer = 1;
  test.each([
    [{ keyz: [] }, 'browser: unknown key "keyz"; did you mean "keys"?'],
    [{ url: 'game.html' }, 'browser: url: "game.html" cannot be opened'],
    [{ folder: 'nowhere' }, 'nowhere: it is not a folder'],
    [{ url: 'SITE/missing' }, '/missing: it answered 404'],
    [{ keys: ['Left'], controls: false }, '"Left" is no key'],
    [{ controls: '>>' }, 'not a valid selector'],
    [
      { state: (w) => (w.clicked ? outer : 0) },
      'state threw: ReferenceError: outer is not defined; it runs in the page',
    ],
  ])('%j', async (options, message) => {
    const { url } = await site('<button onclick="clicked = true">Go</button>');
    const run = await playOn({ ...options, url: options.url?.replace('SITE', url) ?? url });
    expect(run).toMatchObject({ verdict: 'error', findings: [], error: { message: expect.stringContaining(message) } });
  });
});

test('with no runner the adapter launches a browser and serves a folder, but not its dotfiles', async () => {
  const folder = join(mkdtempSync(join(tmpdir(), 'gametask-')), '내 게임');
  mkdirSync(folder);
  writeFileSync(join(folder, 'index.html'), `<button onclick="this.textContent = 'You win'">Go</button>`);
  writeFileSync(join(folder, '.env'), 'KEY=1');
  const run = await playOn({ folder }, { done: (s) => s.lines.includes('You win') }, {});
  expect(run).toMatchObject({ verdict: 'passed', route: [{ kind: 'click', name: 'Go' }] });
  const served = await serveFolder(folder);
  expect((await fetch(`${served.url}.env`)).status).toBe(404);
  await served.close();
});
