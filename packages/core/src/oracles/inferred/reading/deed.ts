import type { Action } from '../../../contract/game.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { Trail } from '../../../contract/trail.ts';
import { memoize } from '../../../lib/memoize.ts';
import type { Change } from '../../../lib/snapshot.ts';
import { wordsIn } from '../../../perception/english/words.ts';
import type { Perception } from '../../../perception/perception.ts';
import { addEntries, type Entry, isWealth, netOf, roleOf } from './entries.ts';

/** What a step amounted to, in the terms that the heuristic oracles and the probes share. */
export interface Deed {
  /** What was done, such as `buy`. For a game that takes typed commands, the command's first word. */
  verb: string;
  /** The names and ids that it was done to. */
  targets: string[];
  /** The stems of those names. */
  words: string[];
  label: string;
  /** Without the noise. */
  changes: Change[];
  entries: Entry[];
  gains: Entry[];
  losses: Entry[];
  /** The player went to another place, so much of the state changed only in view. */
  moved: boolean;
}

export const wordsOfName: (name: string) => string[] = memoize(wordsIn);

const TYPED = /^(?:command|cmd|text|line|input)$/;

export function parseAction(action: Action, meaning: Action): Pick<Deed, 'verb' | 'targets' | 'words' | 'label'> {
  let verb = action.kind;
  const targets: string[] = [];
  for (const param in action) {
    const value = action[param];
    if (param === 'kind') continue;
    if (typeof value === 'string' && TYPED.test(param) && verb === action.kind) {
      const [first = verb, ...rest] = value.split(' ');
      verb = first;
      if (rest.length > 0) targets.push(rest.join(' '));
    } else if (typeof value === 'string') targets.push(value);
    if (meaning[param] !== value) targets.push(String(meaning[param]));
  }
  return { verb, targets, words: targets.flatMap(wordsOfName), label: actionText(meaning) };
}

interface FieldHabit {
  /** The verbs that have changed the field, in all and by amount. */
  verbs: Set<string>;
  byAmount: Map<number, Set<string>>;
  drift: number[];
}

const MOST_AMOUNTS = 64;
const readers = new WeakMap<object, Deeds>();
const AMBIENT_VERBS = 3;
const MOST_FIELDS = 20_000;

/** Reads steps into deeds, and learns which fields move whatever is done. */
export class Deeds {
  private readonly perception: Perception<unknown>;
  private readonly deeds = new Trail<Deed>();
  private readonly verbs = new Set<string>();
  private readonly habits = new Map<string, FieldHabit>();

  private constructor(perception: Perception<unknown>) {
    this.perception = perception;
  }

  static of<State>({ perception }: { perception: Perception<State> }): Deeds {
    if (!readers.has(perception)) readers.set(perception, new Deeds(perception as Perception<unknown>));
    return readers.get(perception) as Deeds;
  }

  at(step: Step<unknown>): Deed {
    let deed = this.deeds.at(step);
    if (!deed) {
      deed = this.read(step);
      this.deeds.set(step, deed);
    }
    return deed;
  }

  /** The amounts by which a field moves under many different actions: hunger, regeneration, wear, income. */
  drift(field: string): number[] {
    return this.habits.get(field)?.drift ?? [];
  }

  /** Whether a field moves with time or with any action, so that no one action is to blame for it. */
  isAmbient(field: string): boolean {
    const role = roleOf(field);
    if (role === 'item') return false;
    const verbs = this.habits.get(field)?.verbs.size ?? 0;
    if (verbs >= AMBIENT_VERBS && verbs >= this.verbs.size * (role === 'money' ? 0.8 : 0.5)) return true;
    return role !== 'money' && (this.perception.noise.covers(field) || this.drift(field).length > 0);
  }

  private read(step: Step<unknown>): Deed {
    const { perception } = this;
    const meaning = perception.meaning(step.action, step.before ?? step);
    const { verb, targets, words, label } = parseAction(step.action, meaning);
    const moved = step.before !== undefined && perception.place(step) !== perception.place(step.before);
    const changes: Change[] = [];
    const all: Entry[] = [];
    for (const change of step.changes) {
      const noise = perception.noise.covers(change.field);
      if (!noise) changes.push(change);
      // A purse that changes on every step looks like noise, and must still add up.
      const role = roleOf(change.field);
      if (role === 'world' ? !noise && !moved : role !== 'position') addEntries(all, change, step.state);
    }
    const entries = all.length > 1 ? netOf(all) : all;
    const wealth = entries.filter(isWealth);
    if (!step.passive && !step.rejected && !step.fault) this.learn(verb, changes, entries);
    const gains = wealth.filter(({ amount }) => amount > 0);
    const losses = wealth.filter(({ amount }) => amount < 0);
    return { verb, targets, words, label, changes, entries, gains, losses, moved };
  }

  private learn(verb: string, changes: Change[], entries: Entry[]): void {
    if (changes.length > 0) this.verbs.add(verb);
    for (const { change, amount } of entries) {
      let habit = this.habits.get(change.field);
      habit ??= { verbs: new Set(), byAmount: new Map(), drift: [] };
      if (this.habits.size < MOST_FIELDS) this.habits.set(change.field, habit);
      habit.verbs.add(verb);
      const verbs = habit.byAmount.get(amount) ?? new Set();
      if (verbs.has(verb) || (verbs.size === 0 && habit.byAmount.size >= MOST_AMOUNTS)) continue;
      habit.byAmount.set(amount, verbs.add(verb));
      if (verbs.size === AMBIENT_VERBS) habit.drift.push(amount);
    }
  }
}

/** Whether two names share a word. */
export function mentions(words: readonly string[], name: string): boolean {
  return wordsOfName(name).some((word) => words.includes(word));
}

/** The last step before this one at which a move was made and accepted. */
export function lastMove<State>(step: Step<State>): Step<State> | undefined {
  let earlier = step.before;
  for (let looked = 0; earlier?.rejected && looked < 8; looked++) earlier = earlier.before;
  return earlier && !earlier.passive && !earlier.rejected ? earlier : undefined;
}
