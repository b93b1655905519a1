import { defineConfig } from 'vitest/config';
import { tags } from './tests/support/programs.ts';
import { skipReporter } from './tests/support/skip-reporter.ts';

export default defineConfig({
  // As a plugin, so that --reporter does not take it away.
  plugins: [{ name: 'skips', configureVitest: ({ vitest }) => void vitest.config.reporters.push(skipReporter) }],
  test: {
    tags,
    include: ['tests/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/fixtures/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // The tests load the built package as a user's project would, without Vite's transform.
    server: { deps: { external: [/\/dist\//] } },
    // No test may reach a model that the developer's shell happens to name.
    env: { GAMETASK_MODEL: '', OPENAI_API_KEY: '', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' },
  },
});
