import type { Action } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { type Key, valueAt } from '../../lib/paths.ts';
import { parseAction } from '../../perception/effects.ts';
import type { Perception } from '../../perception/perception.ts';
import { thingName } from '../../perception/quantities.ts';
import { type Condition, type Conditions, conditionWords, MOST_CONDITIONS } from './conditions.ts';

/** A set of conditions' or variables' ids. */
export class IdSet {
  private bits: Uint8Array | undefined;

  has(id: number): boolean {
    return this.bits !== undefined && ((this.bits[id >> 3] as number) & (1 << (id & 7))) !== 0;
  }

  add(id: number): void {
    this.bits ??= new Uint8Array(MOST_CONDITIONS >> 3);
    this.bits[id >> 3] = (this.bits[id >> 3] as number) | (1 << (id & 7));
  }
}

/** What is known of all the actions of one kind. */
export interface Verb {
  name: string;
  tries: number;
  hangs: number;
  /** The conditions under which it has been tried, on offer and not. */
  tried: IdSet;
  forced: IdSet;
  /** The variables that it has changed, which are the likeliest to decide what it does. */
  changes: IdSet;
  /** By verb, how well another action on the same thing has cleared a refusal, as walking up to it does. */
  helpers: Map<Verb, { tries: number; worked: number }>;
}

/** An action, whatever ids it has in one game. */
export interface Choice {
  label: string;
  verb: Verb;
  action: Action;
  meaning: Action;
  words: string[];
  /** For each of its words, the conditions that hold it. */
  named: Set<Condition>[];
  tried: IdSet;
  forced: IdSet;
  tries: number;
  /** Of those tries, how many did something, ended the game, or crashed it. */
  worked: number;
  endings: number;
  faults: number;
  /** How often its recent tries showed something new, from 0 to 1. */
  surprise: number;
  /** By path, how many more times it has raised each quantity than lowered it. */
  pushes: Map<string, number>;
  /** Scales its worth: more for a hunt's own words, less for what earlier hunts have done. */
  interest: number;
}

/** What is on offer at a step, each with the action that makes that choice there. */
export type Menu = Map<Choice, Action>;

const MOST_CHOICES = 20_000;
const ENOUGH_VOTES = 3;

/** Tells actions apart by what they mean. */
export class Choices<State> {
  /** Goes up whenever actions come to be named otherwise, which makes older menus void. */
  version = 0;
  private readonly perception: Perception<State>;
  private readonly conditions: Conditions<State>;
  private readonly interestIn: (label: string) => number;
  private readonly byLabel = new Map<string, Choice>();
  private readonly verbs = new Map<string, Verb>();
  /** By kind and parameter, the list that a number is an index into, such as a hand of cards. */
  private readonly lists = new Map<string, { keys: Key[]; votes: number }>();

  constructor(perception: Perception<State>, conditions: Conditions<State>, interestIn: (label: string) => number) {
    this.perception = perception;
    this.conditions = conditions;
    this.interestIn = interestIn;
  }

  menuOf(actions: readonly Action[], at: Step<State>): Menu {
    return new Map(actions.map((action): [Choice, Action] => [this.of(action, at), action]).reverse());
  }

  of(action: Action, at: Step<State>): Choice {
    const meaning = this.perception.meaning(action, at);
    let named = meaning;
    for (const param in meaning) {
      const index = meaning[param];
      const list = typeof index === 'number' ? this.lists.get(`${action.kind} ${param}`) : undefined;
      if (!list || list.votes < ENOUGH_VOTES) continue;
      named = { ...named, [param]: thingName(valueAt(at.state, [...list.keys, index as number])) ?? (index as number) };
    }
    const label = actionText(named);
    return this.byLabel.get(label) ?? this.create(label, action, meaning);
  }

  /** A number is an index into the list that keeps losing the item at that place. */
  learnIndexes({ action, changes, previous, state, rejected }: Step<State>): void {
    for (const [param, index] of rejected ? [] : Object.entries(action)) {
      if (typeof index !== 'number') continue;
      const losesItem = (keys: Key[]): boolean => {
        const [before, after] = [valueAt(previous, keys), valueAt(state, keys)];
        if (!Array.isArray(before) || !Array.isArray(after) || thingName(before[index]) === undefined) return false;
        return before.toSpliced(index, 1).every((item, at) => thingName(item) === thingName(after[at]));
      };
      const name = `${action.kind} ${param}`;
      const known = this.lists.get(name);
      if (known?.votes === ENOUGH_VOTES) continue;
      if (known && known.votes > 0) {
        known.votes += losesItem(known.keys) ? 1 : -1;
        if (known.votes === ENOUGH_VOTES) this.version++;
      } else {
        const keys = changes.map((change) => change.keys.slice(0, -1)).find(losesItem);
        if (keys) this.lists.set(name, { keys, votes: 1 });
      }
    }
  }

  private create(label: string, action: Action, meaning: Action): Choice {
    const name = parseAction(action, meaning).verb;
    const words = conditionWords(label.slice(action.kind.length)).filter((word) => word !== name);
    const verb = this.verbs.get(name) ?? {
      name,
      tries: 0,
      hangs: 0,
      tried: new IdSet(),
      forced: new IdSet(),
      changes: new IdSet(),
      helpers: new Map(),
    };
    const choice: Choice = {
      label,
      verb,
      action,
      meaning,
      words,
      named: words.map((word) => this.conditions.naming(word)),
      tried: new IdSet(),
      forced: new IdSet(),
      tries: 0,
      worked: 0,
      endings: 0,
      faults: 0,
      surprise: 0.5,
      pushes: new Map(),
      interest: this.interestIn(label),
    };
    if (this.byLabel.size < MOST_CHOICES) {
      this.verbs.set(name, verb);
      this.byLabel.set(label, choice);
    }
    return choice;
  }
}
