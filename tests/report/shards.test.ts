import { readdirSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { campProject, IMPORTS } from '../runner/support.ts';
import { REPO } from '../support/project.ts';

const untimed = (text: string) => text.replace(/time="[\d.]+"|\b[\d.]+ m?s\b/g, 'TIME');

test('four shards, merged, give the reports of one run', async () => {
  const project = campProject({
    'a.test.js': `${IMPORTS} gameTask('quest', { game: camp, done }); test('sum', () => expect(1).toBe(2));`,
    'b.test.js': `${IMPORTS} gameTask('quest', { game: camp, done, setup: { bug: 'crash' } });`,
    'c.test.js': `${IMPORTS} gameTask('quest', { game: camp, done, budget: { actions: 2 } }); gameTask.skip('later', {});`,
    'd.test.js': `${IMPORTS} test('script', async ({ agent }) => { await (await agent.start(camp, { setup: { bug: 'debt' } })).play('finish', { done }); });`,
  });
  const run = async (...args: string[]) => (await project.vitest(args, { CI: 'true' })).all as string;
  const takeReports = () => {
    const names = readdirSync(project.path('.gametask'), { recursive: true, encoding: 'utf8' }).sort();
    const reports = names.filter((name) => /\.(xml|html|md|repro\.json)$/.test(name));
    const texts = Object.fromEntries(reports.map((name) => [name, untimed(project.read(`.gametask/${name}`))]));
    rmSync(project.path('.gametask'), { recursive: true });
    return texts;
  };
  const summary = (output: string) => output.slice(output.indexOf(' Game tests'));

  const whole = await run('run');
  const expected = takeReports();
  expect(Object.keys(expected)).toHaveLength(7);
  for (const shard of [3, 1, 4, 2]) {
    await run('run', `--shard=${shard}/4`, '--reporter=blob');
    // Each shard is a machine of its own, and only its blob reaches the merge.
    expect(Object.keys(takeReports())).toContain(`junit-vitest-${shard}-of-4.xml`);
  }
  const merged = await run('run', '--merge-reports');
  expect(takeReports()).toEqual(expected);
  expect(summary(merged)).toBe(summary(whole));
  expect(summary(merged)).toContain('2 with a bug | 1 gave up | 1 passed (4)');
});

test('the example workflow passes actionlint', { tags: ['actionlint'] }, async () => {
  const { all, exitCode } = await execa(`${REPO}/.cache/actionlint/bin/actionlint`, ['docs/github-actions.yml'], {
    cwd: REPO,
    all: true,
    reject: false,
  });
  expect([all, exitCode]).toEqual(['', 0]);
});
