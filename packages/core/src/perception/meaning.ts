import type { Action, Json } from '../contract/game.ts';
import { isCompound, mapParts, partsOf } from '../contract/party.ts';
import type { Step } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import { holds, isRecord, type JsonRecord, type Key } from '../lib/paths.ts';
import { ENTITY_PARAM, NAME_KEYS } from './english/keys.ts';
import { isRandomId } from './random-ids.ts';

/**
 * Ids that a person chose (`captain`) outlast names; ids with digits in them are usually handed out anew. So are some
 * without, which takes the state or the thing that they are `within` to tell.
 */
export function isGeneratedId(value: Json | undefined, within?: unknown): boolean {
  return typeof value === 'number' || (typeof value === 'string' && (/\d/.test(value) || isRandomId(value, within)));
}

export function nameOf(entity: JsonRecord): string | undefined {
  for (const key of NAME_KEYS) if (typeof entity[key] === 'string') return entity[key];
  return undefined;
}

/** The named things in a state, by id or by the key that they are stored under. With `only`, no other is sure to be listed. */
function entitiesIn(state: unknown, only?: Key): Map<Key, JsonRecord> {
  const entities = new Map<Key, JsonRecord>();
  const visit = (value: Json | undefined, storedAs: string | undefined): void => {
    if (Array.isArray(value)) {
      for (const item of value)
        if (only === undefined || (!entities.has(only) && holds(item, only))) visit(item, undefined);
    } else if (isRecord(value)) {
      const id = (value.id ?? value.uid ?? value.uuid ?? value.key ?? value.item ?? storedAs) as Key | undefined;
      if (id !== undefined && !entities.has(id) && nameOf(value) !== undefined) entities.set(id, value);
      for (const key in value) if (typeof value[key] === 'object') visit(value[key], key);
    }
  };
  visit(state as Json, undefined);
  return entities;
}

const answers = new WeakMap<object, Map<Key, JsonRecord | undefined>>();
/** Searches of one state, after which an index of it costs less. Only the latest is kept, since states are many. */
const FEW_SEARCHES = 4;
let indexed: { state: object; entities: Map<Key, JsonRecord> } | undefined;

/** The named thing that has this id, or is stored under it. */
export function entityIn(state: unknown, id: Key): JsonRecord | undefined {
  if (typeof state !== 'object' || state === null) return undefined;
  if (!answers.has(state)) answers.set(state, new Map());
  const known = answers.get(state) as Map<Key, JsonRecord | undefined>;
  if (known.has(id)) return known.get(id);
  if (known.size >= FEW_SEARCHES && indexed?.state !== state) indexed = { state, entities: entitiesIn(state) };
  const entity = (indexed?.state === state ? indexed.entities : entitiesIn(state, id)).get(id);
  known.set(id, entity);
  return entity;
}

export function pointsAtEntity(param: string, value: Json | undefined, state?: unknown): value is Key {
  return (
    param !== 'kind' &&
    param !== 'seat' &&
    isGeneratedId(value, state) &&
    (typeof value === 'string' || ENTITY_PARAM.test(param))
  );
}

/** False for most actions, for which the state then need not be searched. */
export function namesEntity(action: Action, state: unknown): boolean {
  for (const param in action) if (pointsAtEntity(param, action[param], state)) return true;
  return false;
}

export function meaningOf(action: Action, state: unknown): Action {
  if (isCompound(action)) return mapParts(action, (part) => meaningOf(part, state));
  let meaning = action;
  for (const param in action) {
    const value = action[param];
    const entity = pointsAtEntity(param, value, state) ? entityIn(state, value) : undefined;
    if (entity) meaning = { ...meaning, [param]: nameOf(entity) as string };
  }
  return meaning;
}

/** `action` if it still means the same; else the action that now has that meaning; else `action` after all. */
export function rebind<State>(action: Action, meaning: Action, now: Step<State>): Action {
  if (meaning === action) return action;
  if (isCompound(action)) return mapParts(action, (part, index) => rebind(part, partsOf(meaning)[index] ?? part, now));
  const wanted = canonical(meaning);
  const same = (candidate: Action): boolean =>
    candidate.kind === action.kind && canonical(meaningOf(candidate, now.state)) === wanted;
  if (now.actions) {
    const fitting = now.actions.filter(same);
    return fitting.find((candidate) => canonical(candidate) === canonical(action)) ?? fitting[0] ?? action;
  }
  if (same(action)) return action;
  const rebound = { ...action };
  for (const param in action) {
    if (action[param] === meaning[param]) continue;
    const found = [...entitiesIn(now.state)].find(([, entity]) => nameOf(entity) === meaning[param]);
    if (found) rebound[param] = found[0];
  }
  return rebound;
}
