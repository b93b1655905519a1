import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Entry } from './entry.ts';

/** Work is tuned on the open half. Of the sealed half, only totals are read. */
export type Half = 'open' | 'sealed';

export interface YardstickGame extends Entry<unknown> {
  /** The path of its design document. */
  design: string;
}

const folderOf = (half: Half): string => fileURLToPath(new URL(half, import.meta.url));

export function gameNames(half: Half): string[] {
  return readdirSync(folderOf(half)).sort();
}

export async function loadGame(half: Half, name: string): Promise<YardstickGame> {
  const folder = join(folderOf(half), name);
  const { entry }: { entry: Entry<unknown> } = await import(join(folder, 'entry.ts'));
  return { ...entry, design: join(folder, 'design.md') };
}

export async function loadGames(half: Half): Promise<YardstickGame[]> {
  const games: YardstickGame[] = [];
  for (const name of gameNames(half)) games.push(await loadGame(half, name));
  return games;
}
