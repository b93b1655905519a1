// A trading run over stdio that starts at once and does almost no work, so that nothing hides the cost of a replay.
import { createInterface } from 'node:readline';

const TOWNS = ['Ash', 'Birch', 'Cedar', 'Dale', 'Elm', 'Fen'];
const GOODS = ['salt', 'wool', 'tin', 'tea', 'silk', 'wax', 'oil', 'rope'];
let state;

const see = (text) => ({
  state,
  text,
  actions: [
    ...TOWNS.filter((to) => to !== state.town).map((to) => ({ kind: 'travel', to })),
    ...GOODS.map((good) => ({ kind: state.cargo[good] > 0 ? 'sell' : 'buy', good })),
  ],
});

const methods = {
  reset() {
    const markets = TOWNS.map((name, town) => ({
      name,
      prices: Object.fromEntries(GOODS.map((good, at) => [good, 10 + ((town * 3 + at) % 7)])),
    }));
    state = {
      town: 'Ash',
      gold: 100_000,
      sales: 0,
      cargo: Object.fromEntries(GOODS.map((good) => [good, 0])),
      markets,
    };
    return see('The caravan is ready.');
  },
  act({ action: { kind, to, good } }) {
    if (kind === 'travel') {
      state.town = to;
      return see(`You reach ${to}.`);
    }
    const price = state.markets.find(({ name }) => name === state.town).prices[good];
    const bought = kind === 'buy' ? 1 : -1;
    state.cargo[good] += bought;
    state.gold -= bought * price;
    if (kind === 'sell') state.sales++;
    return see(`You ${kind} the ${good} for ${price} gold.`);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
}
