import type { Action } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import type { Drift } from './drift.ts';
import { type Edit, isName } from './edits.ts';
import type { Objection } from './entities.ts';
import { type EntityChange, isHash, Objects } from './objects.ts';
import type { Shelf } from './shelf.ts';

/** What one turn came to. */
export interface TurnRecord {
  action: Action;
  /** All that the player is told. */
  narration: string;
  /** The action was declined or refused, so nothing changed. */
  rejected: boolean;
  accepted: { by: string; changes: Edit[] }[];
  refused: { by: string; model: boolean; objections: Objection[] }[];
  drift: (Drift & { by: string; model: boolean })[];
  /** The events that happen only once, and have. */
  fired: string[];
}

/** It holds no time, so the same turns give the same hashes. */
export interface Commit extends TurnRecord {
  hash: string;
  version: 1;
  world: string;
  parent: string | null;
  /** The hash of the state. */
  tree: string;
  turn: number;
}

const MARKER = 'world.json';
const VERSION = 1;

/** Commits, and the branches that name them. Moving a branch is the one write that makes a commit real. */
export class History {
  readonly objects: Objects;
  private readonly shelf: Shelf;

  constructor(shelf: Shelf) {
    this.shelf = shelf;
    this.objects = new Objects(shelf);
  }

  /** The name of the stored world, if there is one. */
  worldName(): string | undefined {
    const text = this.shelf.read(MARKER);
    if (text === undefined) return undefined;
    const { version, name } = parsed(text);
    if (version === VERSION && typeof name === 'string') return name;
    const fault =
      typeof version === 'number' && version !== VERSION
        ? `is of format version ${version}, and this release reads ${VERSION}`
        : 'is damaged; delete it, and opening the world writes it again';
    throw new TaskError('store', `${this.shelf.where(MARKER)} ${fault}`);
  }

  /** Written after the first commit, so a world that has this file and no branch has lost one. */
  mark(name: string): void {
    this.shelf.write(MARKER, `${JSON.stringify({ version: VERSION, name })}\n`);
  }

  branches(): string[] {
    return this.shelf.list('branches').filter(isName).sort();
  }

  tip(branch: string): Commit {
    const hash = this.hashOf(branch);
    if (hash === undefined) {
      const others = this.branches().join(', ') || 'none';
      throw new TaskError('store', `${this.shelf.where(fileOf(branch))} is no branch; the branches are: ${others}`);
    }
    if (isHash(hash)) return this.read(hash);
    throw new TaskError('store', `${this.shelf.where(fileOf(branch))} was changed: it holds no hash`);
  }

  /** By a branch's name, by a commit's hash or its first 7 or more digits, or by either and a turn, as in `main@3`. */
  find(name: string): Commit {
    const [, line, turn] = /^(.+)@(\d+)$/.exec(name) ?? [];
    if (line) {
      const commit = this.log(this.find(line))[Number(turn)];
      if (commit) return commit;
      throw new TaskError('settings', `"${line}" has no turn ${turn}`);
    }
    if (isHash(name)) return this.read(name);
    if (!/^[0-9a-f]{7,}$/.test(name) || this.hashOf(name)) return this.tip(name);
    const [hash, other] = this.objects.startingWith(name);
    if (hash && !other) return this.read(hash);
    throw new TaskError('settings', `${hash ? 'more than one' : 'no'} stored hash starts with ${name}`);
  }

  write(content: Omit<Commit, 'hash' | 'version'>): Commit {
    return this.read(this.objects.put({ ...content, version: VERSION }));
  }

  /** `from` is where the caller last saw the branch, so a move by someone else is never written over. */
  move(branch: string, from: Commit | undefined, { hash }: Commit): void {
    if (this.hashOf(branch) !== from?.hash) {
      const fault = from ? 'was changed while the world was open; open it again' : 'exists already';
      throw new TaskError('store', `the branch "${branch}" ${fault}`);
    }
    this.shelf.write(fileOf(branch), `${hash}\n`);
  }

  /** From the first commit to this one. */
  log(last: Commit): Commit[] {
    const commits = [last];
    for (let { parent } = last; parent; { parent } = commits.at(-1) as Commit) commits.push(this.read(parent));
    return commits.reverse();
  }

  diff(from: Commit | undefined, to: Commit): EntityChange[] {
    return this.objects.diff(from?.tree, to.tree).sort((a, b) => (a.entity < b.entity ? -1 : 1));
  }

  /** Checks every file that a branch leads to against its hash. Returns the number of commits. */
  verify(): number {
    const seen = new Set<string>();
    for (const branch of this.branches()) {
      const commits = this.log(this.tip(branch));
      for (const [turn, { hash, tree }] of commits.entries()) {
        if (!seen.has(hash)) this.objects.diff(commits[turn - 1]?.tree, tree);
        seen.add(hash);
      }
    }
    return seen.size;
  }

  private hashOf(branch: string): string | undefined {
    return this.shelf.read(fileOf(branch))?.trim();
  }

  private read(hash: string): Commit {
    const commit = this.objects.get<Commit | null>(hash);
    if (commit?.version === VERSION && typeof commit.tree === 'string') return { ...commit, hash };
    throw new TaskError('store', `${hash} is not a commit of version ${VERSION}, which this release reads`);
  }
}

function parsed(text: string): { version?: unknown; name?: unknown } {
  try {
    return JSON.parse(text.trim()) ?? {};
  } catch {
    return {};
  }
}

function fileOf(branch: string): string {
  if (typeof branch === 'string' && isName(branch)) return `branches/${branch}`;
  throw new TaskError('settings', `"${branch}" is no branch name: use letters, digits, _ and -`);
}
