import type { Action } from '@gametask/core/base';
import * as z from 'zod';
import type { Proposal, WorldDefinition, WorldState } from '../engine/definition.ts';

export const CARRIED = 'carried';

const types = {
  player: z.object({ room: z.string().nullable() }),
  room: z.object({ name: z.string(), exits: z.record(z.string(), z.string()) }),
  item: z.object({ at: z.string() }),
  flag: z.literal(true),
};

export type NoteTypes = typeof types;
export type Notes = WorldState<NoteTypes>;

/** What there is to read after one command. */
export interface Exchange {
  /** Undefined for the opening text. */
  command?: Action;
  reply: string;
  /** The reply to the `look` action that followed, if there is one. */
  view?: string;
}

export type Reader = (exchange: Exchange, notes: Notes) => Proposal;

const PROMPT = `You keep a player's notes on a text game. The action holds the command that was typed, the game's reply and
perhaps a view of the room. Record only what they show: player.me.room is the id of the present room, room.<id> has its name
and the exits that were walked (direction to room id), item.<id>.at is a room id or "${CARRIED}", and flag.<id> is true or
removed. Ids are lower-case words joined by "-". Leave the narration empty. Decline if the game refused the command.`;

/** The agent's notes as a world, whose one agent is the reader. */
export function notebook(read: Reader): WorldDefinition<NoteTypes> {
  return {
    name: 'beliefs',
    types,
    start: { player: { me: { room: null } } },
    agents: {
      reader: {
        may: { allow: ['player.me.room', 'room', 'item', 'flag'] },
        prompt: PROMPT,
        propose: ({ state, action }) => read(action as unknown as Exchange, state),
      },
    },
    rules: {
      'the player is in a known room': ({ player, room }) => !player.me?.room || player.me.room in room,
      'exits lead to known rooms': ({ room }) =>
        Object.values(room).every(({ exits }) => Object.values(exits).every((to) => to in room)),
      'an item is carried or in a known room': ({ item, room }) =>
        Object.values(item).every(({ at }) => at === CARRIED || at in room),
    },
    slice: (notes) => [
      'player.me',
      `room.${notes.player.me?.room}`,
      ...(['item', 'flag', 'room'] as const).flatMap((type) => Object.keys(notes[type]).map((id) => `${type}.${id}`)),
    ],
  };
}
