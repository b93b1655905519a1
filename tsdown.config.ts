import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'tsdown';

// A file that another thread or process loads by path is named `*.entry.ts` and becomes `dist/<name>.entry.js`.
const loadedByPath = globSync('packages/*/src/**/*.entry.ts').map((file) => [file.replace(/^.*\/|\.ts$/g, ''), file]);

// Every test file loads these anew, and zod alone is 95 files. Types and worlds, which build on a user's own schemas,
// still use the installed zod.
const INLINED = ['zod', 'stemmer', 'fastest-levenshtein'];
const usesInstalled = /\.d\.[cm]?ts$|packages[\\/]world[\\/]/;

const OPTIONAL_IMPORT = /^import .* from "(?:@playwright\/test|inkjs|boardgame\.io)[^"]*";$/gm;

const licences = INLINED.map((name) => {
  const [file] = globSync(`node_modules/${name}/licen[cs]e*`, { caseSensitiveMatch: false });
  return `${name}\n\n${readFileSync(file as string, 'utf8').trim()}\n`;
});

/** One chunk of these core files, and of all that they import which no earlier chunk has. */
const chunk = (name: string, files: string, priority: number) => ({
  name,
  test: new RegExp(`packages/core/src/(?:${files.replaceAll(' ', '|')})\\.ts$`.replaceAll('/', '[\\\\/]')),
  priority,
});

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
  checks: { pluginTimings: false },
  deps: { alwaysBundle: (id, importer = '') => INLINED.includes(id) && !usesInstalled.test(importer) },
  plugins: [
    {
      // A project that has only one of the runners must still type-check without skipLibCheck.
      name: 'optional-peers',
      generateBundle(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type === 'chunk' && file.fileName.endsWith('.d.ts'))
            file.code = file.code.replace(OPTIONAL_IMPORT, '// @ts-ignore\n$&');
        }
      },
    },
    {
      name: 'licences',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-LICENSES.txt', source: licences.join('\n---\n\n') });
      },
    },
  ],
  outputOptions: {
    // Node spends more on finding a small module than on running it.
    codeSplitting: {
      groups: [
        chunk(
          'base',
          'runner/(?:matchers declarer diagnoses project limits) lib/(?:suite-folder sources clock deadline user-code lock) session/console-errors contract/step runner',
          4,
        ),
        // Adapters need these, and a game's own process loads the adapters at each start.
        chunk('observation', 'lib/(?:snapshot random) contract/observation', 3),
        chunk('schema', 'lib/schema', 2),
        chunk('engine', 'runner/game-test runner/agent contract/definition', 1),
      ],
    },
  },
});
