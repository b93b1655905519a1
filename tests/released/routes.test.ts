import { expect, test } from 'vitest';
import { STORED, textsIn } from './project.ts';
import { projectWith } from './support.ts';

const FOLDERS = ['__routes__', 'routes'];

/** Runs the specs on the stored routes, and gives each test's first Run by its title. */
async function runSpecs(args: string[], env = {}) {
  const project = projectWith(...FOLDERS);
  const { all, exitCode } = await project.vitest(
    ['run', ...args, '--reporter=default', '--reporter=json', '--outputFile.json=results.json'],
    env,
  );
  expect(textsIn(project.root, FOLDERS), all).toEqual(textsIn(STORED, FOLDERS));
  const tests = JSON.parse(project.read('results.json')).testResults.flatMap((file) => file.assertionResults);
  return { all, exitCode, runs: Object.fromEntries(tests.map(({ title, meta }) => [title, meta.gametask.runs[0]])) };
}

test('every route is followed, and a local run rewrites none', async () => {
  const { all, exitCode, runs } = await runSpecs([]);
  expect(exitCode, all).toBe(0);
  const { scripted, ...tasks } = runs;
  const taken = Object.entries(tasks).map(([title, run]) => [title, [run.storedRoute.status, run.actionsBy]]);
  expect(Object.fromEntries(taken)).toEqual({
    plain: ['followed', { route: 2 }],
    repeats: ['followed', { route: 8 }],
    'pop-ups': ['followed', { route: 9 }],
    hint: ['followed', { route: 8 }],
    'marked as a hint': ['followed', { route: 8 }],
    'by a person': ['followed', { route: 8 }],
    'kill the ogre': ['followed', { route: 7 }],
  });
  expect(scripted.actionsBy).toEqual({ route: 7 });
  expect(all).not.toMatch(/by hand|edited/);
});

test('a pop-up need not come', async () => {
  const { runs } = await runSpecs([], { CI: 'true', CASTLE: 'no-pop-ups' });
  expect(runs['pop-ups']).toMatchObject({ verdict: 'passed', storedRoute: { status: 'followed' } });
});

test('in CI a route that does not fit is stale, and a hint is not', async () => {
  const { runs } = await runSpecs(['routes.test.js'], { CI: 'true', CASTLE: 'sword-moved' });
  const verdicts = ['plain', 'repeats', 'pop-ups', 'by a person', 'hint', 'marked as a hint'].map(
    (title) => runs[title].verdict,
  );
  expect(verdicts).toEqual(['stale', 'stale', 'stale', 'stale', 'passed', 'passed']);
});

test('a repair that skips a milestone is a bug, and is not saved', async () => {
  const { runs } = await runSpecs(['milestones.test.js'], { CASTLE: 'bare-hands' });
  expect(runs['kill the ogre']).toMatchObject({
    verdict: 'bug',
    findings: [{ id: 'milestone-ttwfe6', status: 'confirmed' }],
  });
});

test("Playwright finds its project's route", async () => {
  const project = projectWith(...FOLDERS);
  const { all, exitCode } = await project.playwright(['test']);
  expect(exitCode, all).toBe(0);
  expect(textsIn(project.root, FOLDERS)).toEqual(textsIn(STORED, FOLDERS));
  const stale = await project.playwright(['test'], { CI: 'true', CASTLE: 'sword-moved' });
  expect([stale.exitCode, stale.all]).toEqual([1, expect.stringMatching(/stale/i)]);
});
