import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Script, startModelServer } from '../support/model-server.ts';

export function folder() {
  const dir = mkdtempSync(join(tmpdir(), 'gametask 世界 '));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export async function scripted(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  return server;
}

export const go = (to) => ({ kind: 'go', to });
export const buy = (ware) => ({ kind: 'buy', ware });
export const talk = { kind: 'talk', to: 'marta' };
const fight = { kind: 'fight', foe: 'rats' };
export const TO_BED = [
  talk,
  buy('lantern'),
  go('cellar'),
  fight,
  fight,
  fight,
  go('taproom'),
  talk,
  buy('key'),
  go('bed'),
];

export async function playAll(world, actions) {
  const commits = [];
  for (const action of actions) commits.push(await world.turn(action));
  return commits;
}
