import { createAgent, describeRun } from 'gametask';
import { describe, expect, test } from 'vitest';
import { castle } from './fixtures/castle.js';
import { GAMES } from './fixtures/chance.js';
import { tiny } from './fixtures/shapes.js';
import { quest, recorded } from './support.ts';

async function recordedOn(options) {
  const task = quest();
  expect((await task.run({}, options)).storedRoute.saved).toBe(true);
  return task;
}

describe.each(Object.keys(GAMES))('a door after the chance of the %s', (name) => {
  test('is strict, while other dice and a tuned number pass', async () => {
    const make = GAMES[name];
    const task = await recordedOn(make({}));
    const loose = JSON.parse(task.text()).steps.map((step) => step.loose ?? false);
    expect([loose.includes(true), loose.slice(-2)]).toEqual([true, [false, false]]);
    for (const build of [{ dice: 1 }, { dice: 2 }, { dice: 3 }, { dice: 4 }, { tuned: true }])
      expect((await task.inCi({}, make(build))).verdict).toBe('passed');
    const { verdict, storedRoute } = await task.inCi({}, make({ dice: 1, jammed: true }));
    expect([verdict, storedRoute.repair.reason]).toEqual(['stale', expect.stringMatching(/"unlock", was refused/)]);
  });
});

test('a fight is stored by what it achieves', async () => {
  const [fight] = JSON.parse((await recordedOn(GAMES.fight({}))).text()).steps;
  expect(fight).toMatchObject({ do: { kind: 'attack' }, loose: true, until: [{ field: 'guard', atMost: 0 }] });
});

test('a rolled code is strict while the game shows the same one', async () => {
  const safe = ({ shift = 0, dead }) => {
    const connect = () => {
      let state = {};
      const see = (rejected) => ({ state, rejected, actions: [{ kind: 'enter', code: state.note }, { kind: 'saw' }] });
      return {
        reset({ seed }) {
          state = { note: 1000 + seed + shift, cuts: 0, open: false };
          return see();
        },
        act({ kind }) {
          if (kind === 'enter' && dead) return see(true);
          state.open = kind === 'enter' || ++state.cuts === 3;
          return see();
        },
      };
    };
    return { game: { name: 'safe', connect }, goal: 'enter the code', done: ({ open }) => open };
  };
  const task = await recordedOn(safe({}));
  expect((await task.inCi({}, safe({ shift: 50 }))).verdict).toBe('passed');
  expect((await task.inCi({}, safe({ dead: true }))).storedRoute.repair.reason).toBe(
    'step 1, "enter 1001", was refused',
  );
});

test('a rule that only other seeds break does not fail the recording', async () => {
  const always = { 'the first seed': (_, step) => step.seed === 1 };
  expect((await quest().run({}, { ...GAMES.fight({}), always })).verdict).toBe('passed');
});

test("a scripted test's route holds when the dice move", async () => {
  const task = quest();
  const script = async (dice, update) => {
    const { game, goal, done } = GAMES.cards({ dice });
    const agent = createAgent(task.host({ update }));
    await (await agent.start(game)).play(goal, { done });
    return (await agent.end())[0].verdict;
  };
  expect([await script(0, 'new'), await script(1, 'none'), await script(2, 'none')]).toEqual(Array(3).fill('passed'));
});

/** Two fights, with three blows' worth of energy a turn. */
const duel = ({ foe = 3, restores = true } = {}) => ({
  game: tiny(
    () => ({ foe, energy: 3, wins: 0 }),
    (state) => {
      const travel = () => Object.assign(state, { foe, energy: restores ? 3 : state.energy });
      const strike = () =>
        Object.assign(state, { energy: state.energy - 1, wins: state.wins + Number(--state.foe === 0) });
      if (state.foe === 0) return [[{ kind: 'travel' }, travel]];
      const rest = [{ kind: 'endTurn' }, () => Object.assign(state, { energy: 3 })];
      return state.energy > 0 ? [[{ kind: 'strike' }, strike], rest] : [rest];
    },
  ),
  goal: 'win 2 fights',
  done: ({ wins }) => wins >= 2,
});

const shop = (price) => ({
  game: tiny(
    () => ({ ore: 0, gold: 0, owns: false }),
    (state) => [
      [{ kind: 'mine' }, () => state.ore++],
      ...(state.ore > 0
        ? [[{ kind: 'sell' }, () => Object.assign(state, { ore: 0, gold: state.gold + 5 * state.ore })]]
        : []),
      ...(state.gold >= price ? [[{ kind: 'buy' }, () => Object.assign(state, { owns: true })]] : []),
    ],
  ),
  goal: 'buy the sword',
  done: ({ owns }) => owns,
});

describe('with no chance', () => {
  test.each([
    ['a higher price', shop(10), shop(25)],
    ['a lower price', shop(25), shop(10)],
    ['a foe that takes another turn', duel(), duel({ foe: 5 })],
    ['a foe that takes a turn less', duel({ foe: 5 }), duel()],
  ])('%s fails no task, and leaves its file', async (_, before, after) => {
    const task = await recordedOn(before);
    const text = task.text();
    expect(await task.inCi({}, after)).toMatchObject({ verdict: 'passed', storedRoute: { status: 'followed' } });
    await task.run({}, after);
    expect(task.text()).toBe(text);
  });

  test('neither a winning blow nor the end of a turn is taken for a pop-up', async () => {
    const task = await recordedOn(duel());
    expect(task.text()).not.toContain('optional');
    const { verdict, storedRoute } = await task.inCi({}, duel({ restores: false }));
    expect([verdict, storedRoute.repair.reason]).toEqual(['stale', 'step 3, "strike", is not on offer']);
  });

  test('a route of version 1 allows for no tuning, until -u brings it up to date', async () => {
    const task = await recordedOn(shop(10));
    task.edit((text) => text.replace('"version": 2', '"version": 1'));
    expect((await task.inCi({}, shop(25))).verdict).toBe('stale');
    await task.run({}, shop(10), { update: 'all' });
    expect((await task.inCi({}, shop(25))).verdict).toBe('passed');
  });
});

describe('a stale route', () => {
  test("tells a game that shows today's date about reset: 'fresh', and no other", async () => {
    const noise = () => ({ today: new Date().toISOString().slice(0, 10) });
    const task = await recorded();
    expect((await task.inCi({ jammed: true, noise })).storedRoute.advice).toContain("reset: 'fresh'");
    expect((await task.inCi({ jammed: true })).storedRoute.advice).not.toContain('fresh');
  });

  test('says that the game may be broken after fresh play with the whole budget, and shows no look for late effects', async () => {
    const task = await recorded();
    const game = castle({ noCrown: true });
    const connect = () => {
      const engine = game.connect();
      let seen = {};
      const kept = async (answer) => (seen = await answer);
      return {
        reset: () => kept(engine.reset()),
        act: (action) => kept(engine.act(action)),
        observe: () => ({ ...seen, rejected: false }),
      };
    };
    const run = await task.inCi({}, { game: { ...game, connect }, budget: { actions: 40 } });
    expect([run.storedRoute.advice, run.stop.message]).toEqual([
      expect.stringContaining('may well be broken'),
      'spent all 40 actions (budget.actions)',
    ]);
    expect(run.usage.actions - run.actionsBy.route).toBeGreaterThan(40);
    expect(describeRun(run)).not.toContain('$observe');
  });
});
