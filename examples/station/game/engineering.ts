import { add, addAll, type Command, count, holdsAll, list, refuse } from './turn.ts';
import { entry, flipped, type Gauge, type Stock } from './world.ts';

export const FABRICATION_CHARGE = 2;
const CRANK_CHARGE = 4;

const salvage: Command = (turn, { material }) => {
  const left = entry(turn.here.deposits, material);
  if (left === undefined) return refuse('There is none of that to salvage here.');
  if (left === 0 || (material === 'algae' && turn.fault('algae-barren'))) return refuse(`The ${material} is used up.`);
  turn.here.deposits[String(material)] = left - 1;
  add(turn.cargo, String(material), 1);
  return `You salvage 1 ${material}.`;
};

const fabricate: Command = (turn, { item }) => {
  const { cargo, here, state } = turn;
  if (!here.fixtures.includes('fabricator')) return refuse('There is no fabricator here.');
  const blueprint = entry(state.blueprints, item);
  if (!blueprint) return refuse('The fabricator has no such blueprint.');
  if (!holdsAll(cargo, blueprint.inputs)) return refuse(`The ${item} blueprint needs ${list(blueprint.inputs)}.`);
  if (state.grid.battery.level < FABRICATION_CHARGE) {
    if (turn.fault('brownout-eats-inputs')) addAll(cargo, blueprint.inputs, -1);
    return refuse('The battery is too low. Crank the dynamo.');
  }
  const runs = blueprint.batch > 1 && turn.fault('wire-charged-per-piece') ? blueprint.batch : 1;
  state.grid.battery.level -= FABRICATION_CHARGE * runs;
  addAll(cargo, blueprint.inputs, -1);
  add(cargo, String(item), blueprint.batch);
  return `The fabricator makes ${blueprint.batch} ${item}.`;
};

const recycle: Command = (turn, { item }) => {
  const { cargo, here, state } = turn;
  if (!here.fixtures.includes('recycler')) return refuse('There is no recycler here.');
  const held = count(cargo, item);
  if (held === 0) return refuse('You are not carrying that.');
  const blueprint = entry(state.blueprints, item);
  if (!blueprint && !turn.fault('recycler-crashes')) return refuse(`The recycler cannot break down the ${item}.`);
  const { inputs, batch } = blueprint as { inputs: Stock; batch: number };
  const taken = batch > 1 && turn.fault('recycler-ignores-batch') ? 1 : batch;
  if (held < taken) return refuse(`The recycler takes ${batch} ${item} at a time.`);
  add(cargo, String(item), -taken);
  addAll(cargo, inputs, 1);
  if (inputs.coolant && turn.fault('recycler-loses-coolant')) add(cargo, 'coolant', -inputs.coolant);
  return `The recycler returns ${list(inputs)}.`;
};

const crank: Command = (turn) => {
  if (!turn.here.fixtures.includes('dynamo')) return refuse('There is no dynamo here.');
  const { battery } = turn.state.grid;
  if (battery.level === battery.capacity) {
    if (turn.fault('dynamo-logs-overflow')) turn.logError('ChargeController: no free cell for charge');
    return refuse('The battery is full.');
  }
  battery.level = Math.min(battery.capacity, battery.level + CRANK_CHARGE);
  return `You crank the dynamo. The battery is at ${battery.level}.`;
};

const flip: Command = (turn, { breaker }) => {
  const { grid, systems } = turn.state;
  if (!turn.here.fixtures.includes('breaker panel')) return refuse('There is no breaker panel here.');
  const index = Number(breaker) - 1;
  const wasLive = grid.breakers[index];
  if (wasLive === undefined) return refuse('The breakers are numbered 1 to 4.');
  if (systems.switchboard?.faults && !(index === 0 && turn.fault('breaker-needs-no-fuse'))) {
    return refuse('The breakers are dead until the switchboard is repaired.');
  }
  const slips = index === 3 && wasLive && turn.fault('breaker-does-not-undo');
  const before = grid.breakers;
  grid.breakers = slips ? grid.breakers.with(index, false) : flipped(grid.breakers, index);
  const allLive = grid.breakers.every(Boolean);
  const latched = !allLive && turn.here.hatches.core === 'open' && turn.fault('core-hatch-latches');
  turn.here.hatches.core = allLive || latched ? 'open' : 'sealed';
  const lamps = (turn.fault('lamps-lag') ? before : grid.breakers).map((live) => (live ? 'on' : 'off')).join(', ');
  return `The lamps show ${lamps}.${allLive ? ' The core hatch slides open.' : ''}`;
};

const repair: Command = (turn, { system: name }) => {
  const { cargo, state } = turn;
  const system = entry(state.systems, name);
  if (system?.module !== state.crew.module) return refuse('That system is not here.');
  if (system.faults === 0) return refuse(`The ${name} needs no more work.`);
  if (!holdsAll(cargo, system.parts)) return refuse(`Repairing the ${name} takes ${list(system.parts)}.`);
  const blocker = system.after.find((other) => state.systems[other]?.faults);
  if (blocker && !turn.fault('beacon-needs-no-antenna'))
    return refuse(`The ${name} is useless until the ${blocker} is repaired.`);
  addAll(cargo, system.parts, -1);
  system.faults -= 1;
  if (name === 'switchboard' && turn.fault('switchboard-wipes-capacity')) {
    state.grid.battery = { level: state.grid.battery.level } as Gauge;
  }
  const order = state.orders.find((candidate) => candidate.system === name && candidate.stage === 'issued');
  if (!order) return `You repair the ${name}.`;
  order.tally += 1;
  for (const other of state.orders) {
    if (other.stage === 'settled' && turn.fault('settled-order-reopens')) other.stage = 'fulfilled';
  }
  const early = order.tally === order.quota - 1 && turn.fault('order-fulfilled-early');
  if (order.tally < order.quota && !early) return `You repair the ${name}.`;
  order.stage = 'fulfilled';
  return `You repair the ${name}. Order ${order.ref} is fulfilled: claim its bounty from the trader.`;
};

export const engineering: Record<string, Command> = { salvage, fabricate, recycle, crank, flip, repair };
