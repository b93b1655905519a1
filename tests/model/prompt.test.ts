import fc from 'fast-check';
import type { Action } from 'gametask';
import { describe, expect, test } from 'vitest';
import { ActionCatalog } from '../../packages/core/src/players/model/action-catalog.ts';
import { offersMeant } from '../../packages/core/src/players/model/match.ts';
import { parseStep } from '../../packages/core/src/players/model/step-syntax.ts';
import { playScripted, toyGame } from './support.ts';

test.each([2048, 64_000])(
  'a 1 MB state with 5,000 entities fits a window of %i, goal and all',
  async (contextTokens) => {
    const entities = Array.from({ length: 5000 }, (_, index) => ({
      id: `e${index}`,
      name: index === 4321 ? 'Golden Stag' : `Villager ${index}`,
      hp: 5,
      story: 'Nothing much has happened so far. '.repeat(5),
    }));
    const start = { player: { hp: 2, maxHp: 20 }, entities, quests: { stag: { fed: false } } };
    const game = toyGame(
      start,
      ({ entities }) => [...entities.map(({ id }) => ({ kind: 'feed', target: id })), { kind: 'whistle' }],
      (state, { target }) => Object.assign(state.quests.stag, { fed: target === 'e4321' }),
    );
    const { run, requests } = await playScripted(
      { game, goal: 'feed the golden stag', done: (s) => s.quests.stag.fed, model: { contextTokens } },
      () => ({ plan: ['feed Golden Stag'] }),
    );
    expect(JSON.stringify(start).length).toBeGreaterThan(2 ** 20);
    expect(run).toMatchObject({ verdict: 'passed', usage: { actions: 1, modelCalls: 1 } });
    expect(requests[0]?.text.length).toBeLessThan(3 * Math.min(contextTokens, 5000));
    for (const part of ['Goal: feed the golden stag', 'player.hp low', 'fed false', '(Golden Stag)', 'whistle'])
      expect(requests[0]?.user).toContain(part);
  },
);

test('a board keeps its order, its gaps and its lines', async () => {
  const game = toyGame(
    { cells: ['x', null, '', 'o', null], pegs: [[2, 1], []], moves: ['jab'], won: false },
    () => [{ kind: 'mark', row: 0, column: 2 }],
    () => '# #\n  @',
  );
  const task = { game, goal: 'win', done: () => false, budget: { actions: 2 } };
  const { requests } = await playScripted(task, () => ({ plan: ['mark 0 2'] }));
  for (const part of ['["x",null,"","o",null]', '[[2,1],[]]', 'mark row=0 column=2', '# #\n  @'])
    expect(requests[1]?.user).toContain(part);
});

describe('in a long walk after reading a note', () => {
  const game = toyGame(
    { room: 'r0', player: { hp: 9, maxHp: 10 }, lamps: 0 },
    ({ lamps }) => [{ kind: 'walk' }, { kind: 'light' }, { kind: 'rest' }, ...(lamps ? [] : [{ kind: 'read' }])],
    (state, { kind }) => {
      if (kind === 'read') return 'The code is 4721.';
      if (kind === 'light') state.lamps++;
      else state.room = `r${state.lamps}`;
      return `That makes ${state.lamps} lamps that burn along the corridor, with a long way yet to go.`;
    },
  );
  const thirtyRooms = Array(29).fill(['light', 'walk']).flat();
  const answers = [{ notes: 'Mind the note.', plan: ['read', ...thirtyRooms, 'sing'] }, { plan: ['light', 'dance'] }];
  async function thirdPrompt(agent = {}) {
    const task = { game, goal: 'light lamps', done: ({ lamps }: { lamps: number }) => lamps > 30, agent };
    const { requests } = await playScripted(task, (_, index) => answers[Math.min(index, 1)]);
    return requests[2]?.user ?? '';
  }

  test('the model remembers the note, causes and effects, and what went wrong', async () => {
    const prompt = await thirdPrompt();
    for (const part of [
      'The code is 4721.',
      'Mind the note.',
      'lamps 29→30',
      '"sing" is not on offer at #59',
      'Offered elsewhere: read',
    ])
      expect(prompt).toContain(part);
  });

  test.each([
    ['runMemory', /4721|Mind|sing|elsewhere/],
    ['shortlist', /Never tried: rest/],
  ])('agent.%s can be switched off', async (name, trace) => {
    expect(await thirdPrompt()).toMatch(trace);
    const without = await thirdPrompt({ [name]: false });
    expect(without).toContain('Goal: light lamps');
    expect(without).not.toMatch(trace);
  });
});

