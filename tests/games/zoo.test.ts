import { expect, test } from 'vitest';
import { openSession } from '../../bench/players.ts';
import { zoo } from '../../bench/zoo/index.ts';

const label = (action) => Object.values(action).join(' ');
const firstOf = (offered, ...labels) =>
  labels.map((start) => offered.find((a) => label(a).startsWith(start))).find(Boolean);

function scripted(script) {
  const lines = script.split(', ').flatMap((line) => {
    const [command, times = 1] = line.split(' x');
    return Array(Number(times)).fill(command);
  });
  return (_, offered, turn) => offered.find((action) => label(action) === lines[turn]);
}

// Games with too many states to search have a way written out.
const POLICIES = {
  escape: scripted(
    'examine rug, get hairpin, use hairpin desk, get matches, walk hall, examine portrait, examine lever, walk kitchen, ' +
      'examine pantry, get candle, use matches stove, walk cellar, use candle darkness, get pole, walk kitchen, walk hall, ' +
      'use pole hatch, walk attic, examine trunk, get crank, walk hall, walk study, use crank clock, get ice, walk hall, ' +
      'walk kitchen, use ice fire, get key, walk hall, use key gate',
  ),
  crafting: scripted(
    'mine res:log x8, craft item:plank x5, craft item:stick x3, craft item:bench, craft item:wood_pick, travel cave, ' +
      'mine res:stone x7, craft item:stone_pick, craft item:furnace, mine res:ore x3, craft item:ingot x3, ' +
      'craft item:iron_pick, mine res:gem',
  ),
  farm: (s, offered) =>
    firstOf(
      offered,
      'sell',
      'harvest',
      'plant',
      'water',
      s.plots.some((plot) => !plot.crop) ? 'buy' : 'sleep',
      'sleep',
    ),
  duel: (s, offered) => {
    if (s.foe.intent === 'smash') return firstOf(offered, 'command guard');
    return firstOf(offered, s.hero.HP <= 20 ? 'command elixir' : 'command fireball', 'command slash');
  },
  idle: (s, offered) => {
    const best = s.producers.findLast(({ cost, owned }) => cost <= s.cookies && owned < 5);
    return firstOf(offered, best ? `purchase ${best.key}` : s.cps > 0 ? 'tick' : 'click');
  },
};

async function follow(task, seed, policy) {
  const session = await openSession({ ...task, seed });
  let step = await session.reset();
  while (!task.done(step.state) && !step.over && step.number < 300) {
    step = await session.step(policy(step.state, session.offered(), step.number), { by: 'script' });
  }
  return task.done(step.state) ? step.number : undefined;
}

const COUNTERS = ['steps', 'moveCount', 'Presses'];

async function search(task, seed) {
  const { game, done } = task;
  const session = await openSession({ ...task, seed });
  const seen = new Set();
  const routes = [[]];
  while (routes.length > 0) {
    // Every win at cards is about as long, so going deep finds one soonest.
    const route = game.name === 'cards' ? routes.pop() : routes.shift();
    let step = await session.reset();
    for (const action of route) step = await session.step(action, { by: 'script' });
    if (done(step.state)) return route.length;
    const key = JSON.stringify(step.state, (name, value) => (COUNTERS.includes(name) ? 0 : value));
    if (step.over || seen.has(key)) continue;
    seen.add(key);
    routes.push(
      ...session
        .offered()
        .toReversed()
        .map((action) => [...route, action]),
    );
  }
}

const SEEDED = ['cards', 'duel', 'lights'];

test.each(zoo)('$game.name can be won with the actions on offer, and not in a few', async (task) => {
  const { name } = task.game;
  for (const seed of SEEDED.includes(name) ? [1, 2, 3, 4, 5] : [1]) {
    const steps = await (POLICIES[name] ? follow(task, seed, POLICIES[name]) : search(task, seed));
    expect(steps, `seed ${seed}`).toBeGreaterThanOrEqual(5);
  }
});

test('the duel is lost by attacking alone', async () => {
  const duel = zoo.find(({ game }) => game.name === 'duel');
  const attack = (_, offered) => firstOf(offered, 'command fireball', 'command slash');
  expect(await follow(duel, 1, attack)).toBeUndefined();
});
