import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkMilestones, learnMilestones } from 'gametask';
import { describe, expect, test } from 'vitest';
import { quest, recorded, tempFolder } from '../routes/support.ts';

/** `'search'` is a click that leads to that screen; anything else is a whole step. */
const trace = (...steps) => [
  { state: { screen: 'launch', time: 1 } },
  ...steps.map((step, at) =>
    typeof step === 'string' ? { action: `click ${step}`, state: { screen: step, time: at * 7 } } : step,
  ),
];
const PASSING = [
  trace('loading', 'main', 'search', 'results'),
  trace('main', 'menu', 'search', 'results'),
  trace('main', 'search', 'spinner', 'results'),
];

async function learned() {
  const root = tempFolder();
  const { milestones } = await learnMilestones(PASSING, 'm.json', { root });
  return { root, milestones, check: (source) => checkMilestones(source, 'm.json', root) };
}

describe('from traces', () => {
  test('keeps the essential states, and allows others between them', async () => {
    const { milestones, check } = await learned();
    expect(milestones.map(({ name }) => name)).toEqual(['screen is main', 'screen is search', 'screen is results']);
    expect(await check(trace('update', 'main', 'help', 'main', 'search', 'results'))).toMatchObject({
      passed: true,
      coverage: 1,
    });
  });

  test('an index names what stands there now, also when the list has shifted', async () => {
    const root = tempFolder();
    const file = { version: 1, milestones: [{ name: 'seven is first', when: { 'queue[0]': 7 } }], end: {} };
    writeFileSync(join(root, 'm.json'), JSON.stringify(file));
    const served = (queue) => [{ state: { queue: [5, 7, 8, 9] } }, { action: 'serve', state: { queue } }];
    expect((await checkMilestones(served([7, 8, 9]), 'm.json', root)).passed).toBe(true);
    expect((await checkMilestones(served([8, 9]), 'm.json', root)).passed).toBe(false);
  });

  const atMain = { screen: 'main' };
  test.each([
    ['a skipped state', trace('main', 'results'), 'game', /reach the end without "screen is search"/],
    ['the wrong order', trace('search', 'main', 'results'), 'game', /out of order/],
    [
      'a refusal',
      trace('main', 'search', { action: 'click results', state: { screen: 'search' }, rejected: true }),
      'game',
      /refused at step 3/,
    ],
    ['a click that does nothing', trace('main', { action: 'click search', state: atMain }), 'game', /did not follow/],
    ['a missing button', trace('main', 'search').map((step) => ({ ...step, actions: [] })), 'game', /not on offer/],
    ['a logged error', trace({ action: 'click main', state: atMain, errors: ['TypeError'] }), 'game', /TypeError/],
    ['an early stop', trace('main', 'search'), 'agent', /could have tried "click results"/],
    ['a wrong click', trace('main', 'settings'), 'agent', /could have tried "click search"/],
    ['leaving the end', trace('main', 'search', 'results', 'main'), 'agent', /undid it at step 4/],
  ])('%s fails, and says whose fault it is', async (_, steps, on, evidence) => {
    const { passed, blame } = await (await learned()).check(steps);
    expect([passed, blame.on]).toEqual([false, on]);
    expect(blame.evidence).toMatch(evidence);
  });

  test('reports coverage, what is missing and whether the end matches', async () => {
    const result = await (await learned()).check(trace('main', 'results'));
    expect(result).toMatchObject({ coverage: 2 / 3, missing: ['screen is search'], endMatches: true });
  });

  test('what the traces did in different orders is required in any order', async () => {
    const root = tempFolder();
    const flags = (...names) => [
      { state: {} },
      ...names.map((action, at) => ({
        action,
        state: Object.fromEntries(names.slice(0, at + 1).map((name) => [name, true])),
      })),
    ];
    await learnMilestones([flags('red', 'blue', 'green', 'won'), flags('green', 'blue', 'red', 'won')], 'm.json', {
      root,
    });
    expect((await checkMilestones(flags('blue', 'red', 'green', 'won'), 'm.json', root)).passed).toBe(true);
    expect((await checkMilestones(flags('red', 'green', 'won'), 'm.json', root)).missing).toEqual(['blue is true']);
  });

  test('an item that one step hands over and another takes is essential, and loot is not', async () => {
    const root = tempFolder();
    const errand = (letter, loot) => [
      { state: { quest: 'open', bag: [] } },
      { action: 'accept', state: { quest: 'active', bag: letter } },
      { action: 'search', state: { quest: 'active', bag: [...letter, ...loot] } },
      { action: 'deliver', state: { quest: letter.length > 0 ? 'done' : 'active', bag: loot } },
    ];
    const lucky = errand(['letter'], ['scarf']);
    const { milestones } = await learnMilestones([lucky, lucky], 'm.json', { root });
    expect(milestones.map(({ name }) => name)).toEqual(['bag has letter', 'quest is active', 'quest is done']);
    expect((await checkMilestones(errand([], []), 'm.json', root)).blame.on).toBe('game');
  });

  test('reads JSON and JSON Lines, with a BOM and CRLF', async () => {
    const { root, check } = await learned();
    writeFileSync(
      join(root, 'a.jsonl'),
      `\ufeff${PASSING[0].map((step) => JSON.stringify(step)).join('\r\n')}\r\n\r\n`,
    );
    writeFileSync(join(root, 'm.json'), `\ufeff${readFileSync(join(root, 'm.json'), 'utf8').replaceAll('\n', '\r\n')}`);
    expect((await check('a.jsonl')).passed).toBe(true);
  });

  test('takes null for what a step lacks and accents in either form, and names a bad line', async () => {
    const root = tempFolder();
    const steps = [
      { action: null, text: null, state: { screen: 'a' } },
      { action: 'go', state: { screen: 'Höfe' } },
    ];
    await learnMilestones([steps, steps], 'm.json', { root });
    const lines = steps.map((step) => JSON.stringify(step).normalize('NFD')).join('\n');
    writeFileSync(join(root, 'A.JSONL'), lines);
    expect((await checkMilestones('A.JSONL', 'm.json', root)).passed).toBe(true);
    writeFileSync(join(root, 'A.JSONL'), `${lines}\n{`);
    await expect(checkMilestones('A.JSONL', 'm.json', root)).rejects.toThrow('line 3');
  });

  test('refuses what it cannot learn from, and keeps the file that is there', async () => {
    const { root, check } = await learned();
    const learn = (sources, file = 'new.json') => learnMilestones(sources, file, { root });
    await expect(learn(PASSING.slice(0, 1))).rejects.toThrow('from 2 to 10 passing traces, not from 1 trace');
    await expect(learn(PASSING, 'm.json')).rejects.toThrow('m.json is already there');
    await expect(learn([trace('a'), trace('b')])).rejects.toThrow('nothing in common');
    await expect(learn([PASSING[0], trace({ state: {}, errors: ['boom'] })])).rejects.toThrow(
      'trace 2 is not a passing trace',
    );
    await expect(learn([PASSING[0], [{ action: 'go' }]])).rejects.toThrow('[0].state');
    await expect(learn([PASSING[0], 'gone.json'])).rejects.toThrow('gone.json cannot be read as a trace');
    writeFileSync(join(root, 'm.json'), '{"version":1,"milestones":[{"name":"x","wen":{"a":1}}]}');
    await expect(check(PASSING[0])).rejects.toThrow('m.json: milestones[0]: unknown key "wen"; did you mean "when"?');
  });
});

