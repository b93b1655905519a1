import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { parentOf, pathMatcher, splitPath } from '../lib/paths.ts';
import { type Change, MANY_CHANGES, snapshot } from '../lib/snapshot.ts';
import { BOOKKEEPING } from './english/keys.ts';
import { names } from './english/names.ts';
import { withoutDirection } from './english/opposites.ts';
import { sortOf } from './english/verbs.ts';
import { tokensIn } from './english/words.ts';

interface FieldRecord {
  /** Steps in which it changed, in all and by kind of action. */
  changed: number;
  byKind: Map<string, number>;
  lastStep: number;
  /** Those of them in which it changed in a crowd of a list's items at once, and in how many it has in the last one. */
  crowded: number;
  items: number;
  /** Times that it changed though the game refused the action. */
  unprovoked: number;
  /** A number that has only ever gone up. */
  rising: boolean;
  differsOnReset: boolean;
  /** It belongs to a list's item that some action names. */
  actedOn: boolean;
}

const ITEM = /\[([^\]]*)\]/;
const MAX_TARGETS = 10_000;
const ENOUGH_STEPS = 8;
const ENOUGH_KINDS = 3;

/** Finds the fields that move by themselves (clocks, other players, connection ids) from their names and behaviour. */
export class Noise {
  /** Goes up whenever the set changes, which makes older state keys void. */
  version = 0;
  private readonly declared: (path: string) => boolean;
  private readonly records = new Map<string, FieldRecord>();
  private readonly stepsByKind = new Map<string, number>();
  private readonly answers = new Map<string, boolean>();
  private readonly needed = new Set<string>();
  private readonly targets = new Set<string>();
  private learned = new Set<string>();
  private firstReset: Json | undefined;
  private steps = 0;
  private accepted = 0;
  private nextReview = 2;

  constructor(declared: readonly string[]) {
    this.declared = pathMatcher(declared);
  }

  /** Whether a field, such as `others[].x`, is noise or lies under some. */
  covers(field: string): boolean {
    let answer = this.answers.get(field);
    if (answer === undefined) {
      const parent = parentOf(field);
      answer =
        this.declared(field) ||
        (!this.isNeeded(field) &&
          (this.learned.has(field) ||
            BOOKKEEPING.test(tokensIn(splitPath(field).at(-1) ?? '').join(' ')) ||
            (parent !== '' && this.covers(parent))));
      this.answers.set(field, answer);
    }
    return answer;
  }

  /** A field that the goal depends on matters, however it behaves. */
  keep(field: string): void {
    if (this.needed.has(field)) return;
    const wasNoise = this.covers(field);
    this.needed.add(field);
    if (wasNoise) this.forget();
  }

  learn<State>(step: Step<State>): void {
    if (!step.before) {
      this.compareResets(step.state as Json);
      return;
    }
    // Replays repeat what is known, and would make the few things that they do look like all that happens.
    if (step.fault || step.passive || step.by === 'return' || step.by === 'proof') return;
    const kind = withoutDirection(sortOf(step.action));
    this.steps++;
    // In most games a refusal takes no time, so rates are over accepted actions alone.
    if (!step.rejected) {
      this.accepted++;
      this.stepsByKind.set(kind, (this.stepsByKind.get(kind) ?? 0) + 1);
    }
    if (this.targets.size < MAX_TARGETS) {
      for (const action of step.actions === step.before.actions
        ? [step.action]
        : [step.action, ...(step.actions ?? [])]) {
        for (const param in action) this.targets.add(String(action[param]));
      }
    }
    for (const change of step.changes) {
      const record = this.recordOf(change);
      record.rising &&= typeof change.after === 'number' && change.after > (change.before as number);
      record.items = record.lastStep === this.steps ? record.items + 1 : 1;
      if (record.items === MANY_CHANGES && !step.rejected) record.crowded++;
      if (record.lastStep === this.steps) continue;
      record.lastStep = this.steps;
      record.actedOn ||= this.targets.has(ITEM.exec(change.path)?.[1] ?? '');
      if (step.rejected) record.unprovoked++;
      else {
        record.changed++;
        record.byKind.set(kind, (record.byKind.get(kind) ?? 0) + 1);
      }
    }
    if (this.steps >= this.nextReview) this.review();
  }

  /** Drops what was learned from play. */
  unlearn(): void {
    for (const learned of [this.records, this.stepsByKind, this.targets, this.learned]) learned.clear();
    this.steps = 0;
    this.accepted = 0;
    this.nextReview = 2;
    this.forget();
  }

