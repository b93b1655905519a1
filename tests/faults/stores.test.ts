import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { playEverything, playTask } from './fixtures/everything.js';
import { scratchRoot } from './support.ts';

const filesIn = (root) => readdirSync(root, { recursive: true }).filter((file) => /\.(json|md)$/.test(file));
const outcome = (runs) => runs.map(({ verdict, notes }) => [verdict, ...notes]);

test('a kill halfway through any write leaves each file whole or absent, and the next run as it would have been', async () => {
  const script = fileURLToPath(new URL('fixtures/killed.js', import.meta.url));
  const counts = [];
  for (let write = 1, killed = true; killed; write++) {
    const root = scratchRoot();
    const { signal, exitCode, stderr } = await execaNode(script, [root, String(write)], { reject: false });
    killed = signal === 'SIGKILL';
    if (!killed) expect([stderr, exitCode]).toEqual(['', 0]);
    counts.push(filesIn(root).length);
    for (const file of filesIn(root)) {
      const text = readFileSync(join(root, file), 'utf8');
      if (file.endsWith('.json')) expect(JSON.parse(text).version).toBe(file === 'route.json' ? 2 : 1);
      else expect(text).toContain('## What was tried');
    }
    expect(outcome(await playEverything(root))).toEqual([['passed'], ['bug']]);
  }
  expect([...new Set(counts)]).toEqual([0, 1, 2, 3, 4, 5]);
});

const DAMAGE = {
  'cut short': (text) => text.slice(0, text.length >> 1),
  'full of zeros': (text) => '\0'.repeat(text.length),
  'of another shape': () => '{ "version": 1 }',
  'from a newer gametask': (text) => text.replace(/"version": ?\d+/, '"version": 99'),
};

test.each(Object.entries(DAMAGE))('memory, timings and repros that are %s change no verdict', async (_, damage) => {
  const root = scratchRoot();
  await playEverything(root);
  rmSync(join(root, 'route.json'));
  const damaged = filesIn(root).filter((file) => file.endsWith('.json'));
  for (const file of damaged) writeFileSync(join(root, file), damage(readFileSync(join(root, file), 'utf8')));
  const memory = join(
    root,
    damaged.find((file) => file.includes('memory')),
  );
  const before = readFileSync(memory, 'utf8');

  const [passed, crashed] = await playEverything(root);
  expect([damaged.length, passed.verdict, crashed.verdict]).toEqual([3, 'passed', 'bug']);
  expect(passed.notes).toEqual([expect.stringContaining(`memory: ${memory}`)]);
  expect(readFileSync(memory, 'utf8')).toBe(before);
});

test.each(Object.entries(DAMAGE))(
  'a committed file that is %s is an error that names it, and is left alone',
  async (_, damage) => {
    const first = scratchRoot();
    await playTask(first);
    for (const [file, sound] of Object.entries({
      'route.json': readFileSync(join(first, 'route.json'), 'utf8'),
      'gametask.findings.json': '{ "version": 1, "findings": [] }',
      'gametask.checks.json': '{ "version": 1, "checks": [] }',
    })) {
      const root = scratchRoot({ [file]: damage(sound) });
      const { verdict, error } = await playTask(root);
      expect([file, verdict]).toEqual([file, 'error']);
      expect(error.message).toContain(file);
      expect(readFileSync(join(root, file), 'utf8')).toBe(damage(sound));
    }
  },
);
