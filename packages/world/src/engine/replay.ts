import { TaskError } from '@gametask/core/base';
import type { Types, WorldDefinition } from './definition.ts';
import { apply, Draft, emptyTables, type Updates } from './draft.ts';
import { frozenCopy } from './edits.ts';
import { checkEntities, objected } from './entities.ts';
import type { Commit, History } from './history.ts';
import { Objects } from './objects.ts';
import { review } from './review.ts';
import { memoryShelf } from './shelf.ts';

/** The updates between two commits, which must fit today's schemas. */
export function updatesBetween(types: Types, history: History, from: Commit | undefined, to: Commit): Updates {
  const changes = history.objects.diff(from?.tree, to.tree);
  const updates: Updates = new Map(changes.map(({ entity, after }) => [entity, after && frozenCopy(after)]));
  const objections = checkEntities(types, updates);
  if (objections.length > 0) throw objected('store', `the state at turn ${to.turn} does not fit`, objections);
  return updates;
}

/** Takes the recorded changes through today's checks again, and hashes each state afresh. No agent is asked. */
export function replay<T extends Types>(world: WorldDefinition<T>, history: History, last: Commit): string {
  const objects = new Objects(memoryShelf());
  const tables = emptyTables(world.types);
  let previous: Commit | undefined;
  for (const commit of history.log(last)) {
    const stored = updatesBetween(world.types, history, previous, commit);
    let draft = new Draft<T>(tables, previous ? undefined : stored);
    for (const { by, changes } of commit.accepted) {
      const result = review(world, draft, by, commit.action, { narration: '', changes });
      if (result.objections) throw objected('store', `turn ${commit.turn} is now refused`, result.objections);
      draft = result.draft;
    }
    if (objects.update(previous?.tree, draft.updates) !== commit.tree) {
      throw new TaskError('store', `turn ${commit.turn} replays to another state than the stored one`);
    }
    apply(tables, draft.updates);
    previous = commit;
  }
  return last.tree;
}
