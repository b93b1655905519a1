// The reading of a step that every oracle is given, seen from a user's oracle.
import { expect, test } from 'vitest';
import { no, played, toy } from './toy.ts';

/** Plays the commands in order, and returns what the last one did. */
async function effectsOf(first, commands, script, options) {
  let last: unknown;
  const listener = {
    name: 'listener',
    watch:
      ({ effects }) =>
      (step) => {
        const { quantities, gained, lost, changes, moved, signature, offered, withdrawn } = effects(step);
        const told = (list) => list.map(({ path, before, after }) => `${path} ${before}>${after}`);
        if (step.number !== script.length) return;
        last ??= {
          ...{ quantities: told(quantities), gained: told(gained), lost: told(lost) },
          ...{ paths: changes.map(({ path }) => path), moved, signature, offered, withdrawn },
        };
      },
  };
  // Only the script's next command is on offer, so the planner has no choice.
  let at = 0;
  const counted = Object.entries(commands).map(([name, run]) => [name, (s) => run(s, at++)]);
  const game = toy(first, Object.fromEntries(counted), { offers: (_, name) => name === script[at], ...options });
  await played({ game, done: () => at >= script.length, oracles: [listener], explore: 0 });
  return last;
}

test('an item that leaves a list is one loss, however the rest shift', async () => {
  const bag = [
    { what: 'axe', weight: 5 },
    { what: 'rope', weight: 2 },
    { what: 'lamp', weight: 1 },
  ];
  const effects = await effectsOf({ bag }, { a: (s) => void s.bag.shift() }, ['a']);
  expect(effects).toMatchObject({ quantities: ['bag[axe] 1>0'], lost: ['bag[axe] 1>0'], gained: [] });
});

test('a card played and another drawn is one loss and one gain', async () => {
  const play = (s) => void s.hand.push(s.hand.shift() && 'ward');
  const effects = await effectsOf({ hand: ['bolt', 'heal', 'heal'] }, { play }, ['play']);
  expect(effects).toMatchObject({ lost: ['hand[bolt] 1>0'], gained: ['hand[ward] 0>1'] });
});

test('stacks and maps of counts are things, and other numbers are not', async () => {
  const first = { n: 3, stacks: [{ id: 'ore', q: 3 }], map: { gem: 1 } };
  const use = (s) => {
    s.n = 0;
    s.stacks[0].q--;
    s.map = { bar: 2 };
  };
  const effects = await effectsOf(first, { use }, ['use']);
  expect(effects.lost.sort()).toEqual(['map.gem 1>0', 'stacks[ore] 3>2']);
  expect(effects.gained).toEqual(['map.bar 0>2']);
  expect(effects.signature).toBe('use map.bar+ map.gem- n=0 stacks[].q-');
});

test('what comes into view on a walk is scenery, and what the walk costs is not', async () => {
  const rooms = { hall: ['vase'], yard: ['well', 'cart'] };
  const go = (s) => {
    s.room = s.room === 'hall' ? 'yard' : 'hall';
    s.seen = rooms[s.room];
    s.oil--;
  };
  const effects = await effectsOf({ room: 'hall', seen: rooms.hall, oil: 9 }, { go }, ['go', 'go', 'go']);
  expect(effects).toMatchObject({ moved: true, paths: ['room', 'oil'], quantities: ['oil 7>6'], gained: [], lost: [] });
});

test('it tells what came on offer and what went', async () => {
  const commands = { open: (s) => void (s.ajar = true), shut: () => no() };
  const offers = (s, name) => s.ajar === (name === 'shut');
  const effects = await effectsOf({ ajar: false }, commands, ['open'], { offers });
  expect(effects).toMatchObject({ offered: [{ kind: 'shut' }], withdrawn: [{ kind: 'open' }] });
});
