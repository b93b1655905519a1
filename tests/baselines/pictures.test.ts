import { existsSync, readFileSync } from 'node:fs';
import { baseline, describeRun } from 'gametask';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { campProject } from '../runner/support.ts';

const project = campProject({});
const [WIDTH, HEIGHT] = [240, 120];
let blinks = 0;

/** A hero walks under a line of thin letters, to a fence, beside a lamp that blinks by no clock of the game's. */
function corridor({ hero = true, blank = false, ink = 0, shift = 0, stride = 1 } = {}) {
  const connect = () => {
    let x = 0;
    const see = () => ({ state: { x }, actions: x < 2 ? [{ kind: 'walk' }] : [] });
    const screenshot = () => {
      const pixels = Buffer.alloc(WIDTH * HEIGHT * 3, 230);
      const box = (colour: number[], left: number, top: number, width: number, height: number) => {
        for (let y = top; y < top + height; y++)
          for (let at = left; at < left + width; at++) pixels.set(colour, (y * WIDTH + at) * 3);
      };
      if (!blank) {
        box([90, 70, 50], 0, 90, WIDTH, 30);
        for (let letter = 0; letter < 30; letter++) box([ink, ink, ink], 10 + letter * 5 + shift, 10, 1, 6);
        for (let plank = 0; plank < 5; plank++) box([40, 90, 40], 124 + plank * 8, 50, 4, 40);
        if (hero) box([255, 100, 0], 20 + x * 60, 66, 8, 12);
        box([0, 0, (blinks++ * 97) % 256], 215, 10, 10, 10);
      }
      return sharp(pixels, { raw: { width: WIDTH, height: HEIGHT, channels: 3 } })
        .png()
        .toBuffer();
    };
    const moveTo = (to: number) => {
      x = to;
      return see();
    };
    return { reset: () => moveTo(0), act: () => moveTo(x + stride), screenshot };
  };
  return { name: 'corridor', connect };
}

const compare = (build = {}, options = {}) =>
  baseline(
    {
      game: corridor(build),
      title: 'looks',
      file: 'looks.json',
      budget: { actions: 20 },
      report: { screenshots: 'off' },
      ...options,
    },
    { root: project.root },
  );

beforeAll(async () => {
  expect((await compare()).baseline.status).toBe('recorded');
});

test('a thing that has vanished is one difference, with before, after and where', async () => {
  const run = await compare({ hero: false });
  expect(run.verdict).toBe('stale');
  expect(run.differences).toMatchObject([
    { kind: 'picture', title: 'start: something has vanished from the screen', repro: [] },
  ]);
  const { before, after, where, file } = run.differences[0].pictures;
  const greenAt = async (png: string, x: number, y: number) =>
    (await sharp(Buffer.from(png, 'base64')).raw().toBuffer())[(y * WIDTH + x) * 4 + 1];
  expect(await greenAt(before, 24, 72)).toBeLessThan(130);
  expect(await greenAt(after, 24, 72)).toBeGreaterThan(200);
  expect(await greenAt(where, 14, 72)).toBe(0);
  expect(existsSync(project.path(file))).toBe(true);
  expect(describeRun(run)).toContain(file);
});

test('so is a blank screen', async () => {
  expect((await compare({ blank: true })).differences).toMatchObject([{ id: 'picture-blank' }]);
});

test('paler letters a pixel further on, and a lamp that blinks, are none', async () => {
  expect(await compare({ ink: 90, shift: 1 })).toMatchObject({ verdict: 'passed', differences: [] });
});

test('a screen that only follows another state is not told besides', async () => {
  const { differences } = await compare({ stride: 2 });
  expect(new Set(differences.map(({ kind }) => kind))).toEqual(new Set(['effect']));
});

test('pictures can be left out, and an update accepts them', async () => {
  expect((await compare({ hero: false }, { pictures: false })).verdict).toBe('passed');
  const before = readFileSync(project.path('looks.json'), 'utf8');
  expect((await compare({ hero: false }, { update: true })).baseline.status).toBe('updated');
  expect(readFileSync(project.path('looks.json'), 'utf8')).not.toBe(before);
  expect((await compare({ hero: false })).verdict).toBe('passed');
});
