import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatCondition,
  parseConditions,
  type StateCondition,
} from '../../packages/core/src/players/model/condition.ts';
import { valueNamed } from '../../packages/core/src/players/model/lookup.ts';
import { planSchema, tidyPlan } from '../../packages/core/src/players/model/plan.ts';

test.each([
  ['gold>=5', ['gold >= 5']],
  ['npcs[Bandit Chief].hp == 0 && zone is camp', ['npcs[Bandit Chief].hp = 0', 'zone = camp']],
  ['gold -= 4; bag has "salt and pepper" and not refused', ['gold -= 4', 'bag has "salt and pepper"', 'not refused']],
  ['hp low', ['hp = low']],
  ['hp is not low', ['hp != low']],
  ['金 += +2', ['金 += 2']],
  ['the door opens', []],
  ['gold > "plenty"', []],
  ['hp >= maxHp', ['hp >= maxHp']],
  ['hp >= maxHp - 1', []],
])('reads %s', (text, read) => {
  expect(parseConditions(text).map(formatCondition)).toEqual(read);
});

test('a condition reads back as it is written', () => {
  const path = fc.stringMatching(/^[a-z]{5,8}(\.[a-z]{1,5}|\[[A-Z][a-z]{1,5}\]){0,3}$/);
  const condition = fc.oneof(
    fc.record({ path, op: fc.constantFrom('=', '!=', '<', '<=', '>', '>=', '+='), value: fc.integer() }),
    fc.record({
      path,
      op: fc.constantFrom('=', '!=', 'has', 'lacks'),
      value: fc.string({ maxLength: 20 }).filter((text) => !/ {2}/.test(text)),
    }),
  ) as fc.Arbitrary<StateCondition>;
  const property = fc.property(fc.array(condition, { maxLength: 4 }), (conditions) => {
    expect(parseConditions(conditions.map(formatCondition).join(' and '))).toEqual(conditions);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a path finds things by name, and nothing that is inherited', () => {
  const state = { npcs: [{ id: 'n7', name: 'Rat', hp: 3 }], byId: { e12: { type: 'Wolf', hp: 9 } } };
  const paths = [
    'npcs[rat].hp',
    'npcs[n7].hp',
    'npcs[0].hp',
    'byId.Wolf.hp',
    'npcs.length',
    'constructor',
    '__proto__',
  ];
  expect(paths.map((path) => valueNamed(state, path))).toEqual([3, 3, 3, 9, 1, undefined, undefined]);
});

test('any list under "plan" tidies into a valid plan', () => {
  const property = fc.property(fc.array(fc.jsonValue()), fc.jsonValue(), (plan, rules) => {
    expect(planSchema.safeParse(tidyPlan({ plan, rules, thought: rules })).success).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
