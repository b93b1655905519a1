import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { play } from 'gametask';
import { onTestFinished } from 'vitest';
import { makeProject, pluginConfig } from '../support/project.ts';
import { castle, done, goal } from './fixtures/castle.js';

export const USUAL = [
  'go yard',
  'go armoury',
  'take sword',
  'go yard',
  'go hall',
  'attack m1',
  'attack m1',
  'attack m1',
  'take crown',
];

export const words = (actions) => actions.map((action) => Object.values(action).join(' '));

export function tempFolder() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gametask routes ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

/** One test of one spec, played as a runner would have it played. */
export function quest() {
  const root = tempFolder();
  const folder = join(root, '__routes__');
  const files = () => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  const host = ({ test = {}, ...rest } = {}) => ({
    root,
    update: 'new',
    test: { file: join(root, 'castle.test.ts'), titles: ['crown'], ...test },
    ...rest,
  });
  const run = (build = {}, task = {}, more = {}) =>
    play({ game: castle(build), goal, done, explore: 0, ...task }, host(more));
  return {
    root,
    files,
    host,
    run,
    inCi: (build = {}, task = {}) => run(build, task, { update: 'none' }),
    text: () => readFileSync(files()[0], 'utf8'),
    edit: (change) => writeFileSync(files()[0], change(readFileSync(files()[0], 'utf8'))),
  };
}

export async function recorded(build = {}) {
  const task = quest();
  const { verdict, storedRoute } = await task.run(build);
  if (verdict !== 'passed' || !storedRoute.saved) throw new Error(`recording ended as ${verdict}`);
  return task;
}

export const IMPORTS = `import { expect, gameTask, test } from 'gametask/vitest';
import { castle, done, goal } from './castle.js';
const task = { game: castle(JSON.parse(process.env.CASTLE ?? '{}')), done, explore: 0 };`;

export function castleProject(files) {
  const game = readFileSync(new URL('fixtures/castle.js', import.meta.url), 'utf8');
  const project = makeProject({ 'vitest.config.js': pluginConfig(), 'castle.js': game, ...files });
  onTestFinished(project.remove);
  return project;
}
