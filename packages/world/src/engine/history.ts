import type { Action } from '@gametask/core/game/contract';
import { TaskError } from '@gametask/core/game/errors';
import type { Drift } from './drift.ts';
import { type Edit, isName } from './edits.ts';
import type { Objection } from './entities.ts';
import { type EntityChange, Objects } from './objects.ts';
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
  drift: Drift[];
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

/** Commits, and the branches that name them. Moving a branch is the one write that makes a commit real. */
export class History {
  readonly objects: Objects;
  private readonly shelf: Shelf;

  constructor(shelf: Shelf) {
    this.shelf = shelf;
    this.objects = new Objects(shelf);
  }

  branches(): string[] {
    return this.shelf.list('branches').filter(isName).sort();
  }

  tip(branch: string): Commit | undefined {
    const hash = this.shelf.read(fileOf(branch))?.trim();
    if (hash === undefined) return undefined;
    if (this.objects.has(hash)) return this.read(hash);
    throw new TaskError('store', `${this.shelf.where(fileOf(branch))} names no stored commit`);
  }

  /** By a branch's name or a commit's hash. */
  find(name: string): Commit {
    const commit = this.objects.has(name) ? this.read(name) : this.tip(name);
    if (!commit) throw new TaskError('settings', `there is no branch or commit "${name}"`);
    return commit;
  }

  write(content: Omit<Commit, 'hash' | 'version'>): Commit {
    return this.read(this.objects.put({ ...content, version: 1 }));
  }

  move(branch: string, { hash }: Commit): void {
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

  private read(hash: string): Commit {
    const commit = this.objects.get<Commit | null>(hash);
    if (commit?.version === 1 && typeof commit.tree === 'string') return { ...commit, hash };
    throw new TaskError('store', `${hash} is not a commit of version 1, which this release reads`);
  }
}

function fileOf(branch: string): string {
  if (typeof branch === 'string' && isName(branch)) return `branches/${branch}`;
  throw new TaskError('settings', `"${branch}" is no branch name: use letters, digits, _ and -`);
}
