// Shortening in a game with continuous positions, a crowd and dice, in English and with no English at all.
import { expect, test } from 'vitest';
import { entry } from '../../bench/yardstick/open/mossgate-online/entry.ts';
import { twinOf } from '../../bench/yardstick/twin.ts';
import { actionsTo } from '../../packages/core/src/contract/step.ts';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { shorten } from '../../packages/core/src/replay/shorten.ts';
import { RunBuilder } from '../../packages/core/src/run/run-builder.ts';
import { tiny } from './fixtures/shapes.js';
import { tempFolder, words } from './support.ts';

const english = { ...entry, design: 'bench/yardstick/open/mossgate-online/design.md' };
const LIMIT = { actions: 1500, setting: 'routes' };

const open = (game) => new RunBuilder('script', 'shorten', game).open({}, { root: tempFolder() });

test.each([
  ['in English', english],
  ['with no English', twinOf(english)],
])('a wandering delivery comes out as short as its author’s, %s', async (_, game) => {
  const { solution, done } = game.tasks[0];
  const [approachGiver, talkToGiver, accept, approachReceiver, , , talkToReceiver, turnIn] = solution;
  for (const seed of [1, 2, 3]) {
    const session = await open({ name: '1', connect: () => game.create() });
    const take = (action) => session.step(action, { by: 'script' });
    const random = seededRandom(seed);
    const visit = async (approach, talk) => {
      for (let moves = 0; moves < 60; moves++) {
        const harmless = session.offered().filter((offer) => !Object.values(offer).includes(Object.values(accept)[1]));
        await take(harmless[Math.floor(random() * harmless.length)]);
      }
      do await take(approach);
      while ((await take(talk)).rejected);
    };
    await visit(approachGiver, talkToGiver);
    await take(accept);
    await visit(approachReceiver, talkToReceiver);
    await take(turnIn);
    const last = await shorten(session, session.current, { shows: ({ state }) => done(state), limit: LIMIT });
    expect(actionsTo(last)).toEqual(solution);
  }
});

test('a line is kept only if it works from a fresh game, where saves leave something out', async () => {
  let turns = 0;
  const counter = tiny(
    () => ({ count: 0, won: false }),
    (state) => [
      [{ kind: 'count' }, () => state.count++],
      [{ kind: 'wind' }, () => turns++],
      [{ kind: 'win' }, () => Object.assign(state, { won: turns >= 3 && state.count >= 12 })],
    ],
  );
  const connect = async (context) => {
    const game = await counter.connect(context);
    let latest = {};
    return {
      reset(options) {
        turns = 0;
        latest = game.reset(options);
        return latest;
      },
      act(action) {
        latest = game.act(action);
        return latest;
      },
      save: () => latest.state,
      load: (saved) => ({ ...latest, state: Object.assign(latest.state, saved) }),
    };
  };
  const session = await open({ ...counter, connect });
  const script = [...Array(30).fill('count'), ...Array(5).fill('wind'), 'win'];
  for (const kind of script) await session.step({ kind }, { by: 'script' });
  const last = await shorten(session, session.current, { shows: ({ state }) => state.won, limit: LIMIT });
  expect(words(actionsTo(last))).toEqual([...Array(12).fill('count'), ...Array(3).fill('wind'), 'win']);
});

test('the walks between errands are worked out afresh where no key says what the place is', async () => {
  const ring = ['α', 'β', 'γ', 'δ', 'ε', 'ζ'];
  const game = tiny(
    () => ({ ξ: 'α', ψ: 0, χ: 0 }),
    (state) => {
      const turn = (by) => () => Object.assign(state, { ξ: ring.at((ring.indexOf(state.ξ) + by) % 6), χ: state.χ + 1 });
      const here = state.ξ === 'ε' ? [[{ kind: 'ω' }, () => state.ψ++]] : [];
      return [[{ kind: 'λ' }, turn(1)], [{ kind: 'μ' }, turn(-1)], ...here];
    },
  );
  const session = await open(game);
  for (const kind of `${'μ'.repeat(18)}${'λ'.repeat(40)}ω`) await session.step({ kind }, { by: 'script' });
  const limit = { actions: 10, setting: 'routes' };
  const last = await shorten(session, session.current, { shows: ({ state }) => state.ψ > 0, limit });
  expect(words(actionsTo(last))).toEqual(['μ', 'μ', 'ω']);
});
