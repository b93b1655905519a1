// The measuring side of the yardstick: logs, mutants and the reference explorer.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { answersTo } from '../../bench/yardstick/answers.ts';
import { playExplorer } from '../../bench/yardstick/contestants.ts';
import { loadGames } from '../../bench/yardstick/load.ts';
import { PlayLog, transcriptOf, triggeredAt } from '../../bench/yardstick/log.ts';
import { buildWith } from '../../bench/yardstick/mutants.ts';
import { mutationsOf } from '../../bench/yardstick/mutations.ts';

const games = await loadGames('open');
const ADD = { kind: 'add' };

function counter({ skips = -1, forgets = false, cheats = false } = {}) {
  let count = 0;
  const observe = () => ({ state: count, actions: [ADD] });
  return {
    reset() {
      count = 0;
      return observe();
    },
    act({ kind }) {
      if (kind === 'add' || cheats) count += count === skips ? 2 : 1;
      return observe();
    },
    save: () => (forgets ? 0 : count),
    load(saved) {
      count = saved;
      return observe();
    },
  };
}

test('a replay follows saves, loads and connections, and leaves out actions that were not on offer', () => {
  const log = new PlayLog();
  const [one, other] = [log.wrap(counter()), log.wrap(counter())];
  one.reset({ seed: 1 });
  one.act(ADD);
  const saved = one.save();
  other.reset({ seed: 1 });
  other.act({ kind: 'cheat' });
  other.load(saved);
  other.act(ADD);
  const transcript = transcriptOf(log, counter);
  const faults = [{}, { skips: 0 }, { forgets: true }, { skips: 1 }, { skips: 2 }, { cheats: true }];
  const counts = faults.map((fault) => triggeredAt(transcript, () => counter(fault)));
  expect(counts).toEqual([Infinity, 1, 2, 3, Infinity, Infinity]);
});

test('a repro may reload and reset', () => {
  const actions = [ADD, { kind: '$reload' }, ADD, { kind: '$reset' }];
  const states = answersTo(counter({ forgets: true }), { seed: 1, actions }).map((text) => JSON.parse(text).state);
  expect(states).toEqual([0, 1, 0, 1, 0]);
});

test('mutations leave constants and the planted bugs alone', () => {
  const source = `const LIMIT = 1 + 2;
    function pay(a) {
      if (bugs.has('slip') && a > 3) return a * 4;
      return !bugs.has('slip') ? a - LIMIT : a % 5;
    }`;
  const changes = mutationsOf(source, ['slip']).map((one) => source.slice(one.start, one.end) + one.replacement);
  expect(changes).toEqual(['-+']);
});

test('a mutant that loops for ever crashes', () => {
  const source = 'export const entry = { create: () => ({ reset() {}, act() { for (;;); } }) };';
  const create = buildWith(dirname(games[0].design), 'entry.ts', source);
  expect(() => create().act(ADD)).toThrow('loops for ever');
});

test.each(games)(
  'the explorer spends its budget on $name, and an unchanged compiled build is not triggered',
  (game) => {
    const { log, beforehand } = playExplorer(game, 1, 50);
    expect(log.actions - beforehand).toBe(50 * game.tasks.length);
    const transcript = transcriptOf(log, game.create);
    expect(transcript).toHaveLength(log.calls.length);
    const folder = dirname(game.design);
    const unchanged = buildWith(folder, 'entry.ts', readFileSync(join(folder, 'entry.ts'), 'utf8'));
    expect(triggeredAt(transcript, unchanged)).toBe(Infinity);
  },
);
