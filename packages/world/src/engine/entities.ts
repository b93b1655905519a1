import type { Json, ResetOptions } from '@gametask/core/base';
import { callUser, checkSchema, isRecord, messageOf, type Problem, TaskError, valueAt } from '@gametask/core/base';
import type { Types, WorldDefinition } from './definition.ts';
import { splitRef, type Updates } from './draft.ts';
import { frozenCopy, isName } from './edits.ts';

export interface Objection extends Omit<Problem, 'check'> {
  check: Problem['check'] | 'malformed';
}

const MAX_ENTITY_CHARACTERS = 1_000_000;

export function startEntities<T extends Types>({ types, start }: WorldDefinition<T>, options: ResetOptions): Updates {
  return entitiesOf(types, typeof start === 'function' ? callUser('start', () => start(options)) : start, 'start');
}

/** Checked copies of the entities in a state that came from outside. */
export function entitiesOf(types: Types, state: unknown, what: string): Updates {
  if (!isRecord(state)) throw new TaskError('settings', `${what}: expected entities by type and id`);
  const entities: Updates = new Map();
  for (const [type, table] of Object.entries(state)) {
    for (const [id, entity] of Object.entries(table ?? {})) {
      if (!isName(id))
        throw new TaskError('settings', `${what}.${type}: "${id}" is no id: use letters, digits, _ and -`);
      entities.set(`${type}.${id}`, asJson(`${what}.${type}.${id}`, entity));
    }
  }
  const objections = checkEntities(types, entities);
  if (objections.length > 0) throw objected('settings', what, objections);
  return entities;
}

export function checkEntities(types: Types, entities: Updates): Objection[] {
  return [...entities].flatMap(([ref, entity]): Objection[] => {
    if (entity === undefined) return [];
    const [type] = splitRef(ref);
    const wrong = (inside: string, message: string): Objection => {
      return { check: 'schema', subject: inside ? `${ref}.${inside}` : ref, message };
    };
    const schema = Object.hasOwn(types, type) ? types[type] : undefined;
    if (!schema) return [wrong('', `there is no type "${type}"`)];
    if (JSON.stringify(entity).length > MAX_ENTITY_CHARACTERS) return [wrong('', 'is past the limit of 1 MB')];
    const problems = checkSchema(schema, entity);
    if (problems.length > 0) return problems.map(({ subject, message }) => wrong(subject, message));
    return unfitting(entity, schema.parse(entity)).map(([field, message]) => wrong(field.join('.'), message));
  });
}

/** zod drops unknown fields, fills in defaults and coerces, but what is stored is the entity as it was proposed. */
function unfitting(given: Json | undefined, parsed: unknown): [field: string[], message: string][] {
  if (given === parsed) return [];
  if (parsed === undefined) return [[[], 'the schema has no such field']];
  if (typeof given !== 'object' || typeof parsed !== 'object' || !given || !parsed) {
    return [[[], `must be given as the schema would leave it: ${JSON.stringify(parsed)}`]];
  }
  const found: ReturnType<typeof unfitting> = [];
  for (const key of Object.keys({ ...given, ...parsed })) {
    for (const [field, message] of unfitting(valueAt(given, [key]), valueAt(parsed, [key]))) {
      found.push([[key, ...field], message]);
    }
  }
  return found;
}

export function asJson(what: string, value: unknown): Json {
  try {
    return frozenCopy(value);
  } catch (cause) {
    throw new TaskError('settings', `${what}: ${messageOf(cause)}`, { cause });
  }
}

export function objected(kind: 'settings' | 'store', what: string, objections: Objection[]): TaskError {
  const reasons = objections.slice(0, 5).map(({ subject, message }) => `${subject}: ${message}`);
  return new TaskError(kind, `${what}: ${reasons.join('; ')}`);
}
