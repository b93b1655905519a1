// The benchmarks lean on what each game says about itself, so that is checked here. No player of ours takes part.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answersTo, firstDifference } from '../../bench/yardstick/answers.ts';
import { loadGames } from '../../bench/yardstick/load.ts';

const games = [...(await loadGames('open')), ...(await loadGames('sealed'))];

/** Seeded play among the offers, which starts again when the game is over. */
function wander(engine, seed, setup) {
  let dice = seed;
  let seen = engine.reset({ seed, setup });
  for (let count = 0; count < 400; count++) {
    if (seen.over) seen = engine.reset({ seed, setup });
    dice = (dice * 48271) % 2147483647;
    const action = structuredClone(seen.actions[dice % seen.actions.length]);
    seen = engine.act(action);
    expect(seen.errors ?? []).toEqual([]);
    expect(seen.over || seen.actions.length > 0).toBe(true);
  }
}

describe.each(games)('$name', (game) => {
  test('has a design document, tasks and bugs', () => {
    expect(readFileSync(game.design, 'utf8').length).toBeGreaterThan(1000);
    expect(game.tasks.length).toBeGreaterThanOrEqual(4);
    expect(game.bugs.length).toBeGreaterThanOrEqual(6);
  });

  test('each solution takes offered actions, and reaches its goal at its last step', () => {
    for (const { goal, setup, done, solution } of game.tasks) {
      const engine = game.create();
      let seen = engine.reset({ seed: 1, setup });
      for (const action of solution) {
        expect(done(seen.state), goal).toBe(false);
        expect(seen.actions, goal).toContainEqual(action);
        seen = engine.act(structuredClone(action));
        expect(seen.rejected, goal).toBeFalsy();
      }
      expect(done(seen.state), goal).toBe(true);
    }
  });

  test('one seed gives one game, also after another has been played', () => {
    for (const { setup, solution: actions } of game.tasks) {
      const used = game.create();
      wander(used, 7, setup);
      expect(answersTo(used, { seed: 1, setup, actions })).toEqual(
        answersTo(game.create(), { seed: 1, setup, actions }),
      );
    }
  });

  test.runIf(game.create().save)('a save loads as it was', () => {
    const [engine, other] = [game.create(), game.create()];
    const { setup, solution } = game.tasks.at(-1);
    engine.reset({ seed: 1, setup });
    other.reset({ seed: 2, setup });
    for (const action of solution) {
      other.load(JSON.parse(JSON.stringify(engine.save())));
      expect(other.act(action)).toEqual(engine.act(action));
    }
  });

  test('each bug first shows at the last step of its repro', () => {
    for (const { name, task, repro } of game.bugs) {
      const line = { seed: 1, setup: game.tasks[task].setup, actions: repro };
      expect(firstDifference(game.create(), game.create(new Set([name])), line), name).toBe(repro.length);
      expect(answersTo(game.create(), line).at(-1), name).not.toMatch(/^crash/);
    }
  });
});
