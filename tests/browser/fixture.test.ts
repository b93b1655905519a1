import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { installInto, pack, scratch } from '../support/pack.ts';
import { COUNTER, config, project } from './project.ts';

const HEAD = `import { expect, gameHunt, gameTask, test } from 'gametask/playwright';
import { counter } from './counter.game.ts';
`;

function resultsIn(report: string) {
  const specsOf = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsOf)];
  return Object.fromEntries(specsOf(JSON.parse(report)).map((spec) => [spec.title, { ...spec, ...spec.tests[0] }]));
}

test('line filters, projects, CI and -u work, and a game with no page needs no browser', async () => {
  const app = project({
    'playwright.config.ts': config({
      projects: [{ name: 'one' }, { name: 'two' }],
      use: { launchOptions: { executablePath: '/no/browser' } },
    }),
    'counter.game.ts': COUNTER,
    'a.spec.ts': `${HEAD}gameTask('count to 3', { game: counter, done: (s) => s.count >= 3 });
      gameTask.each([1, 2])('count to %s', (n) => ({ game: counter, done: (s) => s.count >= n }));`,
  });
  const routes = () => globSync('__routes__/**/*.json', { cwd: app.root }).sort();
  expect((await app.playwright(['test', 'a.spec.ts:3'])).all).toMatch(
    /\[two\] › a.spec.ts:3:1 › count to 3.*2 passed/s,
  );
  const [route] = routes();
  expect(routes()).toHaveLength(2);

  const stale = await app.playwright(['test', '--project=one'], { CI: 'true', UP: 'raise' });
  expect(stale.all).toMatch(/1 failed.*2 passed.*1 stale/s);
  expect([routes().length, app.read(route).includes('raise')]).toEqual([2, false]);

  const updated = await app.playwright(['test', 'a.spec.ts:3', '-u'], { CI: 'true', UP: 'raise' });
  expect([updated.exitCode, app.read(route).includes('raise')]).toEqual([0, true]);
});

test('four shards merged from blobs give the reports of one run, retries and all', { tags: ['xmllint'] }, async () => {
  const app = project({
    'playwright.config.ts': config({ fullyParallel: true }),
    'counter.game.ts': COUNTER,
    'a.spec.ts': `${HEAD}gameTask('count to 1', { game: counter, done: (s) => s.count >= 1 });
      gameTask('flaky', { game: counter, retry: 1, budget: { actions: 9 }, done: (s) => s.count && test.info().retry });
      gameTask.skip('later', { game: counter, done: () => false });
      gameTask.fails('known', { game: counter, done: (s) => s.count >= 3 });
      test.describe('group', () => gameHunt('hunt', { game: counter, budget: { actions: 30 } }));
      test('ordinary', () => expect(1).toBe(1));`,
    'gametask.config.json': '{ "agent": { "storedMemory": false } }',
  });
  const env = { CI: 'true', BUG: '1' };
  const untimed = (text: string) => text.replace(/ time(?:stamp)?="[^"]*"|\b[\d.]+ m?s\b/g, '');
  const reports = () => {
    const files = globSync('.gametask/**/*.{xml,html,md,repro.json}', { cwd: app.root });
    return Object.fromEntries(files.map((file) => [file, untimed(app.read(file))]));
  };
  const summary = ({ all }) => all.slice(all.indexOf(' Game tests'));
  const whole = await app.playwright(['test'], env);
  expect(whole.all).toMatch(/1 failed.*1 flaky.*1 skipped.*3 passed/s);
  expect(whole.all).toMatch(/Bug in "hunt".*two is too many.*> 7 \|.*gameHunt/s);
  const expected = reports();
  expect(Object.keys(expected).sort().join()).toMatch(/\.xml.*\.html.*diagnosis\.md/);
  expect(expected['.gametask/junit-playwright.xml']).toMatch(
    /<testsuite [^>]* tests="6" failures="1" errors="0" skipped="1"/,
  );
  await execa('xmllint', ['--noout', app.path('.gametask/junit-playwright.xml')]);

  await execa('rm', ['-r', app.path('.gametask')]);
  for (const shard of [1, 2, 3, 4]) {
    const blob = { ...env, PLAYWRIGHT_BLOB_OUTPUT_FILE: `blobs/${shard}.zip` };
    await app.playwright(['test', `--shard=${shard}/4`, '--reporter=blob'], blob);
  }
  await execa('rm', ['-r', app.path('.gametask')]);
  const merged = await app.playwright(['merge-reports', '--config', 'playwright.config.ts', 'blobs'], env);
  expect(reports()).toEqual(expected);
  expect(summary(merged)).toBe(summary(whole));
});

