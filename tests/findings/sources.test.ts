// Whoever reports a finding, it is shrunk and replayed, and `gametask replay` tells a buggy game from a mended one.
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { hunt, play } from 'gametask';
import { expect, test } from 'vitest';
import { serve } from '../model/support.ts';
import { commandsOf, folder, hunted } from '../oracles/toy.ts';
import { keep } from './fixtures/keep.js';

const GAME = resolve('tests/findings/fixtures/keep.js');
const task = { goal: 'unlock the gate', done: ({ open }) => open };
const WANDERING = [
  'whistle',
  'go gate',
  'go yard',
  'go shed',
  'buy bread',
  'whistle',
  'go yard',
  'go shed',
  'buy bread',
];
const TWO_LOAVES = ['go shed', 'buy bread', 'buy bread'];

/** It learns the usual price from more purchases than any repro holds. */
const usualPrice = {
  name: 'usual price',
  review(steps) {
    const purchases = steps.filter(({ action, rejected }) => action.kind === 'buy' && !rejected);
    const paid = ({ previous, state }) => previous.gold - state.gold;
    if (purchases.length < 4) return undefined;
    const usual = Math.min(...purchases.map(paid));
    return (step, report) => {
      if (step.action.kind === 'buy' && paid(step) > usual)
        report({ kind: 'price', status: 'suspected', title: 'bread cost more than usual', paths: ['gold'] });
    };
  },
};

const SOURCES = {
  'an oracle': {
    bug: 'crash',
    title: /the shelf broke/,
    repro: TWO_LOAVES,
    find: (game, root) => hunt({ game, budget: { actions: 200 } }, { root }),
  },
  "an oracle's review after play": {
    bug: 'price',
    title: /more than usual/,
    repro: TWO_LOAVES,
    find: (game, root) => hunt({ game, oracles: [usualPrice], budget: { actions: 200 } }, { root }),
  },
  'a model': {
    bug: 'price',
    title: /the model suspects/,
    repro: TWO_LOAVES,
    async find(game, root) {
      const bug = { op: 'report', title: 'bread is too dear', expect: 'delta((s) => s.gold) === -4' };
      const ninthStep = (prompt) => Number(prompt.match(/^#\d+/gm)[8].slice(1));
      const { model } = await serve(({ user }, index) => ({
        plan: index === 0 ? WANDERING : index === 1 ? [{ ...bug, step: ninthStep(user) }] : [],
      }));
      return hunt({ game, model, budget: { actions: 100 } }, { root });
    },
  },
  'a missed milestone': {
    bug: 'lock',
    title: /without the milestone/,
    repro: ['go gate', 'unlock'],
    find(game, root) {
      const milestones = [{ name: 'has the key', when: { keyTaken: true } }];
      writeFileSync(join(root, 'milestones.json'), JSON.stringify({ version: 1, milestones }));
      const steps = [...WANDERING, 'go yard', 'go gate', 'unlock']
        .map((command) => command.split(' '))
        .map(([kind, target]) => ({ do: { kind, target } }));
      writeFileSync(join(root, 'route.json'), JSON.stringify({ version: 1, steps }));
      return play(
        { game, ...task, milestones: 'milestones.json', routes: { file: 'route.json' }, explore: 0 },
        { root },
      );
    },
  },
  'the probe for dead ends': {
    bug: 'melt',
    title: /cannot be finished/,
    repro: ['go shed', 'take key', 'go yard', 'melt key'],
    find: (game, root) => play({ game, ...task, suspect: 'all' }, { root }),
  },
};

test.each(Object.entries(SOURCES))('a finding of %s comes with its proof', async (_, { bug, title, repro, find }) => {
  const root = folder();
  const run = await find(keep(bug), root);
  expect(run.error).toBeUndefined();
  const finding = run.findings.find((finding) => title.test(finding.title));
  expect(commandsOf(finding)).toEqual(repro);
  expect(finding.proof).toEqual({ attempts: 3, recurred: 3 });

  const args = [resolve('dist/cli.js'), 'replay', finding.reproFile, '--game', GAME];
  const replay = (BUG) => execa(process.execPath, args, { cwd: root, env: { BUG }, reject: false });
  expect(await replay(bug)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Reproduced') });
  expect(await replay('none')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Not reproduced') });
});

test('one suspicion does not hide another at its step, and a confirmed bug does', async () => {
  const suspecting = (kind) => ({
    name: kind,
    watch: () => (step, report) => {
      if (step.state.loaves > step.previous.loaves) report({ kind, status: 'suspected', title: kind, paths: ['gold'] });
    },
  });
  const kindsWith = async (always) => {
    const options = {
      oracles: [suspecting('one'), suspecting('other')],
      always,
      budget: { actions: 200 },
    };
    return (await hunted(keep(), options)).findings.map(({ kind }) => kind);
  };
  expect(await kindsWith({})).toEqual(['one', 'other']);
  expect(await kindsWith({ fasting: ({ loaves }) => loaves === 0 })).toEqual(['rule']);
});
