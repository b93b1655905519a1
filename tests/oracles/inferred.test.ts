import { describe, expect, test } from 'vitest';
import { swapText } from '../../bench/yardstick/cipher.ts';
import { twinEngine } from '../../bench/yardstick/twin.ts';
import { LOOKALIKES, PAIRS, PAIRS_WITH_COORDINATES } from './inferred-games.ts';
import { hunted, said } from './toy.ts';

const inEnglish = (game, docs) => hunted(game, { docs, suspect: 'all' });
const reworded = (game, docs) =>
  inEnglish({ ...game, connect: () => twinEngine(game.connect()) }, docs && swapText(docs));
const titlesOf = ({ findings }) => findings.map(({ title }) => title);

describe.each([
  ['in English', inEnglish, { ...PAIRS, ...PAIRS_WITH_COORDINATES }],
  ['with no word of English', reworded, PAIRS],
])('a hunt %s', (_, huntIn, pairs) => {
  test.each(Object.entries(pairs))('reports %s once, and not after the fix', async (_, [kind, build, docs]) => {
    const run = await huntIn(build(true), docs);
    expect(said(run), titlesOf(run).join('; ')).toEqual([`suspected ${kind}`]);
    expect(run.findings[0].proof).toEqual({ attempts: 3, recurred: 3 });
    expect(titlesOf(await huntIn(build(false), docs))).toEqual([]);
  });

  test.each(Object.entries(LOOKALIKES))('is quiet about %s', async (_, game) => {
    const run = await huntIn(game);
    expect(titlesOf(run)).toEqual([]);
    expect(run.usage.actions).toBeGreaterThan(0);
  });
});

test('a hunt in player mode reads no docs', async () => {
  const [, build, docs] = PAIRS['a price that a sentence contradicts'];
  expect(said(await hunted(build(true), { docs, mode: 'player', suspect: 'all' }))).toEqual([]);
});
