import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject, pluginConfig, REPO } from '../support/project.ts';

test('with default settings, "kill 6 NPCs" fails on the Realm that pays at 5', { timeout: 240_000 }, async () => {
  const project = makeProject({
    'vitest.config.js': pluginConfig(),
    'quests.test.js': `import { gameTask } from 'gametask/vitest';
import { realm } from ${JSON.stringify(join(REPO, 'examples/realm/realm.game.ts'))};
gameTask('kill 6 NPCs', { game: realm, done: (s) => s.quests.cull.status === 'complete' });
`,
  });
  onTestFinished(project.remove);
  const { all, exitCode } = await project.vitest(['run'], { REALM_BUGS: 'cull-early' });
  expect(exitCode).toBe(1);
  for (const line of [
    /Bug in "kill 6 NPCs": the quest completed after 5 kills \(count, step \d+\)/,
    /expected {2}6, from "Defeat 6 bandits" in the quest log/,
    /observed {2}quests.cull.status "active" -> "complete" with quests.cull.kills 5/,
    /8 +turnIn cull +<- here/,
    /Reproduced 3 of 3 times from a fresh game/,
    /seed 1, played by the planner, 0 model calls/,
    /Replay +npx gametask replay \.gametask\/reports\/kill-6-npcs\S*\/count\.repro\.json/,
  ])
    expect(all).toMatch(line);
});
