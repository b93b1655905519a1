import { setTimeout as sleep } from 'node:timers/promises';
import { builtInOracles, defineGame, Trail } from 'gametask';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { commandsOf, folder, hunted, no, played, said, toy } from './toy.ts';

const mill = (more, options) =>
  toy(
    { grain: 0, flour: 0, name: 'mill' },
    {
      reap: (s) => (s.grain < 3 ? void s.grain++ : no()),
      grind: (s) => (s.grain > 0 && s.flour < 3 ? void [s.grain--, s.flour++] : no()),
      ...more,
    },
    options,
  );
const boom = (message) => {
  throw new Error(message);
};

describe('a stated expectation is confirmed, with its shortest repro', () => {
  const CASES = {
    'an exception': ['crash', ['reap', 'grind', 'bake'], mill({ bake: (s) => s.flour > 0 && boom('no oven') })],
    'a logged error': ['crash', ['reap', 'sift'], mill({ sift: (s) => ({ errors: s.grain ? ['no sieve'] : [] }) })],
    'a hang': [
      'hang',
      ['reap', 'nap'],
      mill({ nap: (s) => s.grain > 0 && new Promise(() => {}) }, { actionTimeout: 200 }),
    ],
    'a rule over state': ['rule', ['reap', 'reap', 'reap'], mill({}, { always: { room: (s) => s.grain < 3 } })],
    'a rule over one step': [
      'rule',
      ['reap', 'grind'],
      mill({}, { always: { 'grain only grows': (s, step) => s.grain >= step.previous.grain } }),
    ],
    'a rule over time': [
      'rule',
      ['reap', 'reap', 'reap'],
      mill({}, { eventually: { ground: { when: (s) => s.grain > 0, holds: (s) => s.flour > 0, within: 2 } } }),
    ],
    'a schema': [
      'schema',
      ['rename'],
      mill({ rename: (s) => void (s.name = []) }, { schema: z.object({ name: z.string() }) }),
    ],
    'a path that an action may not change': [
      'may-change',
      ['reap', 'grind'],
      mill({}, { mayChange: { reap: ['grain'], grind: ['flour'] } }),
    ],
    'a path denied to all': ['may-change', ['reap', 'grind'], mill({}, { mayChange: { '*': ['!flour'] } })],
  };
  test.each(Object.entries(CASES))('%s', async (_, [kind, repro, game]) => {
    const run = await hunted(game, { budget: { actions: 60 } });
    expect(said(run)).toEqual([`confirmed ${kind}`]);
    expect(run.verdict).toBe('bug');
    expect(commandsOf(run.findings[0])).toEqual(repro);
    expect(run.findings[0].proof).toEqual({ attempts: 3, recurred: 3 });
  });
});

