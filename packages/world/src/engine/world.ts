import type { Action, ResetOptions } from '@gametask/core/base';
import { isAction, RESET, TaskError } from '@gametask/core/base';
import type { ModelUsage } from '@gametask/core/engine';
import * as z from 'zod';
import { defineWorld, type Types, type WorldDefinition, type WorldState } from './definition.ts';
import { apply, Draft, emptyTables, type Tables, type Updates } from './draft.ts';
import { asJson, startEntities } from './entities.ts';
import { type Commit, History, type TurnRecord } from './history.ts';
import { type ModelOptions, Narrator } from './narrator.ts';
import type { EntityChange } from './objects.ts';
import { replay, updatesBetween } from './replay.ts';
import { diskShelf, memoryShelf, type Shelf } from './shelf.ts';
import { blankRecord, playTurn } from './turn.ts';

export interface WorldOptions extends ModelOptions, Partial<ResetOptions> {
  /** Where it is kept. Without one it lives in memory. */
  dir?: string;
  /** The default is `main`. */
  branch?: string;
  /** To inspect a world that another process owns. */
  readOnly?: boolean;
  /** Waits for the disk at each write. A kill needs no such thing, but a power cut does. */
  flush?: boolean;
}

const OPTIONS = {
  dir: z.string().min(1).optional(),
  branch: z.string().optional(),
  readOnly: z.boolean().optional(),
  flush: z.boolean().optional(),
  seed: z.int().optional(),
  setup: z.json().optional(),
};

/** Opens the world in `dir`, or starts it there. Every file of its present state is checked against its hash. */
export function openWorld<T extends Types>(definition: WorldDefinition<T>, options: WorldOptions = {}): World<T> {
  defineWorld(definition);
  const narrator = Narrator.from(options, OPTIONS, 'openWorld');
  const shelf = options.dir === undefined ? memoryShelf() : diskShelf(options.dir, options);
  try {
    return new World(definition, shelf, narrator, options);
  } catch (error) {
    shelf.close();
    throw error;
  }
}

/** The world agent: the one owner of the state, through which every change passes. */
export class World<T extends Types> {
  private readonly definition: WorldDefinition<T>;
  private readonly shelf: Shelf;
  private readonly narrator: Narrator | undefined;
  private readonly history: History;
  private readonly tables: Tables;
  private branchName: string;
  private tip: Commit;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;
  private snapshot: WorldState<T> | undefined;

  constructor(definition: WorldDefinition<T>, shelf: Shelf, narrator: Narrator | undefined, options: WorldOptions) {
    const { branch = 'main' } = options;
    this.definition = definition;
    this.shelf = shelf;
    this.narrator = narrator;
    this.history = new History(shelf);
    this.tables = emptyTables(definition.types);
    this.branchName = branch;
    const marked = this.history.worldName();
    const isNew = marked === undefined && this.history.branches().length === 0;
    if (isNew && options.readOnly) throw new TaskError('store', `${shelf.where('')} holds no world`);
    this.tip = isNew ? this.begin(options) : this.history.tip(branch);
    if (this.tip.world !== definition.name) {
      throw new TaskError('store', `${shelf.where('')} holds the world "${this.tip.world}", not "${definition.name}"`);
    }
    if (marked === undefined && !options.readOnly) this.history.mark(definition.name);
    this.arrive(this.tip, this.stored(undefined, this.tip));
  }

  /** A frozen copy of all entities. In a large world, `entity` is much cheaper. */
  get state(): WorldState<T> {
    this.snapshot ??= new Draft<T>(this.tables).plain;
    return this.snapshot;
  }

  entity<Type extends keyof T & string>(type: Type, id: string): z.output<T[Type]> | undefined {
    return new Draft(this.tables).entity(`${type}.${id}`) as z.output<T[Type]> | undefined;
  }

  get head(): Commit {
    return this.tip;
  }

