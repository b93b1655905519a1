import { defineConfig } from '@playwright/test';

export default defineConfig({
  // In a project that has installed the package, the reporter is 'gametask/playwright'.
  reporter: [['list'], ['../../dist/playwright.js']],
  webServer: { command: 'npx jiti ../realm/web/main.ts', wait: { stdout: /Realm is at (?<realm_url>\S+)/ } },
  use: { baseURL: process.env.REALM_URL },
});
