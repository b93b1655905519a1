import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, pluginConfig, REPO } from '../support/project.ts';

const spec = (rule = '') => `import { gameTask } from 'gametask/vitest';
import { realm } from ${JSON.stringify(join(REPO, 'examples/realm/realm.game.ts'))};
gameTask('kill 6 NPCs', { game: realm, done: (s) => s.quests.cull.status === 'complete', explore: 0, always: { ${rule} } });
`;

test('the Realm that pays at 5 is suspected, and fails with the rule that is printed', {
  timeout: 240_000,
}, async () => {
  const project = makeProject({ 'vitest.config.js': pluginConfig(), 'quests.test.js': spec() });
  onTestFinished(project.remove);
  const suspected = await project.vitest(['run'], { REALM_BUGS: 'cull-early' });
  expect(suspected.exitCode).toBe(0);
  expect(suspected.all).toMatch(/the quest completed after 5 kills/);
  project.write('quests.test.js', spec(String(suspected.all).match(/To fail on it, add to "always": +(.*)/)?.[1]));
  const { all, exitCode } = await project.vitest(['run'], { REALM_BUGS: 'cull-early' });
  expect(exitCode).toBe(1);
  for (const line of [
    /Bug in "kill 6 NPCs": "quests.cull.status needs enough kills" does not hold \(rule, step \d+\)/,
    /8 +turnIn cull +<- here/,
    /Reproduced 3 of 3 times from a fresh game/,
    /Replay +npx gametask replay \.gametask\/reports\/kill-6-npcs\S*\/rule\.repro\.json/,
  ])
    expect(all).toMatch(line);
  expect((await project.vitest(['run'])).exitCode).toBe(0);
});
