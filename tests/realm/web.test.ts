/** @module-tag chromium */
import { type Browser, chromium } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWeb, type WebServer } from '../../examples/realm/web/serve.ts';
import { withChromium } from '../../packages/adapters/src/browser/chromium.ts';

let browser: Browser;
let web: WebServer;

beforeAll(async () => {
  web = await startWeb({ bugs: ['quickbar-hang'], updates: [] });
  browser = await chromium.launch(withChromium(chromium, {}));
});

afterAll(async () => {
  await browser?.close();
  await web?.close();
});

async function open(query) {
  const page = await browser.newPage();
  await page.goto(web.url + query);
  const press = async (...names) => {
    for (const name of names) await page.getByRole('button', { name, exact: true }).click();
  };
  return { page, press, state: () => page.evaluate('window.realm.state') };
}

test('the bounty is played with buttons and the canvas, survives a reload, and starts afresh from a seed', async () => {
  const { page, press, state } = await open('?seed=1&setup={"level":5}');
  const { x, y } = (await state()).zone.entities.find(({ id }) => id === 'captain').position;
  const pace = (await page.locator('canvas').boundingBox()).width / 32;
  await page.locator('canvas').click({ position: { x: x * pace, y: (y - 0.7) * pace } });
  await press('Go to Bandit Camp', ...Array(6).fill('Attack Bandit'), 'Turn in Cull the Bandits');
  await page.reload();
  expect(await state()).toMatchObject({ player: { gold: 150 }, quests: { cull: { status: 'complete' } } });
  await page.goto(`${web.url}?seed=1`);
  expect((await state()).kills).toBe(0);
});

// tests/browser/examples.test.ts has the other half: from the quick bar, it spins the page.
test('a potion works from the bag on the build that hangs', async () => {
  const { page, press } = await open('?seed=1');
  await press('Go to Whisperwood Forest', 'Attack Wolf', 'Use Healing Potion from the bag');
  expect(await page.getByRole('status').textContent()).toContain('You use Healing Potion');
});
