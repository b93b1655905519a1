import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { TaskError } from '../../lib/errors.ts';
import { fieldKey, type Key, parentOf, valueAt } from '../../lib/paths.ts';
import { callUser } from '../../lib/user-code.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import { type Bound, holdIn, shortfall } from '../search/conditions.ts';
import type { Observer } from '../search/observer.ts';
import { itemNameOf, type Values, type Variable, valueIn } from '../search/variables.ts';
import { ANYTHING_ELSE, GoalReader, type Wish } from './goal-reader.ts';
import { mayRemember } from './side-effects.ts';

const MOST_TEXTS = 400;
const MOST_PATHS = 400;
const MOST_WISHES = 80;
const LONGEST_CANDIDATE = 60;

/** What the goal asks of the variables, and how near a state is to that. */
export class Wants<State> {
  /** Every bound that `done` has been found to want, met or not. */
  readonly bounds = new Map<Variable, Bound>();
  /** The paths that `done` reads. */
  reads: Key[][] = [];
  /** The user's own measure, if there is one. */
  progress: Variable | undefined;
  /** Goes up whenever there is more to know. */
  version = 0;
  /** Money is a means to the other bounds, before it is an end. */
  currency: Variable | undefined;

  private readonly session: Session<State>;
  private readonly observer: Observer<State>;
  private readonly goal: Goal<State>;
  private readonly reader: GoalReader;
  private readonly texts = new Set<string>();
  /** The lists of paths that `done` has read, in the states that it was asked about. */
  private readonly shapes = new Set<string>();
  /** The fields that `done` reads and play has changed. */
  private readonly moving = new Set<string>();
  /** The paths of the bounds, and the records that those lie in. */
  private paths = new Set<string>();
  private holders: string[] = [];
  private step: Step<State>;
  private settled = false;
  private textsTried = 0;

  constructor(session: Session<State>, observer: Observer<State>, goal: Goal<State>) {
    this.session = session;
    this.observer = observer;
    this.goal = goal;
    this.step = goal.start;
    const done = (state: Json): boolean =>
      goal.done(state as State, { ...goal.asSeen(this.step), state: state as State });
    this.reader = new GoalReader(done, () => [...this.texts], !mayRemember(String(goal.done)));
    for (const text of literalsIn(String(goal.done))) this.addText(text);
    for (const word of goal.text.match(/[\p{L}\d]+/gu) ?? []) {
      this.addText(word);
      this.addText(word.toLowerCase());
    }
    this.collectTexts(goal.start.state as Json, 0);
    const { progress } = goal;
    if (!progress) return;
    const measure = (state: State): number => {
      const score = callUser('progress', progress, state);
      if (!Number.isFinite(score))
        throw new TaskError('predicate', `progress must return a number, but returned ${score}`);
      return score;
    };
    const variable = observer.variables.derived('$progress', '', measure(goal.start.state));
    this.progress = variable;
    observer.derive = (step) => observer.variables.set(variable, measure(step.state));
  }

  /** Asks again if `done` reads other paths here than anywhere before, or if there are new texts to try. */
  update(step: Step<State>): void {
    if (step.number < this.goal.start.number || step.fault) return;
    const state = step.state as Json;
    if (!this.settled) for (const { after } of step.changes.slice(0, 50)) this.collectTexts(after, 2);
    const same =
      this.version > 0 && this.reads.every((keys) => valueAt(state, keys) === valueAt(this.step.state, keys));
    const moreTexts = !this.settled && this.texts.size > this.textsTried * 1.1 + 2;
    if (!same) this.noteMoving(state);
    this.step = step;
    if (same && !moreTexts) return;
    const shape = this.reader.reads(state).join(' ');
    if ((this.shapes.has(shape) || this.shapes.size > 30 || this.version > MOST_WISHES) && !moreTexts) return;
    this.shapes.add(shape);
    this.textsTried = this.texts.size;
    const wish = this.reader.wish(state, (keys) => this.moving.has(fieldOf(keys)));
    this.settled = wish.holds;
    const reads = new Map([...this.reads, ...wish.reads].map((keys) => [keys.join('\n'), keys]));
    this.reads = [...reads.values()].slice(0, MOST_PATHS);
    for (const keys of wish.reads) this.session.perception.noise.keep(fieldOf(keys.filter((key) => key !== 'length')));
    this.setBounds(state, wish, shape);
    this.notePaths(state, wish);
    this.version++;
  }

