import { describe, expect, test } from 'vitest';
import { solve, taskOf, triggeredBy } from '../../examples/catalogue.ts';
import { realmCatalogue as realm } from '../../examples/realm/catalogue.ts';
import { UPDATE_NAMES } from '../../examples/realm/content/updates.ts';
import { steady } from './helpers.ts';

const STEPS = { simple: [8, 12], medium: [17, 24], hard: [21, 60] };

function replay(build, task, route) {
  const engine = realm.engine(build);
  engine.reset({ seed: 1, setup: task.setup });
  return route.map((action) => steady(engine.act(action)));
}

test.each(realm.tasks)('$name can be done on 30 seeds, in about as many steps as its size says', (task) => {
  const lengths = Array.from({ length: 30 }, (_, seed) => solve(realm, task, { seed }).length).sort((a, b) => a - b);
  expect(lengths[15]).toBeGreaterThanOrEqual(STEPS[task.size][0]);
  expect(lengths[15]).toBeLessThanOrEqual(STEPS[task.size][1]);
});

describe('later builds', () => {
  const changes = [...realm.updates, ...realm.regressions];

  test('are all in the catalogue', () => {
    expect(changes.map(({ name }) => name)).toEqual(UPDATE_NAMES);
  });

  test.each(changes)('$name changes the route of its task and leaves every task possible', ({ name, task }) => {
    const touched = taskOf(realm, task);
    const route = solve(realm, touched);
    const build = { updates: [name] };
    const outcome = (steps) => steps.map(({ text, rejected }) => ({ text, rejected }));
    expect(outcome(replay(build, touched, route))).not.toEqual(outcome(replay({}, touched, route)));
    for (const each of realm.tasks) expect(solve(realm, each, { build }).length).toBeGreaterThan(0);
  });

  test.each(realm.regressions)('$name breaks the old route, and the side channel says so', ({ name, task }) => {
    const touched = taskOf(realm, task);
    const route = solve(realm, touched);
    const build = { updates: [name] };
    expect(touched.done(replay(build, touched, route).at(-1).state)).toBe(false);
    expect(triggeredBy(realm, build, { seed: 1, setup: touched.setup }, route)).toEqual([name]);
  });
});
