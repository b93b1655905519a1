/** @module-tag chromium */
import { expect, test } from 'vitest';
import { start } from './site.ts';

test('a page with no hooks offers its usable controls and is read as a state', async () => {
  const { first, game, click } = await start(`
    <p>Gold: <b id=gold>1,200</b></p><p>HP 7/10</p><progress aria-label=Mana value=3 max=5></progress>
    <button onclick="gold.textContent = 5; log.textContent = 'You dig.'; this.textContent = 'Dig for 9 gold'">Dig</button>
    <button aria-label="지도 열기"><svg></svg></button>
    <button aria-labelledby=tip>Sleep</button><div role=tooltip id=tip>Ends the day</div>
    <div style="cursor: pointer"><span>Chest</span></div>
    <span id=door>Door</span><script>door.addEventListener('click', () => {})</script>
    <label><input type=checkbox> Sound</label>
    <label>Hero <input></label><input type=password aria-label=Secret value=hunter2>
    <select aria-label=Class><option>Mage<option>Thief</select>
    <button disabled>Fly</button><button hidden>Cheat</button><div aria-hidden=true><button>Ghost</button></div>
    <a href="/rules">Rules</a><a href="http://127.0.0.1:1/">Forum</a>
    <x-bag></x-bag><p id=log></p><button style="margin-top: 3000px">Far</button>
    <script>document.querySelector('x-bag').attachShadow({ mode: 'open' }).innerHTML = '<button>Open bag</button>'</script>`);
  expect(first.actions.map((action) => Object.values(action).join(' '))).toEqual([
    'click Dig',
    'click 지도 열기',
    'click Sleep',
    'click Chest',
    'click Door',
    'click Sound',
    'fill Hero test',
    'fill Secret test',
    'select Class Thief',
    'click Rules',
    'click Open bag',
    'click Far',
  ]);
  expect(first.state.values).toEqual({ Gold: 1200, HP: 7, 'HP max': 10, Mana: 3 });
  expect(await click('Dig')).toMatchObject({ state: { values: { Gold: 5 } }, text: 'Gold: 5\nYou dig.' });
  await click('Sound');
  await game.act({ kind: 'fill', name: 'Hero', text: 'Ada' });
  const { state } = await game.act({ kind: 'select', name: 'Class', option: 'Thief' });
  expect(state.fields).toEqual({ Sound: true, Hero: 'Ada', Class: 'Thief' });
  expect((await click('Far')).rejected).toBe(false);
});

test('namesakes go by their card, or else by number', async () => {
  const { first, click } = await start(
    `<ul><li id=axe><h3>Axe</h3><button onclick="got.push('axe'); axe.remove()">Buy</button>
     <li>Rope <button onclick="got.push('rope')">Buy</button></ul>
     <button onclick="got.push(0)">?</button><button onclick="got.push(1)">?</button><script>got = []</script>`,
    { state: (w) => w.got },
  );
  expect(first.actions).toEqual([
    { kind: 'click', name: 'Buy', in: 'Axe' },
    { kind: 'click', name: 'Buy', in: 'Rope' },
    { kind: 'click', name: '?' },
    { kind: 'click', name: '?', nth: 1 },
  ]);
  await click('?', { nth: 1 });
  await click('Buy', { in: 'Axe' });
  expect((await click('Buy', { in: 'Axe' })).rejected).toBe(true);
  expect((await click('Buy', { in: 'Rope' })).state).toEqual([1, 'axe', 'rope']);
});

test('a control that is missing, disabled or covered is a refusal', async () => {
  const { first, game, click } = await start(`<button>Under</button><div style="position: fixed; inset: 0">
    <button style="margin: 200px">Close</button><button disabled>Off</button></div>`);
  expect(first.actions).toEqual([{ kind: 'click', name: 'Close' }]);
  expect(await click('Nowhere')).toMatchObject({ rejected: true, errors: [], text: 'there is no "Nowhere" to click' });
  expect(await click('Off')).toMatchObject({ rejected: true, text: '"Off" is disabled' });
  expect(await click('Under')).toMatchObject({ rejected: true, text: '"Under" is covered' });
  await expect(game.act({ kind: 'dance' })).rejects.toMatchObject({ kind: 'no-such-action' });
});

test('a canvas gets real pointer input, and can be photographed', async () => {
  const { first, game } = await start(
    `<body style="margin: 0"><canvas width=200 height=100></canvas><script>seen = [];
     for (const type of ['pointerdown', 'pointerup']) addEventListener(type, (e) => seen.push([e.x, e.y, e.isTrusted]))</script>`,
    { state: (w) => w.seen, grid: [2, 1] },
  );
  expect(first.actions).toEqual([50, 150].map((x) => ({ kind: 'clickAt', x, y: 50 })));
  await game.act({ kind: 'clickAt', x: 7, y: 9 });
  const { state } = await game.act({ kind: 'drag', x: 10, y: 10, toX: 90, toY: 40 });
  expect(state.map(String)).toEqual(['7,9,true', '7,9,true', '10,10,true', '90,40,true']);
  expect(Buffer.from(await game.screenshot()).toString('latin1', 1, 4)).toBe('PNG');
});

test('a step waits for the server, for code that loads late, and for the next page', async () => {
  const slowly = (body, type) => (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), 200);
  const { click } = await start({
    '/': `<p id=out></p><button onclick="fetch('/buy', { method: 'POST' }).then((r) => r.text()).then((t) => out.textContent = t)">Buy</button>
      <button onclick="import('/map.js')">Map</button><button onclick="out.textContent = confirm('Sure?')">Sell</button>
      <form action=/cave><button>Enter</button></form>`,
    '/buy': slowly('bought', 'text/plain'),
    '/map.js': slowly('out.textContent = "mapped"', 'text/javascript'),
    '/cave': slowly('<p>It is dark.</p>', 'text/html'),
  });
  expect((await click('Buy')).text).toBe('bought');
  expect((await click('Map')).text).toBe('mapped');
  expect((await click('Sell')).text).toBe('Sure?\ntrue');
  expect((await click('Enter')).state.lines).toEqual(['It is dark.']);
});

test('a state keeps NaN, maps and sets; prepare, perform and over are used', async () => {
  const { first, game } = await start('<script>let hp = NaN</script>', {
    state() {
      return { hp, bag: new Map([['axe', 1]]), seen: new Set([2]) };
    },
    prepare: (page, { seed }) => page.evaluate(`hp = ${seed} / 0`),
    perform: { hurt: (page, { to }) => to >= 0 && page.evaluate(`hp = ${to}`) },
    over: (state) => state.hp === 0,
  });
  expect(first.state).toEqual({ hp: Number.POSITIVE_INFINITY, bag: { axe: 1 }, seen: [2] });
  expect((await game.act({ kind: 'hurt', to: -1 })).rejected).toBe(true);
  expect((await game.act({ kind: 'hurt', to: 0 })).over).toBe(true);
});
