import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { taskOf, triggeredBy } from '../../examples/catalogue.ts';
import { script } from '../../examples/realm/bugs.ts';
import { realmCatalogue as realm } from '../../examples/realm/catalogue.ts';
import { createRealm } from '../../examples/realm/realm.ts';
import { monkey, steady } from './helpers.ts';

const names = realm.bugs.map(({ name }) => name);

function outcome(bugs, start, actions) {
  const game = createRealm({ bugs });
  game.reset(start);
  try {
    const last = actions.map((action) => game.act(action)).at(-1);
    return last instanceof Promise ? 'hang' : steady(last);
  } catch {
    return 'crash';
  }
}

test.each(realm.bugs)('the repro of $name triggers it at its last step, and only on that build', (bug) => {
  const start = { seed: 1, setup: taskOf(realm, bug.task).setup };
  const build = { bugs: [bug.name] };
  expect(triggeredBy(realm, build, start, bug.repro)).toEqual([bug.name]);
  expect(triggeredBy(realm, build, start, bug.repro.slice(0, -1))).toEqual([]);
  expect(triggeredBy(realm, {}, start, bug.repro)).toEqual([]);

  const seen = outcome(build.bugs, start, bug.repro);
  const clean = outcome([], start, bug.repro);
  expect(clean).toHaveProperty('state');
  if (bug.kind === 'crash' || bug.kind === 'hang') expect(seen).toBe(bug.kind);
  else expect(isDeepStrictEqual(seen, clean)).toBe(bug.kind === 'slow');
});

test('a build with every bug looks like the clean one until the side channel reports a trigger', () => {
  let compared = 0;
  for (let seed = 0; seed < 90; seed++) {
    const [clean, buggy] = [createRealm(), createRealm({ bugs: names.filter((name) => name !== 'slow-mine') })];
    const choose = monkey(seed);
    let expected = clean.reset({ seed });
    let seen = buggy.reset({ seed });
    for (let step = 0; step < 100 && !expected.over && buggy.triggered().length === 0; step++) {
      expect(JSON.stringify(steady(seen))).toBe(JSON.stringify(steady(expected)));
      compared++;
      const action = choose(expected);
      expected = clean.act(action);
      try {
        seen = buggy.act(action);
      } catch {
        expect(buggy.triggered()).not.toEqual([]);
      }
    }
  }
  expect(compared).toBeGreaterThan(1000);
});

test('the potion that hangs on the quick bar works from the bag', () => {
  const healed = outcome(['quickbar-hang'], { seed: 1 }, script('move camp; wait; use potion'));
  expect(healed.text).toContain('You use Healing Potion');
});

test('an unknown name is refused with the known ones', () => {
  expect(() => createRealm({ bugs: ['cul-early'] })).toThrow(/no bug "cul-early".*cull-early/);
  expect(() => createRealm({ updates: ['x'] })).toThrow(/no update "x"/);
});
