// Knows the way through the station. Only tests and benchmarks use it, to show that a task can be done.
import type { Action, Observation } from 'gametask';
import { FABRICATION_CHARGE } from './game/engineering.ts';
import { add, count } from './game/turn.ts';
import { flipped, type Module, moduleOf, type StationState, type Stock } from './game/world.ts';

type Seen = Observation<StationState>;
/** The next action towards one aim, or nothing once it is met. */
export type Aim = (seen: Seen) => Action | undefined;

const KEPT_IN: Record<string, string> = { fuse: 'locker', logbook: 'footlocker', coolant: 'crate', crystal: 'safe' };

/** `action` if this is the right module, or else the first move to the nearest one that is. */
function at({ state }: Seen, isRight: (module: Module, name: string) => boolean, action: Action): Action {
  const firstMoves = new Map<string, Action>([[state.crew.module, action]]);
  for (const [name, move] of firstMoves) {
    const module = moduleOf(state, name);
    if (isRight(module, name)) return move;
    for (const [to, hatch] of Object.entries(module.hatches)) {
      if (hatch === 'open' && !firstMoves.has(to)) firstMoves.set(to, move === action ? { kind: 'go', to } : move);
    }
  }
  throw new Error(`No way to a module for ${JSON.stringify(action)}`);
}

function atFixture(seen: Seen, fixture: string, action: Action): Action {
  return at(seen, (module) => module.fixtures.includes(fixture), action);
}

/** What must still be found, and what must be fabricated from it, in order. */
function shortfall({ blueprints, crew }: StationState, wanted: Stock): { missing: string[]; crafts: string[] } {
  const stock = { ...crew.cargo };
  const missing: string[] = [];
  const crafts: string[] = [];
  const reserve = (items: Stock): void => {
    for (const [item, amount] of Object.entries(items)) {
      const blueprint = blueprints[item];
      while (count(stock, item) < amount) {
        if (blueprint) reserve(blueprint.inputs);
        (blueprint ? crafts : missing).push(item);
        add(stock, item, blueprint?.batch ?? 1);
      }
      add(stock, item, -amount);
    }
  };
  reserve(wanted);
  return { missing, crafts };
}

function fetch(seen: Seen, item: string): Action {
  const { modules } = seen.state;
  const container = KEPT_IN[item];
  if (!container) return at(seen, (module) => count(module.deposits, item) > 0, { kind: 'salvage', material: item });
  if (Object.values(modules).some((module) => count(module.deck, item))) {
    return at(seen, (module) => count(module.deck, item) > 0, { kind: 'take', item });
  }
  const shut = Object.values(modules).some((module) => module.containers[container] === 'shut');
  const access =
    (container === 'safe' && unlockBridge(seen)) || (container === 'crate' && shut && obtain(seen, { prybar: 1 }));
  const action: Action = shut ? { kind: 'open', container } : { kind: 'take', item };
  return access || at(seen, (module) => container in module.containers, action);
}

function obtain(seen: Seen, wanted: Stock): Action | undefined {
  const { missing, crafts } = shortfall(seen.state, wanted);
  const here = moduleOf(seen.state);
  const { battery } = seen.state.grid;
  const charge = Math.min(battery.capacity, crafts.length * FABRICATION_CHARGE);
  if (here.fixtures.includes('dynamo') && battery.level < charge) return { kind: 'crank' };
  // Fetching from a container may use up materials, so it comes first.
  const item =
    missing.find((name) => name in KEPT_IN) ?? missing.find((name) => count(here.deposits, name)) ?? missing[0];
  if (item) return fetch(seen, item);
  if (!crafts[0]) return undefined;
  if (battery.level < FABRICATION_CHARGE) return atFixture(seen, 'dynamo', { kind: 'crank' });
  return atFixture(seen, 'fabricator', { kind: 'fabricate', item: crafts[0] });
}

export const unlockBridge: Aim = (seen) => {
  if (moduleOf(seen.state, 'hub').hatches.bridge === 'open') return undefined;
  const code = /code to (\d+)/.exec(seen.text ?? '')?.[1];
  const action: Action = code ? { kind: 'enter', code } : { kind: 'use', item: 'logbook' };
  return obtain(seen, { logbook: 1 }) ?? atFixture(seen, 'keypad', action);
};

export function reach(name: string): Aim {
  return (seen) => at(seen, (module) => name in module.hatches, { kind: 'go', to: name });
}

export function repair(name: string): Aim {
  return (seen) => {
    const system = seen.state.systems[name];
    if (!system?.faults) return undefined;
    const parts = Object.entries(system.parts).map(([part, amount]) => [part, amount * system.faults]);
    const action = { kind: 'repair', system: name };
    return obtain(seen, Object.fromEntries(parts)) ?? at(seen, (_, module) => module === system.module, action);
  };
}

export const lightBreakers: Aim = (seen) => {
  const { breakers } = seen.state.grid;
  if (breakers.every(Boolean)) return undefined;
  const subsets = Array.from({ length: 16 }, (_, bits) => [0, 1, 2, 3].filter((index) => bits & (1 << index)));
  const [first = 0] = subsets.find((flips) => flips.reduce(flipped, breakers).every(Boolean)) ?? [];
  return repair('switchboard')(seen) ?? atFixture(seen, 'breaker panel', { kind: 'flip', breaker: first + 1 });
};

export function claim(order: string): Aim {
  return (seen) => atFixture(seen, 'trader', { kind: 'claim', order });
}

export function buy(item: string): Aim {
  return (seen) => {
    const { crew, exchange } = seen.state;
    const plates = Math.ceil((count(exchange.asks, item) - crew.scrip) / count(exchange.bids, 'plate'));
    if (plates <= 0) return atFixture(seen, 'trader', { kind: 'buy', item });
    return obtain(seen, { plate: plates }) ?? atFixture(seen, 'trader', { kind: 'sell', item: 'plate' });
  };
}

const stayAlive: Aim = (seen) => {
  const { crew, notice } = seen.state;
  if (notice !== null) return { kind: 'acknowledge' };
  const atPort = moduleOf(seen.state).fixtures.includes('oxygen port');
  return crew.o2.level <= (atPort ? 50 : 14) ? atFixture(seen, 'oxygen port', { kind: 'refill' }) : undefined;
};

/** A solver that pursues the first aim that is not yet met. */
export function inOrder(...aims: Aim[]): (seen: Seen) => Action {
  return (seen) => {
    for (const aim of [stayAlive, ...aims]) {
      const action = aim(seen);
      if (action) return action;
    }
    throw new Error('Every aim is already met');
  };
}
