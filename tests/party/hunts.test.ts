import { defineGame, hunt } from 'gametask';
import { party } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { create as barter } from '../../bench/party/games/barter.party.js';
import { create as shard } from '../../examples/realm/shard/shard.party.ts';
import { open } from '../adapters/helpers.ts';
import { inProject } from './camp.ts';

async function findingsIn(bug?: string) {
  const connect = party(barter({ bug, triggered() {} }));
  const run = await hunt({ game: defineGame({ name: 'barter', connect }), budget: { actions: 1200 } }, inProject());
  return run.findings.map(({ kind, steps }) => [kind, steps.map(({ action }) => action.kind).join(' ')]);
}

test('rooms, private values, loot and shared rewards raise no suspicion', async () => {
  expect(await findingsIn()).toEqual([]);
});

test('with no rule, a hunt finds and shrinks a view that was not told', async () => {
  expect(await findingsIn('health-untold')).toEqual([['desync', 'fight rest']]);
});

const offer = (item) => ({ kind: 'offerTrade', item, to: 'bob', seat: 'ann' });
const accept = { kind: 'acceptTrade', from: 'ann', seat: 'bob' };
const rejoin = (seat, ...actions) => ({ kind: '$rejoin', seat, actions });
const together = (...actions) => ({ kind: '$together', seat: actions[0].seat, actions });
const pickUp = (seat) => ({ kind: 'pickUp', item: 'pelt', seat });
const drop = { kind: 'drop', item: 'potion', seat: 'ann' };
const held = (item) => (state) =>
  state.ann.trades.filter((trade) => trade.item === item).length +
  [state.ann, state.bob].reduce(
    (sum, { player }) => sum + (player.inventory.find(({ id }) => id === item)?.count ?? 0),
    0,
  );
const gold = ({ ann, bob }) => ann.player.gold + bob.player.gold;
const seenByBob = ({ bob }) => bob.ground.potion ?? 0;

test.each([
  ['loot-race', [together(pickUp('ann'), pickUp('bob'))], held('pelt'), 1, 2],
  [
    'accept-cancel-race',
    [offer('potion'), together(accept, { kind: 'cancelTrade', seat: 'ann' })],
    held('potion'),
    4,
    5,
  ],
  ['stack-not-held', [pickUp('ann'), offer('pelt')], held('pelt'), 1, 2],
  ['drop-untold', [drop], seenByBob, 1, 0],
  ['logout-eats-offer', [offer('potion'), rejoin('ann')], held('potion'), 4, 3],
  ['absent-seller-unpaid', [offer('potion'), rejoin('ann', accept)], gold, 100, 88],
  ['rejoin-deaf', [rejoin('bob'), drop], seenByBob, 1, 0],
])("Realm's shard has the bug %s only when it is planted", async (planted, actions, measure, healthy, buggy) => {
  const measures = [];
  for (const bug of [undefined, planted]) {
    const game = await open(party(shard({ bug })));
    let seen = await game.reset({ seed: 1 });
    for (const action of actions) seen = await game.act(action);
    measures.push(measure(seen.state));
  }
  expect(measures).toEqual([healthy, buggy]);
});
