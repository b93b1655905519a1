/** @module-tag chromium */
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { start } from './site.ts';

const state = (w) => w.game;
const KEYS = `game = { x: 0 }; down = false; onkeydown = () => down = true; onkeyup = () => down = false;`;

test.each(
  Object.entries({
    'an interval': 'setInterval(() => game.x += down, 200)',
    'frames that it counts': `last = 0; (function frame(t) {
    game.frames = (game.frames ?? 0) + 1; if (t - last >= 200) { last = t; game.x += down } requestAnimationFrame(frame) })(0)`,
    'a chain of timeouts, on the edge':
      'was = false; (function poll() { game.x += down && !was; was = down; setTimeout(poll, 200) })()',
  }),
)('50 taps are 50 moves in a game that polls at 5 fps by %s', async (_, loop) => {
  const { game, first } = await start(`<script>${KEYS} ${loop}</script>`, { state, keys: ['ArrowRight'] });
  let seen = first;
  for (let tap = 0; tap < 50; tap++) seen = await game.act({ kind: 'press', key: 'ArrowRight' });
  expect(seen.state.x).toBe(50);
});

test('the game stands still between steps, and one seed gives one game', async () => {
  const { game, first } = await start(
    `<script>game = { rolls: [], date: new Date().toISOString() };
     setInterval(() => game.rolls.push([Math.random(), Date.now(), performance.now()]), 100)</script>`,
    { state },
  );
  const play = async (seed, pause) => {
    await game.reset({ seed });
    await sleep(pause);
    return (await game.act({ kind: 'wait', ms: 1000 })).state;
  };
  const once = await play(1, 0);
  expect(once.rolls).toHaveLength(first.state.rolls.length + 10);
  expect(await play(1, 300)).toEqual(once);
  expect((await play(2, 0)).rolls[0][0]).not.toBe(once.rolls[0][0]);
});

test('time and chance go on across a reload', async () => {
  const { game, first } = await start(
    '<script>game = { id: Math.random(), at: Date.now(), keys: sessionStorage.length }</script>',
    { state },
  );
  const { state: after } = await game.act({ kind: 'reload' });
  expect(after.id).not.toBe(first.state.id);
  expect(after.at).toBeGreaterThan(first.state.at);
  expect(after.keys).toBe(0);
});

test('CSS transitions run on the same clock', async () => {
  const { game, click } = await start(
    `<button style="transition: opacity 60s" onclick="this.style.opacity = 0" ontransitionend="game.faded = true">Fade</button>
     <script>game = { faded: false }</script>`,
    { state },
  );
  await click('Fade');
  expect((await game.act({ kind: 'wait', ms: 59_000 })).state.faded).toBe(false);
  expect((await game.act({ kind: 'wait', ms: 1000 })).state.faded).toBe(true);
});

test('a busy wait ends, a dated cookie lives, and settled is waited for', async () => {
  const { click } = await start(
    `<script>game = { busy: false }; function go() {
       for (const end = Date.now() + 20; Date.now() < end; );
       document.cookie = 'a=1; expires=' + new Date(Date.now() + 864e5).toUTCString();
       game = { busy: true }; setTimeout(() => game = { busy: false, cookie: document.cookie }, 5000) }
     </script><button onclick="go()">Go</button>`,
    { state, settled: (w) => !w.game.busy },
  );
  expect((await click('Go')).state).toEqual({ busy: false, cookie: 'a=1' });
});

test("a game's own text and stepping hooks are used", async () => {
  const { game } = await start(
    `<script>t = 0; render_game_to_text = () => JSON.stringify({ t }); advanceTime = (ms) => { t += ms }</script>`,
  );
  expect((await game.act({ kind: 'wait', ms: 700 })).state).toEqual({ t: 700 });
});

test("the clock runs for the test's own clicks and reloads", async () => {
  const { page } = await start(`<button onclick="setTimeout(() => this.textContent = 'Done', 50)" hidden>Go</button>
    <script>setTimeout(() => document.querySelector('button').hidden = false, 50)</script>`);
  await page.getByText('Go').click();
  await page.getByText('Done').waitFor();
  await page.reload();
  await page.getByText('Go').click();
  expect(await page.getByText('Done').textContent()).toBe('Done');
});
