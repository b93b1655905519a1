import type { Action, Observation } from 'gametask';
import type { ResetOptions } from '../../catalogue.ts';
import { items } from '../content/items.ts';
import { byId, type Counts } from '../content/types.ts';
import { addItem, hasRoom, inBag, removeItem } from '../engine/character.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import type { RealmState } from '../engine/state.ts';
import type { Refusal, World } from '../engine/world.ts';
import { guest } from '../realm.ts';

/** The planted bugs that need two players. */
export const SHARD_BUGS = {
  'loot-race': 'Two players who pick one thing up at the same moment both get it',
  'accept-cancel-race': 'A trade that is accepted and cancelled at the same moment is both delivered and refunded',
  'stack-not-held': 'Offering the last of a stack leaves it in the bag as well',
  'drop-untold': 'The other players are not told of what is dropped',
  'logout-eats-offer': 'Logging out closes an offer and does not give its item back',
  'absent-seller-unpaid': 'A seller who is logged out is not paid',
  'rejoin-deaf': 'A player who has logged in again gets no more updates',
} as const;

export type ShardBug = keyof typeof SHARD_BUGS;

/** The item is held by the shard until the trade is accepted or cancelled. */
export type Trade = { from: string; to: string; item: string; price: number };

export type ShardState = RealmState & {
  /** What lies in this zone for anyone to pick up. */
  ground: Counts;
  trades: Trade[];
};

export interface ShardBuild {
  bug?: ShardBug;
  /** Hears when the bug takes effect. */
  triggered?(): void;
}

type Listener = (update: Observation<ShardState>) => void;

const SPILLED_CART = { pelt: 1, ore: 2 };

/** Stands for a write to the database, during which other commands run. */
const commit = (): Promise<void> => Promise.resolve();

/** Several characters in one world. Each has its own quests and foes, and they share the ground and can trade. */
export class Shard {
  private readonly build: ShardBuild;
  private readonly characters = new Map<string, Engine>();
  private readonly listeners = new Map<string, Listener>();
  private readonly loggedOut = new Set<string>();
  private grounds: Record<string, Counts> = {};
  private trades: Trade[] = [];

  constructor(names: string[], build: ShardBuild = {}) {
    this.build = build;
    for (const name of names) this.characters.set(name, createEngine({}, guest));
  }

  reset(options: ResetOptions): void {
    for (const character of this.characters.values()) character.reset(options);
    this.grounds = { town: { ...SPILLED_CART } };
    this.trades = [];
    this.loggedOut.clear();
  }

  logIn(name: string, listener: Listener): void {
    if (!(this.loggedOut.delete(name) && this.bug('rejoin-deaf'))) this.listeners.set(name, listener);
    listener(this.observe(name));
  }

  logOut(name: string): void {
    this.listeners.delete(name);
    this.loggedOut.add(name);
    const own = this.trades.find(({ from }) => from === name);
    if (own && this.bug('logout-eats-offer')) this.close(own);
    this.broadcast();
  }

  async command(name: string, action: Action): Promise<Observation<ShardState>> {
    const { kind } = action;
    const handle = Object.hasOwn(this.handlers, kind) ? this.handlers[kind] : undefined;
    const refusal = await handle?.(name, action);
    const { text, rejected } = handle ? { text: refusal ?? 'Done.', rejected: !!refusal } : this.play(name, action);
    if (!(kind === 'drop' && !rejected && this.bug('drop-untold'))) this.broadcast();
    return { ...this.observe(name), text, rejected };
  }

