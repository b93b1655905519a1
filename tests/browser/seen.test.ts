/** @module-tag chromium */
import { createAgent, defineGame, hunt, type Run } from 'gametask';
import { browser } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { campProject } from '../runner/support.ts';
import { newPage, site } from './site.ts';

const { root } = campProject({});

/** The Run of a script that clicks these buttons. */
async function clicking(pages, names: string, settings = {}): Promise<Run> {
  const [{ url }, page] = await Promise.all([site(pages), newPage()]);
  const game = defineGame({ name: 'page', connect: browser({ url, state: (w) => w.s, stepMs: 100 }) });
  const agent = createAgent({ root, fixtures: { page } });
  const player = await agent.start(game, {
    proof: { replays: 1, actions: 0 },
    report: { screenshots: 'off' },
    ...settings,
  });
  for (const name of names.match(/\S+/g) ?? []) await player.act({ kind: 'click', name });
  return (await agent.end())[0];
}

const titles = ({ findings }: Run) => findings.map(({ status, title }) => `${status}: ${title}`).sort();

test('a missing file is suspected, but not one that the game only asks after', async () => {
  const run = await clicking(
    {
      '/': `<link rel=icon href=favicon.png><img src=hero.png><img src=foe.png><button onclick="fetch('level2.json?v=7').then((r) => r.ok)">Go</button><script>
        window.s = {};
        fetch('mods.json').then((r) => r.ok && r.json());
        fetch('save.json').then((r) => r.json()).catch(() => {});
        fetch('big.png', { method: 'HEAD' });
        fetch('api/me');
        fetch('ads.js');
        fetch('jump.ogg').then(() => fetch('jump.mp3'))</script>`,
      '/foe.png': '<!doctype html>',
      '/jump.mp3': (_, response) => response.end('sound'),
    },
    'Go',
    { ignoreErrors: ['ads.js'] },
  );
  expect(run.verdict).toBe('passed');
  expect(titles(run)).toEqual(
    ['/foe.png', '/hero.png', '/level2.json'].map((file) => `suspected: ${file} did not load`),
  );
});

test('a crash names the file that was missing before it', async () => {
  const page = `<button onclick="fetch('level2.json').then((r) => r.ok)">Go</button><button onclick="s.level.start()">Play</button><script>window.s = {}</script>`;
  expect((await clicking(page, 'Go Play')).findings[0]).toMatchObject({
    kind: 'crash',
    observed: 'before this, /level2.json answered 404',
  });
});

test('so does a crash as the page loads', async () => {
  const { url } = await site(`<img src=map.png onerror="window.s = null; tiles.draw()">`);
  const game = defineGame({ name: 'page', connect: browser({ url, state: (w) => w.s }) });
  const run = await hunt({ game, proof: { replays: 0 } }, { root, fixtures: { page: await newPage() } });
  expect(run.findings[0].stack).toContain('Before this, /map.png answered 404');
});

const SHOP = `<p>Gold: <b id=a></b></p><p id=b></p><p id=c></p><p id=d></p><span class=EnergyBadge>3/3</span><p>Sword: 10 gold</p><canvas></canvas>
  <button onclick="s.gold += 2; s.ore++; s.kills++; show()">Dig</button><button onclick="s.gold--; s.ore--; s.currentEnergy--; bought()">Buy</button><script>
  window.s = { gold: 10, ore: 0, kills: 0, currentEnergy: 3, maxEnergy: 3 };
  let best = 0;
  const pen = document.querySelector('canvas').getContext('2d');
  function show() {
    [a.textContent, b.textContent, c.textContent] = [s.gold, 'Record ' + (best = Math.max(best, s.gold)), Math.min(s.kills, 3) + '/3'];
    pen.clearRect(0, 0, 300, 150);
    pen.fillText('광석 ' + s.ore, 10, 20);
  }
  show();`;

test('a number that stops following the state is suspected, in the page or on a canvas', async () => {
  const run = await clicking(`${SHOP} const bought = () => s.gold > 14 && show()</script>`, 'Dig Dig Dig Buy Buy');
  expect(titles(run)).toEqual(
    ['currentEnergy', 'gold', 'ore'].map((key) => `suspected: the screen does not keep up with ${key}`),
  );
  expect(run.findings.map(({ observed }) => observed)).toContain('"Gold: 15" while gold is 14');
});

test('a record, a capped count and a price are not', async () => {
  const bought = `const bought = () => { show(); document.querySelector('span').textContent = s.currentEnergy + '/3' }`;
  expect(titles(await clicking(`${SHOP} ${bought}</script>`, 'Dig Dig Dig Dig Buy Buy'))).toEqual([]);
});

test('nor are tiles that trade places, or a purse that coins take long to fly to', async () => {
  const page = `<ul></ul><p id=purse>Gold: 0</p><button onclick="s.tiles[0] *= 2; s.gold++; show()">Merge</button>
    <button onclick="s.tiles.reverse(); s.gold += 5; setTimeout(show, 450)">Flip</button><button>Look</button><script>
    window.s = { tiles: [2, 101], gold: 0 };
    setInterval(() => {}, 50);
    function show() {
      purse.textContent = 'Gold: ' + s.gold;
      document.querySelector('ul').innerHTML = s.tiles.toSorted((a, b) => a % 2 - b % 2).map((tile) => '<li>' + tile).join('');
    }
    show()</script>`;
  expect(titles(await clicking(page, 'Merge Merge Merge Flip Look Look Look Look Look'))).toEqual([]);
});

const ARENA = `<canvas></canvas><ul></ul><button onclick="s.score++; s.lives--">Fight</button><button onclick="start()">Again</button><button onclick="sparks = 6000">Boom</button><script>
  const pen = document.querySelector('canvas').getContext('2d');
  let sparks = 2, loop;
  const frame = () => { for (let i = 0; i < sparks; i++) pen.fillRect(0, 0, 0, 0); fade(); loop = requestAnimationFrame(frame) };
  function start() { window.s = { score: 0, lives: 3 }; document.querySelector('ul').innerHTML += '<li>New game'; stop(); frame() }`;
const RESTARTS = 'Fight Again Again Fight Again Boom Fight Fight Fight';

test('loops that pile up over restarts and frames that stay heavy are suspected', async () => {
  const run = await clicking(`${ARENA} const stop = () => {}, fade = () => {}; start()</script>`, RESTARTS);
  expect(titles(run)).toEqual([
    'suspected: frame loops pile up with each "click Again"',
    'suspected: frames do far more work than they did',
  ]);
});

test('a growing log and a burst of sparks are not', async () => {
  const healthy = `const stop = () => cancelAnimationFrame(loop), fade = () => { sparks = Math.max(2, sparks - 500) }; start()`;
  expect(titles(await clicking(`${ARENA} ${healthy}</script>`, RESTARTS))).toEqual([]);
});
