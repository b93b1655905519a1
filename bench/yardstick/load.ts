import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Entry } from './entry.ts';

/** Work is tuned on the open half. Of the sealed half, only totals are read. */
export type Half = 'open' | 'sealed';

export interface YardstickGame extends Entry<unknown> {
  /** The path of its design document. */
  design: string;
}

export async function loadGames(half: Half): Promise<YardstickGame[]> {
  const root = fileURLToPath(new URL(half, import.meta.url));
  const games: YardstickGame[] = [];
  for (const name of existsSync(root) ? readdirSync(root).sort() : []) {
    const { entry }: { entry: Entry<unknown> } = await import(join(root, name, 'entry.ts'));
    games.push({ ...entry, design: join(root, name, 'design.md') });
  }
  return games;
}
