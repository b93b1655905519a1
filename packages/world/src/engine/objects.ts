import { createHash } from 'node:crypto';
import type { Json } from '@gametask/core/base';
import { canonical, TaskError } from '@gametask/core/base';
import type { Updates } from './draft.ts';
import type { Shelf } from './shelf.ts';

type Node = Record<string, string>;

export interface EntityChange {
  /** Such as `npc.marta`. */
  entity: string;
  before: Json | undefined;
  after: Json | undefined;
}

// Two levels of 32 branches lie above the buckets of entities, so a change writes as many files in any world.
const LEVELS = 2;
const BRANCHES = 32;

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();
const fileOf = (hash: string): string => `objects/${hash.slice(0, 2)}/${hash.slice(2)}.json`;

export const isHash = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);

/** JSON values by their SHA-256, and trees of entities made of them. Equal states have equal hashes. */
export class Objects {
  private readonly shelf: Shelf;

  constructor(shelf: Shelf) {
    this.shelf = shelf;
  }

  put(value: unknown): string {
    const text = canonical(value);
    const hash = sha256(text).toString('hex');
    // Compared, since a new commit must not come to rest on a file that was edited.
    if (this.shelf.read(fileOf(hash)) !== text) this.shelf.write(fileOf(hash), text);
    return hash;
  }

  /** The stored hashes that start like this. */
  startingWith(prefix: string): string[] {
    const folder = prefix.slice(0, 2);
    const hashes = this.shelf.list(`objects/${folder}`).map((file) => folder + file.replace(/\.json$/, ''));
    return hashes.filter((hash) => isHash(hash) && hash.startsWith(prefix));
  }

  get<T>(hash: string): T {
    const text = this.shelf.read(fileOf(hash));
    if (text !== undefined && sha256(text).toString('hex') === hash) return JSON.parse(text);
    const fault = text === undefined ? 'is missing' : 'was changed: its content no longer has that hash';
    throw new TaskError('store', `${this.shelf.where(fileOf(hash))} ${fault}`);
  }

  /** The hash of `tree` with these updates. */
  update(tree: string | undefined, updates: Updates): string {
    return this.updateNode(tree, [...updates], 0) ?? this.put({});
  }

  /** Reads only the branches that differ. */
  diff(from: string | undefined, to: string | undefined, level = 0): EntityChange[] {
    if (from === to) return [];
    const [old, fresh] = [this.node(from), this.node(to)];
    const read = (hash: string | undefined): Json | undefined => (hash ? this.get<Json>(hash) : undefined);
    return Object.keys({ ...old, ...fresh }).flatMap((key) => {
      if (level < LEVELS) return this.diff(old[key], fresh[key], level + 1);
      return old[key] === fresh[key] ? [] : [{ entity: key, before: read(old[key]), after: read(fresh[key]) }];
    });
  }

  private node(hash: string | undefined): Node {
    return hash ? this.get<Node>(hash) : {};
  }

  private updateNode(
    hash: string | undefined,
    updates: [string, Json | undefined][],
    level: number,
  ): string | undefined {
    const node = this.node(hash);
    const set = (key: string, child: string | undefined): void => {
      if (child) node[key] = child;
      else delete node[key];
    };
    if (level === LEVELS) {
      for (const [ref, entity] of updates) set(ref, entity === undefined ? undefined : this.put(entity));
    } else {
      const branches = new Map<string, typeof updates>();
      for (const update of updates) {
        const branch = (sha256(update[0]).readUInt8(level) % BRANCHES).toString(BRANCHES);
        if (!branches.get(branch)?.push(update)) branches.set(branch, [update]);
      }
      for (const [branch, under] of branches) set(branch, this.updateNode(node[branch], under, level + 1));
    }
    return Object.keys(node).length > 0 ? this.put(node) : undefined;
  }
}