test("on Playwright's page: steps, attachments, the trace, timeouts and secrets", { tags: ['chromium'] }, async () => {
  const app = project({
    'playwright.config.ts': config({ timeout: 20_000, use: { trace: 'retain-on-failure' } }),
    'site/index.html': `<input type=password aria-label=Password>
      <button onclick="if (++window.dug > 1) throw new Error('the shaft fell in')">Dig</button><script>dug = 0</script>`,
    'a.spec.ts': `import { defineGame, secret } from 'gametask';
      import { browser } from 'gametask/adapters';
      import { expect, test } from 'gametask/playwright';
      const game = defineGame({ name: 'mine', connect: browser({ folder: 'site', state: (w) => ({ dug: w.dug }) }) });
      test('a bug', async ({ agent, page }) => {
        const player = await agent.start(game, { forbid: (action) => action.text === 'test' });
        await player.act({ kind: 'fill', name: 'Password', text: secret('open-sesame-' + 42) });
        expect((await page.getByLabel('Password').inputValue()).length).toBe(14);
        expect(await player.play('dig twice', { done: (s) => s.dug >= 2 })).toCompleteTask();
        expect(test.info().timeout).toBeGreaterThan(20_000);
        expect(player).toHaveNoBugs();
      });
      test('too slow', async ({ agent }) => {
        test.setTimeout(5000);
        const connect = ({ signal }) => (signal.onabort = () => console.log('game stopped'), { reset: () => ({ state: 0 }), act: () => new Promise(() => {}) });
        await (await agent.start({ name: 'silent', connect, actionTimeout: 1e9 })).act({ kind: 'ask' });
      });`,
  });
  const { all } = await app.playwright(['test']);
  const results = resultsIn(app.read('report.json'));
  const [bug] = results['a bug'].results;
  expect(bug.errors).toHaveLength(1);
  expect(bug.errors[0].message).toMatch(/the shaft fell in.*Reproduced/s);
  expect(bug.steps.map(({ title }) => title)).toEqual(expect.arrayContaining(['a fresh game', 'planner: click Dig']));
  expect(bug.attachments.map(({ name }) => name).join()).toMatch(/diagnosis,repro \([\w-]+\),step \d.*trace/);
  expect(existsSync(bug.attachments.find(({ name }) => name === 'trace').path)).toBe(true);
  expect(results['too slow'].results[0].status).toBe('timedOut');
  expect(all).toContain('game stopped');
  expect(all + app.read('report.json') + app.read('.gametask/junit-playwright.xml')).not.toContain('open-sesame-42');
});

test('the packed package, with `gametask init`, works in an empty CommonJS project with no Vitest', {
  timeout: 300_000,
  tags: ['install'],
}, async () => {
  const { root, remove } = scratch();
  onTestFinished(remove);
  const app = await installInto(`${root}/app`, [await pack(root), '@playwright/test@1.59'], {});
  expect(existsSync(`${app.root}/node_modules/vitest`)).toBe(false);
  expect((await app.run('gametask', 'init')).all).toContain('npx playwright test');
  const { all, exitCode } = await app.run('playwright', 'test');
  expect([all, exitCode]).toEqual([expect.stringMatching(/earn 15 gold.*how the game plays.*2 passed/s), 0]);
  expect(app.read('.gametask/junit-playwright.xml')).toContain('earn 15 gold');
});
