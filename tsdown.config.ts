import { globSync } from 'tinyglobby';
import { defineConfig } from 'tsdown';

// A file that another thread or process loads by path is named `*.entry.ts` and becomes `dist/<name>.entry.js`.
const loadedByPath = globSync('packages/*/src/**/*.entry.ts').map((file) => [file.replace(/^.*\/|\.ts$/g, ''), file]);

export default defineConfig({
  entry: {
    index: 'packages/core/src/index.ts',
    vitest: 'packages/vitest-plugin/src/index.ts',
    playwright: 'packages/playwright-fixture/src/index.ts',
    adapters: 'packages/adapters/src/index.ts',
    world: 'packages/world/src/index.ts',
    cli: 'packages/cli/src/index.ts',
    ...Object.fromEntries(loadedByPath),
  },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: { eager: true },
  logLevel: 'warn',
});
