export type Stock = Record<string, number>;

export interface Gauge {
  level: number;
  capacity: number;
}

export interface Module {
  hatches: Record<string, 'open' | 'sealed'>;
  fixtures: string[];
  deposits: Stock;
  containers: Record<string, 'open' | 'shut'>;
  deck: Stock;
}

export interface WorkOrder {
  ref: string;
  brief: string;
  system: string;
  tally: number;
  quota: number;
  bounty: number;
  stage: 'issued' | 'fulfilled' | 'settled';
}

export interface StationState {
  cycle: number;
  crew: { module: string; alive: boolean; o2: Gauge; cargo: Stock; scrip: number };
  grid: { battery: Gauge; breakers: boolean[] };
  modules: Record<string, Module>;
  systems: Record<string, { module: string; faults: number; parts: Stock; after: string[] }>;
  blueprints: Record<string, { inputs: Stock; batch: number }>;
  exchange: { asks: Stock; bids: Stock };
  orders: WorkOrder[];
  /** A notice that must be acknowledged before anything else. */
  notice: string | null;
}

/** All that a saved game holds. The player sees `state`, and learns the rest from the text. */
export interface World {
  state: StationState;
  contents: Record<string, Stock>;
  code: string;
  briefed: boolean;
}

export const DEPOSIT_SIZE = 20;

const CORRIDORS: [string, string][] = [
  ['dock', 'hub'],
  ['dock', 'hull'],
  ['dock', 'hold'],
  ['hub', 'workshop'],
  ['hub', 'market'],
  ['hub', 'hydroponics'],
  ['hub', 'quarters'],
  ['hub', 'engineering'],
  ['hub', 'bridge'],
  ['workshop', 'engineering'],
  ['engineering', 'core'],
];
const SEALED = ['bridge', 'core'];

export function entry<T>(table: Record<string, T>, key: unknown): T | undefined {
  return typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

export function moduleOf(state: StationState, name: string = state.crew.module): Module {
  return entry(state.modules, name) ?? { hatches: {}, fixtures: [], deposits: {}, containers: {}, deck: {} };
}

/** Breakers are wired to their neighbours. */
export function flipped(breakers: readonly boolean[], index: number): boolean[] {
  return breakers.map((live, other) => (Math.abs(other - index) <= 1 ? !live : live));
}

function createModules(updates: ReadonlySet<string>): Record<string, Module> {
  const room = (fixtures: string[], deposits: string[] = [], containers: string[] = []): Module => ({
    hatches: {},
    fixtures,
    deposits: Object.fromEntries(deposits.map((material) => [material, DEPOSIT_SIZE])),
    containers: Object.fromEntries(containers.map((name) => [name, 'shut'])),
    deck: {},
  });
  const copperMoved = updates.has('copper-moved');
  const modules: Record<string, Module> = {
    dock: room([], ['scrap'], ['locker']),
    hub: room(['oxygen port', 'keypad']),
    hull: room([], ['silica']),
    hold: room([], copperMoved ? ['scrap', 'copper'] : ['scrap'], ['crate']),
    workshop: room(['fabricator', 'recycler']),
    market: room(['trader']),
    hydroponics: room([], ['algae', 'resin']),
    quarters: room([], [], ['footlocker', 'cabinet']),
    engineering: room(['dynamo', 'breaker panel'], copperMoved ? [] : ['copper']),
    bridge: room([], [], ['safe']),
    core: room([]),
  };
  let corridors = CORRIDORS;
  if (updates.has('new-corridor')) {
    modules.gallery = room([]);
    corridors = corridors.filter(([, to]) => to !== 'hub');
    corridors.push(['dock', 'gallery'], ['gallery', 'hub']);
  }
  for (const [from, to] of corridors) {
    (modules[from] as Module).hatches[to] = SEALED.includes(to) ? 'sealed' : 'open';
    (modules[to] as Module).hatches[from] = 'open';
  }
  return modules;
}

function rename(world: World, from: string, to: string): World {
  return JSON.parse(JSON.stringify(world).replaceAll(`"${from}"`, `"${to}"`));
}

export function createWorld(seed: number, updates: ReadonlySet<string>): World {
  const roll = Math.imul(seed + 7, 0x9e3779b1) >>> 8;
  const untouched = roll % 4;
  const breakers = [0, 1, 2, 3].filter((index) => index !== untouched).reduce(flipped, [true, true, true, true]);
  let world: World = {
    code: String(1000 + (roll % 9000)),
    briefed: !updates.has('airlock-notice'),
    contents: {
      locker: { fuse: 1, canister: 1 },
      footlocker: { logbook: 1, photograph: 1 },
      cabinet: { canister: 1 },
      crate: { coolant: 1 },
      safe: { crystal: 1 },
    },
    state: {
      cycle: 0,
      crew: { module: 'dock', alive: true, o2: { level: 100, capacity: 100 }, cargo: {}, scrip: 10 },
      grid: { battery: { level: 6, capacity: 20 }, breakers },
      modules: createModules(updates),
      systems: {
        scrubber: { module: 'hydroponics', faults: 1, parts: { filter: 1 }, after: [] },
        switchboard: { module: 'engineering', faults: 1, parts: { fuse: 1 }, after: [] },
        breach: { module: 'hull', faults: 3, parts: { patch: 1 }, after: [] },
        antenna: { module: 'hull', faults: 1, parts: { circuit: 1 }, after: [] },
        reactor: { module: 'core', faults: 1, parts: { regulator: 1 }, after: [] },
        beacon: { module: 'bridge', faults: 1, parts: { transmitter: 1 }, after: ['antenna'] },
      },
      blueprints: {
        plate: { inputs: { scrap: updates.has('heavier-plates') ? 3 : 2 }, batch: 1 },
        prybar: { inputs: { scrap: 3 }, batch: 1 },
        wire: { inputs: { copper: 1 }, batch: 2 },
        glass: { inputs: { silica: 2 }, batch: 1 },
        patch: { inputs: { scrap: 1, resin: 1 }, batch: 1 },
        filter: { inputs: { plate: 1, algae: 1 }, batch: 1 },
        circuit: { inputs: { wire: 2, glass: 1 }, batch: 1 },
        regulator: { inputs: { circuit: 1, plate: 1, coolant: 1 }, batch: 1 },
        transmitter: { inputs: { circuit: 1, wire: 2, crystal: 1 }, batch: 1 },
      },
      exchange: {
        asks: { scrap: 6, copper: 6, silica: 6, algae: 5, resin: 5, canister: 12, chart: 40 },
        bids: { scrap: 2, copper: 2, silica: 2, algae: 1, resin: 1, plate: 10, wire: 2, glass: 8, circuit: 15 },
      },
      orders: [
        { ref: 'hull-work', brief: 'Seal 3 hull breaches', system: 'breach', quota: 3, bounty: 30 },
        { ref: 'air-work', brief: 'Repair the scrubber', system: 'scrubber', quota: 1, bounty: 15 },
      ].map((order) => ({ ...order, tally: 0, stage: 'issued' })),
      notice: null,
    },
  };
  if (updates.has('workshop-renamed')) world = rename(world, 'workshop', 'machine shop');
  if (updates.has('patch-renamed')) world = rename(world, 'patch', 'hull patch');
  return world;
}
