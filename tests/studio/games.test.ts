import { readdirSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { execa } from 'execa';
import fc from 'fast-check';
import { defineGame, play } from 'gametask';
import { http, stdio } from 'gametask/adapters';
import { studioGame } from 'gametask/world';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { withChromium } from '../../packages/adapters/src/browser/chromium.ts';
import { MUTATORS } from '../../packages/world/src/studio/bugs/mutators.ts';
import { withBugs } from '../../packages/world/src/studio/bugs/trigger.ts';
import { readGames } from '../../packages/world/src/studio/files.ts';
import { Interpreter } from '../../packages/world/src/studio/rules/interpret.ts';
import { gameOf } from '../../packages/world/src/studio/rules/world.ts';
import { makeProject } from '../support/project.ts';
import { CLI, gametask, project } from './support.ts';

const home = makeProject({}, 'gametask studio-');
let games: ReturnType<typeof readGames>;

beforeAll(async () => {
  const { exitCode, stderr } = await gametask(home, 'studio', '--seed', '2', '--out', 'set');
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  games = readGames(home.path('set'));
}, 400_000);
afterAll(home.remove);

/** On the world engine, not on the interpreter that the studio searched with. */
function lastOf(blueprint, route) {
  const game = gameOf(blueprint);
  try {
    return route.reduce((_, action) => game.act(action), game.reset({ seed: 1 }));
  } catch (error) {
    return { crash: error.message };
  }
}

test('one seed gives 30 games in six genres, with at least 124 bugs of every kind', () => {
  const bugs = games.flatMap((game) => game.bugs);
  expect(games).toHaveLength(30);
  expect(bugs.length).toBeGreaterThanOrEqual(124);
  expect(new Set(bugs.map(({ kind }) => kind))).toEqual(new Set(Object.keys(MUTATORS)));
  expect(new Set(bugs.map(({ difficulty }) => difficulty)).size).toBe(3);
  const firsts = games.filter(({ blueprint }) => blueprint.name.endsWith('-1'));
  const tops = firsts.flatMap(({ blueprint }) => Object.keys(blueprint.start));
  expect(firsts).toHaveLength(6);
  expect(new Set(tops).size).toBe(tops.length);
});

test('another process writes the same bytes for the same seed, and others for another', async () => {
  const files = (set) =>
    readdirSync(home.path(`${set}/strategy-1`)).map((file) => home.read(`${set}/strategy-1/${file}`));
  for (const seed of ['2', '3'])
    await gametask(home, 'studio', '--seed', seed, '--genre', 'strategy', '--games', '1', '-o', seed);
  expect(files('2')).toEqual(files('set'));
  expect(files('3')).not.toEqual(files('set'));
});

test('every game is won by its route, with its bugs and without', () => {
  for (const { blueprint, bugs, routes } of games) {
    for (const [played, route] of [
      [blueprint, routes.clean],
      [withBugs(blueprint, bugs), routes.buggy],
    ]) {
      const { state, over } = lastOf(played, route);
      expect([blueprint.name, over, new Interpreter(played).hasWon(state)]).toEqual([blueprint.name, true, true]);
    }
  }
});

test("every bug's repro ends differently once that bug alone is mended", () => {
  for (const { blueprint, bugs } of games) {
    for (const bug of bugs) {
      const mended = withBugs(
        blueprint,
        bugs.filter((other) => other !== bug),
      );
      const ending = (played) => bug.repro.map((_, at) => lastOf(played, bug.repro.slice(0, at + 1)));
      expect(ending(withBugs(blueprint, bugs)), bug.id).not.toEqual(ending(mended));
    }
  }
});

test('in any play of a clean twin, the engine agrees with the interpreter and no text is garbled', () => {
  const plays = fc.tuple(fc.nat(29), fc.array(fc.nat(), { minLength: 40, maxLength: 80 }));
  const agrees = fc.property(plays, ([index, choices]) => {
    const { blueprint } = games[index];
    const [game, rules] = [gameOf(blueprint), new Interpreter(blueprint)];
    let seen = game.reset({ seed: 1 });
    for (const choice of choices) {
      if (seen.over) return;
      const action = seen.actions[choice % seen.actions.length];
      const { state, text, rejected } = rules.step(seen.state, action);
      seen = game.act(action);
      expect([seen.state, seen.text, seen.rejected]).toEqual([state, text, rejected]);
      expect(text).not.toMatch(/undefined|NaN|[{}]/);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 60 });
});

test('a game grows until the trial hunt runs into as many bugs as asked', async () => {
  await gametask(home, 'studio', '--genre', 'strategy', '--games', '1', '--threshold', '5', '-o', 'grown');
  const { trial, features, bugs } = JSON.parse(home.read('grown/strategy-1/game.json'));
  expect(trial.found).toBeGreaterThanOrEqual(5);
  expect(bugs).toHaveLength(4 + trial.grown);
  expect(features.length).toBeGreaterThan(3);
});

test('its tasks can be played in process and over stdio', async () => {
  const folder = home.path('set/adventure-1');
  const [task] = studioGame(folder, { clean: true }).tasks;
  const connect = stdio({ command: process.execPath, args: [CLI, 'studio', 'serve', folder, '--clean', '--stdio'] });
  for (const game of [task.game, defineGame({ name: 'wired', connect })]) {
    const run = await play({ ...task, game, explore: 0 }, { root: project().root });
    expect([run.verdict, run.error]).toEqual(['passed', undefined]);
  }
});

test('a person wins on the page, and an agent plays at the same address', { tags: ['chromium'] }, async () => {
  const { blueprint, routes, folder } = games.find((game) => game.blueprint.name === 'role-playing-1');
  const server = execa(process.execPath, [CLI, 'studio', 'serve', folder, '--clean'], { reject: false });
  onTestFinished(() => void server.kill());
  const [url] = (await server[Symbol.asyncIterator]().next()).value.match(/http:\S+/);
  const browser = await chromium.launch(withChromium(chromium, {}));
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  expect(await page.locator('#rules h3').count()).toBeGreaterThan(2);
  expect(await page.locator('#targets').innerText()).not.toContain('✓');
  for (const [done, action] of routes.clean.entries()) {
    await page.locator('#log p').nth(done).waitFor();
    if (done === 2) await page.reload();
    if (done === 3) await (await browser.newPage()).goto(url);
    await page.getByRole('button', { name: Object.values(action).join(' ').replaceAll('_', ' '), exact: true }).click();
  }
  await page.getByText('You won! The game is over.').waitFor();
  expect(await page.locator('#targets').innerText()).toContain('To win ✓');
  expect(await page.title()).toBe(blueprint.title);
  expect(await page.locator('#state').innerText()).toContain('victory');

  const game = defineGame({ name: 'served', connect: http({ url }) });
  const run = await play(
    { game, goal: 'gain xp', done: (state) => state.hero.xp > 0, explore: 0 },
    { root: project().root },
  );
  expect(run.verdict).toBe('passed');
  const foreign = await fetch(url, { method: 'POST', body: '{}', headers: { origin: 'http://127.0.0.1:1' } });
  expect(foreign.status).toBe(403);
});

test('a set saved with a BOM and CRLF reads the same, and a damaged one is refused by name', () => {
  const text = home.read('set/puzzle-1/game.json');
  const copy = project({
    'a/game.json': `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    'b/game.json': text.replace('"version": 1', '"version": 2'),
    'c/game.json': text.slice(0, 99),
  });
  expect(readGames(copy.path('a'))[0].bugs).toEqual(JSON.parse(text).bugs);
  expect(() => readGames(copy.path('b'))).toThrow(/game\.json: version: this release reads version 1/);
  expect(() => readGames(copy.path('c'))).toThrow(/game\.json cannot be read as JSON/);
});

test.each([
  [['--out', 'set'], 'set is not empty'],
  [['--genre', 'racing', '-o', 'x'], 'genre'],
  [['--games', '601', '-o', 'x'], 'games'],
])('studio %j is refused', async (args, cause) => {
  const { exitCode, stderr } = await gametask(home, 'studio', ...args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(home.has('x')).toBe(false);
});
