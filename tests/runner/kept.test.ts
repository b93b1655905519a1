import { readdirSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { COUNTER, config, project } from '../browser/project.ts';
import { pluginConfig } from '../support/project.ts';

const MILESTONES = '{"version":1,"milestones":[{"name":"one","when":{"count":1}}]}';

function counterProject(runner = 'vitest') {
  const app = project({
    'counter.game.js': COUNTER,
    'vitest.config.js': pluginConfig(),
    'playwright.config.js': config(),
  });
  const group = runner === 'vitest' ? `import { describe } from 'vitest';` : 'const { describe } = test;';
  return {
    ...app,
    spec: (body) =>
      app.write(
        'a.test.js',
        `import { gameTask, test } from 'gametask/${runner}'; import { counter } from './counter.game.js'; ${group}
const task = { game: counter, done: (state) => state.count >= 2 }; const { env } = process; ${body}`,
      ),
    run: (args = [], env = {}) =>
      runner === 'vitest' ? app.vitest(['run', ...args], env) : app.playwright(['test', ...args], env),
    stored: () => readdirSync(app.path('__routes__')),
  };
}

describe.each(['vitest', 'playwright'])('%s', { timeout: 180_000 }, (runner) => {
  test("-u keeps the routes of a matrix's other jobs, and removes that of a test that is gone", async () => {
    const app = counterProject(runner);
    const matrix = `gameTask('seeded', { ...task, seed: Number(env.JOB) });
gameTask('set up', { ...task, setup: { job: env.JOB } });
gameTask(\`job \${env.JOB}\`, task);
if (env.JOB === '2') gameTask('nightly', task);`;
    app.spec(`${matrix} gameTask('gone', task);`);
    await app.run([], { JOB: '2' });
    const before = app.stored();
    app.spec(matrix);
    expect((await app.run(['-u'], { JOB: '1' })).exitCode).toBe(0);
    expect(before).toHaveLength(5);
    expect(before.filter((name) => !app.stored().includes(name))).toEqual([expect.stringContaining('.gone.')]);
  });

  test('milestones that lose their test fail the run until they are renamed, and are never removed', async () => {
    const app = counterProject(runner);
    const other = `describe('others', () => { gameTask('other', task); });`;
    app.spec(`gameTask('count up', task); ${other}`);
    await app.run();
    const route = app.stored().find((name) => name.includes('count-up'));
    const file = `__routes__/${route.replace('.json', '.milestones.json')}`;
    app.write(file, MILESTONES);
    expect((await app.run()).exitCode).toBe(0);

    app.spec(`describe('new', () => { gameTask('count up', task); }); ${other}`);
    expect((await app.run(['-u'])).all).toContain(`${file} belong to no test`);

    app.spec(`gameTask('counts up', task); ${other}
// gameTask('count up', task);
const helper = (player) => player.play('count up', task);`);
    rmSync(app.path(`__routes__/${route}`));
    const { all, exitCode } = await app.run([`--reporter=${runner === 'vitest' ? 'default' : 'line'}`], { CI: '1' });
    expect(exitCode).toBe(1);
    renameSync(app.path(file), app.path(all.match(/rename the file to (\S*counts-up\S*)/)[1]));
    expect((await app.run()).exitCode).toBe(0);
  });
});

test("a person's route is overwritten by nothing but --force", { timeout: 180_000 }, async () => {
  const app = counterProject();
  const record = (input, ...more) => app.gametask(['play', '--out', 'r.json', ...more], {}, input);
  await record('add\nrest\nadd\nrest\nadd\n');
  const played = app.read('r.json');
  app.spec(`gameTask('two', { ...task, routes: { file: 'r.json' } });`);
  expect((await app.run(['-u'])).exitCode).toBe(0);
  expect((await app.run([], { CI: '1' })).exitCode).toBe(0);
  expect((await app.run(['-u'], { UP: 'raise' })).all).toContain('r.json was played by a person');
  expect(await record('add\n')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--force') });
  expect(app.read('r.json')).toBe(played);
  await record('add\n', '--force');
  expect(JSON.parse(app.read('r.json')).steps).toHaveLength(1);
  expect((await app.gametask(['play', '--out', 'r.json/x.json'], {}, 'add\n')).all).toContain(
    'Kept the route in routes/',
  );
});
