import fc from 'fast-check';
import { describeRun, diagnose, hunt, play } from 'gametask';
import { expect, test } from 'vitest';
import { scratchRoot } from './support.ts';

// Names that the heuristics read, beside names that JavaScript does, with values of every wrong type under them.
const key = fc.constantFrom(
  ...`id name type player hp maxHp gold inventory items count quests status kills required reward requires price shop
  zone room exits x y position map width hidden open locked contents level text
  __proto__ constructor toString valueOf length`.split(/\s+/),
  ...['', 'a.b', '[', '*', '7', '검'],
);
const leaf = fc.constantFrom(
  null,
  true,
  false,
  0,
  1,
  6,
  -1,
  0.5,
  1e308,
  '',
  'a1',
  'complete',
  'active',
  '(',
  '2/3',
  'toString',
);
const { json, record } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie('json'), { maxLength: 3 }), tie('record')),
  record: fc.array(fc.tuple(key, tie('json')), { maxLength: 5 }).map(Object.fromEntries),
}));
const action = fc
  .tuple(
    fc.constantFrom('buy', 'sell', 'move', 'take', 'attack', 'undo', 'constructor', '__proto__', '('),
    fc.oneof(leaf, json),
  )
  .chain(([kind, value]) => key.map((param) => ({ ...Object.fromEntries([[param, value]]), kind })));
const text = fc.constantFrom('', 'You pay 6 gold.', 'The toString is open.', 'You take the ( and have 2 left.');
const scene = fc.record({
  patch: record,
  text,
  rejected: fc.boolean(),
  actions: fc.array(action, { minLength: 1, maxLength: 3 }),
});

const merged = (old, patch) =>
  [old, patch].every((part) => typeof part === 'object' && part !== null && !Array.isArray(part))
    ? Object.fromEntries([
        ...Object.entries(old),
        ...Object.entries(patch).map(([name, part]) => [
          name,
          merged(Object.hasOwn(old, name) ? old[name] : null, part),
        ]),
      ])
    : patch;

/** Each action shows the next scene, over what the scenes before it left. */
const gameOf = (scenes) => ({
  name: 'odd',
  connect() {
    let [turn, state] = [0, {}];
    const show = () => {
      const { patch, ...rest } = scenes[turn++ % scenes.length];
      state = merged(state, patch);
      return { ...rest, state };
    };
    return {
      reset() {
        [turn, state] = [0, {}];
        return show();
      },
      act: show,
    };
  },
});

test('no JSON that a game returns can break the agent, an oracle or a report', async () => {
  const root = scratchRoot();
  const settings = { budget: { actions: 25 }, proof: { replays: 1, actions: 10 }, agent: { storedMemory: false } };
  await fc.assert(
    fc.asyncProperty(fc.array(scene, { minLength: 2, maxLength: 6 }), fc.boolean(), async (scenes, hunting) => {
      const [game, host] = [
        gameOf(scenes),
        { root, test: { file: `${root}/a.test.js`, titles: ['odd'] }, update: 'none' },
      ];
      const done = (_, step) => step.number >= 8;
      const run = await (hunting
        ? hunt({ game, ...settings }, host)
        : play({ game, goal: 'buy 6 items', done, explore: 20, ...settings }, host));
      const testedNothing = run.error?.message.startsWith('the game refused all');
      if (!testedNothing) expect(run.error?.stack ?? run.error?.message).toBeUndefined();
      expect(describeRun(run) + diagnose(run)).toContain('odd');
    }),
    { seed: 1, numRuns: 100, endOnFailure: true },
  );
});
