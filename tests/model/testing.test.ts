import { hunt, play, type Run } from 'gametask';
import { describe, expect, test } from 'vitest';
import { httpError, type Script } from '../support/model-server.ts';
import { mine, type Quirks, step } from './mine.ts';
import { serve } from './support.ts';

const EXPERIMENTS = [
  { rule: 1, fresh: true, steps: [step('buy pick', '', 'gold -= 4 and bag has pick')] },
  { rule: 2, fresh: false, steps: [step('go mine'), step('dig', '2 times', 'ore += 2')] },
  // True only with seed 1.
  { rule: 3, fresh: false, steps: [step('dig', '', 'pebbles += 1')] },
];
const OVERPRICED = { step: 1, rule: 1, title: 'a pick costs too much', expect: 'gold -= 4', confidence: 0.9 };

const designing =
  (...bugs: object[]): Script =>
  (_, index) =>
    index === 0 ? { experiments: EXPERIMENTS } : { bugs, experiments: [] };
const ofDesign = ({ findings }: Run) =>
  findings.filter(({ title }) => /^(?:the model|the game breaks|accepted check)/.test(title));
const results = ({ documentedRules }: Run) => documentedRules?.map(({ result }) => result);

async function huntMine(script: Script, quirks: Quirks = {}, options = {}) {
  const { model, requests } = await serve(script);
  const { game, root } = mine(quirks);
  const run = await hunt({ game, model, budget: { actions: 60 }, ...options }, { root });
  return { run, requests, root };
}

describe('the test designer', () => {
  test('runs batches, is shown exact changes, and says which rules were tested', async () => {
    const { run, requests } = await huntMine(designing());
    expect(run).toMatchObject({ verdict: 'passed', usage: { modelCalls: 2 }, actionsBy: { model: 5 } });
    expect(requests[0]?.text).toContain('[1] A pick costs as much gold as a square has sides.');
    expect(requests[1]?.user).toMatch(/#3 dig:.*player\.hp 20 -> 17/);
    expect(results(run)).toEqual(['held', 'held', 'held', 'untested']);
  });

  test('reports a bug that it upholds and that recurs, as a suspicion only', async () => {
    const { run, requests } = await huntMine(designing(OVERPRICED), { pickPrice: 5 });
    expect(requests[1]?.user).toContain('You expected player.gold -= 4, saw player.gold 10 -> 5');
    expect(run.verdict).toBe('passed');
    expect(ofDesign(run)).toMatchObject([
      {
        status: 'suspected',
        repro: [{ kind: 'buy' }],
        observed: 'player.gold 10 -> 5',
        proof: { attempts: 3, recurred: 3 },
      },
    ]);
    expect(results(run)?.[0]).toBe('suspected');
  });

  test.each([
    ['that the state does not bear out', OVERPRICED, 4],
    ['that it is unsure of', { ...OVERPRICED, confidence: 0.4 }, 5],
    ['at a step that never was', { ...OVERPRICED, step: 99 }, 5],
    ['about a value that does not exist', { ...OVERPRICED, expect: 'mana = 3' }, 5],
  ])('reports no bug %s', async (_, bug, pickPrice) => {
    expect(ofDesign((await huntMine(designing(bug), { pickPrice })).run)).toEqual([]);
  });

  test.each([
    [1, 'player.hp = player.maxHp', []],
    [1, 'hp = maxHp', []],
    [1, 'player.hp = "player.maxHp"', []],
    [1, 'player.hp = player.maxHp - 0', []],
    [1, 'player.hp = full', []],
    [1, 'place = player.home', []],
    [1, 'place = town', []],
    [1, 'place = mine', ['place "town"']],
    [3, 'player.hp >= player.maxHp', ['player.hp 17 with player.maxHp 20']],
    [3, 'hp = maxHp', ['player.hp 17 with player.maxHp 20']],
  ])('at step %i, judges "%s" by the values on both sides', async (at, claim, seen) => {
    const { run } = await huntMine(designing({ ...OVERPRICED, step: at, expect: claim }));
    expect(ofDesign(run).map(({ observed }) => observed?.replace(/ \(.*/, ''))).toEqual(seen);
  });

  test('is told why code could not see a bug, and may put that right', async () => {
    const answers = [
      { experiments: EXPERIMENTS },
      { bugs: [{ ...OVERPRICED, expect: 'cheaper' }] },
      { bugs: [OVERPRICED] },
    ];
    const { run, requests } = await huntMine((_, index) => answers[index], { pickPrice: 5 });
    expect(requests[2]?.user).toContain('Not reported: "a pick costs too much", since "cheaper" is no condition');
    expect([requests.length, ofDesign(run).length]).toEqual([3, 1]);
  });

  test('may expect a refusal, and is told what was on offer where a batch stopped', async () => {
    const steps = [step('dig', '', 'refused'), step('go mine'), step('dig', '', 'refused'), step('fly'), step('rest')];
    const { run, requests } = await huntMine((_, index) => ({ experiments: index ? [] : [{ rule: 2, steps }] }));
    expect(run.actionsBy.model).toBe(2);
    expect(requests[1]?.user).toContain(
      'Stopped: "fly" is not on offer. On offer then: go town | dig | rest | hit Rat#r',
    );
  });

  test('keeps its last call for judging', async () => {
    const budget = { actions: 60, modelCalls: 2 };
    const { run, requests } = await huntMine(() => ({ experiments: EXPERIMENTS }), {}, { budget });
    expect(requests[1]?.user).toContain('only judge');
    expect(run.actionsBy.model).toBe(5);
  });

  test('that goes down is an error', async () => {
    const { run } = await huntMine((_, index) => (index ? httpError(401, 'no') : { experiments: EXPERIMENTS }));
    expect(run).toMatchObject({ verdict: 'error', error: { kind: 'model' } });
  });

  test('reads no docs in player mode', async () => {
    const { requests } = await huntMine(designing(), {}, { mode: 'player' });
    expect(requests.map(({ text }) => text.includes('a square'))).toEqual([false, false]);
  });

  test('that talks nonsense leaves the hunt to code', async () => {
    const { run } = await huntMine(() => 'Hello!');
    expect(run).toMatchObject({ verdict: 'passed', usage: { modelCalls: 2 }, modelUse: { leadLost: 1 } });
    expect(run.usage.actions).toBeGreaterThanOrEqual(50);
  });
});

test.each([
  [5, ['plan', 'plan', 'verdict'], 1],
  [4, ['plan'], 0],
])('with a pick at %i gold, the judge is asked only about surprises', async (pickPrice, questions, suspicions) => {
  const way = [step('buy pick', '', 'gold -= 4'), step('go mine')];
  const { model, requests } = await serve(({ name }, index) =>
    name === 'plan' ? { plan: way.slice(index) } : { bugs: [OVERPRICED] },
  );
  const { game, root } = mine({ pickPrice });
  const run = await play(
    { game, goal: 'go to the mine', done: (s) => s.place === 'mine', model, explore: 20 },
    { root },
  );
  expect(requests.map(({ name }) => name)).toEqual(questions);
  expect([run.verdict, ofDesign(run).length]).toEqual(['passed', suspicions]);
});
