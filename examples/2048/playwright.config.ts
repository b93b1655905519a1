import { defineConfig } from '@playwright/test';

// In a project that has installed the package, the reporter is 'gametask/playwright'.
export default defineConfig({ reporter: [['list'], ['../../dist/playwright.js']] });
