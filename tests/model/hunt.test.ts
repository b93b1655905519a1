import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { baseline, hunt, play, type Run } from 'gametask';
import { describe, expect, test } from 'vitest';
import { httpError } from '../support/model-server.ts';
import { mine, type Quirks } from './mine.ts';
import { serve, toyGame } from './support.ts';

const DEAR = { pickPrice: 5 };
const OVERPRICED = {
  title: 'a pick costs too much',
  sentence: 1,
  expect: 'delta(s => s.player.gold) === -4',
  confidence: 0.9,
};
const WHEN_BOUGHT = "action.kind === 'buy' && !refused";
const DETOUR = ['go mine', 'rest', 'go town', 'hum', 'buy pick', 'go mine', 'dig'];

/** Each answer is a plan, or makes one from the prompt. */
type Answer = unknown[] | ((prompt: string) => unknown[]);

async function huntMine(answers: Answer[], quirks: Quirks = {}, options = {}, rules: object[] = []) {
  const prompts: string[] = [];
  const { model, requests } = await serve(({ name, user }) => {
    if (name !== 'investigation') return { rules: name === 'rules' ? rules : [], withdraw: [] };
    const answer = answers[prompts.push(user) - 1] ?? [];
    return { notes: 'So far so good.', plan: typeof answer === 'function' ? answer(user) : answer };
  });
  const { game, root } = mine(quirks);
  const run = await hunt({ game, model, budget: { actions: 150 }, ...options }, { root });
  return { run, prompts, requests, root };
}

/** Accepts every proposed rule, and returns the committed ones. */
function accept(root: string): object[] {
  execFileSync(process.execPath, [resolve('dist/cli.js'), 'rules', 'accept', '--all'], { cwd: root });
  return JSON.parse(readFileSync(join(root, 'gametask.rules.json'), 'utf8')).rules;
}

const stepOf = (prompt: string, action: string) =>
  Number(new RegExp(`#(\\d+) (?:\\(.*\\) )?${action}`).exec(prompt)?.[1]);
const reporting =
  (action: string, ...claims: object[]) =>
  (prompt: string) =>
    claims.map((claim) => ({ op: 'report', step: stepOf(prompt, action), ...OVERPRICED, ...claim }));
const claimsIn = ({ findings }: Run) => findings.filter(({ title }) => /^the (?:model|game breaks)/.test(title));

