import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { makeProject, REPO, userEnv } from '../support/project.ts';

export const DESIGN = `# Shop

A rope costs 3 coins. Work pays 2 coins.

- The gift can be claimed once
- A dragon guards the gate.
- The shop smells of tar.
`;

const GAME = `import { defineGame } from 'gametask';

export const shopWith = ({ price = 3, giftsAgain = false, purse = 'coins' } = {}) => defineGame({
  name: 'shop',
  docs: ['design.md'],
  profile: { hide: ['safe'] },
  connect() {
    let state, claimed;
    const offers = () => [{ kind: 'buy', item: 'rope' }, { kind: 'work' }, { kind: 'claim' }];
    const show = (text = '', rejected = false) => ({ state, text, rejected, actions: offers() });
    return {
      reset({ seed }) {
        [state, claimed] = [{ [purse]: 4, ropes: 0, luck: seed, safe: 'swordfish' }, false];
        return show();
      },
      act({ kind }) {
        if (kind === 'buy' && state[purse] < price) return show('Too dear.', true);
        if (kind === 'claim' && claimed && !(giftsAgain && state.ropes > 0)) return show('No more.', true);
        state[purse] += { buy: -price, work: 2, claim: 5 }[kind];
        state.ropes += Number(kind === 'buy');
        claimed ||= kind === 'claim';
        return show('Done.');
      },
    };
  },
});

export const shop = shopWith(JSON.parse(process.env.SHOP ?? '{}'));
`;

export const PRICE = { when: "action.kind === 'buy' && !refused", expect: 'after.coins === before.coins - 3' };
export const ONCE = {
  when: "action.kind === 'claim' && memory.claimed",
  expect: 'refused',
  remember: "memory.claimed ||= action.kind === 'claim'",
};
export const DRAGON = { when: "action.kind === 'fight'", expect: 'over' };

export async function shopProject(rules?: object[]) {
  const project = makeProject({ 'shop.game.js': GAME, 'design.md': DESIGN }, 'gametask rules ');
  onTestFinished(project.remove);
  if (rules)
    project.write(
      'gametask.rules.json',
      `\ufeff${JSON.stringify({ version: 1, rules }, null, 2).replaceAll('\n', '\r\n')}`,
    );
  const { shopWith } = await import(pathToFileURL(project.path('shop.game.js')).href);
  const gametask = (args: string[], env: Record<string, string> = {}) =>
    execa(process.execPath, [join(REPO, 'dist/cli.js'), ...args], {
      cwd: project.root,
      env: userEnv(env),
      extendEnv: false,
      reject: false,
    });
  return { ...project, shopWith, gametask, host: { root: project.root } };
}
