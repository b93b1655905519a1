/** @module-tag chromium */
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from '@playwright/test';
import { play } from 'gametask';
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
  const tests = Object.entries({ repaired, long, [MARKUP]: crash }).map(([title, run]) => ({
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
  expect(await page.locator('h1').textContent()).toBe('2 of 3 game tests failed');
  expect(await titles()).toEqual(['long', MARKUP, 'repaired']);
  expect(await page.locator('#injected').count()).toBe(0);
  expect(problems).toEqual([]);
});

test('2,000 steps with screenshots stay under 20 MB, and keep the frames before the failure', async () => {
  expect(statSync(file).size).toBeLessThan(20_000_000);
  const long = page.locator('.test').first();
  expect(await long.locator('.run > details tbody tr').count()).toBe(2000);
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
  await keyboard.type('not iterable');
  expect(await titles()).toEqual([MARKUP]);
  await keyboard.press('ControlOrMeta+a');
  await keyboard.press('Delete');
  await keyboard.press('Shift+Tab');
  await keyboard.press('Space');
  expect(await titles()).toEqual(['repaired']);
  for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
  const opened = page.locator('.test:not([hidden])');
  expect(await opened.locator('.diff').innerText()).toBe('- climb\n+ open gate');
  expect(await opened.locator('.journey').innerText()).toContain('at the camp step 2');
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
