/** @module-tag chromium */
import { readFileSync } from 'node:fs';
import { hunt } from 'gametask';
import { browser } from 'gametask/adapters';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { theBug } from '../adapters/helpers.ts';
import { scratch } from '../support/pack.ts';
import { connect, newPage, site, start } from './site.ts';

const state = (w) => w.game;
const words = ({ actions }) => actions.map((action) => Object.values(action).join(' '));
const library = (path) => readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), 'utf8');

const RUNNER = `<script>game = { x: 0, jumps: 0, starts: 0, roll: 0 }; down = {}; was = false;
  onkeydown = (e) => { down[e.code] = true; game.starts += e.code === 'ArrowRight'; game.roll = Math.random() };
  onkeyup = (e) => down[e.code] = false;
  (function frame() { game.x += !!down.ArrowRight; game.jumps += !!down.Space && !was; was = down.Space; requestAnimationFrame(frame) })()
</script>`;

test('a real-time game is offered runs and chords, and a held key stays down across steps and a load', async () => {
  const { game, first, hits } = await start(RUNNER, {
    state,
    keys: ['ArrowRight', 'Space', 'r'],
    save: (w) => w.game,
    load: (w, saved) => Object.assign(w.game, saved),
  });
  expect(words(first).join()).toBe(
    'press ArrowRight,press Space,press r,hold ArrowRight,hold ArrowRight+Space,press ArrowRight 64,wait',
  );
  expect((await game.act({ kind: 'press', key: 'ArrowRight' })).state.x).toBe(16);
  const jump = () => game.act({ kind: 'hold', key: 'ArrowRight+Space' });
  const { state: running } = await game.act({ kind: 'hold', key: 'ArrowRight' });
  const saved = await game.save();
  const once = [(await jump()).state, (await jump()).state];
  expect(once[1]).toMatchObject({ x: 110, jumps: 2, starts: 2 });
  expect((await game.act({ kind: 'wait' })).state.x).toBe(110);

  expect((await game.load(saved)).state).toEqual(running);
  expect([(await jump()).state, (await jump()).state]).toEqual(once);
  expect(hits.filter((path) => path === '/')).toHaveLength(1);
});

test('named things are dragged, natively or by the pointer', async () => {
  const box = 'width: 80px; height: 80px; position: absolute; top: 0';
  const { game, first } = await start(
    `<div id=card style="${box}; left: 0; cursor: grab"><h3>Strike</h3>6 damage</div>
     <div draggable=true style="${box}; left: 100px">Coin</div><div draggable=true style="${box}; left: 200px">Coin</div>
     <div id=orc style="${box}; left: 400px"><h3>Orc 12/20</h3></div>
     <script>game = { hits: 0, coins: 0 }; let held = false, pointer = 0, x = 0;
     card.onpointerdown = () => held = true; onpointermove = (e) => pointer = e.x;
     onpointerup = () => { game.hits += held && x > 400; held = false; x = 0 };
     (function frame() { if (held) x = pointer; requestAnimationFrame(frame) })();
     orc.ondragover = (e) => e.preventDefault(); orc.addEventListener('drop', () => game.coins++)</script>`,
    { state },
  );
  expect(words(first).filter((action) => action.startsWith('drag'))).toEqual(['drag Strike Orc', 'drag Coin Orc']);
  await game.act(first.actions[0]);
  expect((await game.act(first.actions[1])).state).toMatchObject({ hits: 1, coins: 1 });
  expect(await game.act({ kind: 'drag', name: 'Coin', onto: 'Elf' })).toMatchObject({ rejected: true });
});

test("perform's input, pauses and waits all have frames", async () => {
  const { game } = await start(
    `<button onclick="setTimeout(() => this.textContent = 'Done', 100)">Go</button>
     <script>game = { held: 0 }; down = false; onkeydown = () => down = true; onkeyup = () => down = false;
     (function frame() { game.held += down; requestAnimationFrame(frame) })()</script>`,
    {
      state,
      perform: {
        tap: (page) => page.keyboard.press('a'),
        async lean(page) {
          await page.keyboard.down('a');
          await page.waitForTimeout(16_000);
          await page.keyboard.up('a');
        },
        async go(page) {
          await page.getByText('Go').click();
          await page.getByText('Done').waitFor();
        },
      },
    },
  );
  expect((await game.act({ kind: 'tap' })).state.held).toBeGreaterThan(0);
  expect((await game.act({ kind: 'lean' })).state.held).toBeGreaterThan(1000);
  expect((await game.act({ kind: 'go' })).rejected).toBe(false);
});

