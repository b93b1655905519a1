import fc from 'fast-check';
import { defineGame, play } from 'gametask';
import { withBeliefs } from 'gametask/world';
import { expect, test } from 'vitest';
import { intoTheCaveByBeliefs } from '../../examples/adventure/believed.task.ts';
import { folder, scripted } from './support.ts';

/** Types each command at a game that gives the reply beside it. */
async function reading([opening, ...exchanges], options = {}) {
  const replies = exchanges.map(([, reply]) => reply);
  const connect = () => ({
    reset: () => ({ state: null, text: opening }),
    act: () => ({ state: null, text: replies.shift() }),
  });
  const game = await withBeliefs(connect, options).connect();
  const seen = [await game.reset({ seed: 1 })];
  for (const [kind] of exchanges) seen.push(await game.act({ kind }));
  return seen;
}

test('notes a map, an inventory and flags from stock phrases', async () => {
  const seen = await reading([
    'Kitchen\r\nA cramped galley.\r\n\r\nYou can see a brass torch, an apple and a tin of peas here.',
    ['take torch', 'Taken.'],
    ['take stove', 'That is fixed in place.'],
    ['eat apple', 'You eat the apple. Not bad.'],
    ['turn on torch', 'You turn on the brass torch.'],
    ['west', "You can't go that way."],
    ['go north', 'Yard\nWeeds grow here.\n\nThe gate is locked.'],
    ['unlock gate', 'The gate is now unlocked.'],
    ['drop torch', 'Dropped.'],
  ]);
  expect(seen[0].state).toMatchObject({ room: 'Kitchen', things: ['apple', 'tin', 'torch'] });
  expect(seen[4].state).toMatchObject({ things: ['tin'], inventory: ['torch'], flags: ['torch-lit'] });
  expect(seen[5]).toMatchObject({ rejected: true, state: seen[4].state });
  expect(seen.at(-1).state).toEqual({
    room: 'Yard',
    things: ['gate', 'torch'],
    inventory: [],
    flags: ['gate-unlocked', 'torch-lit'],
    map: { kitchen: { name: 'Kitchen', exits: { north: 'yard' } }, yard: { name: 'Yard', exits: {} } },
  });
});

test('a look after each command overrules what was remembered', async () => {
  const [full, bare] = [
    'You are in a wood.\n\nThere is a lamp shining nearby.',
    'Sorry, I will repeat myself.\n\nYou are in a wood.',
  ];
  const replies = [full, 'Wood.', bare];
  const seen = (text) => ({ state: null, text });
  const game = await withBeliefs(() => ({ reset: () => seen('Welcome!'), act: () => seen(replies.shift()) }), {
    look: { kind: 'look' },
  }).connect();
  expect((await game.reset({ seed: 1 })).state).toMatchObject({ room: 'You are in a wood.', things: ['lamp'] });
  expect((await game.act({ kind: 'north' })).state).toMatchObject({ room: 'You are in a wood.', things: [] });
});

test('no text breaks the reader or leaves the notes at odds with themselves', async () => {
  const bits = [
    'There is a ',
    'You see ',
    'OK',
    'The ',
    ' is open.',
    ' here.',
    '\n\n',
    '__proto__',
    'constructor',
    '扉',
    '.',
    ' ',
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...bits), fc.string({ unit: 'binary' })))
    .map((parts) => parts.join(''));
  const command = fc
    .tuple(fc.constantFrom('go ', 'take ', 'drop ', 'eat ', 'open '), text)
    .map((parts) => parts.join(''));
  const property = fc.asyncProperty(text, fc.array(fc.tuple(command, text)), async (opening, exchanges) => {
    const { room, map } = (await reading([opening, ...exchanges])).at(-1).state;
    const rooms = Object.values(map);
    expect(['', ...rooms.map(({ name }) => name)]).toContain(room);
    for (const to of rooms.flatMap(({ exits }) => Object.values(exits))) expect(map).toHaveProperty([to]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a model's notes pass the same checks, and a refused one is not the game's refusal", async () => {
  const enter = (room) => ({ op: 'set', path: 'player.me.room', value: room });
  const answers = [
    [{ op: 'set', path: 'room.halle', value: { name: 'Halle', exits: {} } }, enter('halle')],
    [enter('nirgends')],
  ];
  const { model } = await scripted((_, index) => ({ narration: '', changes: answers[index] }));
  const seen = await reading(['Du stehst in der Halle.', ['norden', 'Es ist dunkel.']], { model });
  expect(seen.map(({ state, rejected }) => [state.room, rejected])).toEqual([
    ['Halle', false],
    ['Halle', false],
  ]);
});

test('beliefs are saved and loaded with the game', async () => {
  const seen = (text) => ({ state: null, text });
  const connect = () => ({
    reset: () => seen('Hall.'),
    act: () => seen('Attic.'),
    save: () => 1,
    load: () => seen(''),
  });
  const game = await withBeliefs(connect).connect();
  const { state } = await game.reset({ seed: 1 });
  const saved = JSON.stringify(await game.save());
  expect((await game.act({ kind: 'up' })).state.room).toBe('Attic.');
  expect((await game.load(JSON.parse(saved))).state).toEqual(state);
});

test('a model player is shown the believed things and exits', async () => {
  const server = await scripted(() => ({ notes: '', plan: ['go north'] }));
  const rooms = ['Hall.\n\nThere is a rope here.', 'Attic.'];
  const connect = () => {
    let at = 0;
    const enter = (room) => {
      at = room;
      return { state: null, text: rooms[at] };
    };
    return {
      reset: () => enter(0),
      act: ({ kind }) => (kind === 'go' ? enter(1 - at) : { state: null, text: "You can't." }),
    };
  };
  const game = defineGame({ name: 'house', ...withBeliefs(connect) });
  await play({
    game,
    goal: 'fly',
    done: () => false,
    model: server.model,
    budget: { actions: 60, modelCalls: 3 },
    explore: 0,
    outputDir: folder(),
  });
  expect(server.requests[0].text).toContain('rope');
  expect(server.requests[0].text).not.toContain('attic');
  expect(server.requests.at(-1).text).toContain('hall:{name:"Hall.",exits:{north:"attic"}}');
});

test('the planner gets into Colossal Cave on beliefs alone', { tags: ['advent'] }, async () => {
  const run = await play({ ...intoTheCaveByBeliefs, explore: 0, budget: { actions: 2000 }, outputDir: folder() });
  expect(run).toMatchObject({ verdict: 'passed', findings: [] });
  expect(run.route).toContainEqual({ kind: 'take', thing: 'keys' });
});
