import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { games as examples } from '../../bench/games.ts';
import { inScratch } from '../../bench/scratch.ts';
import { firstDifference } from '../../bench/yardstick/answers.ts';
import { swapJson, swappedView, swapText } from '../../bench/yardstick/cipher.ts';
import { loadGames } from '../../bench/yardstick/load.ts';
import { twinOf, twinOfExample } from '../../bench/yardstick/twin.ts';
import { solve, triggeredBy } from '../../examples/catalogue.ts';

const LATIN = /[a-z]/i;

/** Every key and string, but for the contract's own `kind`. */
function wordsIn(value) {
  if (typeof value === 'string') return value;
  const entries = Object.entries(value ?? {});
  return entries.map(([key, item]) => `${key === 'kind' ? '' : key} ${wordsIn(item)}`).join(' ');
}

test('the swap keeps case, digits and punctuation, and undoes itself', () => {
  expect(swapText('Bad cab-12, Bad!')).toBe('Բադ գաբ-12, Բադ!');
  const undone = (value) => JSON.stringify(swapJson(swapJson(value))) === JSON.stringify(value);
  fc.assert(fc.property(fc.jsonValue({ stringUnit: 'binary' }), undone), { seed: 1, examples: [['aա']] });
});

test('a view reads as the copy does, also of a frozen value', () => {
  const same = (value) => JSON.stringify(swappedView(Object.freeze(value))) === JSON.stringify(swapJson(value));
  fc.assert(fc.property(fc.jsonValue(), same), { seed: 1 });
  const view = swappedView(swapJson({ bag: [{ name: 'key' }], none: null }));
  expect([view.bag.indexOf(view.bag[0]), 'bag' in view, 'box' in view, view.none]).toEqual([0, true, false, null]);
});

test("a twin's done reads only the paths that the original reads, and follows an altered copy", () => {
  const paths = [];
  const spy = (value, path) =>
    typeof value !== 'object'
      ? value
      : new Proxy(value, {
          get(target, key) {
            paths.push(`${path}.${key}`);
            return spy(target[key], `${path}.${key}`);
          },
        });
  const task = { goal: '', solution: [], done: (s) => s.hero.title === 'Duke' };
  const [{ done }] = twinOf({ tasks: [task], bugs: [] }).tasks;
  expect(done(spy(swapJson({ hero: { title: 'Page', gold: 3 }, day: 1 }), ''))).toBe(false);
  expect(paths.map(swapText)).toEqual(['.hero', '.hero.title']);
  expect(done(swapJson({ hero: { title: 'Duke' } }))).toBe(true);
});

describe.each((await loadGames('open')).map(twinOf))('the twin of $name', (twin) => {
  test('shows no English, and its solutions reach their goals at the last step', () => {
    expect(readFileSync(twin.design, 'utf8')).not.toMatch(LATIN);
    for (const { goal, setup, done, solution } of twin.tasks) {
      const engine = twin.create();
      let seen = engine.reset({ seed: 1, setup });
      for (const action of solution) {
        expect(wordsIn([goal, setup, seen.state, seen.text, seen.actions])).not.toMatch(LATIN);
        expect(done(seen.state)).toBe(false);
        expect(seen.actions).toContainEqual(action);
        seen = engine.act(action);
        if (engine.save) expect(engine.load(engine.save()).state).toEqual(seen.state);
      }
      expect(done(seen.state)).toBe(true);
    }
  });

  test('keeps its bugs', () => {
    for (const { name, task, repro } of twin.bugs) {
      const line = { seed: 1, setup: twin.tasks[task].setup, actions: repro };
      expect(firstDifference(twin.create(), twin.create(new Set([name])), line)).toBe(repro.length);
    }
  });
});

describe.each(examples)('the twin of the example $name', (game) => {
  const twin = twinOfExample(game);

  test('is solved in as many steps, and keeps its bugs', () => {
    expect(twin.tasks.map((task) => solve(twin, task).length)).toEqual(
      game.tasks.map((task) => solve(game, task).length),
    );
    for (const { name, task, repro } of twin.bugs.filter(({ kind }) => kind !== 'slow' && kind !== 'undo')) {
      const { setup } = twin.tasks.find((one) => one.name === task);
      expect(triggeredBy(twin, { bugs: [name] }, { seed: 1, setup }, repro)).toContain(name);
    }
  });

  test('has a definition that can be played', () =>
    inScratch(async (outputDir) => {
      const [{ goal, done, setup }] = twin.tasks;
      const settings = { outputDir, explore: 0, budget: { actions: 40 }, routes: { shortenActions: 0 } };
      const run = await play({ game: twin.define(), goal, done, setup, ...settings });
      expect(run.verdict).toMatch(/passed|gave-up/);
      expect(Object.keys(run.coverage.actionKinds).join()).toMatch(/^[^a-z]+$/i);
    }));
});