  private isNeeded(field: string): boolean {
    if (this.needed.has(field)) return true;
    return [...this.needed].some((needed) => needed.startsWith(`${field}.`) || needed.startsWith(`${field}[`));
  }

  private compareResets(state: Json): void {
    this.firstReset ??= state;
    if (state === this.firstReset) return;
    for (const change of snapshot(state, this.firstReset).changes) {
      if (change.before !== undefined && change.after !== undefined) this.recordOf(change).differsOnReset = true;
    }
    this.review();
  }

  private recordOf({ field }: Change): FieldRecord {
    let record = this.records.get(field);
    if (!record) {
      record = {
        changed: 0,
        byKind: new Map(),
        lastStep: 0,
        crowded: 0,
        items: 0,
        unprovoked: 0,
        rising: true,
        differsOnReset: false,
        actedOn: false,
      };
      this.records.set(field, record);
    }
    return record;
  }

  private review(): void {
    this.nextReview = this.steps + Math.ceil(this.steps / 4);
    const records = [...this.records];
    const certain = records.filter(([, record]) => this.isBookkeeping(record));
    const restless = records.filter(([field, record]) => this.ignoresActions(field, record));
    // In a puzzle, every action moves the board. What is restless is noise only if actions do something besides.
    const suspects = new Set([...certain, ...restless]);
    const explained = new Set(records.flatMap((entry) => (suspects.has(entry) ? [] : [...entry[1].byKind.keys()])));
    const besides = explained.size > this.stepsByKind.size / 2;
    const learned = new Set(
      [
        ...certain.filter(
          ([, { changed }]) =>
            changed === 0 || explained.size > 0 || restless.some((entry) => !certain.includes(entry)),
        ),
        ...restless.filter(([, { unprovoked }]) => besides || unprovoked >= 2),
      ].map(([field]) => field),
    );
    // No action is aimed at hundreds of things. The cells of a board are no things, and have no fields.
    for (const [field, { crowded }] of records)
      if (crowded >= Math.max(2, this.accepted * 0.75) && /(?:\[\]|\*)\./.test(field)) learned.add(field);
    // A crowd that moves by itself, and that no action is ever aimed at, is noise in all its fields.
    for (const [field] of restless) {
      const list = field.slice(0, field.indexOf('[].') + 2);
      const bystanders = list.length > 1 && learned.has(field) && !names('inventory', list) && !names('nearby', list);
      if (bystanders && !records.some(([other, { actedOn }]) => actedOn && other.startsWith(list))) learned.add(list);
    }
    if (learned.size === this.learned.size && [...learned].every((field) => this.learned.has(field))) return;
    this.learned = learned;
    this.forget();
  }

  private isBookkeeping({ changed, rising, differsOnReset }: FieldRecord): boolean {
    // A random spawn point differs between resets too, but then answers to actions.
    if (differsOnReset && changed === 0) return true;
    return rising && changed >= this.accepted && changed >= ENOUGH_STEPS / 2;
  }

  private ignoresActions(field: string, { changed, byKind, unprovoked, rising, actedOn }: FieldRecord): boolean {
    // What lies in a room changes with going, taking and dropping alike, and is what actions name.
    if (actedOn && unprovoked === 0 && field.endsWith('[]')) return false;
    // Every kind of blow moves a foe's health.
    const kinds = names('vital', field) || names('inventory', field) ? 2 * ENOUGH_KINDS : ENOUGH_KINDS;
    if (this.accepted < ENOUGH_STEPS || byKind.size < kinds) return false;
    // It changes about as often whatever is done.
    const rate = changed / this.accepted;
    const unmoved = [...this.stepsByKind].filter(
      ([kind, count]) => count * rate >= 3 && (byKind.get(kind) ?? 0) < (count * rate) / 4,
    );
    // Some actions take no time. But where a single value ignores one kind of action, actions matter to it.
    const crowd = kinds === ENOUGH_KINDS && byKind.size > kinds && (rising || /\[\]|\*/.test(field));
    if (unmoved.length > (crowd ? byKind.size / 3 : 0)) return false;
    return unprovoked >= 2 || rate > 0.75 || (byKind.size > ENOUGH_KINDS && byKind.size >= this.stepsByKind.size * 0.7);
  }

  private forget(): void {
    this.answers.clear();
    this.version++;
  }
}
