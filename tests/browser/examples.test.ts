/** @module-tag chromium */
// The example specs, run as CI runs them. The tasks follow routes that the planner recorded; the hunt plays live.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test, vi } from 'vitest';
import { REPO } from '../support/project.ts';
import { node, PLAYWRIGHT } from './project.ts';

vi.setConfig({ testTimeout: 600_000 });

const HUNT = 'a fight in the forest';
const folderOf = (example: string) => join(REPO, 'examples', example);

function runSpec(example: string, args: string[], env = {}) {
  // A repro that an earlier run saved would be tried first.
  rmSync(join(folderOf(example), '.gametask'), { recursive: true, force: true });
  return node(folderOf(example), [PLAYWRIGHT, 'test', ...args], { CI: 'true', ...env });
}

async function passesWithNoModel(example, passed) {
  const { all, exitCode } = await runSpec(example, ['--grep-invert', HUNT]);
  expect([all, exitCode]).toEqual([expect.stringMatching(passed), 0]);
  expect(all).toContain(' 0 model calls');
}

test.each([
  ['realm-web', /kill 6 NPCs.*a purchase survives a reload.*Game tests +2 passed/s],
  ['2048', /make a 128 tile.*Game tests +1 passed/s],
])('%s passes with no model', passesWithNoModel);

test('farmhand passes with no model', { tags: ['farmhand'] }, () =>
  passesWithNoModel('farmhand', /grow and sell a carrot.*Game tests +1 passed/s),
);

test("a hunt finds the hang on Realm's on-screen button", async () => {
  const { all, exitCode } = await runSpec('realm-web', ['--grep', HUNT], { REALM_BUGS: 'quickbar-hang' });
  expect([all, exitCode]).toEqual([expect.stringContaining('stuck in waitForQuickBarCooldown'), 1]);
  const [file] = globSync('.gametask/reports/*/hang*.repro.json', { cwd: folderOf('realm-web'), absolute: true });
  const { moves } = JSON.parse(readFileSync(file, 'utf8'));
  expect(JSON.stringify(moves.at(-1))).toContain('from the quick bar');
});
