import { defineConfig } from 'vitest/config';
import { tags } from './tests/support/programs.ts';
import { LongFirst } from './tests/support/sequencer.ts';
import { skipReporter } from './tests/support/skip-reporter.ts';

// These mock nothing and mark no secret, so they share their workers, and with them loaded and optimised code.
const SHARING = [
  'tests/{agent,faults,findings,milestones,oracles,world}/*.test.ts',
  'tests/games/{reworded,station,triggers,twin,yardstick}.test.ts',
  'tests/realm/{bugs,design,server,tasks}.test.ts',
  'tests/routes/{cooldown,crowd,files,shapes,short}.test.ts',
  'tests/{english,layers}.test.ts',
  'tests/docs/*.test.ts',
];

// It takes minutes, so `npm test` leaves its project out. The option --exclude does not reach projects.
const REAL_MODEL = 'tests/model/real-model.test.ts';

const common = {
  tags,
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // The tests load the built package as a user's project would, without Vite's transform.
  server: { deps: { external: [/\/dist\//] } },
  env: {
    // No test may reach a model that the developer's shell happens to name.
    GAMETASK_MODEL: '',
    OPENAI_API_KEY: '',
    OPENAI_BASE_URL: 'http://127.0.0.1:9/v1',
    // Reading these doubles the start-up of each Node process, and only an install leaves this machine.
    NODE_EXTRA_CA_CERTS: '',
    REGISTRY_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '',
  },
};

export default defineConfig({
  test: {
    tags,
    // One more than CI's cores, since many tests wait for a deadline or a server.
    maxWorkers: 3,
    sequence: { sequencer: LongFirst },
    projects: [
      {
        // As a plugin, so that --reporter does not take it away.
        plugins: [{ name: 'skips', configureVitest: ({ vitest }) => void vitest.config.reporters.push(skipReporter) }],
        test: {
          ...common,
          name: 'apart',
          include: ['tests/**/*.test.ts'],
          exclude: ['**/node_modules/**', '**/fixtures/**', REAL_MODEL, ...SHARING],
        },
      },
      { test: { ...common, name: 'sharing', include: SHARING, isolate: false } },
      { test: { ...common, name: 'model', include: [REAL_MODEL] } },
    ],
  },
});
