import type { Action } from '@gametask/core/base';
import {
  checkRules,
  checkSchema,
  isTaskError,
  type Permission,
  permissionChecker,
  splitPath,
  valueAt,
} from '@gametask/core/base';
import * as z from 'zod';
import type { Proposal, Proposed, Types, WorldDefinition } from './definition.ts';
import { Draft, type Updates } from './draft.ts';
import { BadEdit, edited, frozenCopy, isName, MAX_DEPTH, OPS, withValue } from './edits.ts';
import { checkEntities, type Objection } from './entities.ts';

export type Review<T extends Types> =
  { objections: Objection[]; draft?: undefined } | { objections?: undefined; draft: Draft<T>; proposed: Proposed<T> };

const NOTHING: Permission = { allow: [] };
const checkers = new WeakMap<Permission, ReturnType<typeof permissionChecker>>();
const path = z.string().max(1000);

const proposalSchema = z.object({
  narration: z.string().max(100_000),
  changes: z
    .array(z.object({ op: z.enum(OPS), path, value: z.unknown().optional() }))
    .max(1000)
    .optional(),
  claims: z
    .array(z.object({ path, value: z.unknown() }))
    .max(1000)
    .optional(),
  declined: z.boolean().optional(),
});

/** Checks a proposal's form, permission, schemas and rules, in that order. It is taken whole or not at all. */
export function review<T extends Types>(
  world: WorldDefinition<T>,
  base: Draft<T>,
  by: string,
  action: Action,
  proposal: Proposal,
): Review<T> {
  const malformed = checkSchema(proposalSchema, proposal);
  if (malformed.length > 0) return { objections: malformed.map((problem) => ({ ...problem, check: 'malformed' })) };
  const { may = NOTHING } = world.agents[by] ?? world.events?.[by] ?? {};
  const permitted = checkers.get(may) ?? permissionChecker(may);
  checkers.set(may, permitted);
  const draft = new Draft<T>(base.tables, new Map(base.updates));
  const touched: Updates = new Map();
  for (const edit of proposal.declined ? [] : (proposal.changes ?? [])) {
    try {
      const keys = keysOf(world.types, edit.path);
      const [ref, inside] = [keys.slice(0, 2).join('.'), keys.slice(2)];
      const before = valueAt(draft.entity(ref), inside);
      const after = edited(edit, before);
      const objections = permitted([{ path: keys.join('.'), before, after }]);
      if (objections.length > 0) return { objections };
      // The limit on depth is for the whole entity.
      if (after !== undefined) frozenCopy(after, inside.length);
      touched.set(ref, withValue(draft.entity(ref), inside, after));
      draft.updates.set(ref, touched.get(ref));
    } catch (error) {
      if (!(error instanceof BadEdit)) throw error;
      return { objections: [{ check: 'malformed', subject: edit.path, message: error.message }] };
    }
  }
  const proposed = { before: base.state, action, by, touched: [...touched.keys()] };
  // Rules may rely on the schemas, so they run only on entities that fit.
  let objections = checkEntities(world.types, touched);
  if (objections.length === 0 && touched.size > 0) objections = brokenRules(world, draft, proposed);
  return objections.length > 0 ? { objections } : { draft, proposed };
}

function brokenRules<T extends Types>(world: WorldDefinition<T>, draft: Draft<T>, proposed: Proposed<T>): Objection[] {
  try {
    return checkRules('rules', world.rules ?? {}, draft.state, proposed);
  } catch (error) {
    // No schema says which entities must exist, so a rule that trips over a removed one is the proposal's fault.
    const removed = proposed.touched.find((ref) => draft.entity(ref) === undefined);
    if (!removed || !isTaskError(error, 'predicate')) throw error;
    return [{ check: 'malformed', subject: removed, message: `without it, ${error.message}` }];
  }
}

function keysOf(types: Types, path: string): string[] {
  const keys = splitPath(path);
  if (keys.length < 2 || keys.length > MAX_DEPTH || !keys.every(isName)) {
    throw new BadEdit('a path is type.id and then fields, each of letters, digits, _ and -');
  }
  if (!Object.hasOwn(types, keys[0] as string)) throw new BadEdit(`there is no type "${keys[0]}"`);
  return keys;
}
