import { createAgent } from 'gametask';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { cellar, HOLDERS, tiny, vault } from './fixtures/shapes.js';
import { quest } from './support.ts';

const counter = (format, from = 0) => {
  let issued = from;
  return () => format(++issued);
};
const repeating = (format) => counter((number) => format(((number - 1) % 3) + 1));
const letters = (alphabet) => {
  const random = seededRandom(5);
  return () => Array.from({ length: 6 }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
};

async function recordedOn(before) {
  const task = quest();
  expect((await task.run({}, before)).storedRoute.saved).toBe(true);
  return task;
}

describe('ids', () => {
  const styles = {
    'a counter': () => counter((number) => `rat-${number}`),
    numbers: () => counter(Number),
    letters: () => letters('abcdefghijkl'),
    'letters and some digits': () => letters('abcdefghijk7'),
  };
  const cases = Object.keys(HOLDERS)
    .flatMap((holder) => Object.keys(styles).map((style) => [style, holder]))
    // Nothing ties these to anything: a table's keys are not numbers, and a bare word may be no id at all.
    .filter(([style, holder]) => !(holder === 'a table' && style === 'numbers'))
    .filter(([style, holder]) => holder !== 'a list of ids' || style === 'a counter');

  test.each(cases)('that are new in each game are followed, and not stored: %s, in %s', async (style, holder) => {
    const options = cellar({ nextId: styles[style](), holder });
    const task = await recordedOn(options);
    expect(JSON.parse(task.text())).not.toHaveProperty('hint');
    for (const step of JSON.parse(task.text()).steps) expect(step.do.target).toMatch(/^rats?$/i);
    for (let again = 0; again < 4; again++) {
      expect(await task.inCi({}, options)).toMatchObject({
        storedRoute: { status: 'followed' },
        actionsBy: { route: 4 },
      });
    }
  });

  test.each(Object.keys(HOLDERS).slice(0, 3))('that an update changed are followed, in %s', async (holder) => {
    const task = await recordedOn(cellar({ nextId: repeating((number) => `r${number}`), holder }));
    for (const format of [(number) => `e_${number}0`, (number) => `r${number + 1}`]) {
      expect((await task.inCi({}, cellar({ nextId: repeating(format), holder }))).verdict).toBe('passed');
    }
  });

  test('do not let another rat stand in for one that is still there and out of reach', async () => {
    const ids = () => repeating((number) => `r${number}`);
    const task = await recordedOn(cellar({ nextId: ids() }));
    const outOfReach = JSON.parse(task.text()).steps[0].do.target;
    expect((await task.inCi({}, cellar({ nextId: ids(), outOfReach }))).verdict).toBe('stale');
  });
});

test('a pop-up that swallows actions without refusing them is closed', async () => {
  const counting = (popUpAt) => ({
    game: tiny(
      () => ({ stage: 'a', advert: false }),
      (state) => [
        [
          { kind: 'leave', from: state.stage },
          () => {
            if (state.advert) return;
            state.stage += 'a';
            state.advert = state.stage.length === popUpAt;
          },
        ],
        ...(state.advert ? [[{ kind: 'close' }, () => Object.assign(state, { advert: false })]] : []),
      ],
    ),
    goal: 'get to the fourth stage',
    done: ({ stage }) => stage.length === 4,
  });
  const run = await (await recordedOn(counting(0))).inCi({}, counting(2));
  expect([run.verdict, run.storedRoute.absorbed[0]]).toEqual([
    'passed',
    'step 2, "leave aa": first "close", for a pop-up',
  ]);
});

test('a route whose keys a formatter has sorted is sent as the game offers it', async () => {
  const task = await recordedOn({});
  const sorted = (_, value) => (value?.kind ? Object.fromEntries(Object.entries(value).sort()) : value);
  task.edit((text) => JSON.stringify(JSON.parse(text), sorted));
  expect(await task.inCi()).toMatchObject({ verdict: 'passed', notes: [] });
});

test('a route that the time ran out on before its check is not written', async () => {
  const task = quest();
  const host = { deadline: performance.now() + 100_000 };
  const now = vi.spyOn(Object.getPrototypeOf(performance), 'now');
  onTestFinished(() => now.mockRestore());
  const onStep = ({ state }) => state.bag.includes('crown') && now.mockReturnValue(host.deadline);
  const run = await task.run({}, {}, { ...host, onStep });
  expect([run.verdict, task.files(), run.notes.join()]).toEqual([
    'passed',
    [],
    expect.stringContaining('before its route was checked'),
  ]);
});

describe('a regression is not absorbed', () => {
  test.each([
    ['a toll that looks like a pop-up', { toll: true }, /"pay" does more than close a pop-up/, 'added pay'],
    ['a lone button that wins in place of the last step', { smash: true }, /"smash" does more/, 'added smash'],
    ['a step that only uses up food', { deadLever: true, hunger: true }, /"pull", had no effect/, 'removed pull'],
    ['a step that no longer does anything', { deadLever: true }, /"pull", had no effect/, 'removed pull'],
  ])('%s', async (_, build, reason, line) => {
    const { verdict, storedRoute } = await (await recordedOn(vault())).inCi({}, vault(build));
    expect([verdict, storedRoute.repair?.reason]).toEqual(['stale', expect.stringMatching(reason)]);
    expect(storedRoute.repair.diff.map(({ change, text }) => `${change} ${text}`)).toContain(line);
  });

  test('a choice that comes up between the repeats of a step', async () => {
    const rowing = (asks) => ({
      game: tiny(
        () => ({ strokes: 0, asked: false, gold: 9 }),
        (state) =>
          state.asked
            ? [[{ kind: 'bribe' }, () => Object.assign(state, { asked: false, gold: 0 })]]
            : [[{ kind: 'row' }, () => Object.assign(state, { asked: ++state.strokes === 1 && asks })]],
      ),
      goal: 'row across',
      done: ({ strokes }) => strokes === 3,
    });
    const { verdict, storedRoute } = await (await recordedOn(rowing(false))).inCi({}, rowing(true));
    expect([verdict, storedRoute.repair.reason]).toEqual(['stale', expect.stringContaining('"bribe" does more')]);
  });

  test('but a gift that must be claimed is', async () => {
    expect((await (await recordedOn(vault())).inCi({}, vault({ gift: true }))).verdict).toBe('passed');
  });

  test('even where bad luck now and then ends a game before it', async () => {
    let picks = 0;
    const task = await recordedOn(vault());
    const run = await task.inCi({}, vault({ lateTrouble: true, lucky: () => ++picks % 5 !== 2 }));
    expect(run.verdict).toBe('stale');
  });
});

describe('a healthy game whose chance ignores the seed', () => {
  test('is not stale after a run of bad luck', async () => {
    let picks = 0;
    const task = await recordedOn(vault());
    expect((await task.inCi({}, vault({ lucky: () => ++picks > 9 }))).verdict).toBe('passed');
  });

  test('leaves only a hint in a scripted test, which has no second try', async () => {
    let picks = 0;
    const { game, goal, done } = vault({ lucky: () => ++picks % 12 !== 0 });
    const task = quest();
    const agent = createAgent(task.host());
    await (await agent.start(game)).play(goal, { done });
    await agent.end();
    expect(JSON.parse(task.text()).hint).toBe(true);
  });
});
