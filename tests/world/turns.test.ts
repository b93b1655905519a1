import fc from 'fast-check';
import { defineWorld, openWorld, worldGame } from 'gametask/world';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { bank, transfer } from '../../bench/world/bank.ts';
import { proposeBadly } from '../../bench/world/proposals.ts';
import { tavern } from '../../examples/tavern/tavern.ts';
import { buy, go, playAll, TO_BED, talk } from './support.ts';

const withAgents = (agents) => ({ ...tavern, agents: { ...tavern.agents, ...agents } });

test('10,000 bad proposals are each refused by the right check, and change nothing', async () => {
  const sound = { proposals: 2000, refused: 2000, leaked: 0 };
  expect(await proposeBadly(10_000, 7)).toEqual({
    malformed: sound,
    schema: sound,
    denied: sound,
    'not-allowed': sound,
    rule: sound,
  });
});

test('a broken rule becomes a refusal in the story', async () => {
  const world = openWorld(tavern);
  const start = world.head.tree;
  expect(await world.turn(go('bed'))).toMatchObject({
    rejected: true,
    narration: 'Marta shakes her head: in this house, the bed needs the key.',
    tree: start,
  });
  expect(world.look()).toBe('You are in the taproom of the Gilded Eel, with 6 gold.');
});

test('sub-agents share one commit, and each is held to its own permission', async () => {
  const [honest] = await playAll(openWorld(tavern), [buy('lantern')]);
  expect(honest.accepted.map(({ by }) => by)).toEqual(['host', 'marta']);

  const pocket = () => ({
    narration: 'Marta picks your pocket.',
    changes: [{ op: 'set', path: 'player.you.gold', value: 0 }],
  });
  const world = openWorld(withAgents({ marta: { ...tavern.agents.marta, propose: pocket } }));
  expect(await world.turn(buy('lantern'))).toMatchObject({
    rejected: false,
    narration: 'You buy the lantern, leaving you 3 gold.',
    refused: [{ by: 'marta', objections: [{ check: 'not-allowed', subject: 'player.you.gold' }] }],
  });
  expect(world.entity('player', 'you')).toEqual({ at: 'taproom', gold: 3, bag: ['lantern'] });
});

test('an ambient event fires on its precondition, once, and again after a rewind', async () => {
  const world = openWorld(tavern);
  const bards = async (actions) => (await playAll(world, actions)).filter(({ narration }) => /bard/.test(narration));
  expect((await bards(TO_BED)).map(({ turn }) => turn)).toEqual([7]);
  await world.rewind('main@6');
  expect(world.state.npc.bard).toBeUndefined();
  expect(await bards([go('taproom')])).toHaveLength(1);
});

test('an action that no agent answers is rejected', async () => {
  expect(await openWorld(bank(2, () => undefined)).turn({ kind: 'sing' })).toMatchObject({
    rejected: true,
    accepted: [],
  });
});

test('an agent cannot write to the state, and its throw commits nothing', async () => {
  const meddlers = [(s) => (s.player.you.gold = 99), (s) => (s.player.me = {}), (s) => s.player.you.bag.push('key')];
  for (const meddle of meddlers) {
    const definition = withAgents({ marta: { may: { allow: [] }, propose: ({ state }) => meddle(state) } });
    const world = openWorld(definition);
    await expect(world.turn(buy('lantern'))).rejects.toThrow(TypeError);
    expect([world.head.turn, world.state.player]).toEqual([0, tavern.start.player]);
    const game = await worldGame(definition).connect();
    game.reset({ seed: 1 });
    expect(() => game.act(buy('lantern'))).toThrow(TypeError);
  }
});

test('removing an entity that a rule reads is a refusal', async () => {
  const world = openWorld({
    ...tavern,
    agents: {
      host: {
        may: { allow: ['foe'] },
        propose: () => ({ narration: '', changes: [{ op: 'remove', path: 'foe.rats' }] }),
      },
    },
    rules: { 'rats are few': (s) => s.foe.rats.left < 9 },
  });
  expect(await world.turn(talk)).toMatchObject({
    rejected: true,
    refused: [{ objections: [{ subject: 'foe.rats' }] }],
  });
});