  private noteMoving(state: Json): void {
    const known = this.moving.size;
    for (const keys of this.reads) {
      const value = valueAt(state, keys);
      if (value !== valueAt(this.step.state, keys) && value !== undefined) this.moving.add(fieldOf(keys));
    }
    if (this.moving.size === known || this.moving.size >= 6) return;
    // Earlier wishes may have altered what never changes, for want of knowing what does.
    this.shapes.clear();
    for (const variable of this.bounds.keys()) if (variable.index < 0) this.bounds.delete(variable);
  }

  private setBounds(state: Json, wish: Wish, shape: string): void {
    const { variables } = this.observer;
    const { bounds } = this;
    variables.moveTo(state);
    const differences = variables.differences(state, wish.state);
    for (const variable of differences.keys()) if (variable.name.endsWith(ANYTHING_ELSE)) differences.delete(variable);
    // Where `done` can hold in several ways, only the nearest counts.
    for (const [variable, bound] of wish.holds && this.version <= MOST_WISHES ? bounds : []) {
      if (shortfall(bound, variable.now + (differences.get(variable) ?? 0)) === 0) continue;
      bounds.delete(variable);
      this.shapes.clear();
      this.shapes.add(shape);
    }
    for (const [variable, change] of differences) {
      if (isImplied(variable, change, differences)) continue;
      bounds.set(variable, { variable, sign: change > 0 ? 1 : -1, value: variable.now + change });
    }
    // What is already as `done` wants it must stay so.
    for (const [variable, change] of variables.differences(wish.state, wish.spoilt)) {
      const isKept = change < 0 && variable.kind === 'flag' && variable.now > 0;
      if (isKept && !bounds.has(variable)) bounds.set(variable, { variable, sign: 1, value: 1 });
    }
    for (const { keys, sign, value } of wish.limits) {
      const variable = variables.numberAt(keys.map(String));
      if (variable && !bounds.has(variable)) bounds.set(variable, { variable, sign, value });
    }
  }

