import { play } from 'gametask';
import { expect, test } from 'vitest';
import { serve } from '../model/support.ts';
import { DRAGON, ONCE, PRICE, shopProject } from './shop.ts';

const WAGE = { sentences: [2], title: 'work pays', when: "action.kind === 'work'" };
const DRAFTS = [
  { sentences: [1], ...PRICE },
  { ...WAGE, expect: 'coins go up' },
  { sentences: [3], ...ONCE },
  { sentences: [4], ...DRAGON },
  { sentences: [], title: 'luck is 1', expect: 'after.luck === 1' },
  { sentences: [], title: 'no debt', expect: 'after.money >= 0' },
];

test('rules are written, mended, tried, accepted, and then fail a build with no model', async () => {
  const { model, requests } = await serve(({ name, user }) => {
    if (name === 'rules') return { rules: DRAFTS };
    const wrong = /Rule (\w+), "luck is 1"/.exec(user)?.[1];
    return { withdraw: wrong ?? [], rules: wrong ? [{ ...WAGE, expect: 'delta(s => s.coins) === 2' }] : [] };
  });
  const { gametask, read } = await shopProject();
  const SHOP = '{"price":4}';
  const env = { SHOP, GAMETASK_MODEL: model.name, OPENAI_BASE_URL: model.baseURL };
  const written = await gametask(['rules', '--actions', '200'], env);

  expect(requests.map(({ name }) => name)).toEqual(['rules', 'rule_review']);
  expect(requests[0].text).toContain('[3] The gift can be claimed once');
  expect(requests[0].user).toMatch(/\{"kind":"work"\} text "Done."; coins \d+ -> \d+/);
  expect(requests[1].user).toContain('expect: "coins go up" is not a JavaScript expression');
  expect(requests[1].user).toContain('it reads after.money, which the state does not have');
  expect(requests.map(({ text }) => text).join()).not.toContain('swordfish');
  expect(written.exitCode).toBe(0);
  expect(written.stdout.replace(/\d+ actions/, 'N actions')).toMatchSnapshot();

  // The repro carries its rule, which is in no committed file.
  const repro = /gametask replay (\S+)/.exec(written.stdout)[1];
  expect((await gametask(['replay', repro], { SHOP })).stdout).toContain('Reproduced: the game breaks "A rope costs');

  const broken = /(\w+) {2}shop: proposed; the game BROKE it/.exec((await gametask(['rules', 'list'])).stdout)[1];
  expect((await gametask(['rules', 'accept', '--held', broken])).stdout).toBe(
    'Accepted 3 rules. Commit gametask.rules.json.',
  );
  expect(JSON.parse(read('gametask.rules.json')).rules[0]).toEqual({
    id: broken,
    game: 'shop',
    plays: [{ seed: 2, moves: [{ action: { kind: 'buy', item: 'rope' } }] }],
    doc: 'design.md',
    sentence: 'A rope costs 3 coins.',
    ...PRICE,
  });
  expect(await gametask(['rules', '--actions', '200'], { SHOP })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Bug: the game breaks'),
  });
  expect((await gametask(['rules', 'remove', broken])).stdout).toBe('Removed 1 rule from gametask.rules.json.');
  expect(requests).toHaveLength(2);
});

test("the project's routes are played first", async () => {
  const { gametask, shopWith, host, path } = await shopProject([
    { sentence: 'A gift is all.', when: 'after.coins === 9', expect: 'after.ropes === 0' },
  ]);
  const task = { game: shopWith(), goal: 'claim', done: (state) => state.coins === 9, explore: 0 };
  await play(task, { ...host, update: 'all', test: { file: path('shop.test.js'), titles: ['claim'] } });
  const { stdout } = await gametask(['rules', '--actions', '4']);
  expect(stdout).toContain('1 rule (1 accepted, 0 proposed): 1 applied, 0 broken.');
});
