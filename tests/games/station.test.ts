import { describe, expect, test } from 'vitest';
import { solve, taskOf, triggeredBy } from '../../examples/catalogue.ts';
import { script } from '../../examples/station/bugs.ts';
import { stationCatalogue as station } from '../../examples/station/catalogue.ts';

const SEEDS = [1, 2, 3, 4, 5];
const STEPS = { simple: [7, 14], medium: [15, 25], hard: [30, 70] };

function observe(build, actions, seed = 1) {
  const engine = station.engine(build);
  return [engine.reset({ seed }), ...actions.map((action) => engine.act(action))];
}

function outcome(build, actions) {
  try {
    return observe(build, actions);
  } catch (error) {
    return error;
  }
}

describe.each(station.tasks)('task $name', (task) => {
  test('is solved in as many steps as its size says', () => {
    for (const seed of SEEDS) {
      const { length } = solve(station, task, { seed });
      expect(length).toBeGreaterThanOrEqual(STEPS[task.size][0]);
      expect(length).toBeLessThanOrEqual(STEPS[task.size][1]);
    }
  });

  test('is solved after every harmless update', () => {
    for (const { name } of station.updates)
      expect(solve(station, task, { build: { updates: [name] } })).not.toEqual([]);
  });
});

test.each(station.bugs)('bug $name shows at the end of its repro, which has no spare action', ({ name, repro }) => {
  const build = { bugs: [name] };
  expect(triggeredBy(station, build, { seed: 1 }, repro)).toEqual([name]);
  expect(outcome(build, repro)).not.toEqual(outcome({}, repro));
  expect(outcome(build, repro.slice(0, -1))).toEqual(outcome({}, repro.slice(0, -1)));
  expect(JSON.stringify(outcome(build, repro))).not.toContain(name);
  for (const index of repro.keys())
    expect(triggeredBy(station, build, { seed: 1 }, repro.toSpliced(index, 1))).toEqual([]);
});

test.each([...station.updates, ...station.regressions])('$name breaks the old route', ({ name, task }) => {
  const goal = taskOf(station, task);
  expect(goal.done(observe({ updates: [name] }, solve(station, goal)).at(-1).state)).toBe(false);
});

const SCRAP = 'salvage scrap; salvage scrap';
const FILTER = 'fabricate plate; fabricate filter; go hub; go hydroponics; repair scrubber';
const OTHER_WAYS = {
  'workshop-hatch-jammed': `${SCRAP}; go hub; go hydroponics; salvage algae; go hub; go engineering; go workshop; ${FILTER}`,
  'keypad-dead': `${SCRAP}; salvage scrap; go hub; go workshop; fabricate prybar; go hub; use prybar; go bridge`,
  'algae-barren': `${SCRAP}; go hub; go market; buy algae; go hub; go workshop; ${FILTER}`,
  'plates-unsellable': `${'salvage scrap; '.repeat(15)}go hub; go market; ${'sell scrap; '.repeat(15)}buy chart`,
};

test.each(station.regressions)('regression $name leaves another way', ({ name, task }) => {
  const last = observe({ updates: [name] }, script(OTHER_WAYS[name])).at(-1);
  expect(taskOf(station, task).done(last.state)).toBe(true);
});

test('a misspelt bug is an error', () => {
  expect(() => station.engine({ bugs: ['nope'] })).toThrow('nope');
});

test('a saved game comes back, hidden contents included', () => {
  expect(station.engine().save).toBeUndefined();
  const engine = station.engine({ saves: true });
  engine.reset({ seed: 1 });
  const saved = engine.save();
  const playOn = () => script('open locker; take fuse').map((action) => engine.act(action));
  const first = playOn();
  engine.load(saved);
  expect(playOn()).toEqual(first);
});

test('nothing that the trader sells can be made into a profit', () => {
  const { blueprints, exchange } = station.engine().reset({ seed: 1 }).state;
  const cost = (item) =>
    exchange.asks[item] ??
    Object.entries(blueprints[item].inputs).reduce((sum, [input, n]) => sum + n * cost(input), 0) /
      blueprints[item].batch;
  for (const [item, bid] of Object.entries(exchange.bids)) expect(bid, item).toBeLessThan(cost(item));
});

test('the clean build keeps its design under random play', () => {
  const { always, actions: templates } = station.define();
  const unique = ['fuse', 'logbook', 'coolant', 'crystal'];
  const engine = station.engine({ saves: true });
  let random = 1;
  const pick = (values) => {
    random = (random * 48271) % 2147483647;
    return values[random % values.length];
  };
  const accepted = new Set();
  const broken = [];

  for (let seed = 1; seed <= 160; seed++) {
    // Starting part of the way along a route takes the fuzzing to the late game too.
    const route = solve(station, pick(station.tasks), { seed });
    let seen = engine.reset({ seed });
    for (const action of route.slice(0, pick([...route.keys()]) + 5)) seen = engine.act(action);

    for (let step = 0; step < 150 && !seen.over; step++) {
      const before = seen.state;
      const { kind, params = {} } = pick(templates);
      const action = { kind };
      for (const [param, source] of Object.entries(params)) {
        const offered = Array.isArray(source)
          ? source
          : source(before, { text: seen.text, nouns: [...unique, 'canister'] });
        action[param] = pick([...offered, ...offered, ...offered, pick(['constructor', '__proto__', null, -1, 2.5])]);
      }
      seen = engine.act(action);
      const { crew, grid, modules, systems, orders } = seen.state;
      const within = ({ level, capacity }) => level >= 0 && level <= capacity;
      const stocks = [
        crew.cargo,
        ...Object.values(modules).map((m) => m.deck),
        ...Object.values(engine.save().contents),
      ];
      const total = (item) => stocks.reduce((sum, stock) => sum + (stock[item] ?? 0), 0);
      const checks = {
        ...Object.fromEntries(Object.entries(always).map(([name, rule]) => [name, rule(seen.state)])),
        quiet: seen.errors.length === 0,
        refusal: !seen.rejected || JSON.stringify(seen.state) === JSON.stringify(before),
        gauges: within(crew.o2) && within(grid.battery),
        place: crew.module in modules,
        hatch: (modules.engineering.hatches.core === 'open') === grid.breakers.every(Boolean),
        orders: orders.every((order) => (order.stage === 'issued') === order.tally < order.quota),
        fuse: total('fuse') === systems.switchboard.faults,
        coolant: total('coolant') + total('regulator') === systems.reactor.faults,
        crystal: total('crystal') + total('transmitter') === systems.beacon.faults,
        logbook: total('logbook') === 1,
      };
      for (const [name, holds] of Object.entries(checks)) if (!holds) broken.push({ name, seed, action });
      if (!seen.rejected) accepted.add(kind);
    }
  }
  expect(broken).toEqual([]);
  expect(templates.map(({ kind }) => kind).filter((kind) => !accepted.has(kind))).toEqual(['acknowledge']);
});