  private notePaths(state: Json, wish: Wish): void {
    const unread = wish.stuckAt ? [pathOf(wish.state, wish.stuckAt)] : [];
    this.paths = new Set([...this.paths, ...unread, ...[...this.bounds.keys()].map(({ path }) => path)]);
    // A record near the top holds all sorts of things, and a list item or a deeper one is about one thing.
    const small = (holder: string): boolean =>
      /[.[]/.test(holder) || (holder !== '' && Object.keys(valueAt(state, [holder]) ?? {}).length <= 5);
    this.holders = [
      ...new Set([...this.paths].map((path) => (path.endsWith(']') && !/\[\d+\]$/.test(path) ? path : parentOf(path)))),
    ].filter(small);
  }

  isRead({ path }: Variable): boolean {
    return this.paths.has(path);
  }

  /** Whether it lies in the same record as something that `done` reads, as a quest's counter does. */
  isBeside({ path, field }: Variable): boolean {
    if (this.paths.has(path)) return true;
    return (
      !field.held && this.holders.some((holder) => path.startsWith(holder) && /^[.[]/.test(path.slice(holder.length)))
    );
  }

  /** Whether a bound that held at the start has been broken, and nothing is known to mend it. */
  isSpoilt(values: Values): boolean {
    return [...this.bounds.values()].some(
      (bound) =>
        shortfall(bound, valueIn(values, bound.variable)) > 0 &&
        heldAtFirst(bound) &&
        !this.observer.isRestless(bound.variable) &&
        this.observer.model.sources(bound.variable, bound.sign).length === 0,
    );
  }

  /** A bound that held at the start, and can be met again, need not hold until the others do. */
  canWait(bound: Bound, values: Values): boolean {
    return (
      (heldAtFirst(bound) || bound.variable === this.currency) &&
      this.observer.model.sources(bound.variable, bound.sign).length > 0 &&
      [...this.bounds.values()].some(
        (other) => other !== bound && !heldAtFirst(other) && shortfall(other, valueIn(values, other.variable)) > 0,
      )
    );
  }

  /** Rises by up to 1 for each bound, as it is neared. */
  score(values: Values): number {
    let score = this.progress ? valueIn(values, this.progress) - this.progress.initial : 0;
    if (this.progress) score /= Math.max(1, (this.progress.highest - this.progress.initial) / 3);
    for (const bound of this.bounds.values()) {
      const { initial, lowest, highest } = bound.variable;
      const span = Math.max(
        Math.abs(bound.value - initial),
        shortfall(bound, bound.sign === 1 ? lowest : highest),
        1e-9,
      );
      const short = shortfall(bound, valueIn(values, bound.variable));
      const share = short === 0 ? 1 : 0.8 * (1 - short / span);
      score += short > 0 && this.canWait(bound, values) ? 0.9 + 0.1 * share : share;
    }
    // Once the rest is met, the bounds that could wait count in full. That must not look like a loss.
    const canAllWait = [...this.bounds.values()].every((bound) => heldAtFirst(bound) || holdIn([bound], values));
    return score + Number(canAllWait);
  }

  private collectTexts(value: Json | undefined, depth: number): void {
    if (typeof value === 'string') this.addText(value);
    else if (typeof value === 'object' && value !== null && depth < 6) {
      for (const [key, part] of Object.entries(value).slice(0, 40)) {
        if (typeof part === 'object' && !Array.isArray(value)) this.addText(key);
        this.collectTexts(part, depth + 1);
      }
    }
  }

  private addText(text: string | undefined): void {
    if (text && text.length <= LONGEST_CANDIDATE && this.texts.size < MOST_TEXTS) this.texts.add(text);
  }
}

/** The strings, numbers and patterns in a function's source. They are only the first values to try. */
function literalsIn(source: string): string[] {
  const unescaped = source.replace(/\\u([\dA-F]{4})/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  const plain = [...unescaped.matchAll(/(["'`])(.*?)\1|\b(\d+)\b/g)].map(
    ([, , quoted, number]) => quoted ?? number ?? '',
  );
  return [...plain, ...[...unescaped.matchAll(/\/(.+?)\//g)].flatMap(([, pattern = '']) => pattern.split('|'))];
}

/** Whether a change only follows from the others: the old text goes, the list grows, or an emptied list's items go. */
function isImplied({ kind, path }: Variable, change: number, all: ReadonlyMap<Variable, number>): boolean {
  return [...all].some(([other, by]) => {
    if (change > 0) return kind === 'count' && other.path.startsWith(`${path}[`);
    if (by > 0) return kind === 'flag' && other.kind === 'flag' && other.path === path;
    return other.kind === 'count' && path.startsWith(`${other.path}[`);
  });
}

function heldAtFirst(bound: Bound): boolean {
  return shortfall(bound, bound.variable.initial) === 0;
}

function fieldOf(keys: readonly Key[]): string {
  return keys.reduce<string>(
    (field, key) => (typeof key === 'number' ? `${field}[]` : `${field}${field && '.'}${fieldKey(key)}`),
    '',
  );
}

function pathOf(state: Json, keys: readonly Key[]): string {
  return keys.reduce<string>((path, key, index) => {
    if (typeof key === 'number')
      return `${path}[${itemNameOf(valueAt(state, keys.slice(0, index + 1)) ?? null) ?? key}]`;
    return key === 'length' ? path : `${path}${path && '.'}${key}`;
  }, '');
}
