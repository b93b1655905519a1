import { expect, test } from 'vitest';
import { config, project } from '../browser/project.ts';
import { sweepsIn, WALK } from './support.ts';

const SPEC = `import { gameSweep } from 'gametask/playwright';
import { task } from './walk.js';
gameSweep('parts', { ...task, seeds: 20, parts: 3, expect: ({ rate }) => rate > 0.9 });
gameSweep('whole', { ...task, seeds: 20, expect: ({ rate }) => rate > 0.8 });`;

test("Playwright's shards split a sweep, and their merge judges it", { timeout: 180_000 }, async () => {
  const app = project({ 'playwright.config.js': config(), 'walk.js': WALK, 'walk.spec.js': SPEC });
  for (const shard of [1, 2]) {
    const blob = { PLAYWRIGHT_BLOB_OUTPUT_FILE: `blobs/${shard}.zip` };
    const { exitCode, all } = await app.playwright(['test', `--shard=${shard}/2`, '--reporter=blob,list'], blob);
    expect([exitCode, all]).toEqual([0, expect.stringContaining('2 passed')]);
  }
  const { exitCode, all } = await app.playwright(['merge-reports', '--config=playwright.config.js', 'blobs']);
  expect(exitCode).toBe(1);
  expect(sweepsIn(all)).toContain('Bound missed in "parts": won 18 of 20, 90% (95% interval 69.9% to 97.2%)');
  expect(sweepsIn(all)).toContain('Swept "whole": won 18 of 20');
});