test('a same-origin iframe is read, clicked, typed at and kept on the clock', async () => {
  const { game, first, click } = await start(
    {
      '/': '<p>Arcade</p><iframe src=/inner style="margin: 90px; border: 20px solid; padding: 30px"></iframe>',
      '/inner': `<button onclick="setTimeout(() => gold.textContent++, 60000)">Dig</button><p>Gold: <b id=gold>0</b>
        <p>Steps: <b id=steps>0</b><script>addEventListener('keydown', () => steps.textContent++)</script>`,
    },
    { keys: ['w'] },
  );
  expect(words(first)).toEqual(['click Dig', 'press w']);
  await game.act({ kind: 'press', key: 'w' });
  expect((await click('Dig')).state.values).toEqual({ Gold: 0, Steps: 1 });
  expect((await game.act({ kind: 'wait', until: 'ready' })).state.values.Gold).toBe(1);
});

test('a control keeps its name under a tooltip and a cooldown, which one step waits out', async () => {
  const { game, click } = await start(
    `<style>i { display: none; position: absolute; top: 60px } :hover > i { display: block }</style>
     <button id=chop>Chop<i>Gives 1 wood</i></button><button id=rest>Rest</button><button>Nap (5s)</button><button>Nap (9s)</button>
     <script>game = { left: 0 };
     rest.onclick = () => { game.left = 90; chop.disabled = true };
     setInterval(() => { game.left -= game.left > 0; chop.disabled = game.left > 0;
       rest.textContent = game.left ? 'Rest (ready in ' + game.left + ')' : 'Rest' }, 1000)</script>`,
    { state },
  );
  const clicks = (seen) => words(seen).filter((action) => action.startsWith('click'));
  const all = ['click Chop', 'click Rest', 'click Nap (5s)', 'click Nap (9s)'];
  expect(clicks(await click('Chop'))).toEqual(all);
  await click('Rest');
  const cooling = await game.act({ kind: 'wait', ms: 2000 });
  expect(clicks(cooling)).toEqual(all.slice(1));
  const ready = await game.act(cooling.actions.at(-1));
  expect([ready.state.left, clicks(ready)]).toEqual([0, all]);
});

test('a probe reloads a game that stores itself, and finds the save that cannot be read', async () => {
  const { url } = await site(`<button onclick="game.gold++; localStorage.save = '{gold:1}'">Dig</button>
    <script>game = { gold: 0 }; game = JSON.parse(localStorage.save ?? '{"gold":0}')</script>`);
  const game = { name: 'page', connect: browser({ url, state }) };
  const task = { game, title: 'mine', budget: { actions: 12 }, proof: { actions: 6, replays: 1 } };
  const { root, remove } = scratch();
  onTestFinished(remove);
  const run = await hunt(task, { root, fixtures: { page: await newPage() } });
  expect(theBug(run, 'crash')).toContain('JSON');
  expect(run.findings[0].repro.map(({ kind }) => kind)).toEqual(['click', '$reload']);
});

test('no reload with nothing stored, no save outlasts a reset, and a title screen ends the line', async () => {
  const { game, click } = await start(
    `<button onclick="localStorage.save = 1">Save</button><script>if (!localStorage.save) game = {};
     onpagehide = () => localStorage.save = 1</script>`,
    { state, save: (w) => w.game, load: (w, saved) => Object.assign(w.game, saved) },
  );
  await game.reset({ seed: 1 });
  expect(await game.reload()).toMatchObject({ rejected: true, text: 'the page has stored nothing' });
  const saved = await game.save();
  await click('Save');
  expect(await game.reload()).toMatchObject({ rejected: true, over: true });
  expect((await game.load(saved)).state).toEqual({});
});

const SCENES = {
  Phaser: [
    { '/lib.js': library('phaser/dist/phaser-arcade-physics.min.js') },
    `<script src=lib.js></script><script>new Phaser.Game({ width: 200, height: 100, banner: false, scene: { create() {
      this.hero = this.add.rectangle(20, 70, 20, 20, 0xff0000).setInteractive();
      const label = this.add.text(0, 0, 'Gold: 0');
      this.hero.on('pointerdown', () => { this.hero.x = 100; label.text = 'Gold: 1' });
      this.add.rectangle(150, 30, 10, 10).setName('gem').setInteractive({ draggable: true }).on('drop', function () { this.visible = false });
      this.add.zone(180, 80, 30, 30).setName('chest').setRectangleDropZone(30, 30);
    } } })</script>`,
  ],
  PixiJS: [
    { '/lib.js': library('pixi.js/dist/pixi.min.js') },
    `<script src=lib.js></script><script type=module>const app = new PIXI.Application();
      await app.init({ width: 200, height: 100 }); document.body.append(app.canvas);
      const hero = new PIXI.Graphics({ label: 'hero', x: 20, y: 70, eventMode: 'static' }).rect(-10, -10, 20, 20).fill(0xff0000);
      const label = new PIXI.Text({ text: 'Gold: 0' });
      hero.on('pointertap', () => { hero.x = 100; label.text = 'Gold: 1' });
      app.stage.addChild(hero, label)</script>`,
  ],
  'three.js': [
    { '/lib.js': library('three/build/three.module.js'), '/three.core.js': library('three/build/three.core.js') },
    `<script type=module>import * as T from './lib.js';
      const renderer = new T.WebGLRenderer(), scene = new T.Scene(), camera = new T.OrthographicCamera(0, 200, 0, 100, -99, 99);
      renderer.setSize(200, 100); document.body.append(renderer.domElement);
      document.body.insertAdjacentHTML('beforeend', '<p id=label>Gold: 0</p>');
      const hero = new T.Mesh(new T.BoxGeometry(20, 20, 20), new T.MeshBasicMaterial({ color: 0xff0000 }));
      hero.name = 'hero'; hero.position.set(20, 70, 0); scene.add(hero);
      const draw = () => renderer.render(scene, camera); draw();
      onclick = (e) => { if (Math.hypot(e.x - 20, e.y - 70) < 10) { hero.position.x = 100; label.textContent = 'Gold: 1'; draw() } }</script>`,
  ],
} as const;

