import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { campProject, runVitest, validateJunit, xpath } from '../runner/support.ts';
import { unpacked } from './unpack.js';

const spec = (
  setup = '{ coins: 50, password: "unmarked" }',
  { title = 'how the fair plays', parts = 1 } = {},
) => `import { gameBaseline, gameTask } from 'gametask/vitest';
import { fair } from './fair.js';
const game = fair(JSON.parse(process.env.BUILD ?? '{}'));
gameTask('buy 12 apples', { game, setup: ${setup}, done: (s) => s.bag.length >= 12, explore: 0 });
gameBaseline('${title}', { game, parts: ${parts}, budget: { actions: 100 } });
`;

test('gameBaseline records, reports a difference everywhere, and accepts it with -u', {
  timeout: 300_000,
}, async () => {
  const project = campProject({
    'fair.js': readFileSync(new URL('fair.js', import.meta.url), 'utf8'),
    'fair.test.js': spec(),
  });
  const title = 'how the fair plays';
  const only = ['-t', title];
  const missing = await runVitest(project, only, { CI: 'true' });
  expect(missing.errors(title)[0]).toContain(`No baseline for "${title}"`);
  expect(project.has('__baselines__')).toBe(false);

  const recorded = await runVitest(project);
  expect(recorded.exitCode).toBe(0);
  expect(recorded.output).toMatch(/Baselines +how the fair plays: \d+ plays of \d+ steps, recorded/);
  const file = `__baselines__/${readdirSync(project.path('__baselines__'))[0]}`;
  const text = project.read(file);
  // The committed route is a play, under its task's setup.
  const { plays, steps } = JSON.parse(unpacked(text));
  const underSetup = plays.filter(({ start }) => JSON.parse(text).starts[start].setupHash);
  const labels = underSetup.map((play) => play.steps.map((index) => steps[index].label).join());
  expect(labels).toContainEqual(expect.stringMatching(/^start(,buy apple){12}/));
  expect(text + unpacked(text)).not.toContain('unmarked');

  const env = { BUILD: JSON.stringify({ prize: 100, thanks: '<b>Ta</b> ]]>' }) };
  const blobs = ['1/2', '2/2'].map((shard) => ['run', '--reporter=blob', `--shard=${shard}`]);
  project.write('other.test.js', `import { test, expect } from 'vitest'; test('sums', () => expect(1 + 1).toBe(2));`);
  project.write('fair.test.js', spec(undefined, { parts: 2 }));
  for (const args of blobs) await project.vitest(args, { ...env, CI: 'true' });
  const merged = await project.vitest(['run', '--merge-reports'], { GITHUB_STEP_SUMMARY: project.path('summary.md') });
  expect(merged.exitCode).toBe(1);
  expect(merged.all).toContain('open box: coins +1, now +100');
  const xml = project.read('.gametask/junit-vitest.xml');
  validateJunit(xml);
  expect(xpath(xml, '//failure/@type')).toBe('stale');
  expect(xpath(xml, '//failure')).toMatch(/was +coins \+1\n +now +coins \+100/);
  expect(project.read('summary.md')).toMatch(/```diff\n +- coins \+1\n +\+ coins \+100/);
  const page = project.read('.gametask/report-vitest.html');
  expect(page).toContain('<del>was  coins +1</del><ins>now  coins +100</ins>');
  expect(page).not.toContain('<b>Ta</b>');
  expect(page).toContain('<dt>Differences</dt>');

  const sentences = project.read('summary.md').matchAll(/part \d of 2\\?\): (\d+) plays/g);
  const compared = [...sentences].map(([, plays]) => Number(plays));
  expect([compared.length, compared[0] + compared[1]]).toEqual([2, plays.length]);

  project.write('fair.test.js', spec());
  const local = await runVitest(project, only, env);
  const [run] = local.runs(title);
  expect(project.read(run.diagnosis)).toMatch(/\*\*Was:\*\* coins \\?\+1\n- \*\*Now:\*\* coins \\?\+100/);
  expect(local.errors(title)[0].replace(/\d+ of \d+ plays/g, 'N of M plays')).toMatchSnapshot();
  expect(project.read(file)).toBe(text);

  const updated = await runVitest(project, [...only, '-u'], env);
  expect([updated.exitCode, updated.output]).toEqual([0, expect.stringContaining('accepting 2 differences')]);

  project.write('fair.test.js', spec('{ coins: 60 }'));
  const { differences } = (await runVitest(project, only, { ...env, CI: 'true' })).runs(title)[0];
  expect(differences).toMatchObject([{ id: 'setup' }]);

  project.write('fair.test.js', spec(undefined, { title: 'the fair', parts: 2 }));
  expect((await runVitest(project)).output).toContain(`${file} (no test uses this baseline; -u removes it)`);
  expect(readdirSync(project.path('__baselines__'))).toHaveLength(2);
});
