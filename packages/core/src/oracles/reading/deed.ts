import type { Action } from '../../game/contract.ts';
import type { Change } from '../../game/snapshot.ts';
import { actionText, type Step } from '../../game/step.ts';
import type { Perception } from '../../perception/perception.ts';
import { wordsIn } from '../../perception/words.ts';
import { Trail } from '../trail.ts';
import { addEntries, type Entry, isWealth, netOf, roleOf } from './entries.ts';
import { remembered } from './lexicon.ts';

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

export const wordsOfName: (name: string) => string[] = remembered(wordsIn);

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

const readers = new WeakMap<object, Deeds>();
const AMBIENT_VERBS = 3;
const MOST_FIELDS = 20_000;

/** Reads steps into deeds, and learns which fields move whatever is done. */
export class Deeds {
  private readonly perception: Perception<unknown>;
  private readonly deeds = new Trail<Deed>();
  private readonly verbs = new Set<string>();
  /** By field and by amount, the verbs that have changed it so. */
  private readonly movers = new Map<string, Map<number, Set<string>>>();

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
    const enough = Math.min(AMBIENT_VERBS, Math.max(2, this.verbs.size));
    const amounts = [...(this.movers.get(field) ?? [])].filter(([, verbs]) => verbs.size >= enough);
    return amounts.map(([amount]) => amount);
  }

  /** Whether a field moves with time or with any action, so that no one action is to blame for it. */
  isAmbient(field: string): boolean {
    const role = roleOf(field);
    if (role === 'item') return false;
    const verbs = new Set([...(this.movers.get(field)?.values() ?? [])].flatMap((verbs) => [...verbs]));
    if (verbs.size >= AMBIENT_VERBS && verbs.size >= this.verbs.size * (role === 'money' ? 0.8 : 0.5)) return true;
    return role !== 'money' && (this.perception.noise.covers(field) || this.drift(field).length > 0);
  }

  private read(step: Step<unknown>): Deed {
    const { perception } = this;
    const named = parseAction(step.action, perception.meaning(step.action, step.before ?? step));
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
    if (!step.passive && !step.rejected && !step.fault) this.learn(named.verb, changes, entries);
    const gains = wealth.filter(({ amount }) => amount > 0);
    return { ...named, changes, entries, gains, losses: wealth.filter(({ amount }) => amount < 0), moved };
  }

  private learn(verb: string, changes: Change[], entries: Entry[]): void {
    if (changes.length > 0) this.verbs.add(verb);
    for (const { change, amount } of entries) {
      if (!this.movers.has(change.field) && this.movers.size < MOST_FIELDS) this.movers.set(change.field, new Map());
      const amounts = this.movers.get(change.field);
      if (!amounts?.get(amount)?.add(verb) && amounts && amounts.size < 64) amounts.set(amount, new Set([verb]));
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