  private readonly handlers: Record<string, (name: string, action: Action) => Refusal | Promise<Refusal>> = {
    pickUp: async (name, { item }) => {
      const [ground, id] = [this.groundOf(name), String(item)];
      if (!ground[id]) return 'That is not here.';
      if (!hasRoom(this.worldOf(name), id)) return 'You have no room for it.';
      if (this.build.bug === 'loot-race') await commit();
      if (!ground[id]) this.bug('loot-race');
      if ((ground[id] ?? 0) > 1) ground[id] = (ground[id] ?? 0) - 1;
      else delete ground[id];
      addItem(this.worldOf(name), id);
    },
    offerTrade: (from, { item, to }) => {
      const [world, id] = [this.worldOf(from), String(item)];
      if (!this.tradeable(from).includes(id)) return 'You cannot trade that.';
      if (!this.neighbours(from).includes(String(to))) return 'They are not here.';
      if (this.trades.some((trade) => trade.from === from)) return 'You have an offer open already.';
      if (!(inBag(world, id) === 1 && this.bug('stack-not-held'))) removeItem(world, id);
      this.trades.push({ from, to: String(to), item: id, price: byId(items, id).value });
    },
    acceptTrade: async (name, { from }) => {
      const trade = this.trades.find((open) => open.from === from && open.to === name);
      if (!trade) return 'There is no such offer.';
      const buyer = this.worldOf(name);
      if (buyer.gold < trade.price || !hasRoom(buyer, trade.item)) return 'You have no gold or no room for it.';
      if (this.build.bug === 'accept-cancel-race') await commit();
      if (!this.trades.includes(trade)) this.bug('accept-cancel-race');
      this.close(trade);
      buyer.gold -= trade.price;
      addItem(buyer, trade.item);
      if (!(this.loggedOut.has(trade.from) && this.bug('absent-seller-unpaid')))
        this.worldOf(trade.from).gold += trade.price;
    },
    cancelTrade: (name) => {
      const trade = this.trades.find(({ from }) => from === name);
      if (!trade) return 'You have no offer open.';
      if (!hasRoom(this.worldOf(name), trade.item)) return 'You have no room for it.';
      this.close(trade);
      addItem(this.worldOf(name), trade.item);
    },
  };

  /** A command of the single-player game. What it drops, and what a foe leaves, falls on the ground. */
  private play(name: string, action: Action): Observation<RealmState> {
    const world = this.worldOf(name);
    const had = { ...world.bag };
    const ground = this.groundOf(name);
    const answer = this.characterOf(name).act(action) as Observation<RealmState>;
    const fall = (id: string): void => void Object.assign(ground, { [id]: (ground[id] ?? 0) + 1 });
    if (action.kind === 'drop' && !answer.rejected) fall(String(action.item));
    for (const id of action.kind === 'attack' ? this.tradeable(name) : []) {
      if (inBag(world, id) <= (had[id] ?? 0)) continue;
      removeItem(world, id);
      fall(id);
    }
    return answer;
  }

  private observe(name: string): Observation<ShardState> {
    const { state, actions = [], over } = this.characterOf(name).observe();
    const ground = { ...this.groundOf(name) };
    const trades = this.trades.filter(({ from, to }) => from === name || to === name);
    const offers = this.neighbours(name).flatMap((to) =>
      this.tradeable(name).map((item) => ({ kind: 'offerTrade', item, to })),
    );
    const shared: Action[] = [
      ...Object.keys(ground).map((item) => ({ kind: 'pickUp', item })),
      ...(trades.some(({ from }) => from === name) ? [{ kind: 'cancelTrade' }] : offers),
      ...trades.filter(({ to }) => to === name).map(({ from }) => ({ kind: 'acceptTrade', from })),
    ];
    const busy = state.dialogue || state.notice || state.player.hp === 0;
    return { state: { ...state, ground, trades }, actions: busy ? actions : [...actions, ...shared], over };
  }

  /** Updates reach the clients a moment later, as over a socket. */
  private broadcast(): void {
    setImmediate(() => {
      for (const [name, listener] of this.listeners) listener(this.observe(name));
    });
  }

  private close(trade: Trade): void {
    this.trades = this.trades.filter((open) => open !== trade);
  }

  private tradeable(name: string): string[] {
    return Object.keys(this.worldOf(name).bag).filter((id) => byId(items, id).type !== 'quest');
  }

  private neighbours(name: string): string[] {
    const { zone } = this.worldOf(name);
    return [...this.characters.keys()].filter((other) => other !== name && this.worldOf(other).zone === zone);
  }

  private groundOf(name: string): Counts {
    const { zone } = this.worldOf(name);
    this.grounds[zone] ??= {};
    return this.grounds[zone];
  }

  private worldOf(name: string): World {
    return this.characterOf(name).world();
  }

  private characterOf(name: string): Engine {
    return this.characters.get(name) as Engine;
  }

  private bug(name: ShardBug): boolean {
    if (this.build.bug === name) this.build.triggered?.();
    return this.build.bug === name;
  }
}