describe('a step', () => {
  const crowded = toyGame(
    {
      gold: 0,
      hand: ['Oar', 'Brace', 'Oar', 'Oar', 'Knife'],
      others: Array.from({ length: 60 }, (_, index) => ({ id: `p${index}`, x: index, y: 0 })),
    },
    ({ hand }) => [
      ...hand.map((_, card) => ({ kind: 'play', card })),
      { kind: 'hum' },
      { kind: 'sing' },
      { kind: 'mint' },
    ],
    (state, { kind, card }) => {
      for (const other of state.others) Object.assign(other, { x: other.x + 1, y: 1 - other.y });
      if (kind === 'play') state.hand.splice(card as number, 1);
      if (kind === 'mint') state.gold += 7;
    },
  );
  const secondPrompt = async (settings: object) => {
    const task = {
      game: crowded,
      goal: 'get rich',
      done: () => false,
      budget: { modelCalls: 2, actions: 400 },
      ...settings,
    };
    const { requests } = await playScripted(task, () => ({ plan: ['hum', 'sing', 'play Oar', 'play Knife', 'mint'] }));
    return requests[1]?.user;
  };

  test('shows its own change and not the crowd, and names a card that goes by its place in the hand', async () => {
    const prompt = await secondPrompt({ explore: 40 });
    expect(prompt).toContain('mint: gold 0→7\n');
    expect(prompt).toMatch(/play card=0 \(Oar\): hand -"Oar"\n#4 play card=3 \(Knife\): hand -"Knife"/);
    expect(prompt).toContain('hand:["Brace","Oar","Oar"]');
  });

  test('with agent.perception off shows the crowd too, behind its own change', async () => {
    expect(await secondPrompt({ agent: { perception: false } })).toMatch(/mint: gold 0→7, others.*more in others/);
  });
});

test("a full ledger's step shows its new line, and a log that repeats the text shows nothing", async () => {
  const game = toyGame(
    { ledger: [1, 2, 3, 4].map((paid) => ({ paid })), log: ['a', 'b'] },
    () => [{ kind: 'pay' }],
    (state) => {
      Object.assign(state, { ledger: [...state.ledger.slice(1), { paid: 9 }], log: ['Paid.', state.log[0]] });
      return 'Paid.';
    },
  );
  const task = { game, goal: 'pay', done: () => false, budget: { actions: 3 } };
  const { requests } = await playScripted(task, () => ({ plan: ['pay'] }));
  expect(requests[1]?.user).toContain('pay: "Paid."; ledger +{paid:9} last (the oldest 1 gone)\n');
});

test('a loop waits for a text that the state does not hold, and not for an earlier one', async () => {
  const casts = new WeakMap<object, number>();
  const game = toyGame(
    { fish: 0 },
    () => [{ kind: 'cast' }, { kind: 'reel' }],
    (state, { kind }) => {
      const count = casts.get(state) ?? 0;
      casts.set(state, kind === 'cast' ? count + 1 : 0);
      if (kind === 'reel' && count === 12) state.fish++;
      return kind === 'cast' && count < 11 ? 'Nothing.' : 'A bite!';
    },
  );
  const once = ["cast until text.includes('bite')", 'reel'];
  const task = { game, goal: 'fish', done: ({ fish }: { fish: number }) => fish === 2 };
  const { run } = await playScripted(task, () => ({ plan: [...once, ...once] }));
  expect(run).toMatchObject({ completed: true, usage: { modelCalls: 1 }, actionsBy: { model: 26 } });
});

test('a list of offers names every kind, and the rare among the like', () => {
  const range = (length: number) => [...Array(length).keys()];
  const foes = range(200).map((index) => ({ id: `f${index}`, name: index === 150 ? 'Ogre' : 'Rat' }));
  const rare = range(30).map((index) => `ritual${index}`);
  const offers = [
    ...range(81).map((cell) => ({ kind: 'mark', row: Math.floor(cell / 9), column: cell % 9 })),
    ...foes.map(({ id }) => ({ kind: 'hit', target: id })),
    ...[...range(99).map((index) => `take coin ${index}`), 'pray'].map((line) => ({ kind: 'type', line })),
    ...rare.map((kind) => ({ kind })),
  ];
  const text = new ActionCatalog({} as never).list(offers, { state: { foes } } as never, 200);
  for (const part of ['mark row=0..8 column=0..8;', 'f150 (Ogre)', 'pray', ...rare]) expect(text).toContain(part);
  expect(text.length).toBeLessThan(700);
});

describe('an action', () => {
  const at = { state: { units: ['u1', 'u2'].map((id) => ({ id, name: 'Red Pawn' })) } } as never;
  const catalog = new ActionCatalog({} as never);
  const meant = (offers: Action[], line: string) =>
    offersMeant(catalog, offers, parseStep(line).choices[0]?.options[0]?.words ?? '', at);
  const texts = [
    'u1',
    'u2',
    'a',
    'A',
    'old key',
    '鍵',
    '+',
    'ask if he is in',
    'this | that',
    'go x2',
    'wait until dawn',
  ];
  const value = fc.oneof(fc.integer({ min: -2, max: 11 }), fc.constantFrom(...texts));
  const action = fc.record(
    { kind: fc.constantFrom('move', 'moveTo'), from: value, to: value },
    { requiredKeys: ['kind', 'to'] },
  );

  test('as it is shown means that very action', () => {
    fc.assert(
      fc.property(fc.uniqueArray(action, { minLength: 1, selector: (own) => JSON.stringify(own) }), (actions) => {
        for (const own of actions) expect(meant(actions, catalog.wording(own, at))[0]).toEqual(own);
      }),
      { seed: 1 },
    );
  });

  test('may be a bare label where there is only one kind', () => {
    const buttons = ['Dig', 'Sell ore'].map((name) => ({ kind: 'click', name }));
    expect(meant(buttons, 'dig')).toEqual([buttons[0]]);
  });

  const offers = [
    { kind: 'send', unit: 'u2', from: 1, to: 2 },
    { kind: 'send', unit: 'u2', from: 2, to: 1 },
    { kind: 'turnIn', quest: 'tusks' },
    { kind: 'turnIn', quest: 'post' },
    { kind: 'takeFuse' },
    { kind: 'command', line: 'go north' },
    ...['old key ring', 'old key'].map((item) => ({ kind: 'give', item, to: 'Bo' })),
    ...[
      [1, 2, 3],
      [3, 1],
      [1, 3],
      [2, 4],
    ].map((cards) => ({ kind: 'discard', cards })),
  ];
  test.each([
    ['send to=1 from=2 unit=u2', [1]],
    ['send(unit="u2", from=2, to=1)', [1]],
    ['Send the red pawn from 2 to 1', [1]],
    ['send unit=u1 from=1 to=2', []],
    ['send Red Pawn', [0, 1]],
    ['turn in Tusk Trouble', [2]],
    ['turnIn lights', []],
    ['turnIn *', [2, 3]],
    ['* post', [3]],
    ['take', [4]],
    ['* fuse', [4]],
    ['take key', []],
    ['go north', [5]],
    ['post', []],
    ['give to=Bo item="old key"', [7]],
    ["give item='old key'", [7]],
    ['give item=old key to=Bo', [7]],
    ['discard cards=[1, 3]', [10]],
    ['discard cards=[4,2]', [11]],
    ['discard cards=[1,2]', []],
  ])('may be worded as %s', (written, indexes) => {
    expect(meant(offers, written)).toEqual(indexes.map((index) => offers[index]));
  });
});
