import { expect, gameTask, test } from 'gametask/vitest';
import { realm } from './realm.game.ts';

gameTask('kill 6 NPCs', {
  game: realm,
  done: (s) => s.quests.cull.status === 'complete',
  always: { 'the cull takes 6 kills': ({ quests: { cull } }) => cull.status !== 'complete' || cull.kills >= 6 },
});

gameTask('bring the healer her moonleaf', { game: realm, done: (s) => s.quests.herbs.status === 'complete' });

gameTask('fire the signal flare for the ferryman', { game: realm, done: (s) => s.quests.signal.status === 'complete' });

gameTask('forge an iron sword for the smith', { game: realm, done: (s) => s.quests.blade.status === 'complete' });

test('the reward is paid once', async ({ agent }) => {
  const player = await agent.start(realm, { setup: { level: 5 } });
  await player.act({ kind: 'talk', to: 'captain' });
  const run = await player.play('kill 6 NPCs', { done: (s) => s.kills >= 6 });
  await player.act({ kind: 'turnIn', quest: 'cull' });
  await player.act({ kind: 'turnIn', quest: 'cull' });

  expect(run).toCompleteTask();
  expect(player).toHaveNoBugs();
  expect(player.state.player.gold).toBe(150);
});
