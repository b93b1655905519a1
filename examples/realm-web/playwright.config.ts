import { defineConfig } from '@playwright/test';

export default defineConfig({
  webServer: { command: 'npx jiti ../realm/web/main.ts', wait: { stdout: /Realm is at (?<realm_url>\S+)/ } },
  use: { baseURL: process.env.REALM_URL },
  // Where gametask is under node_modules, the reporter is 'gametask/playwright' and `build` is not needed.
  reporter: [['list'], ['../../dist/playwright.js']],
  build: { external: ['**/dist/**'] },
});
