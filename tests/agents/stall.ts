import { resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { makeProject, pluginConfig, userEnv } from '../support/project.ts';

export const CLI = resolve('dist/cli.js');

/** A noisy game, in which a lamp should cost 3 and a rope 1. */
export const stallCode = ({ lamp = 3, rope = 1, tax = 0 } = {}) => `
console.log('loading the stall');
const PRICES = { lamp: ${lamp}, rope: ${rope} };
export function connect() {
  let state;
  const see = (text = '', rejected = false) => ({
    state, text, rejected,
    actions: state.room === 'stall'
      ? [{ kind: 'buy', item: 'lamp' }, { kind: 'buy', item: 'rope' }, { kind: 'go', to: 'road' }]
      : [{ kind: 'go', to: 'stall' }],
  });
  return {
    reset() {
      state = { room: 'road', gold: 10, bag: [], debt: 0 };
      return see('A stall stands by the road.');
    },
    act({ kind, item, to }) {
      process.stdout.write('{"jsonrpc": "noise"\\n');
      if (kind === 'leave') process.exit(3);
      if (kind === 'go') state.room = to;
      else if (state.room !== 'stall' || state.bag.includes(item)) return see('No.', true);
      else {
        state.gold -= PRICES[item];
        state.debt += item === 'lamp' ? ${tax} : 0;
        state.bag.push(item);
      }
      return see();
    },
    screenshot: () => Uint8Array.of(137, 80, 78, 71),
  };
}
`;

export function stallProject(prices = {}) {
  const project = makeProject(
    {
      'stall.js': stallCode(prices),
      'design.md': '# The stall\n\nA lamp costs 3 gold. A rope costs 1 gold. Each is sold once.\n',
      'stall.game.js': `import { defineGame } from 'gametask';
import { connect } from './stall.js';
export const stall = defineGame({ name: 'stall', connect, docs: ['design.md'], budget: { actions: 100 }, explore: 20 });`,
      'vitest.config.js': pluginConfig({ silent: true }),
    },
    'gametask agents ',
  );
  onTestFinished(project.remove);
  const options = { cwd: project.root, env: userEnv(), extendEnv: false, reject: false, all: true } as const;
  return { ...project, gametask: (...args: string[]) => execa(process.execPath, [CLI, ...args], options) };
}
