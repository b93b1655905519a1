import { defineConfig } from '@playwright/test';

export default defineConfig({
  // Where gametask is under node_modules, the reporter is 'gametask/playwright' and `build` is not needed.
  reporter: [['list'], ['../../dist/playwright.js']],
  build: { external: ['**/dist/**'] },
});
