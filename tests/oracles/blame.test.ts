// What is the game's bug, what is the test's mistake, and what is neither.
import { hunt, play } from 'gametask';
import { expect, test } from 'vitest';
import { folder, hunted, no, played, said, toy } from './toy.ts';

const balloons = (tally, { first, needs }) => {
  const counters = [{ [tally]: 0 }, { progress: 0 }];
  const quest = Object.assign({ target: 4, completed: false }, ...(first ? counters : counters.reverse()));
  return toy(
    { quest },
    {
      pop: ({ quest }) => {
        if (quest.completed) return no();
        if (++quest.progress < needs) return 'Pop.';
        Object.assign(quest, { completed: true, [tally]: quest[tally] + 1 }, needs === 4 && { progress: 0 });
        return 'Well done.';
      },
    },
  );
};

test.each(
  ['completions', 'completedCount', 'doneCount', 'killsEver'].flatMap((tally) => [
    [tally, true],
    [tally, false],
  ]),
)('a repeatable quest that clears its counter and raises %s is healthy (listed first: %s)', async (tally, first) => {
  const done = (s) => s.quest.completed;
  expect(said(await played({ game: balloons(tally, { first, needs: 4 }), done, suspect: ['count'] }))).toEqual([]);
  expect(said(await played({ game: balloons(tally, { first, needs: 2 }), done, suspect: ['count'] }))).toEqual([
    'suspected count',
  ]);
});

test('a reward is paid twice whatever the verb, and a wage that completes a quest in passing is none', async () => {
  const pay = (s) => void Object.assign(s, { credits: s.credits + 50, contracts: [{ id: 'purge', state: 'done' }] });
  const asking = { suspect: ['double-reward'] };
  const first = { credits: 6, contracts: [{ id: 'purge', state: 'active' }] };
  expect(said(await hunted(toy(first, { 'report purge': pay }), asking))).toContain('suspected double-reward');
  const work = (s) => (s.credits > 100 ? pay(s) : void (s.credits += 50));
  expect(said(await hunted(toy(first, { work }), asking))).not.toContain('suspected double-reward');
});

test('a key that vanishes in a room called "hold" is a dead end', async () => {
  const move = (from, to) => (s) => (s[from].length > 0 ? void s[to].push(s[from].pop()) : no());
  const game = toy(
    { floor: { hold: ['keycard'] }, inventory: [], open: false },
    {
      'take keycard': (s) => move('hold', 'bag')({ hold: s.floor.hold, bag: s.inventory }),
      'drop keycard': (s) => move('bag', 'void')({ bag: s.inventory, void: [] }),
      'open door': (s) => (s.inventory.length > 0 ? void (s.open = true) : no('The door needs a keycard.')),
    },
  );
  expect(said(await played({ game, done: (s) => s.open }))).toContain('suspected stuck');
});

const purse = toy({ gold: 1 }, { earn: (s) => void s.gold++ });
const tried = (task) => play({ game: purse, goal: 'earn', done: (s) => s.gold > 3, ...task }, { root: folder() });

test("a misspelt field in a rule is the test's error, and a missing one is the game's bug", async () => {
  expect(await tried({ always: { solvent: (s) => s.glod >= 0 } })).toMatchObject({
    verdict: 'error',
    error: {
      message: expect.stringContaining(
        'always "solvent" reads glod, which the state does not have; did you mean "gold"?',
      ),
    },
  });
  expect((await tried({ always: { alive: (s) => s.health > 0 } })).verdict).toBe('bug');
});

test('giving up names a field that `done` reads in vain', async () => {
  const run = await tried({ done: (s) => s.coins > 3, budget: { actions: 10 } });
  expect(run).toMatchObject({ verdict: 'gave-up', notes: [expect.stringContaining('done reads coins')] });
});

test('a hunt in which the game accepts nothing does not pass', async () => {
  const run = await hunt({ game: toy({}, { knock: () => no() }), budget: { actions: 50 } }, { root: folder() });
  expect(run).toMatchObject({ verdict: 'error', error: { message: expect.stringContaining('refused all') } });
});
