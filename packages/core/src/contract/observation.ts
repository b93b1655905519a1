import { distance } from 'fastest-levenshtein';
import { TaskError } from '../lib/errors.ts';
import { isRecord, type JsonRecord } from '../lib/paths.ts';
import { probablyMeant } from '../lib/spelling.ts';
import type { Action, Observation } from './game.ts';
import { isRendered } from './rendered.ts';

const MAX_ACTIONS = 100_000;
const MAX_OBSERVED_TEXT = 1_000_000;
const FIELDS = ['state', 'text', 'actions', 'rejected', 'over', 'errors'];
const MOST_NAMED = 10;
const MOST_NOTES = 20;

export function isAction(value: unknown): value is Action {
  return isRecord(value) && typeof value.kind === 'string' && value.kind !== '';
}

/** Null counts as absent, since that is how most languages write an optional field. */
export function checkObservation<State>(raw: unknown, method: string, notes?: Set<string>): Observation<State> {
  const wrong = (field: string, expected: string, value: unknown): TaskError =>
    new TaskError(
      'observation',
      `${method} returned a malformed observation: ${field} must be ${expected}, but is ${describeField(value)}`,
    );
  if (!isRecord(raw)) throw wrong('the result', 'an object with a "state" field', raw);
  const { state, text, actions, rejected, over, errors } = raw;
  if (state === undefined) throw wrong('"state"', 'JSON', state);
  const rendered = isRendered(raw.rendered) ? raw.rendered : undefined;
  for (const key of Object.keys(raw)
    .filter((name) => !FIELDS.includes(name) && !(rendered && name === 'rendered'))
    .slice(0, MOST_NAMED)) {
    const meant = fieldLike(key, raw);
    const hint = meant ? `did you mean "${meant}"?` : `the fields are ${FIELDS.join(', ')}.`;
    if (meant && isSlip(key, meant, raw[key]))
      throw new TaskError('observation', `${method} returned an observation with the unknown field "${key}"; ${hint}`);
    if (notes && notes.size < MOST_NOTES) notes.add(`An observation's field "${key}" is ignored; ${hint}`);
  }
  if (text != null && typeof text !== 'string') throw wrong('"text"', 'a string', text);
  if (rejected != null && typeof rejected !== 'boolean') throw wrong('"rejected"', 'true or false', rejected);
  if (over != null && typeof over !== 'boolean') throw wrong('"over"', 'true or false', over);
  if (errors != null && !(Array.isArray(errors) && errors.every((line) => typeof line === 'string'))) {
    throw wrong('"errors"', 'a list of strings', errors);
  }
  if (actions != null) {
    if (!Array.isArray(actions) || actions.length > MAX_ACTIONS) {
      throw wrong('"actions"', `a list of at most ${MAX_ACTIONS} actions`, actions);
    }
    const bad = actions.findIndex((action) => !isAction(action));
    if (bad >= 0) throw wrong(`"actions[${bad}]"`, 'an object with a string "kind"', actions[bad]);
  }
  return {
    state: state as State,
    text: text?.slice(0, MAX_OBSERVED_TEXT),
    actions: (actions ?? undefined) as Action[] | undefined,
    rejected: rejected ?? false,
    over: over ?? false,
    errors: errors ? [...(errors as string[])] : [],
    ...(rendered && { rendered }),
  };
}

/** The absent field that an unknown one resembles. */
function fieldLike(key: string, observation: JsonRecord): string | undefined {
  const absent = FIELDS.filter((field) => observation[field] === undefined);
  const name = key.toLowerCase();
  return absent.find((field) => name.includes(field)) ?? probablyMeant(name, absent);
}

/** A game may send fields of its own, such as `next` or `selected`, so only a plain slip is an error. */
function isSlip(key: string, field: string, value: unknown): boolean {
  const name = key.toLowerCase();
  if ([...name].sort().join() === [...field].sort().join()) return true;
  const ofItsType = field === 'rejected' ? typeof value === 'boolean' : Array.isArray(value);
  return ofItsType && field.length > 'text'.length && distance(name, field) === 1;
}

function describeField(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isRecord(value)) return `an object with the keys ${Object.keys(value).slice(0, 8).join(', ') || '(none)'}`;
  return (typeof value === 'string' ? JSON.stringify(value) : String(value)).slice(0, 60);
}
