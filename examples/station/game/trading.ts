import { add, type Command, count, refuse } from './turn.ts';
import { entry } from './world.ts';

const buy: Command = (turn, { item }) => {
  const { crew, exchange } = turn.state;
  const price = entry(exchange.asks, item);
  if (price === undefined) return refuse('The trader does not sell that.');
  if (crew.scrip < price && !(item === 'canister' && crew.scrip > 0 && turn.fault('canister-on-credit'))) {
    return refuse(`The ${item} costs ${price} scrip, and you have ${crew.scrip}.`);
  }
  crew.scrip -= price;
  add(turn.cargo, String(item), 1);
  return `You buy 1 ${item} for ${price} scrip.`;
};

const sell: Command = (turn, { item }) => {
  const { crew, exchange } = turn.state;
  if (!count(turn.cargo, item)) return refuse('You are not carrying that.');
  const price = entry(exchange.bids, item);
  if (price === undefined || (item === 'plate' && turn.fault('plates-unsellable'))) {
    return refuse(`The trader has no use for the ${item}.`);
  }
  add(turn.cargo, String(item), -1);
  crew.scrip += item === 'scrap' && turn.fault('scrap-underpaid') ? price - 1 : price;
  return `You sell 1 ${item} for ${price} scrip.`;
};

const claim: Command = (turn, { order: ref }) => {
  const order = turn.state.orders.find((candidate) => candidate.ref === ref);
  if (!order) return refuse('There is no such order.');
  if (order.stage === 'issued') return refuse(`That order is still open: ${order.brief}.`);
  if (order.stage === 'settled' && !turn.fault('bounty-paid-twice')) return refuse('That bounty has been paid.');
  order.stage = 'settled';
  turn.state.crew.scrip += order.bounty;
  return `The trader pays you ${order.bounty} scrip.`;
};

function atTrader(command: Command): Command {
  return (turn, action) =>
    turn.here.fixtures.includes('trader') ? command(turn, action) : refuse('There is no trader here.');
}

export const trading: Record<string, Command> = { buy: atTrader(buy), sell: atTrader(sell), claim: atTrader(claim) };
