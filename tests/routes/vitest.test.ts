import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { castleProject, IMPORTS } from './support.ts';

const routesOf = (project) =>
  Object.fromEntries(readdirSync(project.path('__routes__')).map((name) => [name, project.read(`__routes__/${name}`)]));
const build = (options) => ({ CASTLE: JSON.stringify(options) });

test('four workers and equal titles lose nothing, CI writes nothing, and -u writes in CI', async () => {
  const spec = `${IMPORTS}
gameTask(goal, task);
gameTask(goal, { ...task, done: (state) => state.kills === 1 });
gameTask.concurrent(goal, { ...task, done: (state) => state.bag.includes('sword') });`;
  const project = castleProject(Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.test.js`, spec])));
  const run = (args, env) => project.vitest(['run', '--maxWorkers=4', ...args], env);

  expect((await run([])).exitCode).toBe(0);
  const routes = routesOf(project);
  const lengths = Object.values(routes).map((text) => JSON.parse(text).steps.length);
  expect(lengths.sort().join('')).toBe('333366667777');

  const stale = await run([], { CI: 'true', ...build({ jammed: true }) });
  expect(stale.all).toMatch(/Tests +8 failed \| 4 passed/);
  expect(stale.all).toContain('+ go cellar');
  expect(routesOf(project)).toEqual(routes);

  expect((await run(['-u'], { CI: 'true', ...build({ jammed: true }) })).exitCode).toBe(0);
  const changed = Object.entries(routesOf(project)).filter(([name, text]) => text !== routes[name]);
  expect(changed.map(([, text]) => text.includes('cellar'))).toEqual(Array(8).fill(true));
});

test('a test that passes on a retry, Ctrl-C and a kill during the write each leave the route whole', async () => {
  const project = castleProject({ 'a.test.js': `${IMPORTS} gameTask(goal, task);` });
  await project.vitest();
  const routes = routesOf(project);

  project.write(
    'a.test.js',
    `${IMPORTS} import { beforeEach } from 'vitest';
let tries = 0;
beforeEach(() => void tries++);
gameTask(goal, { ...task, game: castle({ jammed: true, get crash() { return tries === 1; } }) });`,
  );
  const retried = await project.vitest(['run', '--retry=1']);
  expect([retried.exitCode, retried.all.includes('+ go cellar')]).toEqual([0, true]);
  expect(routesOf(project)).toEqual(routes);

  project.write(
    'a.test.js',
    `${IMPORTS} import { writeFileSync } from 'node:fs';
const onAct = ({ to }) => to === 'cellar' && new Promise(() => writeFileSync('repairing', String(process.pid)));
gameTask(goal, { ...task, actionTimeout: 100000, game: castle({ jammed: true, onAct }) });`,
  );
  const running = project.vitest();
  while (!(project.has('repairing') && project.read('repairing'))) await sleep(50);
  // A terminal sends the signal to the runner and its workers alike.
  process.kill(Number(project.read('repairing')), 'SIGINT');
  running.kill('SIGINT');
  expect((await running).exitCode).not.toBe(0);
  expect(routesOf(project)).toEqual(routes);

  project.write(
    'a.test.js',
    `${IMPORTS} import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
const { writeFileSync } = fs;
fs.writeFileSync = (file, text, ...rest) => {
  if (!String(text).includes('"checksum"')) return writeFileSync(file, text, ...rest);
  writeFileSync(file, String(text).slice(0, 100));
  process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();
gameTask(goal, task);`,
  );
  expect((await project.vitest(['run'], build({ jammed: true }))).exitCode).not.toBe(0);
  expect(routesOf(project)).toMatchObject(routes);

  project.write('a.test.js', `${IMPORTS} gameTask(goal, task);`);
  expect((await project.vitest(['run'], build({ jammed: true }))).exitCode).toBe(0);
  expect(routesOf(project)[Object.keys(routes)[0]]).toContain('cellar');
});

test('a route in conflict fails its own test by name, and -u neither overwrites nor removes it', async () => {
  const project = castleProject({ 'a.test.js': `${IMPORTS} gameTask(goal, task); gameTask('other', task);` });
  await project.vitest();
  const name = Object.keys(routesOf(project)).find((file) => file.includes('other'));
  project.write(`__routes__/${name}`, `<<<<<<< HEAD\n${project.read(`__routes__/${name}`)}`);
  const routes = routesOf(project);
  const { all } = await project.vitest(['run', '-u']);
  expect(all).toContain(`__routes__/${name} has a merge conflict at line 1`);
  expect(all).toMatch(/Tests +1 failed \| 1 passed/);
  expect(routesOf(project)).toEqual(routes);
});
