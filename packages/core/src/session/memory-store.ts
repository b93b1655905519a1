import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../lib/errors.ts';
import { hashText } from '../lib/hash.ts';
import { parseStored, writeStored } from '../lib/stored-file.ts';

/** What came of an action at a place, over all runs. */
export interface Edge {
  from: string;
  action: string;
  to: string;
  tries: number;
  /** Tries that changed something, that ended the game, and that showed a bug. */
  effects: number;
  endings: number;
  bugs: number;
}

/** The state-action graph, the states seen and the notes of one game. */
export interface Remembered {
  states: Set<number>;
  edges: Map<string, Edge>;
  notes: Set<string>;
}

const MEMORY_VERSION = 1;
export const LIMITS = { states: 50_000, edges: 10_000, notes: 200, files: 8 };

const tallySchema = z.int().nonnegative();
const memoryFileSchema = z.object({
  version: z.literal(MEMORY_VERSION),
  states: z.array(z.number()),
  edges: z.array(
    z.object({
      from: z.string(),
      action: z.string(),
      to: z.string(),
      tries: tallySchema,
      effects: tallySchema,
      endings: tallySchema,
      bugs: tallySchema,
    }),
  ),
  notes: z.array(z.string()),
});

export const edgeKey = (from: string, action: string): string => `${from}\n${action}`;

export const nothingRemembered = (): Remembered => ({ states: new Set(), edges: new Map(), notes: new Set() });

/** Unions and maximums only, so that memories merge in any order, and merging one twice does no harm. */
export function mergeInto(
  all: Remembered,
  part: { states: Iterable<number>; edges: Iterable<Edge>; notes: Iterable<string> },
): void {
  for (const state of part.states) all.states.add(state);
  for (const note of part.notes) all.notes.add(note);
  for (const edge of part.edges) {
    const key = edgeKey(edge.from, edge.action);
    const known = all.edges.get(key) ?? edge;
    const most = (tally: 'tries' | 'effects' | 'endings' | 'bugs'): number => Math.max(known[tally], edge[tally]);
    const to = [known.to, edge.to].sort()[1] as string;
    all.edges.set(key, {
      ...edge,
      to,
      tries: most('tries'),
      effects: most('effects'),
      endings: most('endings'),
      bugs: most('bugs'),
    });
  }
}

/**
 * A folder with one file a run, so parallel workers never write the same file and need no lock. To merge two
 * machines' memories, copy their files into one folder.
 */
export class MemoryStore {
  readonly problems: string[] = [];
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  read(): Remembered {
    return this.readFiles().all;
  }

  write(run: Remembered): void {
    const { all, files } =
      this.list().length < LIMITS.files ? { all: nothingRemembered(), files: [] } : this.readFiles();
    mergeInto(all, { ...run, edges: run.edges.values() });
    const content: z.input<typeof memoryFileSchema> = {
      version: MEMORY_VERSION,
      states: sample([...all.states], LIMITS.states, String),
      edges: sample([...all.edges.values()], LIMITS.edges, ({ from, action }) => edgeKey(from, action)),
      notes: sample([...all.notes], LIMITS.notes, String),
    };
    writeStored(join(this.folder, `${randomUUID()}.json`), JSON.stringify(content), { fsync: false });
    // Only once all that they held is in the new file.
    for (const merged of files) rmSync(merged, { force: true });
  }

  private list(): string[] {
    try {
      return readdirSync(this.folder)
        .filter((name) => name.endsWith('.json'))
        .map((name) => join(this.folder, name));
    } catch {
      return [];
    }
  }

  private readFiles(): { all: Remembered; files: string[] } {
    const all = nothingRemembered();
    const files: string[] = [];
    const tried = new Set<string>();
    // Another worker may fold files into a new one while we read, so look again until nothing is new.
    for (let next = this.list(); next.length > 0; next = this.list().filter((file) => !tried.has(file))) {
      for (const file of next) {
        tried.add(file);
        try {
          const content = parseStored(file, memoryFileSchema, { version: MEMORY_VERSION });
          if (!content) continue;
          mergeInto(all, content);
          files.push(file);
        } catch (error) {
          this.problems.push(messageOf(error));
        }
      }
    }
    return { all, files };
  }
}

/** Past the limit, keeps those with the lowest hashes: the same choice whatever the order of merging. */
function sample<T>(items: T[], limit: number, name: (item: T) => string): T[] {
  if (items.length <= limit) return items;
  const hashed = items.map((item) => ({ item, hash: hashText(name(item)) }));
  return hashed
    .sort((a, b) => a.hash - b.hash)
    .slice(0, limit)
    .map(({ item }) => item);
}
