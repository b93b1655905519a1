import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Script, startModelServer } from '../support/model-server.ts';

export async function serve(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  return server;
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'gametask model '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
