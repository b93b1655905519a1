import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineGame, play } from 'gametask';
import { afterAll, expect, onTestFinished } from 'vitest';

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'gametask adapters '));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
export const tempFolder = () => mkdtempSync(join(scratch, 'ü '));

/** A game connected by hand, and closed when the test ends. */
export async function open(connect) {
  const ended = new AbortController();
  const game = await connect({ root: fixture(''), signal: ended.signal, workerIndex: 0, fixtures: {} });
  onTestFinished(async () => {
    await game.close?.();
    ended.abort();
  });
  return game;
}

export function playTask(task, host) {
  return play({ explore: 0, proof: { replays: 1, actions: 0 }, outputDir: tempFolder(), ...task }, host);
}

/** Plays a game whose only action is `kind`, until it has counted `steps` of them. */
export function playOnly(kind, connect, { steps = 1, host, ...task } = {}) {
  const game = defineGame({ name: 'fixture', connect, actions: [kind] });
  return playTask({ game, goal: kind, done: (s) => s.steps >= steps, budget: { actions: steps }, ...task }, host);
}

export const confirmed = (run) => run.findings.filter(({ status }) => status === 'confirmed');

/** Checks that the run found one bug of a kind, and returns all that the finding says. */
export function theBug(run, kind) {
  expect([run.verdict, run.error?.message]).toEqual(['bug', undefined]);
  expect(confirmed(run).map((finding) => finding.kind)).toEqual([kind]);
  return JSON.stringify(confirmed(run)[0]);
}

export function theError(run) {
  expect([run.verdict, confirmed(run)]).toEqual(['error', []]);
  return run.error.message;
}

export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

export function pidsIn(file) {
  return readFileSync(file, 'utf8').trim().split('\n').map(Number);
}
