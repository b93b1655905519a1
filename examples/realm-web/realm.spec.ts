import { expect, gameHunt, gameTask, test } from 'gametask/playwright';
import { realmWeb } from './realm-web.game.ts';

gameTask('kill 6 NPCs', { game: realmWeb, done: (s) => s.quests.cull.status === 'complete', explore: 20 });

test('a purchase survives a reload', async ({ agent, page }) => {
  const player = await agent.start(realmWeb);
  const run = await player.play('buy a healing potion', { done: (s, { first }) => s.player.gold < first.player.gold });
  expect(run).toCompleteTask();
  const { gold, inventory } = player.state.player;

  await page.reload();
  await player.act({ kind: 'wait' });

  expect(player.state.player).toMatchObject({ gold, inventory });
});

// With REALM_BUGS=quickbar-hang, one of the on-screen buttons freezes the page.
gameHunt('a fight in the forest', {
  game: realmWeb,
  setup: { zone: 'forest', hp: 10, items: { potion: 9 } },
  forbid: /^click (Go to|Drop|Craft|Use .* from the bag)/,
  budget: { actions: 40 },
  actionTimeout: 4000,
});
