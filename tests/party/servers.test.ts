import { readFileSync } from 'node:fs';
import { hunt, play } from 'gametask';
import { expect, test } from 'vitest';
import { match } from '../../examples/boardgame/match.game.ts';
import { vault } from '../../examples/colyseus/vault.game.ts';
import { inProject } from './camp.ts';

const agree = {
  'the clients agree': (state) => new Set(Object.values(state).map((view) => JSON.stringify(view))).size === 1,
};

test('a Colyseus room is under test in 25 lines, and a hunt finds its race and nothing else', async () => {
  const source = readFileSync(new URL('../../examples/colyseus/vault.game.ts', import.meta.url), 'utf8');
  expect(source.trimEnd().split('\n').length).toBeLessThanOrEqual(25);
  const options = { game: vault, budget: { actions: 100 }, always: agree };
  expect(await hunt(options, inProject())).toMatchObject({ verdict: 'passed', findings: [] });
  const { findings } = await hunt({ ...options, setup: { bug: 'loot-race' } }, inProject());
  expect(findings).toMatchObject([{ kind: 'total', repro: [{ kind: '$together' }] }]);
});

test('both seats of a boardgame.io match score over its own server, and can rejoin', async () => {
  const done = (state) => state[0].scores[1] > 0 && state[1].scores[0] > 0;
  const run = await play({ game: match, goal: 'both score', done, always: agree, explore: 40 }, inProject());
  expect(run).toMatchObject({ verdict: 'passed', findings: [], notes: [], probes: { 'drop and rejoin': {} } });
  expect(new Set(run.route.map(({ seat }) => seat))).toEqual(new Set(['0', '1']));
});
