import { expect, gameTask, test } from 'gametask/vitest';
import { tavernGame } from './tavern.game.ts';

gameTask('clear the rats from the cellar, buy the key and go to bed', {
  game: tavernGame,
  done: (s) => s.player.you.at === 'bed',
});

test('nobody sleeps without the key', async ({ agent }) => {
  const player = await agent.start(tavernGame);
  await player.act({ kind: 'go', to: 'bed' });
  expect(player.state.player.you.at).toBe('taproom');
  expect(player).toHaveNoBugs();
});
