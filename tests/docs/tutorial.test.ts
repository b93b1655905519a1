import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, REPO, userEnv } from '../support/project.ts';
import { samples } from './pages.ts';

const own = samples.filter(({ page }) => page === 'docs/tutorial.md');
const [source, definition, task, taskWithRule] = own.filter(({ text }) => text.startsWith('// '));
const [summary, failure] = own.filter(({ language }) => language === 'text');

function expectLines(output, sample) {
  for (const line of sample.text.split('\n')) expect(output).toContain(line.trim());
}

test('the tutorial goes from green to red to green, and prints what it shows', { timeout: 120_000 }, async () => {
  const project = makeProject({});
  onTestFinished(project.remove);
  const save = ({ text }) => project.write(text.slice(3, text.indexOf('\n')), text);
  const { vitest } = project;
  const gametask = (...args) =>
    execa(process.execPath, [join(REPO, 'dist/cli.js'), ...args], {
      cwd: project.root,
      env: userEnv(),
      extendEnv: false,
      reject: false,
      all: true,
    });

  await gametask('init');
  for (const file of globSync('tests/mine.*', { cwd: project.root })) rmSync(project.path(file));
  for (const sample of [source, definition, task]) save(sample);
  expect((await gametask('doctor')).all).toContain('Ready for tasks.');
  expectLines((await vitest()).all, summary);

  save(taskWithRule);
  const red = await vitest();
  expect(red.exitCode).toBe(1);
  expectLines(red.all, failure);
  const [repro] = globSync('.gametask/reports/earn-12-gold-*/rule.repro.json', { cwd: project.root });
  expect((await gametask('replay', repro)).exitCode).toBe(1);

  save({ text: source.text.replace('this.gold === 0', 'this.gold < 10') });
  expect((await gametask('replay', repro)).all).toContain('Not reproduced');
  expect((await vitest()).exitCode).toBe(0);
});
