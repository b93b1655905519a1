import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkMilestones, learnMilestones } from 'gametask';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { tempFolder } from '../routes/support.ts';
import { startModelServer } from '../support/model-server.ts';

const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
const main = box(0, 0, 640, 480, '#246') + box(0, 0, 140, 480, '#ccc') + box(200, 60, 380, 90, '#fa0');
const SCREENS = {
  title: box(0, 0, 640, 480, '#111') + box(120, 100, 400, 120, '#eee'),
  loading: box(0, 0, 640, 480, '#000') + box(60, 400, 300, 30, '#0f0'),
  main,
  search: main + box(180, 200, 400, 220, '#fff'),
  results: box(0, 0, 640, 480, '#eee') + [40, 140, 240].map((y) => box(300, y, 300, 60, '#333')).join(''),
  // Small enough for two of the measures to miss.
  warning: main + box(400, 440, 60, 14, '#f00'),
};

let clock = 0;

/** Every shot has a clock of its own, so no two are the same bytes. */
async function shoot(root, folder, names, width = 640) {
  mkdirSync(join(root, folder));
  for (const [at, name] of names.entries()) {
    const svg = `<svg width="640" height="480">${SCREENS[name]}${box(560 + (clock++ % 70), 4, 4, 8, '#888')}</svg>`;
    await sharp(Buffer.from(svg))
      .resize(width)
      .toFile(join(root, folder, `${at + 8}-${name}.png`));
  }
  return folder;
}

test('learns from folders of screenshots, and checks another', async () => {
  const root = tempFolder();
  const folders = [
    await shoot(root, 'a', ['title', 'loading', 'main', 'main', 'search', 'results']),
    await shoot(root, 'b', ['title', 'main', 'search', 'loading', 'results']),
  ];
  const { milestones } = await learnMilestones(folders, 'm.json', { root });
  expect(milestones.map(({ name }) => name)).toEqual(['8-title', '10-main', '12-search', '13-results']);
  const check = async (folder, names, width) =>
    checkMilestones(await shoot(root, folder, names, width), 'm.json', root);
  expect((await check('larger', ['title', 'main', 'loading', 'search', 'results'], 1280)).passed).toBe(true);
  expect(await check('skips', ['title', 'main', 'results'])).toMatchObject({
    missing: ['12-search'],
    endMatches: true,
    blame: { on: 'game' },
  });
  expect(await check('stops', ['title', 'main', 'search'])).toMatchObject({
    passed: false,
    coverage: 0.75,
    endMatches: false,
  });
  writeFileSync(join(root, 'stops/99.png'), 'not an image');
  await expect(checkMilestones('stops', 'm.json', root)).rejects.toThrow('99.png cannot be read as an image');
});

test('asks a model only where the measures disagree, and only once', async () => {
  const root = tempFolder();
  const server = await startModelServer(() => ({ reason: 'one shows a warning', same: false }));
  writeFileSync(join(root, 'gametask.config.json'), JSON.stringify({ model: server.model }));
  await learnMilestones(
    [await shoot(root, 'a', ['title', 'main']), await shoot(root, 'b', ['title', 'main'])],
    'm.json',
    { root },
  );
  expect(server.requests).toHaveLength(0);
  await shoot(root, 'c', ['title', 'warning']);
  expect((await checkMilestones('c', 'm.json', root)).missing).toEqual(['9-main']);
  await server.close();
  expect(server.requests.map(({ images }) => images.length)).toEqual([2]);
  expect(Object.values(JSON.parse(readFileSync(join(root, 'm.screens/answers.json'), 'utf8')).same)).toEqual([false]);
  expect((await checkMilestones('c', 'm.json', root)).missing).toEqual(['9-main']);
});

test('a loading screen between all the others opens no short cut', async () => {
  const root = tempFolder();
  const shots = ['title', 'loading', 'main', 'loading', 'search', 'loading', 'results'];
  await learnMilestones([await shoot(root, 'a', shots), await shoot(root, 'b', shots)], 'm.json', { root });
  const skipping = await shoot(root, 'c', ['title', 'loading', 'main', 'loading', 'results']);
  expect((await checkMilestones(skipping, 'm.json', root)).missing).toEqual(['12-search']);
});
