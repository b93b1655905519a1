/** @module-tag chromium */
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from '@playwright/test';
import { hunt, play } from 'gametask';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { htmlReport } from '../../packages/core/src/report/html/page.ts';
import { camp, done } from '../runner/fixtures/camp.js';
import { campProject } from '../runner/support.ts';
import { onPath } from '../support/programs.ts';

const MARKUP = '</pre></script><img src="x" id="injected">';
const project = campProject({});
const file = project.path('report.html');
const problems: string[] = [];
let browser: Browser;
let page: Page;

beforeAll(async () => {
  const host = {
    root: project.root,
    update: 'none' as const,
    test: { file: project.path('a.test.js'), titles: ['a'] },
  };
  // Noise does not compress: 2,000 of these would be 100 MB.
  const png = await sharp(randomBytes(128 * 128 * 3), { raw: { width: 128, height: 128, channels: 3 } })
    .png()
    .toBuffer();
  const connect = () => {
    let metres = 0;
    const see = () => ({ state: { metres }, text: `${MARKUP} ${metres}`, actions: [{ kind: 'walk' }] });
    const moveTo = (to: number) => {
      metres = to;
      return see();
    };
    return { reset: () => moveTo(0), act: () => moveTo(metres + 1), screenshot: () => png };
  };
  const long = await play(
    {
      game: { name: 'road', connect },
      goal: 'walk far',
      done: (state) => state.metres === 2000,
      always: { 'never at the cliff': (state) => state.metres !== 1200 },
      budget: { actions: 2000 },
      explore: 0,
      proof: { replays: 0 },
      report: { screenshots: 'all' },
    },
    host,
  );
  const crash = await play({ game: camp, goal: 'finish', done, setup: { bug: 'crash' } }, host);
  const clean = await play({ game: camp, goal: 'finish', done }, host);
  // Each swing turns 70 onlookers round, and the third makes a sword, which an oracle finds odd.
  const forge = {
    name: 'forge',
    oracles: [
      {
        name: 'odd',
        watch: () => (step, report) =>
          step.state.bag.length > 0 && report({ kind: 'odd', status: 'suspected', title: 'a free sword' }),
      },
    ],
    connect() {
      let swings = 0;
      const moveTo = (to: number) => {
        swings = to;
        const players = Array.from({ length: 70 }, (_, id) => ({ id: `p${id}`, facing: `way ${(swings + id) % 4}` }));
        const bag = swings < 3 ? [] : [{ id: 'sword', edge: 5 }];
        return { state: { players, swings, bag }, actions: swings < 4 ? [{ kind: 'swing' }, { kind: 'yawn' }] : [] };
      };
      const screenshot = () =>
        sharp({ create: { width: 900 + swings, height: 20, channels: 3, background: 'red' } })
          .png()
          .toBuffer();
      return { reset: () => moveTo(0), act: ({ kind }) => moveTo(swings + Number(kind === 'swing')), screenshot };
    },
  };
  const hunted = await hunt({ game: forge, budget: { actions: 30 } }, host);
  const repair = {
    reason: 'the gate is shut',
    by: 'planner',
    diff: [
      { change: 'removed', text: 'climb' },
      { change: 'added', text: 'open gate' },
    ],
  };
  const repaired = {
    ...clean,
    storedRoute: { file: 'a.route.json', status: 'repaired', saved: true, absorbed: [], repair },
    milestones: { passed: true, missing: [], endMatches: true, milestones: [{ name: 'at the camp', step: 2 }] },
  };
  const tests = Object.entries({ repaired, long, [MARKUP]: crash, hunted, again: hunted }).map(([title, run]) => ({
    file: 'a.test.js',
    titles: [title],
    outcome: run.verdict === 'passed' ? 'passed' : 'failed',
    ms: 5,
    errors: [],
    runs: [run],
  }));
  project.write('report.html', htmlReport({ runner: 'vitest', tests }, []));

  browser = await chromium.launch({ executablePath: onPath('chromium') });
  page = await browser.newPage({ offline: true, colorScheme: 'light' });
  page.on('request', (request) => /^(data:|file:.*report\.html$)/.test(request.url()) || problems.push(request.url()));
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  await page.goto(pathToFileURL(file).href);
});
afterAll(() => browser?.close());