describe('a hunt with a model', () => {
  test('takes turns with the search, and is told exact changes, new ground, and what is left and untested', async () => {
    const idle = { sentences: [4], title: 'rest heals', when: "action.kind === 'nap'", expect: 'false' };
    const { run, prompts, requests } = await huntMine([DETOUR], {}, {}, [idle]);
    expect(requests.map(({ name }) => name)).toEqual(['rules', 'investigation', 'investigation']);
    expect(requests[1]?.text).toContain('[1] A pick costs as much gold as a square has sides.');
    expect(prompts[0]).toMatch(
      /did something new:\n.*never applied: \w+ rest heals.*no rule has tested: 1 2 3 4.*Left: 49 calls/s,
    );
    expect(prompts[1]).toMatch(/So far so good.*dig: player\.hp 20→17, player\.ore 0→1/s);
    expect(run).toMatchObject({ verdict: 'passed', actionsBy: { model: 7 }, usage: { actions: 150 } });
  });

  test.each([50, 4])('sends back a rule that throws only in later play, with %i calls', async (modelCalls) => {
    const late = {
      sentences: [1],
      remember: "memory.kinds = (memory.kinds ?? '') + action.kind + ' '",
      when: "memory.kinds === 'go rest go hum buy go '",
      expect: 'after.no.such',
    };
    const { requests } = await huntMine([DETOUR, ['go town']], {}, { budget: { actions: 150, modelCalls } }, [late]);
    expect(requests.find(({ name }) => name === 'rule_review')?.user).toContain(
      'it reads after.no, which the state does not have',
    );
  });

  test('reports a claim that code upholds as a shrunk suspicion, and keeps it as a rule', async () => {
    const { run, prompts, root } = await huntMine(
      [DETOUR, (prompt) => [...reporting('buy', { when: WHEN_BOUGHT })(prompt), 'rest']],
      DEAR,
    );
    expect(prompts[2]).toMatch(/Reported as design-.*Found already.*a pick costs too much/s);
    expect(run.verdict).toBe('passed');
    expect(claimsIn(run)).toMatchObject([
      { status: 'suspected', repro: [{ kind: 'buy' }], observed: 'player.gold 10 -> 5', proof: { recurred: 3 } },
    ]);
    expect(run.documentedRules?.[0]).toMatchObject({ result: 'suspected', rules: [expect.any(String)] });
    expect(readFileSync(join(root, claimsIn(run)[0].reproFile), 'utf8')).toContain(OVERPRICED.expect);
  });

  test('keeps two claims about one sentence and action apart, even beside a confirmed bug', async () => {
    const always = { 'gold is even': (s) => s.player.gold % 2 === 0 };
    const other = { title: 'no receipt', expect: "text.includes('receipt')" };
    const { run } = await huntMine([['buy pick'], reporting('buy', {}, other)], DEAR, { always });
    expect(claimsIn(run).map(({ title }) => title)).toEqual([
      'the model suspects: a pick costs too much',
      'the model suspects: no receipt',
    ]);
  });

  test('reports nothing that code cannot see, and says why', async () => {
    const claims = {
      'is true at': { expect: 'after.player.hp === after.player.maxHp' },
      'to compare, write ===': { expect: 'hp = maxHp' },
      'which the state does not have': { expect: 'after.player.mana === 3' },
      'not sure enough': { expect: 'false', confidence: 0.4 },
      'no step #9999': { step: 9999 },
      '"when" is not true': { expect: 'false', when: 'refused' },
    };
    const { run, prompts } = await huntMine([['buy pick'], reporting('buy', ...Object.values(claims))]);
    for (const reason of Object.keys(claims)) expect(prompts[2]).toContain(reason);
    expect(claimsIn(run)).toEqual([]);
  });

  test.each([
    [true, []],
    [false, [{ title: expect.stringContaining('A pick costs'), claim: 'five, not four' }]],
  ])("judges a broken rule's suspicion (withdraw: %s)", async (withdraw, findings) => {
    const rule = { op: 'rule', sentence: 1, when: WHEN_BOUGHT, expect: OVERPRICED.expect };
    const judge = (prompt: string) => [
      { op: 'amend', id: /to judge.*\n(\S+)/.exec(prompt)?.[1], withdraw, title: 'five, not four' },
    ];
    const { run } = await huntMine([[rule, 'buy pick'], judge], DEAR);
    expect(claimsIn(run)).toMatchObject(findings);
  });

  describe('with two rules that one bug breaks', () => {
    const price = { op: 'rule', sentence: 1, when: WHEN_BOUGHT, expect: OVERPRICED.expect };
    const rest = { op: 'rule', sentence: 2, when: WHEN_BOUGHT, expect: 'after.player.gold === 6' };
    const idsIn = (prompt: string) => [...prompt.matchAll(/^(?:.*false\): )?(design-\w+) at/gm)].map(([, id]) => id);

    test.each([false, true])('a duplicate is reported once, and its rule is kept (withdraw: %s)', async (withdraw) => {
      const judge = (prompt: string) => {
        const [one, other] = idsIn(prompt);
        return [
          { op: 'amend', id: other, sameAs: one, withdraw },
          { op: 'amend', id: one, sameAs: other, withdraw },
        ];
      };
      const { run, root } = await huntMine([[price, rest, 'buy pick'], judge], DEAR);
      expect([claimsIn(run).length, accept(root).length]).toEqual([1, 2]);
    });

    test('one is reported even if a review calls both duplicates', async () => {
      const rules = [price, rest].map(({ sentence, when, expect }) => ({ sentences: [sentence], when, expect }));
      const { model, requests } = await serve(({ name, user }) => {
        if (name === 'investigation') return { plan: [] };
        return name === 'rules' ? { rules } : { duplicates: [...user.matchAll(/Rule (\w+),/g)].map(([, id]) => id) };
      });
      const { game, root } = mine(DEAR);
      const run = await hunt({ game, model, budget: { actions: 400 } }, { root });
      expect(requests.map(({ name }) => name)).toContain('rule_review');
      expect([claimsIn(run).length, accept(root).length]).toEqual([1, 2]);
    });

    test('a report stands for the suspicion of its own sentence, which is not flagged again', async () => {
      const report = (prompt: string) => [
        ...reporting('buy', { when: "action.item === 'pick' && !refused" })(prompt),
        { op: 'restart' },
        'buy pick',
      ];
      const { run, prompts, root } = await huntMine([[price, 'buy pick'], report], DEAR);
      const [{ id }] = claimsIn(run);
      expect([claimsIn(run).length, accept(root).length]).toEqual([1, 2]);
      expect(prompts[2]).toContain(`known ${id}`);
      expect(prompts[2]).not.toMatch(/FINDING|to judge/);
    });
  });

  test.each([
    ['a report', { when: WHEN_BOUGHT }, 2],
    ['a report that gives no rule', {}, 3],
  ])('that ends with %s makes a closing call only if it has something to judge', async (_, claim, calls) => {
    const sound = { sentences: [4], title: 'health is capped', expect: 'after.player.hp <= 20' };
    const { prompts } = await huntMine([['buy pick'], reporting('buy', claim)], DEAR, {}, [sound]);
    expect(prompts).toHaveLength(calls);
  });

  test.each([
    ['a wrong prize', 'design'],
    ['a crash', 'crash'],
  ])('leaves what finds %s again, where no search comes', async (_, kind) => {
    const code = [...'3141592653589793'];
    const safe = (isMended: boolean) =>
      toyGame(
        { typed: 0, gold: 0, box: null as { coins: number } | null },
        () => [...'0123456789'].map((key) => ({ kind: 'press', key })),
        (state, { key }) => {
          const progress = (hidden.get(state) ?? '') + key;
          hidden.set(state, progress);
          state.typed++;
          if (progress !== code.join('')) return;
          if (kind === 'crash' && !isMended) throw new Error('the hinge is undefined');
          state.box = { coins: isMended ? 5 : 50 };
        },
      );
    const hidden = new WeakMap<object, string>();
    // It has no sentence, and it throws wherever the box is shut.
    const claim = { op: 'report', title: 'too rich', when: 'after.typed === 16', expect: 'after.box.coins === 5' };
    const { model } = await serve(({ user }, index) => ({
      plan:
        [
          [{ op: 'restart', seed: 4 }, ...code.map((key) => `press ${key}`)],
          kind === 'crash' ? [] : [{ ...claim, step: Number(/#(\d+) press 3: .*box/.exec(user)?.[1]) }],
        ][index] ?? [],
    }));
    const { root } = mine();
    const budget = { actions: 200 };
    await hunt({ game: safe(false), model, budget }, { root });
    expect(accept(root)).toMatchObject([{ sentence: expect.stringContaining('Never again: '), plays: [{ seed: 4 }] }]);
    const again = (isMended: boolean) => hunt({ game: safe(isMended), budget, outputDir: `.${isMended}` }, { root });
    expect((await again(false)).findings).toContainEqual(expect.objectContaining({ kind, status: 'confirmed' }));
    expect((await again(true)).verdict).toBe('passed');
  });

  test('chooses a seed, sends a withdrawn action, and searches the sources, but nothing forbidden', async () => {
    const { root } = mine();
    writeFileSync(join(root, 'shop.js'), 'const PICK_PRICE = 5;\n');
    const force = (kind: string) => ({ op: 'force', action: { kind } });
    const plan = [
      { op: 'restart', seed: 7 },
      force('dig'),
      force('quit'),
      { op: 'search', query: 'pick price' },
      { op: 'screenshot' },
    ];
    const { run, prompts, requests } = await huntMine([plan], {}, { sources: [join(root, 'shop.js')] });
    expect(prompts[1]).toMatch(
      /seed 7.*dig: not on offer; REFUSED.*"quit" is forbidden.*shop\.js:1: const PICK_PRICE/s,
    );
    expect([run.verdict, requests[2]?.images.length]).toEqual(['passed', 1]);
  });

  test('shows a crash with its error and its finding, and goes on from just before it', async () => {
    const game = toyGame(
      { steps: 0 },
      ({ steps }) => [{ kind: 'walk' }, ...(steps === 40 ? [{ kind: 'trip' }] : [])],
      (state, { kind }) => {
        if (kind === 'trip') throw new Error('the floor is undefined');
        state.steps++;
      },
    );
    const { model, requests } = await serve((_, index) => ({ plan: index ? [] : ['walk x40', 'trip', 'walk'] }));
    await hunt({ game, model, budget: { actions: 300 } }, { root: mine().root });
    expect(requests[1]?.user).toMatch(/trip: CRASH: .*the floor is undefined; FINDING crash-.*put back.*steps 40→41/s);
  });

  test("may go back to where the project's routes end", async () => {
    const { game, root } = mine();
    const test = { file: join(root, 'mine.test.ts'), titles: ['dig'] };
    await play({ game, goal: 'dig', done: (s) => s.player.ore > 1, explore: 0 }, { root, test, update: 'new' });
    const { model, requests } = await serve(({ user }) => ({
      plan: [{ op: 'back', step: Number(/#(\d+), 4 actions in/.exec(user)?.[1]) }, 'dig'],
    }));
    await hunt({ game, model, budget: { actions: 60, modelCalls: 2 } }, { root });
    expect(requests[1]?.user).toMatch(/last plan did: #\d+ .*dig: .*player\.ore 2→3/);
  });

  test('keeps its last call for judging, and reads no docs in player mode', async () => {
    const { prompts, requests } = await huntMine(
      [DETOUR],
      {},
      { mode: 'player', budget: { actions: 150, modelCalls: 2 } },
    );
    expect(prompts.map((prompt) => prompt.includes('only report and amend'))).toEqual([false, true]);
    expect(requests.some(({ text }) => text.includes('a square'))).toBe(false);
  });

  test.each([
    [
      'talks nonsense',
      () => 'Hello there! '.repeat(9),
      { verdict: 'passed', modelUse: { leadLost: 1 }, usage: { actions: 60 } },
    ],
    ['goes down', () => httpError(401, 'no'), { verdict: 'error', error: { kind: 'model' } }],
  ])('that %s says so', async (_, script, outcome) => {
    const { game, root } = mine();
    expect(await hunt({ game, model: (await serve(script)).model, budget: { actions: 60 } }, { root })).toMatchObject(
      outcome,
    );
  });
});

test.each([
  [5, ['plan', 'verdict'], 1],
  [4, ['plan'], 0],
])('with a pick at %i gold, a task has its surprises judged', async (pickPrice, questions, suspicions) => {
  const { model, requests } = await serve(({ name, user }) => ({
    plan: name === 'plan' ? [`buy pick expect ${OVERPRICED.expect}`, 'go mine'] : reporting('buy', {})(user),
  }));
  const { game, root } = mine({ pickPrice });
  const run = await play(
    { game, goal: 'go to the mine', done: (s) => s.place === 'mine', model, explore: 20 },
    { root },
  );
  expect(requests.map(({ name }) => name)).toEqual(questions);
  expect([run.verdict, claimsIn(run).length]).toEqual(['passed', suspicions]);
});

test('a task that needs another plan has its surprise judged in that call', async () => {
  const { model, requests } = await serve(({ user }, index) => ({
    plan: index ? [...reporting('buy', {})(user), 'go mine'] : [`buy pick expect ${OVERPRICED.expect}`],
  }));
  const { game, root } = mine(DEAR);
  const run = await play({ game, goal: 'go in', done: (s) => s.place === 'mine', model, explore: 20 }, { root });
  expect([requests.map(({ name }) => name), claimsIn(run).length]).toEqual([['plan', 'plan'], 1]);
});

test("a baseline's differences get the model's opinion, which changes no verdict", async () => {
  const opinion = 'The docs side with what it did: a square has 4 sides.';
  const { model, requests } = await serve(({ user }, index) =>
    index ? httpError(401, 'no') : { plan: [{ op: 'amend', id: /(\S+): buy pick/.exec(user)?.[1], title: opinion }] },
  );
  const { root } = mine();
  const compare = (pickPrice: number) => {
    const game = { ...mine({ pickPrice }).game, profile: {} };
    return baseline(
      { game, model, title: 'mine', file: 'mine.json', budget: { actions: 60 }, pictures: false },
      { root, update: 'new' },
    );
  };
  expect([(await compare(4)).verdict, (await compare(4)).verdict, requests]).toEqual(['passed', 'passed', []]);
  expect(await compare(5)).toMatchObject({
    verdict: 'stale',
    differences: [{ claim: opinion }],
    usage: { modelCalls: 1 },
  });
  expect(requests[0]?.text).toMatch(/as a square has sides.*was: .*gold -4/s);
  expect(await compare(5)).toMatchObject({
    verdict: 'stale',
    notes: expect.arrayContaining([expect.stringContaining('not reviewed')]),
  });
});
