import { defineGame, hunt } from 'gametask';
import { party } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { camp, inProject } from './camp.ts';

const other = { ann: 'bob', bob: 'ann' };

/** Each seat shows what it was last told. `moves` gives a seat's actions, each with the function that takes it. */
async function suspicionsIn({ start, view, moves, leave = (_world, _seat) => {}, actions = 400 }) {
  let world: ReturnType<typeof start>;
  const told = {};
  const tell = (seat) => {
    told[seat] = structuredClone(view(world, seat));
  };
  const seat = (name) => () => {
    const offers = () => Object.entries<() => unknown>(moves(world, name)).filter(([, move]) => move);
    const observe = () => ({ state: told[name], actions: offers().map(([kind]) => ({ kind })) });
    async function act({ kind }) {
      const move = offers().find(([offer]) => offer === kind)?.[1];
      const untold = (await move?.()) === 'untold';
      for (const listener of untold ? [name] : ['ann', 'bob']) tell(listener);
      return { ...observe(), rejected: !move };
    }
    function reset() {
      for (const listener of ['ann', 'bob']) tell(listener);
      return observe();
    }
    return { reset, observe, act, close: () => leave(world, name) };
  };
  const reset = () => {
    world = start();
  };
  const connect = party({ seats: { ann: seat('ann'), bob: seat('bob') }, reset, settled: () => true });
  const run = await hunt({ game: defineGame({ name: 'small', connect }), budget: { actions } }, inProject());
  expect(run.verdict).toBe('passed');
  return run.findings.map(({ title }) => title);
}

/** Parcels that no view shows, for a postage. */
const post = (bug?: string) => ({
  start: () => ({ ann: { ore: 9, stamps: 9 }, bob: { ore: 6, stamps: 9 }, parcel: null }),
  view: (world, seat) => world[seat],
  moves(world, seat) {
    const { parcel, [seat]: own } = world;
    const send = (ore) => () => {
      Object.assign(own, { ore: own.ore - ore, stamps: own.stamps - 1 });
      world.parcel = { to: other[seat], ore };
    };
    const open = async () => {
      if (bug === 'race') await Promise.resolve();
      own.ore += bug === 'short' && parcel.to === seat && own.stamps === 8 ? 1 : parcel.ore;
      world.parcel = null;
    };
    return parcel ? { [parcel.to === seat ? 'claim' : 'recall']: open } : { send: own.ore >= 2 && send(2) };
  },
  leave(world, seat) {
    if (world.parcel?.to !== seat) return;
    if (bug !== 'lost') world[other[seat]].ore += world.parcel.ore;
    world.parcel = null;
  },
});

test.each([
  [undefined, []],
  ['race', ['"claim" and "recall" at the same moment made more ore']],
  ['lost', ['a rejoin lost some ore']],
  ['short', expect.arrayContaining(['"claim" lost some ore'])],
])('things are followed through a hidden mailbox, with the bug %s', async (bug, titles) => {
  expect(await suspicionsIn(post(bug))).toEqual(titles);
});

/** A gift to the fund costs a fee, and so does a gift to the other seat, so nothing ever adds up. */
const guild = (bug?: string, roll = () => 1) => ({
  start: () => ({ fund: 0, away: '', ann: { gold: 50, xp: 0, streak: 0 }, bob: { gold: 40, xp: 0, streak: 0 } }),
  view: (world, seat) => ({ ...world[seat], fund: world.fund }),
  moves: (world, seat) => ({
    async donate() {
      const { fund } = world;
      if (bug === 'race') await Promise.resolve();
      world.fund = fund + 2 + roll();
      world[seat].gold -= 5;
    },
    pay() {
      world[seat].gold -= 4;
      if (bug !== 'unpaid' || world.away === seat || !world.away) world[other[seat]].gold += 3;
      world.away = '';
    },
    train: () => Object.assign(world[seat], { xp: world[seat].xp + 1, streak: world[seat].streak + 1 }),
    rest: () => Object.assign(world[seat], { streak: 0 }),
  }),
  leave(world, seat) {
    Object.assign(world[seat], { streak: 0 }, bug === 'forgets' && { xp: 0 });
    world.away = seat;
  },
});

test.each([
  [undefined, []],
  ['race', [expect.stringMatching(/^"donate" and "donate" at the same moment left the wrong amount of fund/)]],
  ['unpaid', ['a rejoin lost some gold']],
  ['forgets', ['a rejoin lost some xp']],
])('races and rejoins are judged by plain play where nothing adds up, with the bug %s', async (bug, titles) => {
  expect(await suspicionsIn(guild(bug))).toEqual(titles);
});

test('a race is suspected when it doubles what comes only after both actions', async () => {
  const pact = {
    start: () => ({ signed: { ann: false, bob: false }, gold: 0 }),
    view: (world) => world,
    moves: (world, seat) => ({
      sign:
        !world.signed[seat] &&
        (async () => {
          const signed = Object.assign(world.signed, { [seat]: true });
          await Promise.resolve();
          if (signed.ann && signed.bob)
            Object.assign(world, { signed: { ann: false, bob: false }, gold: world.gold + 5 });
        }),
    }),
    actions: 150,
  };
  expect(await suspicionsIn(pact)).toEqual(['"sign" and "sign" at the same moment left the wrong amount of gold']);
});

test('dice that no seed fixes are not blamed on a race', async () => {
  let rolls = 0;
  expect(await suspicionsIn(guild(undefined, () => rolls++ % 7))).toEqual([]);
});

test('the size of a hidden hand is compared with the hand', async () => {
  const game = (discarded?: string) => ({
    start: () => ({ ann: ['ace'], bob: ['ace', 'ace'] }),
    view: (world, seat) => ({ hand: world[seat], rival: { cards: world[other[seat]].length } }),
    moves: (world, seat) => ({
      draw: () => world[seat].push('ace'),
      play: world[seat].length > 0 && (() => world[seat].pop()),
      discard: world[seat].length > 0 && (() => world[seat].pop() && discarded),
    }),
  });
  expect(await suspicionsIn(game())).toEqual([]);
  expect(await suspicionsIn(game('untold'))).toContainEqual(expect.stringContaining('stay different after "discard"'));
});

test('a rule that breaks once and in no replay does not fail a party, unless its resets are not exact', async () => {
  const verdicts = [];
  for (const reset of ['exact', 'fresh'] as const) {
    let looks = 0;
    const always = { 'up to date': () => ++looks !== 3 };
    const game = { ...camp({ settled: () => true }), reset };
    const { verdict, findings } = await hunt({ game, always, budget: { actions: 30 } }, inProject());
    verdicts.push([verdict, ...findings.map(({ status }) => status)]);
  }
  expect(verdicts).toEqual([
    ['passed', 'suspected'],
    ['bug', 'confirmed'],
  ]);
});
