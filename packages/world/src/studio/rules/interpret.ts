import type { Action, Json } from '@gametask/core/base';
import { canonical, valueAt } from '@gametask/core/base';
import { withValue } from '../../engine/edits.ts';
import type { Blueprint, Effect, Operand, Rule, State, Test } from './blueprint.ts';

export interface Outcome {
  state: State;
  text: string;
  rejected: boolean;
  /** The entities that were written, such as `hero.gold`. */
  written: string[];
  /** The rules that took effect. */
  fired: Rule[];
  /** A rule named a path that is not there. */
  crash?: string;
}

class Dangling extends Error {}

const PLACEHOLDER = /\{([\p{L}\p{N}_.-]+)\}/gu;
const splitPaths = new Map<string, string[]>();

function keysOf(path: string, state: State): string[] {
  const whole = path.includes('{') ? fill(path, state) : path;
  let keys = splitPaths.get(whole);
  if (!keys) {
    keys = whole.split('.');
    splitPaths.set(whole, keys);
  }
  return keys;
}

export function fill(template: string, state: State): string {
  return template.replace(PLACEHOLDER, (_, path: string) => {
    const value = valueAt(state, keysOf(path, state));
    return Array.isArray(value) ? value.join(', ') || 'nothing' : String(value);
  });
}

export function read(path: string, state: State): Json {
  const keys = keysOf(path, state);
  const value = valueAt(state, keys);
  if (value === undefined) throw new Dangling(`cannot read "${keys.at(-1)}" of ${keys.slice(0, -1).join('.')}`);
  return value;
}

export const sizeOf = (value: Json): number => (Array.isArray(value) ? value.length : Number(value));

export function evaluate(operand: Operand | undefined, state: State): Json {
  if (typeof operand !== 'object') return operand ?? null;
  const value = read(operand.of, state);
  return typeof value === 'string' ? value : sizeOf(value) * (operand.times ?? 1) + (operand.plus ?? 0);
}

export function holds({ path, is, value }: Test, state: State): boolean {
  const left = read(path, state);
  const right = evaluate(value, state);
  switch (is) {
    case '=':
      return left === right;
    case '!=':
      return left !== right;
    case 'has':
    case 'lacks':
      return (Array.isArray(left) && left.includes(right)) === (is === 'has');
    default: {
      const gap = sizeOf(left) - sizeOf(right);
      return gap === 0 ? is.endsWith('=') : gap < 0 === is.startsWith('<');
    }
  }
}

export const allHold = (tests: readonly Test[], state: State): boolean => tests.every((test) => holds(test, state));

function resultOf({ op, path, value, min, max, wrap }: Effect, state: State): Json {
  const before = read(path, state);
  const given = evaluate(value, state);
  if (op === 'set') return given;
  if (op === 'toggle') return !before;
  if (op === 'add') {
    if (typeof before !== 'number' || typeof given !== 'number') throw new Dangling(`${path} is not a number`);
    let sum = before + given;
    if (wrap) sum = ((sum % wrap) + wrap) % wrap;
    if (min !== undefined) sum = Math.max(sum, sizeOf(evaluate(min, state)));
    return max === undefined ? sum : Math.min(sum, sizeOf(evaluate(max, state)));
  }
  if (!Array.isArray(before)) throw new Dangling(`${path} is not a list`);
  if (op === 'push') return [...before, given];
  return before.includes(given) ? before.toSpliced(before.indexOf(given), 1) : before;
}

/** Interprets a blueprint. It keeps no state, so searches and the world engine share it. */
export class Interpreter {
  readonly blueprint: Blueprint;
  private readonly moves: Rule[];
  private readonly movesByAction = new Map<string, Rule[]>();
  private readonly reactions = new Map<Rule, Rule[]>();

  constructor(blueprint: Blueprint) {
    this.blueprint = blueprint;
    this.moves = blueprint.rules.filter(({ action }) => action);
    for (const move of this.moves) {
      const key = canonical(move.action);
      this.movesByAction.set(key, [...(this.movesByAction.get(key) ?? []), move]);
      const follows = ({ action, after }: Rule): boolean =>
        !action && (!after || after.some((name) => name === move.id || name === move.action?.kind));
      this.reactions.set(move, blueprint.rules.filter(follows));
    }
  }

  hasWon(state: State): boolean {
    return allHold(this.blueprint.won, state);
  }

  isOver(state: State): boolean {
    return this.hasWon(state) || (this.blueprint.lost !== undefined && allHold(this.blueprint.lost, state));
  }

  offered(state: State): Action[] {
    if (this.isOver(state)) return [];
    const open = this.moves.filter(({ when }) => allHold(when, state));
    return [...new Map(open.map(({ action }) => [keyOf(action as Action), action as Action])).values()];
  }

  step(state: State, action: Action): Outcome {
    const outcome: Outcome = { state, text: '', rejected: false, written: [], fired: [] };
    const move = this.movesByAction.get(keyOf(action))?.find(({ when }) => allHold(when, state));
    if (!move || this.isOver(state)) return { ...outcome, rejected: true, text: 'That cannot be done now.' };
    try {
      change(outcome, move.upfront ?? []);
      const unmet = move.needs.find(({ test }) => !holds(test, state));
      if (unmet) return { ...outcome, rejected: outcome.state === state, text: fill(unmet.otherwise, state) };
      fire(outcome, move);
      for (const rule of this.reactions.get(move) ?? []) if (allHold(rule.when, outcome.state)) fire(outcome, rule);
      return outcome;
    } catch (error) {
      if (!(error instanceof Dangling)) throw error;
      return { ...outcome, state, crash: error.message };
    }
  }

  /** The states along a route, from the first to the last or to a crash. */
  follow(route: readonly Action[]): State[] {
    const states = [this.blueprint.start];
    for (const action of route) {
      const { state, crash } = this.step(states.at(-1) as State, action);
      if (crash) break;
      states.push(state);
    }
    return states;
  }

  wins(route: readonly Action[]): boolean {
    return this.hasWon(this.follow(route).at(-1) as State);
  }
}

const actionKeys = new WeakMap<Action, string>();

export function keyOf(action: Action): string {
  if (!actionKeys.has(action)) actionKeys.set(action, canonical(action));
  return actionKeys.get(action) as string;
}

function change(outcome: Outcome, effects: readonly Effect[]): void {
  for (const effect of effects) {
    const keys = keysOf(effect.path, outcome.state);
    outcome.state = withValue(outcome.state, keys, resultOf(effect, outcome.state)) as State;
    const entity = `${keys[0]}.${keys[1]}`;
    if (!outcome.written.includes(entity)) outcome.written.push(entity);
  }
}

function fire(outcome: Outcome, rule: Rule): void {
  change(outcome, rule.effects);
  outcome.fired.push(rule);
  if (rule.say) outcome.text += `${outcome.text && ' '}${fill(rule.say, outcome.state)}`;
}
