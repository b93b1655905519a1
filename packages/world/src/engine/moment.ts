import type { Action, Awaitable, ResetOptions } from '@gametask/core/base';
import { RESET, TaskError } from '@gametask/core/base';
import type { Types, WorldDefinition, WorldState } from './definition.ts';
import { Draft, emptyTables, type Tables, type Updates } from './draft.ts';
import { entitiesOf, startEntities } from './entities.ts';
import type { TurnRecord } from './history.ts';
import type { Narrator } from './narrator.ts';
import { andThen, blankRecord, playTurn } from './turn.ts';

/** A world after some turn, as JSON that never changes. It has no history and no hashes, so it is cheap to keep. */
export interface Moment<T extends Types = Types> extends TurnRecord {
  version: 1;
  state: WorldState<T>;
  turn: number;
}

export function begin<T extends Types>(world: WorldDefinition<T>, options: ResetOptions = { seed: 1 }): Moment<T> {
  return { ...blankRecord(RESET), version: 1, turn: 0, state: stateOf(world, startEntities(world, options)) };
}

/** One turn, under the same checks as a stored world's. It is a promise only if an agent's answer was one. */
export function advance<T extends Types>(
  world: WorldDefinition<T>,
  from: Moment<T>,
  action: Action,
  narrator?: Narrator,
): Awaitable<Moment<T>> {
  const played = playTurn(world, narrator, from, new Draft(from.state as Tables), action);
  return andThen(played, ({ draft, record }) => ({ ...record, version: 1, turn: from.turn + 1, state: draft.state }));
}

/** Takes back a moment that may have been through JSON. */
export function restore<T extends Types>(world: WorldDefinition<T>, saved: unknown): Moment<T> {
  const moment = saved as Moment<T> | null | undefined;
  if (moment?.version !== 1 || !Array.isArray(moment.fired)) {
    throw new TaskError('settings', `that is not a save of version 1 of the world "${world.name}"`);
  }
  if (moment.state && Object.isFrozen(moment.state)) return moment;
  return { ...moment, state: stateOf(world, entitiesOf(world.types, moment.state, 'the save')) };
}

const stateOf = <T extends Types>({ types }: WorldDefinition<T>, entities: Updates): WorldState<T> =>
  new Draft<T>(emptyTables(types), entities).plain;
