/**
 * @module-tag chromium
 * @module-tag xvfb
 */
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { userEnv } from '../support/project.ts';
import { CLI, config, project } from './project.ts';

test('a repro is watched in a window, one step for each Enter', async () => {
  const app = project({
    'playwright.config.ts': config(),
    'site/index.html': `<button onclick="if (++game.dug > 1) throw new Error('the shaft fell in')">Dig</button>
      <script>game = { dug: 0 }; document.write(/Headless/.test(navigator.userAgent) ? 'unseen' : 'in a window')</script>`,
    'a.spec.ts': `import { defineGame } from 'gametask';
      import { browser } from 'gametask/adapters';
      import { gameTask } from 'gametask/playwright';
      const game = defineGame({ name: 'mine', connect: browser({ folder: 'site', state: (w) => w.game }) });
      gameTask('dig twice', { game, done: (s) => s.dug >= 2, explore: 0 });`,
  });
  await app.playwright(['test']);
  const [repro] = globSync('.gametask/reports/*/*.repro.json', { cwd: app.root });

  const args = ['--auto-servernum', process.execPath, CLI, 'replay', repro, '--headed', '--step'];
  const watching = execa('xvfb-run', args, { cwd: app.root, env: userEnv(), extendEnv: false, reject: false });
  onTestFinished(() => void watching.stdin.end());
  let screen = '';
  watching.stdout.on('data', (text) => {
    screen += text;
  });
  for (const [shown, notYet] of [
    [/in a window/, /click Dig/],
    [/1 +click Dig/, /2 +click Dig/],
    [/2 +click Dig.*Reproduced: .*the shaft fell in.*close the window/s, /Not reproduced/],
  ]) {
    await expect.poll(() => screen, { timeout: 60_000 }).toMatch(shown);
    expect(screen).not.toMatch(notYet);
    watching.stdin.write('\n');
  }
  watching.stdin.end();
  expect((await watching).exitCode).toBe(1);
});
