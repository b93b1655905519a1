import type { Action, ActionTemplate, Connect, Game, GameDefinition, Json, Observation } from '@gametask/core/base';
import { callUser, userFunction } from '@gametask/core/base';
import * as z from 'zod';
import type { WorldDefinition } from '../engine/definition.ts';
import { CALLS_IN_TESTS, WITH_A_MODEL } from '../engine/game.ts';
import { advance, begin, restore } from '../engine/moment.ts';
import { type ModelOptions, Narrator } from '../engine/narrator.ts';
import { CARRIED, type Notes, type NoteTypes, notebook, type Reader } from './notebook.ts';
import { readText } from './reader.ts';

/** What the agent believes. It is read from prose, so it may be wrong about the game, but never at odds with itself. */
export interface Beliefs {
  /** The name of the present room. */
  room: string;
  /** The things believed to lie in it. */
  things: string[];
  inventory: string[];
  /** What is believed to be so, such as `lamp-lit`. */
  flags: string[];
  /** By id, the rooms seen so far and where their exits were found to lead. */
  map: Notes['room'];
}

export interface BeliefOptions extends ModelOptions {
  /** Played after each action, for a game that shortens the description of a room that was seen before. */
  look?: Action;
  /** In place of the built-in reader. */
  read?: Reader;
}

const OPTIONS = { look: z.looseObject({ kind: z.string().min(1) }).optional(), read: userFunction.optional() };

const DIRECTIONS = ['north', 'south', 'east', 'west', 'ne', 'nw', 'se', 'sw', 'up', 'down', 'in', 'out'];

const ACTIONS: ActionTemplate<Beliefs>[] = [
  { kind: 'go', params: { direction: DIRECTIONS } },
  { kind: 'take', params: { thing: ({ things }) => things } },
  { kind: 'open', params: { thing: ({ things, inventory }) => [...things, ...inventory] } },
  { kind: 'unlock', params: { thing: ({ things }) => things } },
  { kind: 'light', params: { thing: ({ inventory }) => inventory } },
  { kind: 'drop', params: { thing: ({ inventory }) => inventory } },
];

/** Most of a definition for a game that only prints text: its state is what the agent believes. */
export function withBeliefs(
  connect: Connect<unknown>,
  options: BeliefOptions = {},
): Omit<GameDefinition<Beliefs>, 'name'> {
  const narrator = Narrator.from({ modelCalls: CALLS_IN_TESTS, ...options }, OPTIONS, 'withBeliefs');
  const { look, read } = options;
  const world = notebook(read ? (...args) => callUser('read', () => read(...args)) : readText);
  return {
    connect: async (context) => believing(await connect(context), world, narrator, look),
    actions: ACTIONS,
    // The map grows with the way taken, which does not make the game's state another one.
    profile: { place: (s) => s.room, nearby, inventory: (s) => s.inventory, noise: ['map'] },
    ...(narrator && WITH_A_MODEL),
  };
}

function believing(
  game: Game<unknown>,
  world: WorldDefinition<NoteTypes>,
  narrator: Narrator | undefined,
  look: Action | undefined,
): Game<Beliefs> {
  let now = begin(world);
  const believed = (seen: Observation<unknown>): Observation<Beliefs> => ({ ...seen, state: beliefsOf(now.state) });

  async function note(seen: Observation<unknown>, command?: Action): Promise<Observation<Beliefs>> {
    if (seen.rejected) return believed(seen);
    const view = look && !seen.over ? await game.act(look) : undefined;
    const exchange = { reply: seen.text ?? '', ...(command && { command }), ...(view && { view: view.text ?? '' }) };
    now = await advance(world, now, { kind: 'read', ...exchange }, narrator);
    return {
      ...believed(seen),
      // A refused note says nothing about whether the game took the command.
      rejected: command !== undefined && now.rejected && now.refused.length === 0,
      over: seen.over || view?.over,
      errors: [...(seen.errors ?? []), ...(view?.errors ?? [])],
    };
  }

  const [observe, save, load] = [game.observe?.bind(game), game.save?.bind(game), game.load?.bind(game)];
  return {
    async reset(options) {
      now = begin(world);
      return note(await game.reset(options));
    },
    act: async (action) => note(await game.act(action), action),
    observe: observe && (async () => believed(await observe())),
    save: save && (async () => [now as unknown as Json, await save()]),
    load:
      load &&
      (async (saved) => {
        const [notes, inner] = saved as [Json, Json];
        now = restore(world, notes);
        return believed(await load(inner));
      }),
    screenshot: game.screenshot?.bind(game),
    explainHang: game.explainHang?.bind(game),
    lateErrors: game.lateErrors?.bind(game),
    close: game.close?.bind(game),
  };
}

/** What a model player is shown of the room. */
function nearby({ room, things, map }: Beliefs): string[] {
  const { exits = {} } = Object.values(map).find(({ name }) => name === room) ?? {};
  return [...things, ...Object.entries(exits).map(([way, to]) => `${way} leads to: ${map[to]?.name}`)];
}

function beliefsOf({ player, room: map, item, flag }: Notes): Beliefs {
  const here = player.me?.room ?? '';
  const at = (place: string): string[] => Object.keys(item).filter((id) => item[id]?.at === place);
  return { room: map[here]?.name ?? '', things: at(here), inventory: at(CARRIED), flags: Object.keys(flag), map };
}
