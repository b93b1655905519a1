import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, posix, resolve } from 'node:path';
import { messageOf, readText, TaskError } from '@gametask/core/base';
import { browserGame, CONFIG, IN_PROCESS_GAME, PAGE, RUNNER_CONFIGS, type Runner, spec } from './templates.ts';

const RUNNERS = {
  vitest: { module: 'vitest', configs: ['vitest', 'vite'], suffix: 'test', command: 'npx vitest run' },
  playwright: { module: '@playwright/test', configs: ['playwright'], suffix: 'spec', command: 'npx playwright test' },
};

function configOf(...tools: string[]): string | undefined {
  const files = readdirSync('.');
  return tools.map((tool) => files.find((file) => file.startsWith(`${tool}.config.`))).find(Boolean);
}

function isInstalled(runner: Runner): boolean {
  const folders = createRequire(resolve('package.json')).resolve.paths(RUNNERS[runner].module) ?? [];
  return folders.some((folder) => existsSync(resolve(folder, RUNNERS[runner].module)));
}

/** A runner's own config file says more than its being installed. */
export function findRunner(): Runner {
  const all = ['vitest', 'playwright'] as const;
  return all.find((runner) => configOf(runner)) ?? all.find(isInstalled) ?? 'vitest';
}

/** A spec's path that the runner's config will pick up, as far as reading its text can tell. */
function specPath(runner: Runner, config: string): string {
  const [, testDir] = config.match(/\btestDir:\s*['"]([^'"]+)/) ?? [];
  const [, folder, suffix] =
    config.match(/\b(?:include|testMatch):\s*\[?\s*['"]((?:[\w.-]+\/)*)[^'"]*\*\.(\w+)\./) ?? [];
  return posix.join(testDir ?? (folder || 'tests'), `mine.${suffix ?? RUNNERS[runner].suffix}.ts`);
}

/** Writes what is missing, and never changes a file that is there, but for a line in .gitignore. */
export function scaffold(runner: Runner = findRunner()): void {
  const { module, configs, command } = RUNNERS[runner];
  const config = configOf(...configs);
  const configText = config ? readText(config) : '';
  const specFile = specPath(runner, configText);
  const gameFile = posix.join(dirname(specFile), 'mine.game.ts');
  const pageFolder = posix.join(dirname(specFile), 'mine');
  const files = {
    [configOf('gametask') ?? 'gametask.config.ts']: CONFIG,
    [config ?? RUNNER_CONFIGS[runner].file]: RUNNER_CONFIGS[runner].text,
    [gameFile]: runner === 'vitest' ? IN_PROCESS_GAME : browserGame(pageFolder),
    ...(runner === 'playwright' && { [`${pageFolder}/index.html`]: PAGE }),
    [specFile]: spec(runner),
  };
  try {
    for (const [file, text] of Object.entries(files))
      console.log(`  ${create(file, text) ? 'wrote' : 'kept '}  ${file}`);
    ignoreOutput();
  } catch (cause) {
    throw new TaskError('store', `cannot write here: ${messageOf(cause)}`, { cause });
  }
  if (config && !configText.includes(`gametask/${runner}`)) {
    console.log(`\nFor JUnit and the HTML report, add to ${config}: ${RUNNER_CONFIGS[runner].addition}.`);
  }
  const next = [...(isInstalled(runner) ? [] : [`npm install -D ${module}`]), command, 'npx gametask doctor'];
  console.log(`\nNext:\n${next.map((line) => `  ${line}`).join('\n')}`);
}

export function create(file: string, text: string): boolean {
  if (existsSync(file)) return false;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx' });
  return true;
}

export function ignoreOutput(): void {
  const ignored = existsSync('.gitignore') ? readText('.gitignore') : '';
  if (/^\/?\.gametask\b/m.test(ignored)) return;
  const end = ignored.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync('.gitignore', `${ignored === '' || ignored.endsWith('\n') ? '' : end}.gametask/${end}`);
  console.log('  added  .gametask/ to .gitignore');
}