describe('a healthy game is not failed', () => {
  test('by expectations that it keeps', async () => {
    const run = await hunted(
      mill(
        {},
        {
          always: {
            counts: (s) => s.grain >= 0,
            'a move moves': (_, step) => step.rejected || step.changes.length > 0,
          },
          eventually: { ground: { holds: (s) => s.flour > 0, within: 4 } },
          schema: z.object({ grain: z.int() }),
          mayChange: { reap: ['grain'], grind: ['grain', 'flour'] },
        },
      ),
    );
    expect(run).toMatchObject({ verdict: 'passed', findings: [] });
  });

  test('by logged errors that are known noise, or by a kind that is muted', async () => {
    const noisy = mill({ hum: () => ({ errors: ['GL warning 7'] }) });
    expect(said(await hunted(noisy))).toEqual(['confirmed crash']);
    expect(said(await hunted(noisy, { ignoreErrors: [/^GL/] }))).toEqual([]);
    expect(said(await hunted(noisy, { mute: ['crash'] }))).toEqual([]);
  });

  test('by refusing to save', async () => {
    const run = await hunted(mill({}, { save: (s) => (s.grain === 1 ? null : s) }));
    expect(run.verdict).toBe('passed');
  });

  test('by what an action that it did not offer does out of sight', async () => {
    const connect = () => {
      let [gold, owed] = [0, 0];
      const look = () => ({ state: { gold }, actions: [{ kind: 'settle' }, { kind: gold > 0 ? 'order' : 'work' }] });
      return {
        reset() {
          [gold, owed] = [0, 0];
          return look();
        },
        act({ kind }) {
          if (kind === 'work') gold++;
          else if (kind === 'settle') [gold, owed] = [gold - owed, 0];
          else if (gold > 0) gold--;
          else owed++;
          return look();
        },
      };
    };
    const run = await hunted(defineGame({ name: 'tab', connect, always: { solvent: (s) => s.gold >= 0 } }));
    expect(run.probes['do it again']?.tries ?? run.probes['out of turn'].tries).toBeGreaterThan(0);
    expect(run.verdict).toBe('passed');
  });

  test('by dealing other cards in every game, and throwing on those that it did not deal', async () => {
    let games = 0;
    const connect = () => {
      let state = { hand: [], laid: 0 };
      const look = () => ({ state, actions: state.hand.map((card) => ({ kind: 'lay', card })) });
      return {
        reset() {
          games++;
          state = { hand: [...'abcdefgh'].filter((_, at) => (at * games + games) % 5 > 0 || at > 3), laid: 0 };
          return look();
        },
        act({ card }) {
          if (!state.hand.includes(card)) boom('not in hand');
          state = { hand: state.hand.filter((other) => other !== card), laid: state.laid + 1 };
          return state.hand.length > 0 ? look() : { state, over: true };
        },
      };
    };
    const game = defineGame({ name: 'cards', connect, reset: 'fresh' });
    const run = await played({ game, done: (s) => s.laid === 4, explore: 300 });
    expect(run).toMatchObject({ verdict: 'passed', findings: [] });
    expect(games).toBeGreaterThan(10);
  });
});

describe('time', () => {
  const timed = (ms) => mill({ bake: () => sleep(ms) });
  // So far above the baseline that no load on the machine hides it.
  const slow = { factor: 1.01, ms: 0 };
  const options = { budget: { actions: 6 }, proof: { replays: 1, actions: 2 } };

  test('is not judged until there is a baseline, and is then only suspected', async () => {
    expect(said(await hunted(timed(300), { ...options, slow }))).toEqual([]);
    const root = folder();
    await hunted(mill({ bake: () => {} }), { ...options, root });
    const run = await hunted(timed(300), { ...options, root, slow: { factor: 2, ms: 5 } });
    expect(run.findings.map(({ title }) => title)).toContain('"bake" is far slower than it was');
    expect(run.verdict).toBe('passed');
    expect(said(await hunted(timed(300), { ...options, root, slow: { ms: 60_000 } }))).toEqual([]);
  });
});

describe('your own oracle', () => {
  const thrice = {
    name: 'thrice',
    watch() {
      const reaped = new Trail();
      return (step, report) => {
        reaped.set(step, (reaped.at(step.before) ?? 0) + Number(step.action.kind === 'reap' && !step.rejected));
        if (reaped.at(step) === 4) report({ kind: 'greed', status: 'confirmed', title: 'reaped four times' });
      };
    },
  };

  test('is proved and shrunk like a built-in one', async () => {
    const [finding] = (await hunted(mill(), { oracles: [thrice] })).findings;
    expect(finding).toMatchObject({ kind: 'greed', status: 'confirmed', proof: { recurred: 3 } });
    expect(finding.repro).toHaveLength(5);
  });

  test('may be a built-in one under another name', async () => {
    const crash = builtInOracles.find(({ name }) => name === 'crash');
    const renamed = {
      name: 'mine',
      watch(context) {
        const check = crash.watch(context);
        return (step, report) => check(step, (violation) => report({ ...violation, kind: 'mine' }));
      },
    };
    const run = await hunted(mill({ bake: () => boom('no oven') }), { oracles: [renamed], mute: ['crash'] });
    expect(said(run)).toEqual(['confirmed mine']);
  });

  test('that throws is an error of the test, and no bug of the game', async () => {
    const broken = { name: 'broken', watch: () => () => boom('oops') };
    await expect(hunted(mill(), { oracles: [broken] })).rejects.toThrow(/oracle "broken".*oops/);
  });
});
