import { hunt, play } from 'gametask';
import { openWorld, studioGame } from 'gametask/world';
import { describe, expect, test } from 'vitest';
import { library, store, well } from './fixtures/project/others.js';
import { fixGames, projectWith, storedJson } from './support.ts';

describe('checks', () => {
  const huntStore = ({ root, path }) =>
    hunt({ game: { ...store, docs: [path('design.md')] }, title: 'the store', budget: { actions: 20 } }, { root });

  test('that are accepted fail a game that breaks them, and hold in one that does not', async () => {
    const broken = await huntStore(projectWith('gametask.checks.json'));
    expect(broken.verdict).toBe('bug');
    expect(broken.findings[0]).toMatchObject({ id: 'design-i6bxvf', status: 'confirmed', repro: [{ kind: 'buy' }] });
    fixGames();
    const healthy = await huntStore(projectWith('gametask.checks.json'));
    expect(healthy).toMatchObject({ verdict: 'passed', findings: [], documentedRules: [{ result: 'held' }] });
  });

  test('that are only proposed fail nothing until they are accepted', async () => {
    const project = projectWith('.gametask/checks');
    expect((await huntStore(project)).verdict).toBe('passed');
    expect((await project.gametask(['checks', 'accept', '--held'])).exitCode).toBe(0);
    expect((await huntStore(project)).verdict).toBe('bug');
  });
});

describe('memory', () => {
  const earlier = storedJson('shelves-read.json');

  test('leads a hunt to what the earlier one did not try', async () => {
    const read = new Set();
    const run = await hunt(
      { game: library(read), budget: { actions: 6 } },
      { root: projectWith('.gametask/memory').root },
    );
    expect(run.notes).toEqual([]);
    expect(read.size).toBeGreaterThan(0);
    expect(earlier.filter((shelf) => read.has(shelf))).toEqual([]);
  });

  test('knows the states that were seen', async () => {
    const [shelf] = earlier;
    const task = {
      game: library(new Set()),
      goal: `read ${shelf}`,
      done: (state) => state.page === shelf,
      forbid: (action) => action.target !== shelf,
      explore: 0,
    };
    const newStates = async (...stored) => (await play(task, { root: projectWith(...stored).root })).coverage.newStates;
    expect([await newStates(), await newStates('.gametask/memory')]).toEqual([2, 0]);
  });
});

test('a world has its turns and branches, and play goes on', async () => {
  const project = projectWith('world');
  expect((await project.gametask(['world', 'verify', 'world'])).exitCode).toBe(0);
  expect((await project.gametask(['world', 'replay', 'world', 'others.js'])).exitCode).toBe(0);
  const world = openWorld(well, { dir: project.path('world') });
  const twoWishes = { player: { you: { coins: 1, wishes: ['rain', 'sun'] } } };
  expect(world.state).toEqual(twoWishes);
  await world.checkout('retry');
  expect(world.state.player.you.wishes).toEqual(['rain']);
  await world.turn({ kind: 'wish', for: 'sun' });
  expect([world.state, world.diff('main', 'retry')]).toEqual([twoWishes, []]);
  await world.close();
});

describe("a studio's game", () => {
  const { routes, bugs } = storedJson('studio/adventure-1/game.json');

  async function playOut(actions, clean) {
    const { game, tasks } = studioGame(projectWith('studio').path('studio/adventure-1'), { clean });
    const connection = await game.connect({});
    const seen = [structuredClone(await connection.reset({ seed: 1 }))];
    try {
      for (const action of actions) seen.push(structuredClone(await connection.act(action)));
    } catch (error) {
      seen.push({ crash: error.message });
    }
    return { seen, tasks };
  }

  test.each(['clean', 'buggy'])('is won by its %s route', async (name) => {
    const { seen, tasks } = await playOut(routes[name], name === 'clean');
    expect(seen.filter(({ rejected, crash }) => rejected || crash)).toEqual([]);
    expect([seen.at(-1).over, tasks.at(-1).done(seen.at(-1).state)]).toEqual([true, true]);
  });

  test.each(bugs)('has its bug $id, which its clean twin has not', async ({ repro }) => {
    expect((await playOut(repro, false)).seen).not.toEqual((await playOut(repro, true)).seen);
  });
});
