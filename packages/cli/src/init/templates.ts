export type Runner = 'vitest' | 'playwright';

export const CONFIG = `import { defineConfig } from 'gametask';

export default defineConfig({
  budget: { actions: 2000, seconds: 300 },
  // With no model named, the built-in planner plays. Any OpenAI-compatible endpoint will do:
  // model: { name: 'your-model', baseURL: 'http://127.0.0.1:8080/v1' },
});
`;

export const RUNNER_CONFIGS: Record<Runner, { file: string; text: string; addition: string }> = {
  vitest: {
    // .mts also loads in a CommonJS project.
    file: 'vitest.config.mts',
    text: `import { gametask } from 'gametask/vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({ plugins: [gametask()] });
`,
    addition: "plugins: [gametask()], with import { gametask } from 'gametask/vitest'",
  },
  playwright: {
    file: 'playwright.config.ts',
    text: `import { defineConfig } from '@playwright/test';

export default defineConfig({ testMatch: '*.spec.ts', reporter: [['list'], ['gametask/playwright']] });
`,
    addition: "['gametask/playwright'] to its reporter list",
  },
};

export const IN_PROCESS_GAME = `import { defineGame } from 'gametask';

export const mine = defineGame<{ ore: number; gold: number }>({
  name: 'mine',
  // Put your game here. 'gametask/adapters' has stdio, terminal, worker, http, websocket, browser and more.
  connect() {
    let state = { ore: 0, gold: 0 };
    return {
      reset() {
        state = { ore: 0, gold: 0 };
        return { state };
      },
      act({ kind }) {
        if (kind === 'sell' && state.ore === 0) return { state, rejected: true, text: 'You have no ore.' };
        state = kind === 'dig' ? { ...state, ore: state.ore + 1 } : { ore: state.ore - 1, gold: state.gold + 5 };
        return { state };
      },
    };
  },
  actions: ['dig', 'sell'],
  always: { 'ore is never negative': (s) => s.ore >= 0 },
});
`;

export const browserGame = (folder: string): string => `import { defineGame } from 'gametask';
import { browser } from 'gametask/adapters';

export const mine = defineGame<{ ore: number; gold: number }>({
  name: 'mine',
  // Put your game here: a folder to serve, or a url. The page's buttons become the actions.
  connect: browser({ folder: ${JSON.stringify(folder)}, state: (window) => window.game }),
  always: { 'ore is never negative': (s) => s.ore >= 0 },
});
`;

export const PAGE = `<!doctype html>
<title>Mine</title>
<p id="purse"></p>
<button id="dig">Dig</button>
<button id="sell">Sell ore</button>
<script>
  window.game = { ore: 0, gold: 0 };
  function change(ore, gold) {
    game = { ore: game.ore + ore, gold: game.gold + gold };
    purse.textContent = \`Ore: \${game.ore}, gold: \${game.gold}\`;
    sell.disabled = game.ore === 0;
  }
  dig.onclick = () => change(1, 0);
  sell.onclick = () => change(-1, 5);
  change(0, 0);
</script>
`;

export const spec = (runner: Runner): string => `import { gameBaseline, gameTask } from 'gametask/${runner}';
import { mine } from './mine.game.js';

gameTask('earn 15 gold', { game: mine, done: (s) => s.gold >= 15 });

gameBaseline('how the game plays', { game: mine${runner === 'playwright' ? ', budget: { actions: 400 }' : ''} });
`;
