import fc from 'fast-check';
import type { Action } from 'gametask';
import { describe, expect, test } from 'vitest';
import { meaningOf } from '../../packages/core/src/perception/meaning.ts';
import { actionList } from '../../packages/core/src/players/model/briefing.ts';
import { actionMeant } from '../../packages/core/src/players/model/match.ts';
import type { Session } from '../../packages/core/src/session/session.ts';
import { step } from './mine.ts';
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
    for (const part of ['Goal: feed the golden stag', 'player.hp low', 'fed false', 'feed Golden Stag', 'whistle'])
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
  for (const part of ['[x, null, "", o, null]', '[[2, 1], []]', 'moves: [jab]', 'mark row=0 column=2', '# #\n  @'])
    expect(requests[1]?.user).toContain(part);
});

describe('in a long walk after reading a note', () => {
  const game = toyGame(
    { room: 'r0', player: { hp: 9, maxHp: 10 }, lamps: 0 },
    ({ lamps }) => [{ kind: 'walk' }, { kind: 'light' }, ...(lamps ? [] : [{ kind: 'read' }])],
    (state, { kind }) => {
      if (kind === 'read') return 'The code is 4721.';
      if (kind === 'light') state.lamps++;
      else state.room = `r${state.lamps}`;
      return `That makes ${state.lamps} lamps that burn along the corridor, with a long way yet to go.`;
    },
  );
  const thirtyRooms = Array(29).fill(['light', 'walk']).flat();
  const answers = [{ thought: 'Mind the note.', plan: ['read', ...thirtyRooms, 'sing'] }, { plan: ['light', 'dance'] }];
  async function thirdPrompt(agent = {}) {
    const task = { game, goal: 'light lamps', done: ({ lamps }: { lamps: number }) => lamps > 30, agent };
    const { requests } = await playScripted(task, (_, index) => answers[Math.min(index, 1)]);
    return requests[2]?.user ?? '';
  }

  test('the model remembers the note, causes and effects, and what went wrong', async () => {
    const prompt = await thirdPrompt();
    for (const part of [
      'The code is 4721.',
      'light: lamps 19 -> 20',
      'At r29: "sing" is not',
      'On offer earlier: read',
    ])
      expect(prompt).toContain(part);
  });

  test.each([
    ['runMemory', /4721|19 -> 20|sing|earlier/],
    ['shortlist', /Recommended/],
    ['perception', /hp high/],
  ])('agent.%s can be switched off', async (name, trace) => {
    expect(await thirdPrompt()).toMatch(trace);
    const without = await thirdPrompt({ [name]: false });
    expect(without).toContain('Goal: light lamps');
    expect(without).not.toMatch(trace);
  });
});

describe('an action', () => {
  const state = { units: ['u1', 'u2'].map((id) => ({ id, name: 'Red Pawn' })) };
  const at = { state } as never;
  const offering = (actions: Action[]) =>
    ({
      offered: () => actions,
      perception: { meaning: (action: Action) => meaningOf(action, state) },
    }) as unknown as Session<unknown>;
  const value = fc.oneof(fc.integer({ min: -2, max: 11 }), fc.constantFrom('u1', 'u2', 'a', 'A', 'old key', '鍵', '+'));
  const action = fc.record({ kind: fc.constantFrom('move', 'moveTo'), from: value, to: value });

  test('as it is shown means that very action', () => {
    fc.assert(
      fc.property(fc.uniqueArray(action, { minLength: 1, selector: (own) => JSON.stringify(own) }), (actions) => {
        const session = offering(actions);
        for (const own of actions) expect(actionMeant(session, actionList(session, [own], at, 99), at)).toEqual(own);
      }),
      { seed: 1 },
    );
  });

  const swaps = [
    { kind: 'send', unit: 'u2', from: 1, to: 2 },
    { kind: 'send', unit: 'u2', from: 2, to: 1 },
  ];
  test.each([
    ['send to=1 from=2 unit=u2', swaps[1]],
    ['{"to": 2, "unit": "Red Pawn", "from": 1, "kind": "send"}', swaps[0]],
    ['send(unit: "u2", from: 2, to: 1)', swaps[1]],
    ['Send the red pawn from 2 to 1', swaps[1]],
    ['send unit=u1 from=1 to=2', undefined],
    ['send Red Pawn', undefined],
  ])('may be worded as %s', (written, meant) => {
    expect(actionMeant(offering(swaps), written, at)).toEqual(meant);
  });
});

test('a repeat goes on to the next thing of the same name', async () => {
  const game = toyGame(
    { rats: ['r1', 'r2', 'r3'].map((id) => ({ id, name: 'Rat' })) },
    ({ rats }) => rats.map(({ id }) => ({ kind: 'hit', target: id })),
    (state, { target }) => Object.assign(state, { rats: state.rats.filter(({ id }) => id !== target) }),
  );
  const { run } = await playScripted({ game, goal: 'clear', done: (s) => s.rats.length === 0 }, () => ({
    plan: [step('hit Rat#r2', 'rats.length = 0')],
  }));
  expect([run.usage.modelCalls, run.route.map(({ target }) => target)]).toEqual([1, ['r2', 'r1', 'r3']]);
});