test('turns asked for at once run in order, also with a slow agent', async () => {
  const slow = ({ n }) =>
    new Promise((done) => setTimeout(done, 5 - n, { narration: `${n}`, changes: transfer(0, 1, 1) }));
  const world = openWorld(bank(2, slow));
  await Promise.all([0, 1, 2, 3].map((n) => world.turn({ kind: 'pay', n })));
  expect(world.log().map(({ narration }) => narration)).toEqual(['', '0', '1', '2', '3']);
  expect(world.state.account.a0.gold).toBe(996);
});

test('a world with history, its game and a save through JSON agree on any play', async () => {
  const play = fc.array(fc.constantFrom(...TO_BED, { kind: 'sing' }, buy('constructor')), {
    maxLength: 40,
    size: 'max',
  });
  const property = fc.asyncProperty(play, async (actions) => {
    const [world, game] = [openWorld(tavern), await worldGame(tavern).connect()];
    game.reset({ seed: 1 });
    for (const action of actions) {
      game.load(JSON.parse(JSON.stringify(game.save())));
      const {
        state: { audit, ...state },
        rejected,
      } = game.act(action);
      expect(await world.turn(action)).toMatchObject({ rejected, ...audit });
      expect(state).toEqual(world.state);
    }
    expect(world.replay()).toBe(world.head.tree);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('equal states have equal hashes, whatever the order in which entities came and went', async () => {
  const edits = fc.array(fc.tuple(fc.nat(60), fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined })), {
    size: 'medium',
  });
  const bare = (thing) => ({
    name: 'things',
    types: { thing: z.unknown() },
    start: { thing },
    agents: {
      hand: { may: { allow: ['thing'] }, propose: ({ action }) => ({ narration: '', changes: [action.edit] }) },
    },
  });
  const property = fc.asyncProperty(edits, async (list) => {
    const world = openWorld(bare({}));
    const expected = {};
    for (const [id, value] of list) {
      await world.turn({
        kind: 'edit',
        edit: { op: value === undefined ? 'remove' : 'set', path: `thing.t${id}`, value },
      });
      expected[`t${id}`] = value;
    }
    expect(world.replay()).toBe(openWorld(bare(JSON.parse(JSON.stringify(expected)))).head.tree);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('start can use the seed and setup', async () => {
  const start = ({ seed, setup }) => ({ foe: { rats: { left: seed + setup } } });
  expect(openWorld({ ...tavern, start }, { seed: 4, setup: 1 }).state.foe.rats.left).toBe(5);
});

test('a misspelt option is refused, since the world would not be stored', () => {
  expect(() => openWorld(tavern, { directory: 'saves' })).toThrow(/directory/);
});

test.each([
  [{ agents: {} }, /at least one agent/],
  [{ agents: { host: { may: { allow: [] } } } }, /a prompt, a propose function or both/],
  [
    withAgents({ host: { ...tavern.agents.host, may: { allow: ['*'], deny: ['npcs.bard'] } } }),
    /"npcs.bard".* starts with no type/,
  ],
  [{ rule: {} }, /rule/],
  [{ events: { host: tavern.events.bard } }, /"host" names an agent and an event/],
  [{ start: { foe: { rats: { left: -1 } } } }, /start: foe\.rats\.left/],
  [{ start: { foe: { 'big rats': { left: 1 } } } }, /"big rats" is no id/],
  [{ start: { ghost: { a: {} } } }, /there is no type "ghost"/],
  [
    { types: { ...tavern.types, foe: z.object({ left: z.int().default(3) }) }, start: { foe: { rats: {} } } },
    /foe\.rats\.left: must be given/,
  ],
])('a mistake in a definition is named: %#', (mistake, message) => {
  expect(() => openWorld(defineWorld({ ...tavern, ...mistake }))).toThrow(message);
});
