/** @module-tag chromium */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pagePaths } from '../../packages/adapters/src/browser/page/paths.ts';
import { start } from './site.ts';

const PHASER = readFileSync(
  new URL('../../node_modules/phaser/dist/phaser-arcade-physics.min.js', import.meta.url),
  'utf8',
);
const keys = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space'];

/** A level of 16-pixel tiles: # is a wall, @ the hero, $ a coin that a touch takes, and = a chest that Space opens. */
function level(rows, gravity = 0) {
  const html = `<script src=lib.js></script><script>const rows = ${JSON.stringify(rows)};
    new Phaser.Game({ type: Phaser.CANVAS, width: 320, height: 160, banner: false,
      physics: { default: 'arcade', arcade: { gravity: { y: ${gravity} } } }, scene: {
      create() {
        this.textures.createCanvas('tiles', 32, 16);
        const map = this.make.tilemap({ data: rows.map((row) => [...row].map((cell) => +(cell === '#'))), tileWidth: 16, tileHeight: 16 });
        const walls = map.createLayer(0, map.addTilesetImage('tiles')).setCollision(1);
        const put = (cell, name, isStatic) => {
          const y = rows.findIndex((row) => row.includes(cell));
          if (y >= 0) return this.physics.add.existing(this.add.rectangle(rows[y].indexOf(cell) * 16 + 8, y * 16 + 8, 10, 10).setName(name), isStatic);
        };
        this.hero = put('@', 'hero');
        this.chest = put('=', 'chest', true);
        const coin = put('$', 'coin', true);
        Object.assign(this, { coins: 0, opened: false, keys: this.input.keyboard.createCursorKeys() });
        this.physics.add.collider(this.hero, walls);
        this.physics.add.overlap(this.hero, coin, () => { coin.destroy(); this.coins++ });
      },
      update() {
        const { keys: { left, right, up, down, space }, hero: { body }, chest } = this;
        body.setVelocityX(90 * (right.isDown - left.isDown));
        if (!${gravity}) body.setVelocityY(90 * (down.isDown - up.isDown));
        else if (up.isDown && body.blocked.down) body.setVelocityY(-220);
        if (chest && space.isDown && this.physics.overlap(this.hero, chest)) this.opened = true;
      } } })</script>`;
  return { '/': html, '/lib.js': PHASER };
}

const MAZE = [
  '##############',
  '#@   #     #$#',
  '#### # ### # #',
  '#    # #=  # #',
  '# #### ##### #',
  '#            #',
  '##############',
];

test('a walk goes round the walls in one step, and can strike a key where it ends', async () => {
  const { game, first } = await start(level(MAZE), { keys });
  expect(first.actions).toEqual(
    expect.arrayContaining([
      { kind: 'walk', name: 'coin' },
      { kind: 'walk', name: 'chest', key: 'Space' },
    ]),
  );
  expect((await game.act({ kind: 'walk', name: 'coin' })).state.scene.data).toEqual({ coins: 1, opened: false });
  expect((await game.act({ kind: 'walk', name: 'chest' })).state.scene.data.opened).toBe(false);
  expect((await game.act({ kind: 'walk', name: 'chest', key: 'Space' })).state.scene.data.opened).toBe(true);
  expect(await game.act({ kind: 'walk', name: 'coin' })).toMatchObject({ rejected: true });
});

test('with gravity, a walk jumps a wall and a pit, and does the same after a reset', async () => {
  const rows = ['', '', '', '', ' @   #           $', '#########  #########'].map((row) => row.padEnd(20));
  const { game } = await start(level(rows, 600), { keys });
  const { scene } = (await game.act({ kind: 'walk', name: 'coin' })).state;
  expect(scene.data.coins).toBe(1);
  await game.reset({ seed: 1 });
  expect((await game.act({ kind: 'walk', name: 'coin' })).state.scene).toEqual(scene);
});

test('a walk to what is walled in ends, with no key left down', async () => {
  const { game } = await start(level(['########', '#@   #$#', '########']), { keys });
  const { scene } = (await game.act({ kind: 'walk', name: 'coin' })).state;
  expect(scene.data.coins).toBe(0);
  expect(scene.objects.hero.x).toBeGreaterThan(60);
  expect(
    await game.act({ kind: 'press', key: 'ArrowLeft' }).then(({ state }) => state.scene.objects.hero.x),
  ).toBeLessThan(60);
});

test('the legs of a way never cross a wall, and arrive wherever there is a way', () => {
  const firstLeg = pagePaths();
  const boxAt = (x, y) => ({ left: x - 4, right: x + 4, top: y - 4, bottom: y + 4 });
  const meets = (a, b) => a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
  // Each wall has a gap, so a way exists.
  const gaps = fc.array(fc.nat(7), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(gaps, (rows) => {
      const walls = rows.flatMap((gap, index) => [
        { left: 32 + index * 48, right: 48 + index * 48, top: -1000, bottom: gap * 16 },
        { left: 32 + index * 48, right: 48 + index * 48, top: gap * 16 + 16, bottom: 1000 },
      ]);
      const terrain = { isWall: (box) => walls.some((wall) => meets(wall, box)), isFixture: () => false };
      const [at, target] = [{ x: 8, y: 8 }, boxAt(24 + rows.length * 48, 8)];
      for (let legs = 0; legs < 40; legs++) {
        const leg = firstLeg(boxAt(at.x, at.y), target, terrain);
        for (let moved = 0; moved < Math.abs(leg?.length ?? 0); moved++) {
          at[leg.axis] += Math.sign(leg.length);
          expect(terrain.isWall(boxAt(at.x, at.y))).toBe(false);
        }
      }
      expect(meets(boxAt(at.x, at.y), target)).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
});