  get usage(): ModelUsage {
    return { modelCalls: 0, inputTokens: 0, outputTokens: 0, ...this.narrator?.usage };
  }

  /** The narrated view, which with each turn's `narration` is all that a player should be shown. */
  look(): string {
    return this.definition.describe?.(new Draft<T>(this.tables).state) ?? '';
  }

  /** Plan, Diff, Validate, Apply. Turns run one at a time, and each makes one commit, or none if it throws. */
  turn(action: Action): Promise<Commit> {
    return this.inOrder(async () => {
      if (!isAction(action)) throw new TaskError('settings', 'an action must be an object with a string "kind"');
      const copy = asJson('the action', action) as Action;
      const { draft, record } = await playTurn(this.definition, this.narrator, this.tip, new Draft(this.tables), copy);
      this.arrive(this.commit(this.tip, draft.updates, record), draft.updates);
      return this.tip;
    });
  }

  /** From the first commit to this branch or hash. */
  log(to: string = this.tip.hash): Commit[] {
    return this.history.log(this.history.find(to));
  }

  diff(from: string, to: string = this.tip.hash): EntityChange[] {
    return this.history.diff(this.history.find(from), this.history.find(to));
  }

  stateAt(commit: string): WorldState<T> {
    return new Draft<T>(emptyTables(this.definition.types), this.stored(undefined, this.history.find(commit))).plain;
  }

  branches(): string[] {
    return this.history.branches();
  }

  /** Starts a branch at a commit, by default the present one, and goes on from there. */
  branch(name: string, from?: string): Promise<void> {
    return this.inOrder(() => {
      this.history.move(name, undefined, from === undefined ? this.tip : this.history.find(from));
      this.goTo(name);
    });
  }

  checkout(branch: string): Promise<void> {
    return this.inOrder(() => this.goTo(branch));
  }

  /** Moves this branch to a commit. The commits that it leaves stay stored, under their hashes. */
  rewind(commit: string): Promise<void> {
    return this.inOrder(() => {
      const target = this.history.find(commit);
      const updates = this.stored(this.tip, target);
      this.history.move(this.branchName, this.tip, target);
      this.arrive(target, updates);
    });
  }

  /**
   * Takes the recorded changes through today's checks again, from the first commit and with no model. Throws at the
   * first turn that is now refused or gives another hash, and at any stored file that was changed. Returns the state's hash.
   */
  replay(to: string = this.tip.hash): string {
    return replay(this.definition, this.history, this.history.find(to));
  }

  /** Waits for the turns under way, then lets go of the folder. */
  async close(): Promise<void> {
    this.queue = this.queue.then(() => {
      if (!this.closed) this.shelf.close();
      this.closed = true;
    });
    await this.queue;
  }

  private inOrder<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => {
      if (this.closed) throw new TaskError('settings', 'the world is closed');
      return work();
    });
    this.queue = result.catch(() => {});
    return result;
  }

  private goTo(branch: string): void {
    const target = this.history.tip(branch);
    this.arrive(target, this.stored(this.tip, target));
    this.branchName = branch;
  }

  private arrive(commit: Commit, updates: Updates): void {
    apply(this.tables, updates);
    this.tip = commit;
    this.snapshot = undefined;
  }

  private begin({ seed = 1, setup }: WorldOptions): Commit {
    return this.commit(undefined, startEntities(this.definition, { seed, setup }), blankRecord(RESET));
  }

  private commit(parent: Commit | undefined, updates: Updates, record: TurnRecord): Commit {
    const commit = this.history.write({
      ...record,
      world: this.definition.name,
      parent: parent?.hash ?? null,
      turn: parent ? parent.turn + 1 : 0,
      tree: this.history.objects.update(parent?.tree, updates),
    });
    this.history.move(this.branchName, parent, commit);
    return commit;
  }

  private stored(from: Commit | undefined, to: Commit): Updates {
    return updatesBetween(this.definition.types, this.history, from, to);
  }
}
