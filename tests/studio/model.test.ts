import { expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../support/model-server.ts';
import { configWith, gametask, project } from './support.ts';

async function studioWith(script, ...flags) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const home = project(configWith({ model: server.model }));
  const { stdout, stderr } = await gametask(
    home,
    'studio',
    '--genre',
    'strategy',
    '--games',
    '1',
    '--threshold',
    '0',
    '-o',
    'set',
    ...flags,
  );
  expect(stderr).toBe('');
  return {
    stdout,
    server,
    game: JSON.parse(home.read('set/strategy-1/game.json')),
    design: home.read('set/strategy-1/design.md'),
  };
}

const feast = (path) => ({
  rules: [
    { id: 'feast', action: { kind: 'feast' }, effects: [{ op: 'add', path, value: 1, max: 3 }], say: 'A feast.' },
  ],
  text: 'A feast restores one order.',
});

test('a model fills every role, and a lead sends back rules that name what is not there', async () => {
  let coined = 0;
  const { game, design, server } = await studioWith(
    ({ name, user }) => {
      const { brief, sentBackBecause } = JSON.parse(user);
      if (name === 'pitch') return { title: 'Ants', premise: `A game of ${brief.concept}.` };
      if (name === 'scope') return { features: ['tribute', 'market', 'raids'] };
      if (name === 'names')
        return { names: Array.from({ length: brief.count }, () => `ant${'abcdefghijkl'[coined++]}`) };
      if (name === 'balance') return Object.fromEntries(Object.entries(brief.ranges).map(([key, [min]]) => [key, min]));
      return feast(sentBackBecause ? 'council.orders' : 'council.wine');
    },
    '--concept',
    'ant wars',
  );
  expect(game.credits.every(({ by }) => by === 'model')).toBe(true);
  expect(new Set(game.credits.map(({ team }) => team))).toEqual(new Set(['producer', 'design', 'content', 'rules']));
  expect(game.credits.at(-1).returned).toEqual(['cannot read "wine" of council']);
  expect(server.requests.at(-1).user).toContain('wine');
  expect(game.features).toEqual(['tribute', 'market', 'raids']);
  expect(game.blueprint.start.stockpile).toEqual({ anta: 15, antb: 20 });
  expect(game.blueprint.rules.at(-1).id).toBe('feast');
  expect(design).toMatch(/^# Ants\n\nA game of ant wars\.[\s\S]*A feast restores one order\./);
});

test('a model that answers nonsense is replaced by the generators, and the output says so', async () => {
  const useless = await studioWith(() => 'I would rather not.');
  const none = await studioWith(() => ({}), '--no-model');
  expect(useless.stdout).toMatch(/scripted did 0 of \d+ assignments/);
  expect(useless.game.blueprint).toEqual(none.game.blueprint);
  expect(none.server.requests).toHaveLength(0);
});