test.each(Object.entries(SCENES))(
  'a %s scene is read and clicked, and its picture is true',
  async (engine, [files, html]) => {
    const [{ url }, page] = await Promise.all([site({ ...files, '/': `<body style="margin: 0">${html}` }), newPage()]);
    // Counts the draws that reach WebGL itself.
    await page.addInitScript(`draws = 0; for (const { prototype: gl } of [WebGLRenderingContext, WebGL2RenderingContext])
    for (const name of ['drawArrays', 'drawElements']) { const draw = gl[name]; gl[name] = function (...args) { draws++; draw.apply(this, args) } }`);
    const game = await connect({ url }, page, { unwatched: true });
    const first = await game.reset({ seed: 1 });
    expect(first.state.scene.objects.hero).toMatchObject({ x: 20, y: 70, visible: true, clickable: true });
    const { state: after } = await game.act(first.actions[0]);
    expect([after.scene.objects.hero.x, after.values]).toEqual([100, { Gold: 1 }]);

    const drawn = await page.evaluate('draws');
    await game.act({ kind: 'wait' });
    expect(await page.evaluate('draws')).toBe(drawn);
    const picture = sharp(await game.screenshot()).removeAlpha();
    const pixelAt = async (left) => [
      ...(await picture.clone().extract({ left, top: 70, width: 1, height: 1 }).raw().toBuffer()),
    ];
    expect([await pixelAt(20), await pixelAt(100)].join(' ')).toBe('0,0,0 255,0,0');
    if (engine !== 'Phaser') return;
    expect(words(first)).toContain('drag gem chest');
    expect((await game.act({ kind: 'drag', name: 'gem', onto: 'chest' })).state.scene.objects.gem.visible).toBe(false);
  },
);

test('random paints among framebuffers give the same pixels whether or not drawing is skipped', async () => {
  const html = `<canvas width=4 height=4></canvas><script>game = [];
    const gl = document.querySelector('canvas').getContext('webgl2', { preserveDrawingBuffer: true, antialias: false });
    const pick = (count) => Math.floor(Math.random() * count), area = () => [0, 0, 4, pick(3) ? 4 : 2];
    const images = [{ buffer: null }, ...[1, 2, 3].map(() => {
      const texture = gl.createTexture(), buffer = gl.createFramebuffer();
      gl.bindTexture(gl.TEXTURE_2D, texture); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4, 4);
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer); gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      return { texture, buffer } })];
    setInterval(() => { for (let calls = pick(6); calls > 0; calls--) {
      const from = pick(4), to = images[(from + 1 + pick(3)) % 4], kind = pick(40);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, images[from].buffer); gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to.buffer);
      gl[pick(3) ? 'disable' : 'enable'](gl.SCISSOR_TEST); gl.scissor(...area());
      if (kind < 20) { gl.clearColor(pick(256) / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT) }
      else if (kind < 30) { const box = area(); gl.blitFramebuffer(...box, ...box, gl.COLOR_BUFFER_BIT, gl.NEAREST) }
      else if (kind < 38 && to.texture) { gl.bindTexture(gl.TEXTURE_2D, to.texture); gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ...area()) }
      else { const pixels = new Uint8Array(16); gl.readPixels(0, 0, 1, 4, gl.RGBA, gl.UNSIGNED_BYTE, pixels); game.push(pixels[0], pixels[12]) }
    } }, 10)</script>`;
  const play = async (skipDrawing) =>
    (await (await start(html, { state, skipDrawing })).game.act({ kind: 'wait', ms: 3000 })).state;
  const drawn = await play(false);
  expect(new Set(drawn).size).toBeGreaterThan(30);
  expect(await play(true)).toEqual(drawn);
});
