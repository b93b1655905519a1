// Suspicions that are shown only on request, and oracles that review play after it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent } from 'gametask';
import 'gametask/vitest';
import { describe, expect, test } from 'vitest';
import { PAIRS } from './inferred-games.ts';
import { commandsOf, folder, hunted, played, said, toy } from './toy.ts';

const costly = PAIRS['a refusal that takes the money'][1];

function ruled(ruling) {
  const root = folder();
  const findings = [{ game: 'toy', title: 'an old bug', reason: 'GAME-1', ...ruling }];
  writeFileSync(join(root, 'gametask.findings.json'), JSON.stringify({ version: 1, findings }));
  return root;
}

describe('a suspicion that is shown on request', () => {
  test('is in no report and costs no proof until its matcher asks', async () => {
    const root = folder();
    const run = await hunted(costly(true), { root });
    expect([run.findings, run.actionsBy.proof]).toEqual([[], undefined]);
    expect(JSON.stringify(run)).not.toContain('was refused, and');
    expect(readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.repro.json'))).toEqual([]);
    expect(run).toHaveNoFindings();
    expect(run).toPayRewardsOnce();
    expect(() => expect(run).toRefuseCleanly()).toThrow(/"buy cake" was refused.*suspect: \['refusal'\]/s);
    expect(await hunted(costly(false))).toRefuseCleanly();
  });

  test("is proved once a script's matcher has asked", async () => {
    const agent = createAgent({ root: folder() });
    const player = await agent.start(costly(true));
    for (const target of ['bread', 'cake']) await player.act({ kind: 'buy', target });
    expect(player).not.toRefuseCleanly();
    const [{ findings }] = await agent.end();
    expect(findings.map((found) => [commandsOf(found), found.proof.recurred])).toEqual([[['buy cake'], 3]]);
  });

  test('is shown by the setting, and its saved repro does not bring it back afterwards', async () => {
    const root = folder();
    expect(said(await hunted(costly(true), { root, suspect: ['refusal'] }))).toEqual(['suspected refusal']);
    expect(said(await hunted(costly(true), { root }))).toEqual([]);
    await expect(hunted(costly(true), { suspect: ['refusl'] })).rejects.toThrow('did you mean "refusal"?');
  });

  test('is shown once a bug of its kind is accepted, and not for a dismissal', async () => {
    const withRuling = (decision) => hunted(costly(true), { root: ruled({ id: 'refusal-000000', decision }) });
    expect(said(await withRuling('accepted'))).toEqual(['suspected refusal']);
    expect(said(await withRuling('dismissed'))).toEqual([]);
  });
});

test.each([true, false])(
  'an accepted bug whose oracle is gone is named, not called fixed (judged: %s)',
  async (judged) => {
    const finding = { id: 'effect-000000', kind: 'effect', status: 'suspected', title: 'an old bug' };
    const moves = [{ action: { kind: 'buy', target: 'bread' } }];
    const repro = { version: 1, game: { name: 'toy' }, seed: 1, finding, judged, moves };
    const ruledTo = (fail) =>
      hunted(costly(false), { root: ruled({ id: finding.id, decision: 'accepted', fail, repro }) });
    const advice = /effect-000000 was not seen, but may still be there/;
    expect(await ruledTo(false)).toMatchObject({ known: [], notes: [expect.stringMatching(advice)] });
    await expect(ruledTo(true)).rejects.toThrow(advice);
  },
);

describe('a review', () => {
  test('runs in a task, and its finding is shrunk and is judged again from its repro', async () => {
    const root = folder();
    const game = PAIRS['a charge above the listed price'][1];
    const task = { done: (s) => s.basket.length >= 3, explore: 100, suspect: ['effect'] };
    const [found, ...others] = (await played({ ...task, game: game(true) }, root)).findings;
    expect([commandsOf(found), found.proof.recurred, others]).toEqual([['buy pie'], 3, []]);
    const repro = JSON.parse(readFileSync(join(root, found.reproFile), 'utf8'));
    const accepted = () => ruled({ id: found.id, decision: 'accepted', fail: true, repro });
    const brief = { ...task, done: (s) => s.basket.length > 0, explore: 0 };
    expect((await played({ ...brief, game: game(true) }, accepted())).verdict).toBe('bug');
    expect(await played({ ...brief, game: game(false) }, accepted())).toMatchObject({ verdict: 'passed', notes: [] });
  });

  test("may be a user's, and replaces its earlier answer when a script goes on", async () => {
    const rare = {
      name: 'rare kinds',
      review: (steps) => (step, report) => {
        if (step.passive || steps.filter(({ action }) => action.kind === step.action.kind).length > 1) return;
        report({ kind: 'rare', status: 'suspected', title: `${step.action.kind} was done once` });
      },
    };
    const agent = createAgent({ root: folder() });
    const player = await agent.start(toy({ n: 0 }, { add: (s) => void s.n++ }), { oracles: [rare] });
    await player.act({ kind: 'add' });
    expect(player).not.toHaveNoFindings('rare');
    await player.act({ kind: 'add' });
    expect(player).toHaveNoFindings('rare');
    await agent.end();
  });

  test('that throws is an error in the test', async () => {
    const broken = { name: 'broken', review: (steps) => steps.no.such };
    await expect(hunted(costly(false), { oracles: [broken] })).rejects.toThrow('oracle "broken" threw');
  });
});
