import type { Action, Connect, Game, GameContext, Observation, ResetOptions } from '@gametask/core/base';
import {
  askUser,
  canonical,
  isAction,
  isCompound,
  isRecord,
  isTaskError,
  messageOf,
  partsOf,
  REJOIN,
  RESET,
  TaskError,
  TOGETHER,
} from '@gametask/core/base';
import { SeatClient } from './client.ts';
import { Pace } from './pace.ts';

// biome-ignore lint/suspicious/noExplicitAny: a client over the wire has no type until its user writes one
export interface PartyOptions<Views = Record<string, any>> {
  /** An adapter for each client. Its `reset` joins the world. */
  seats: { [Seat in keyof Views]: Connect<Views[Seat]> };
  /** Starts the world afresh, before the clients are reset. */
  reset?(options: ResetOptions): unknown;
  /** Whether probes may drop a seat and connect it again. By default they may if `reset` is given. */
  rejoin?: boolean;
  /** Whether every update has arrived. Without it, how late they come is learned from play. */
  settled?(state: NoInfer<Views>): boolean;
  /** After this many milliseconds, play goes on with the views as they are. 2,000 by default. */
  settleTimeout?: number;
}

/** Several clients of one world as one game. Its state is `{ [seat]: that client's state }`, and actions have a `seat`. */
// biome-ignore lint/suspicious/noExplicitAny: as above
export function party<Views = Record<string, any>>(options: PartyOptions<Views>): Connect<Views> {
  const pace = new Pace();
  return async (context) => {
    const seats = Object.entries<unknown>(isRecord(options?.seats) ? options.seats : {});
    if (seats.length === 0) throw new TaskError('settings', 'party: seats must have an adapter for each seat by name');
    for (const [name, connect] of seats)
      if (typeof connect !== 'function')
        throw new TaskError('settings', `party: seats.${name} must be an adapter, or a function that returns a game`);
    const clients = seats.map(([name, connect]) => new SeatClient(name, connect as Connect<unknown>, context));
    const game = partyGame(options, clients, pace, context);
    try {
      // In turn, since a server often numbers its players as they come.
      for (const client of clients) await client.open();
    } catch (error) {
      await game.close?.();
      throw error;
    }
    return game;
  };
}

function partyGame<Views>(
  options: PartyOptions<Views>,
  clients: SeatClient[],
  pace: Pace,
  context: GameContext,
): Game<Views> {
  const { reset, settled, settleTimeout: timeout = 2000, rejoin = reset !== undefined } = options;
  let joining: ResetOptions;
  let resetting = false;
  let latest = clients[0] as SeatClient;
  /** A seat could not come back, and its view is out of date until the next reset. */
  let stranded = false;

  const state = (): Views => Object.fromEntries(clients.map(({ name, state }) => [name, state])) as Views;
  const isSettled = settled && (() => askUser('party: settled', () => settled(state())));
  const settle = (kind: string, inRounds = true): Promise<void> =>
    pace.settle(clients, { kind, inRounds, timeout, settled: isSettled, context });

  async function look(): Promise<void> {
    await Promise.all(clients.map((client) => client.look()));
    for (const client of clients) client.takeChanged();
  }

  function clientOf(action: Action): SeatClient {
    const client = clients.find(({ name }) => name === action?.seat);
    if (client && isAction(action)) return client;
    const names = clients.map(({ name }) => `"${name}"`).join(', ');
    throw new TaskError('settings', `party: the action ${JSON.stringify(action)} needs a "seat": one of ${names}`);
  }

  /** What the seat that acted was told stands as it is, and the others' news has their names. */
  function observation(actor?: SeatClient, rejected = false): Observation<Views> {
    const own = actor?.takeText();
    const others = clients.flatMap((client) => {
      const text = client.takeText();
      return text && text !== own ? [`${client.name}: ${text}`] : [];
    });
    const listed = clients.some(({ actions }) => actions);
    return {
      state: state(),
      text: [...(own ? [own] : []), ...others].join('\n'),
      actions: stranded ? [] : listed ? clients.flatMap(({ actions = [], over }) => (over ? [] : actions)) : undefined,
      rejected,
      over: stranded || clients.every(({ over }) => over),
      errors: clients.flatMap((client) => client.takeErrors()),
    };
  }

  /** It counts as refused only if every part was. */
  async function send(actions: Action[], kind: string): Promise<boolean> {
    const senders = actions.map(clientOf);
    if (actions.length === 0 || new Set(senders).size < actions.length)
      throw new TaskError('settings', `party: "${TOGETHER}" needs "actions", each of another seat`);
    const refusals = await Promise.all(senders.map((client, index) => client.act(actions[index] as Action)));
    const refused = refusals.every(Boolean);
    await (refused ? look() : settle(kind, actions.length > 1));
    return refused;
  }

  async function dropAndRejoin(client: SeatClient, meanwhile: Action[]): Promise<Observation<Views>> {
    if (!rejoin) throw new TaskError('no-such-action', 'Seats of this party do not rejoin (rejoin).');
    client.pending = 'close';
    await client.close();
    client.pending = undefined;
    await settle('$leave');
    for (const action of meanwhile) {
      const { actions: offers, over } = clientOf(action);
      // The departure may have ended the exchange, and a game owes no answer to what it no longer offers.
      if (!over && (offers?.some((offer) => canonical(offer) === canonical(action)) ?? true))
        await send([action], `${action.kind} while one is away`);
    }
    try {
      await client.reset(joining);
    } catch (error) {
      if (isTaskError(error, 'aborted')) throw error;
      // Many games let nobody into a match that is under way.
      stranded = true;
      return { ...observation(client, true), text: messageOf(error) };
    }
    await settle(REJOIN);
    return observation(client);
  }

  return {
    party: {
      seats: clients.map(({ name }) => name),
      get blind() {
        return clients.filter(({ blind }) => blind).map(({ name }) => name);
      },
      rejoins: rejoin,
    },
    async reset(resetOptions) {
      [joining, stranded, resetting] = [resetOptions, false, true];
      await reset?.(structuredClone(joining));
      resetting = false;
      for (const client of clients) await client.reset(structuredClone(joining));
      await settle(RESET.kind);
      return observation();
    },
    async act(action) {
      latest = clientOf(action);
      if (action.kind === REJOIN) return dropAndRejoin(latest, partsOf(action));
      const parts = partsOf(action);
      const refused = await send(parts, action.kind);
      return observation(isCompound(action) ? undefined : latest, refused);
    },
    async observe() {
      await look();
      return observation();
    },
    async screenshot() {
      const game = [latest, ...clients].find(({ game }) => game?.screenshot)?.game;
      if (!game?.screenshot) throw new TaskError('unsupported', 'no seat takes screenshots');
      return game.screenshot();
    },
    lateErrors: async () => (await Promise.all(clients.map((client) => client.lateErrors()))).flat(),
    async explainHang() {
      if (resetting) return "the party's reset has not finished";
      const silent = clients.filter(({ pending }) => pending);
      const headline = silent.map(({ name, pending }) => `seat "${name}" did not answer ${pending}`).join(', ');
      const details = await Promise.all(silent.map(({ game }) => game?.explainHang?.()));
      return [headline, details.filter(Boolean).join('\n')].filter(Boolean).join(': ') || undefined;
    },
    close: async () => void (await Promise.allSettled(clients.map((client) => client.close()))),
  };
}