describe('in a task', () => {
  const accepted = {
    version: 1,
    milestones: [
      { name: 'has the sword', when: { 'bag[sword]': 'sword' }, by: ['take sword'], given: { room: 'armoury' } },
      { name: 'the ogre is dead', when: { kills: { atLeast: 1 } } },
    ],
  };
  async function withMilestones() {
    const task = await recorded();
    writeFileSync(task.files()[0].replace('.json', '.milestones.json'), JSON.stringify(accepted));
    return task;
  }

  test('a repair that keeps them passes, and one that skips one is a bug and is not saved', async () => {
    const task = await withMilestones();
    expect(await task.run({ swordIn: 'cellar' })).toMatchObject({ verdict: 'passed', milestones: { passed: true } });
    const text = task.text();
    const run = await task.run({ noSword: true });
    expect(run).toMatchObject({ verdict: 'bug', milestones: { missing: ['has the sword'], blame: { on: 'game' } } });
    expect(run.findings).toMatchObject([{ kind: 'milestone', status: 'confirmed' }]);
    expect(task.text()).toBe(text);
  });

  test('a player that runs out of actions is no bug, and is told apart from a crash', async () => {
    const task = await withMilestones();
    expect(await task.run({}, { budget: { actions: 2 } })).toMatchObject({
      verdict: 'gave-up',
      milestones: { blame: { on: 'agent' } },
    });
    expect((await task.run({ crash: true })).milestones.blame.on).toBe('game');
  });

  test('a path that the state does not have is not blamed on the game', async () => {
    const task = await withMilestones();
    writeFileSync(task.files()[1], JSON.stringify(accepted).replace('"kills"', '"kils"'));
    expect((await task.run()).milestones.blame).toEqual({
      on: 'unknown',
      evidence: expect.stringContaining('never held kils'),
    });
  });

  test('a file that the settings name must exist', async () => {
    expect((await quest().run({}, { milestones: 'none.json' })).error.message).toContain('none.json does not exist');
  });

  test('Runs are traces too', async () => {
    const task = quest();
    const live = { routes: { enabled: false } };
    await learnMilestones([await task.run({}, live), await task.run({ jammed: true }, live)], 'm.json', task);
    expect((await task.run({ newIds: true }, { ...live, milestones: 'm.json' })).verdict).toBe('passed');
    expect((await checkMilestones(await task.run({ noSword: true }, live), 'm.json', task.root)).passed).toBe(false);
  });
});
