import { add, type Command, count, HANG, refuse, type Turn } from './turn.ts';
import { entry, moduleOf, type Stock } from './world.ts';

const CANISTER_O2 = 40;

export function survey({ state }: Pick<Turn, 'state'>): string {
  const here = moduleOf(state);
  const broken = Object.entries(state.systems)
    .filter(([, system]) => system.module === state.crew.module && system.faults > 0)
    .map(([name]) => `The ${name} needs repair.`);
  const things = [...here.fixtures, ...Object.keys(here.containers), ...Object.keys(here.deck)];
  return [
    `Location: ${state.crew.module}.`,
    ...(things.length > 0 ? [`You see: ${things.join(', ')}.`] : []),
    ...broken,
  ].join(' ');
}

function contentsOf({ world }: Turn, container: string): Stock {
  return world.contents[container] as Stock;
}

function inProse(contents: Stock): string {
  const items = Object.keys(contents).map((item) => `${item === 'coolant' ? 'some' : 'a'} ${item}`);
  return items.join(' and ') || 'nothing';
}

const go: Command = (turn, { to }) => {
  const { state, world, here } = turn;
  const hatch = entry(here.hatches, to);
  if (!hatch) return refuse('No hatch leads there from here.');
  if (hatch === 'sealed') {
    const lock = to === 'core' ? 'It opens when every breaker is live.' : 'Its keypad wants a code.';
    return refuse(`The ${to} hatch is sealed. ${lock}`);
  }
  if (state.crew.module === 'hub' && to === 'workshop' && turn.fault('workshop-hatch-jammed')) {
    return refuse('The hatch does not budge.');
  }
  state.crew.module = String(to);
  if (to === 'hull' && !world.briefed) {
    world.briefed = true;
    state.notice = 'Work outside uses oxygen three times as fast. Acknowledge to go on.';
    return state.notice;
  }
  return survey(turn);
};

const acknowledge: Command = (turn) => {
  if (turn.state.notice === null) return refuse('There is nothing to acknowledge.');
  turn.state.notice = null;
  return survey(turn);
};

const open: Command = (turn, { container }) => {
  const lid = entry(turn.here.containers, container);
  if (!lid) return refuse('There is no such container here.');
  const name = String(container);
  if (lid === 'open') return refuse(`The ${name} is already open. It holds ${inProse(contentsOf(turn, name))}.`);
  if (name === 'crate' && !count(turn.cargo, 'prybar')) {
    const inside = turn.fault('crate-names-contents') ? ` It holds ${inProse(contentsOf(turn, name))}.` : '';
    return refuse(`The crate is welded shut. A prybar would do it.${inside}`);
  }
  turn.here.containers[name] = 'open';
  const contents = contentsOf(turn, name);
  if (name === 'locker' && !count(contents, 'canister') && turn.fault('locker-restocks')) add(contents, 'canister', 1);
  return `You open the ${name}. It holds ${inProse(contents)}.`;
};

const close: Command = (turn, { container }) => {
  if (entry(turn.here.containers, container) !== 'open') return refuse('No such container is open here.');
  const name = String(container);
  turn.here.containers[name] = 'shut';
  return `You close the ${name}.`;
};

const take: Command = (turn, { item }) => {
  const opened = Object.keys(turn.here.containers).filter((name) => turn.here.containers[name] === 'open');
  const source = [turn.here.deck, ...opened.map((name) => contentsOf(turn, name))].find((stock) => count(stock, item));
  if (!source) return refuse('You see no such thing here.');
  add(source, String(item), -1);
  add(turn.cargo, String(item), 1);
  return `You take the ${item}.`;
};

const drop: Command = (turn, { item }) => {
  if (!count(turn.cargo, item)) return refuse('You are not carrying that.');
  add(turn.cargo, String(item), -1);
  if (!(item === 'fuse' && turn.fault('dropped-fuse-vanishes'))) add(turn.here.deck, String(item), 1);
  if (turn.state.crew.module === 'hull' && turn.fault('drift-off-the-hull')) turn.state.crew.module = 'sector-0';
  return `You put down the ${item}.`;
};

const use: Command = (turn, { item }) => {
  const { cargo, here, state, world } = turn;
  if (!count(cargo, item)) return refuse('You are not carrying that.');
  if (item === 'logbook') return `The last entry reads: "Changed the bridge code to ${world.code}."`;
  if (item === 'photograph') return 'The old crew, waving from the hub.';
  if (item === 'chart') return 'The nearest shipping lane is within reach of a beacon.';
  if (item === 'prybar' && here.hatches.bridge === 'sealed') {
    here.hatches.bridge = 'open';
    return 'You force the bridge hatch open.';
  }
  if (item !== 'canister') return refuse(`The ${item} is of no use here.`);
  const { o2 } = state.crew;
  add(cargo, 'canister', -1);
  o2.level += CANISTER_O2;
  if (o2.level > o2.capacity && !turn.fault('canister-overfills')) o2.level = o2.capacity;
  return 'You empty the canister into your suit.';
};

const enter: Command = (turn, { code }) => {
  const { here, world } = turn;
  if (!here.fixtures.includes('keypad')) return refuse('There is no keypad here.');
  if (here.hatches.bridge === 'open') {
    return turn.fault('keypad-hangs') ? HANG : refuse('The bridge hatch is already unlocked.');
  }
  if (String(code) !== world.code || turn.fault('keypad-dead')) return refuse('The keypad buzzes.');
  here.hatches.bridge = 'open';
  return 'The keypad chimes and the bridge hatch unlocks.';
};

const refill: Command = ({ here, state }) => {
  if (!here.fixtures.includes('oxygen port')) return refuse('There is no oxygen port here.');
  state.crew.o2.level = state.crew.o2.capacity;
  return 'You fill your suit from the port.';
};

export const exploring: Record<string, Command> = { go, acknowledge, open, close, take, drop, use, enter, refill };
