import { baseline, hunt, play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { DESIGN, DRAGON, ONCE, PRICE, shopProject } from './shop.ts';

const price = { id: 'price', doc: 'design.md', sentence: 'A rope costs 3 coins.', ...PRICE };
const once = { doc: 'design.md', sentence: 'The gift can be claimed once', ...ONCE };
const dragon = { id: 'dragon', doc: 'design.md', sentence: 'A dragon guards the gate.', ...DRAGON };
const budget = { actions: 80 };

describe('an accepted rule', () => {
  test('fails a task, a hunt and a baseline, with no model', async () => {
    const { shopWith, host } = await shopProject([price]);
    const runsOf = async (game) => [
      await play({ game, goal: 'buy a rope', done: (state) => state.ropes > 0, explore: 0 }, host),
      await hunt({ game, budget }, host),
      await baseline({ game, title: 'the shop', file: 'baseline.json', budget }, host),
    ];
    for (const { verdict, findings } of await runsOf(shopWith({ price: 4 }))) {
      expect([verdict, findings.length]).toEqual(['bug', 1]);
      expect(findings[0]).toMatchObject({
        kind: 'design',
        title: 'the game breaks "A rope costs 3 coins."',
        expected: '"A rope costs 3 coins." in design.md, by rule price: after.coins === before.coins - 3',
        observed: 'coins 4 -> 0',
        repro: [{ kind: 'buy' }],
      });
    }
    expect((await runsOf(shopWith())).map(({ verdict }) => verdict)).toEqual(['passed', 'passed', 'passed']);
  });

  test('remembers each line of play apart, through returns and shrinking', async () => {
    const { shopWith, host } = await shopProject([once, dragon]);
    const healthy = await hunt({ game: shopWith(), budget }, host);
    expect(healthy.findings).toEqual([]);
    expect(healthy.documentedRules.map(({ result, rules }) => [result, rules?.length])).toEqual([
      ['untested', undefined],
      ['untested', undefined],
      ['held', 1],
      ['untested', 1],
      ['untested', undefined],
    ]);
    expect(healthy.notes).toContain('gametask.rules.json: 1 rule never applied: dragon "A dragon guards the gate."');
    const [finding] = (await hunt({ game: shopWith({ giftsAgain: true }), budget }, host)).findings;
    expect(finding).toMatchObject({ status: 'confirmed', proof: { attempts: 3, recurred: 3 } });
    expect(finding.repro.map(({ kind }) => kind).sort()).toEqual(['buy', 'claim', 'claim']);
  });

  test('whose sentence has changed is flagged, and fails nothing', async () => {
    const { shopWith, host, write } = await shopProject([{ ...price, sentence: 'A rope costs 3' }]);
    write('design.md', DESIGN.replace('3 coins', '30 coins'));
    const run = await hunt({ game: shopWith({ price: 4 }), budget }, host);
    expect(run).toMatchObject({ verdict: 'passed', findings: [{ status: 'suspected' }] });
    expect(run.notes.join()).toContain('1 rule cannot fail a test, as the docs do not have the sentence: price');
  });

  test('may quote its sentence as the page shows it', async () => {
    const { shopWith, host, write } = await shopProject([{ ...price, sentence: "A 'long' rope costs 3 coins." }]);
    write('design.md', DESIGN.replace('rope costs 3 coins', '‘long’ [rope](items.md) costs **3**\n`coins`'));
    const run = await hunt({ game: shopWith({ price: 4 }), budget }, host);
    expect([run.verdict, run.documentedRules[0].result]).toEqual(['bug', 'broken']);
  });

  test('that guards nothing, for a misspelt field or file, gets a note', async () => {
    const { shopWith, host } = await shopProject([
      { id: 'a', sentence: 'A', expect: 'after.ropse === before.ropse' },
      { id: 'b', sentence: 'B', expect: '(after.debt ?? 0) === 0 && after.coins >= 0' },
    ]);
    const notesOf = async (more = {}) => (await hunt({ game: shopWith(), budget, ...more }, host)).notes;
    expect(await notesOf()).toContain(
      'gametask.rules.json: 1 rule held on a field that the state lacks: a "A" (after.ropse)',
    );
    expect(await notesOf({ rulesFile: 'r.json' })).toContain(
      'rulesFile: there is no file r.json, so no rule was checked',
    );
  });

  test('that reads a field which was renamed is a suspicion about the rule, and no bug', async () => {
    const { shopWith, host } = await shopProject([price]);
    expect(await hunt({ game: shopWith({ purse: 'money' }), budget }, host)).toMatchObject({
      verdict: 'passed',
      findings: [
        {
          title: 'the rule "A rope costs 3 coins." cannot be judged',
          observed: expect.stringContaining('coins, which the state'),
        },
      ],
    });
  });

  test.each([
    [
      { ...price, when: 'action.kind ==' },
      /gametask.rules.json has an ill-formed rule, "A rope costs 3 coins.": when: /,
    ],
    [{ sentence: 'x', expect: '(s) => s.coins >= 0' }, /it is a function; write only its body/],
    [{ sentence: 'x', expect: 'true', wen: 'false' }, /gametask.rules.json.*did you mean "when"/],
  ])('that is ill-formed is an error that names it', async (rule, message) => {
    const { shopWith, host } = await shopProject([rule]);
    expect((await hunt({ game: shopWith(), budget }, host)).error.message).toMatch(message);
  });
});

test.each([
  [{ path: 'coins', op: '+=', value: -3 }, true],
  [{ path: 'coins', op: '+=', value: -2 }, false],
  [{ path: 'coins', op: '=', value: { path: 'ropes' } }, true],
  [{ path: 'coins', op: '>', value: { path: 'ropes' } }, false],
  [{ path: 'nails', op: '=', value: 0 }, true],
  [{ path: '$text', op: 'has', value: 'DONE' }, true],
  [{ path: '$offers', op: 'lacks', value: 'buy rope' }, false],
  [{ path: '$refused', op: '=', value: false }, true],
])('a check of the first release that expects %j holds: %s', async (comparison, holds) => {
  const { shopWith, host, write } = await shopProject();
  const rule = { file: 'design.md', sentence: 'A rope costs 3 coins.' };
  const moves = [{ action: { kind: 'buy', item: 'rope' } }];
  const check = { id: 'a', game: 'shop', hunt: '', rule, moves, over: 1, expect: [comparison], held: true };
  write('gametask.checks.json', JSON.stringify({ version: 1, checks: [check] }));
  const run = await hunt({ game: shopWith(), budget: { actions: 3 } }, host);
  expect([run.verdict, run.documentedRules[0].result]).toEqual(holds ? ['passed', 'held'] : ['bug', 'broken']);
});

test('a hunt goes for the one action of many that an untested rule is about', async () => {
  const { host } = await shopProject([
    { sentence: 'The horn is silent.', when: "action.tune === 'x'.repeat(137)", expect: 'text === ""' },
  ]);
  const actions = Array.from({ length: 180 }, (_, length) => ({ kind: 'blow', tune: 'x'.repeat(length) }));
  const connect = () => ({ reset: () => ({ state: {}, actions }), act: () => ({ state: {}, actions, text: 'Toot.' }) });
  const run = await hunt({ game: { name: 'horn', connect }, budget: { actions: 10 } }, host);
  expect(run.findings).toMatchObject([{ status: 'confirmed', observed: 'the game said "Toot."' }]);
});