const titles = () => page.locator('.test:not([hidden]) h2').allTextContents();

test('it loads offline, with failures first and text kept as text', async () => {
  expect(await page.locator('h1').textContent()).toBe('2 of 5 game tests failed');
  expect(await titles()).toEqual(['long', MARKUP, 'repaired', 'hunted', 'again']);
  expect(await page.locator('#injected').count()).toBe(0);
  expect(problems).toEqual([]);
});

test('2,000 steps with screenshots stay under 20 MB, and keep the frames before the failure', async () => {
  expect(statSync(file).size).toBeLessThan(20_000_000);
  const long = page.locator('.test').first();
  expect(await long.locator('.run > details tbody tr:not(.note)').count()).toBe(2000);
  expect(await long.locator('.film small').allTextContents()).toEqual(
    [1193, 1194, 1195, 1196, 1197, 1198, 1199, 1200].map((step) => `step ${step}`),
  );
  const frame = long.locator('.film img').last();
  await frame.scrollIntoViewIfNeeded();
  await expect
    .poll(() => frame.evaluate((image: HTMLImageElement) => image.naturalWidth), { timeout: 30_000 })
    .toBe(128);
});

test('it works by keyboard', async () => {
  const { keyboard } = page;
  await keyboard.press('/');
  await keyboard.type(' iterable  LOOT ');
  expect(await titles()).toEqual([MARKUP]);
  await keyboard.press('ControlOrMeta+a');
  await keyboard.press('Delete');
  for (const key of ['Shift+Tab', 'Shift+Tab', 'Space']) await keyboard.press(key);
  expect(await titles()).toEqual(['repaired', 'hunted', 'again']);
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await keyboard.press(key);
  const opened = page.locator('.test:not([hidden])').first();
  expect(await opened.locator('.diff').innerText()).toBe('- climb\n+ open gate');
  expect(await opened.locator('.journey').innerText()).toContain('at the camp step 2');
});

test('search leaves out what is folded away, and a long repro starts at its first step', async () => {
  await page.getByRole('button', { name: 'passed' }).click();
  await page.locator('#search').fill('1777');
  expect(await titles()).toEqual([]);
  await page.locator('#search').fill('');
  expect(await page.locator('.finding tbody td').first().textContent()).toBe('1');
});

test('a suspicion is listed once, with what to do, and its pictures are those of its repro', async () => {
  const suspicion = page.locator('.suspicion');
  expect(await suspicion.count()).toBe(1);
  const text = await page.locator('#suspicions').innerText();
  for (const part of ['fails no build', '"hunted", "again"', 'triage accept odd-', 'triage dismiss odd-'])
    expect(text).toContain(part);
  expect(await suspicion.locator('.shot').allInnerTexts()).toEqual([
    'step 0 a fresh game',
    'step 1 swing',
    'step 2 swing',
    'step 3 swing',
  ]);
  await suspicion.getByRole('button', { name: 'Play as a film' }).click();
  await page.locator('#caption', { hasText: 'step 3' }).waitFor();
  await page.keyboard.press('ArrowLeft');
  await expect.poll(() => page.locator('#stage').evaluate((image) => image.clientWidth), { timeout: 30_000 }).toBe(902);
  await page.keyboard.press('Escape');
});

test('what the action made comes before what a crowd did, and a hunt has a timeline', async () => {
  const changes = await page.locator('.suspicion .here td').last().innerText();
  expect(changes).toContain('bag[sword] added');
  expect(changes).not.toContain('facing');
  expect(await page.locator('.test').last().textContent()).toContain('Timeline of the longest line of play');
});

test('nothing is wider than a phone', async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  const spills = (element: Element) => element.scrollWidth > element.clientWidth;
  expect(await page.locator('html').evaluate(spills)).toBe(false);
  expect(await page.locator('.suspicion .scroll').evaluate(spills)).toBe(false);
});

test("it follows the system's light or dark, and the button overrides that", async () => {
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toBeLessThan(50);
  await page.getByRole('button', { name: 'Light or dark' }).press('Enter');
  expect(await brightness()).toBeGreaterThan(200);
  expect(problems).toEqual([]);
});
