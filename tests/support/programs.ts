// What some tests need besides Node. A test names its needs as tags: `{ tags: ['python'] }`, or `@module-tag python`
// for a whole file. It is skipped where one is missing, unless REQUIRE_PROGRAMS is set, as it is in CI.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestTagDefinition } from 'vitest/config';

const inRepo = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function onPath(program: string): string | undefined {
  return process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/** The folder that holds this major version of Node. */
export function nodeFolder(major: 20 | 24): string {
  return process.version.startsWith(`v${major}.`) ? dirname(process.execPath) : inRepo(`.cache/node${major}/bin`);
}

/** By tag: what to call the need, and the files that must be there. */
const NEEDS: Record<string, [string, ...(string | undefined)[]]> = {
  actionlint: ['actionlint', inRepo('.cache/actionlint/bin/actionlint')],
  advent: ['Open Adventure', '/usr/games/advent'],
  chromium: ['Chromium', onPath('chromium')],
  farmhand: ['Farmhand', inRepo('.cache/farmhand/dist/index.html')],
  godot: ['Godot 3', onPath('godot3-server')],
  // Only .ci/setup brings the second Node, so these tests reach for the registry only where that could.
  install: ['Node 20 and 24, git and the npm registry', nodeFolder(20), nodeFolder(24), onPath('git')],
  llama: [
    'llama-server and its model',
    inRepo('.cache/llama/bin/llama-server'),
    inRepo('.cache/models/SmolLM2-135M-Instruct.gguf'),
  ],
  minecraft: ["the Minecraft example's packages", inRepo('examples/minecraft/install/node_modules/.package-lock.json')],
  mono: ['Mono', onPath('mono'), onPath('mcs')],
  pygame: ['pygame and Gymnasium', inRepo('.cache/python/installed')],
  python: ['Python 3', onPath('python3')],
  tinymux: ['TinyMUX', '/usr/lib/tinymux/game/bin/netmux'],
  xmllint: ['xmllint', onPath('xmllint')],
  xvfb: ['xvfb-run', onPath('xvfb-run')],
};

export const required = Boolean(process.env.REQUIRE_PROGRAMS);

/** By tag, the name of each need that this machine does not meet. */
export const missing = new Map(
  Object.entries(NEEDS)
    .filter(([, [, ...files]]) => !files.every((file) => file && existsSync(file)))
    .map(([tag, [name]]) => [tag, name]),
);

export const tags: TestTagDefinition[] = Object.entries(NEEDS).map(([name, [need]]) => ({
  name,
  description: `Needs ${need}`,
  ...(missing.has(name) && !required && { skip: true }),
}));
