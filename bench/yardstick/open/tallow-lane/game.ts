import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import {
  CANDLES,
  type Candle,
  FITTINGS,
  type Fitting,
  type Good,
  ORDERS,
  type Order,
  RECIPES,
  SUPPLIES,
  type Supply,
  USUAL_PRICE,
} from './content.ts';

const LAST_DAY = 12;
const DAILY_ENERGY = 8;
const RENT = 20;
const LOAN = 40;
const INTEREST = 2;
const TEA_PRICE = 4;
const GUILD_FEE = 300;

export interface Shop {
  day: number;
  energy: number;
  pence: number;
  debt: number;
  netToday: number;
  temperature: number;
  hadTea: boolean;
  stock: Record<Good, number>;
  prices: Record<Good, number>;
  rack: { candle: Candle; nightsLeft: number }[];
  rackSize: number;
  fittings: Fitting[];
  orders: Record<string, Order>;
  ledger: [day: number, what: string, pence: number][];
  ending: 'guild' | 'evicted' | 'season over' | null;
}

interface Outcome {
  text: string;
  rejected: boolean;
}

const accept = (text: string): Outcome => ({ text, rejected: false });
const refuse = (text: string): Outcome => ({ text, rejected: true });

function openShop(): Shop {
  return {
    day: 1,
    energy: DAILY_ENERGY,
    pence: 30,
    debt: 0,
    netToday: 0,
    temperature: 2,
    hadTea: false,
    stock: { tallow: 2, beeswax: 0, lavender: 0, dip: 0, taper: 0, pillar: 0 },
    prices: { ...USUAL_PRICE },
    rack: [],
    rackSize: 3,
    fittings: [],
    orders: structuredClone(ORDERS),
    ledger: [],
    ending: null,
  };
}

function offersIn(shop: Shop): Action[] {
  if (shop.ending) return [];
  const offers: Action[] = [];
  for (const good of SUPPLIES) {
    for (const amount of [1, 2, 4]) offers.push({ kind: 'buy', good, amount });
  }
  for (const candle of CANDLES) {
    offers.push({ kind: 'pour', candle });
    if (shop.stock[candle] > 0) offers.push({ kind: 'sell', candle, lot: 'one' }, { kind: 'sell', candle, lot: 'all' });
  }
  for (const hook of shop.rack.keys()) offers.push({ kind: 'melt', hook });
  for (const [customer, order] of Object.entries(shop.orders)) {
    if (order.status === 'open') offers.push({ kind: 'deliver', customer });
  }
  for (const fitting of Object.keys(FITTINGS) as Fitting[]) {
    if (!shop.fittings.includes(fitting)) offers.push({ kind: 'install', fitting });
  }
  offers.push({ kind: shop.debt > 0 ? 'repay' : 'borrow' }, { kind: 'tea' }, { kind: 'joinGuild' }, { kind: 'sleep' });
  return offers;
}

const usesOf = (candle: Candle) => Object.entries(RECIPES[candle].uses) as [Supply, number][];

export function createGame(bugs: ReadonlySet<string> = new Set()): Engine<Shop> {
  let shop = openShop();
  let dice = seededDice(0);

  function book(what: string, pence: number) {
    shop.pence += pence;
    shop.netToday += pence;
    shop.ledger = [...shop.ledger.slice(-7), [shop.day, what, pence]];
  }

  function buy(good: Supply, amount: number): Outcome {
    const cost = shop.prices[good] * amount;
    const needed = bugs.has('checks-unit-price') ? shop.prices[good] : cost;
    if (shop.pence < needed) return refuse(`That would cost ${cost}p, and you have ${shop.pence}p.`);
    book(good, -cost);
    shop.stock[good] += amount;
    return accept(`You buy ${amount} ${good} for ${cost}p.`);
  }

  function pour(candle: Candle): Outcome {
    const recipe = RECIPES[candle];
    if (candle === 'pillar' && !shop.fittings.includes('mould')) return refuse('Pillars need the mould.');
    if (shop.rack.length >= shop.rackSize) return refuse('The rack is full.');
    if (shop.energy < recipe.energy) return refuse('You are too tired for that.');
    for (const [supply, amount] of usesOf(candle)) {
      if (shop.stock[supply] < amount) return refuse(`You need ${amount} ${supply}.`);
    }
    for (const [supply, amount] of usesOf(candle)) shop.stock[supply] -= amount;
    shop.energy -= recipe.energy;
    shop.rack.push({ candle, nightsLeft: recipe.nights });
    return accept(`You hang ${recipe.makes} ${candle}s on the rack to set.`);
  }

  function melt(hook: number): Outcome {
    const batch = shop.rack[hook];
    if (!batch) return refuse('That hook is empty.');
    if (shop.energy < 1) return refuse('You are too tired for that.');
    const wax = batch.candle === 'dip' ? 'tallow' : 'beeswax';
    shop.energy--;
    shop.stock[wax]++;
    const takenDown = bugs.has('melts-last-batch') ? shop.rack.length - 1 : hook;
    shop.rack.splice(takenDown, 1);
    return accept(`You melt down the ${batch.candle}s and save 1 ${wax}.`);
  }

  function sell(candle: Candle, count: number): Outcome {
    if (shop.energy < 1) return refuse('You are too tired to go to market.');
    let takings = 0;
    for (let sold = 0; sold < count; sold++) {
      takings += shop.prices[candle] + (shop.temperature < 0 ? 2 : 0);
      shop.prices[candle] = Math.max(2, shop.prices[candle] - 1);
    }
    shop.energy--;
    shop.stock[candle] -= count;
    book(candle, takings);
    return accept(`You sell ${count} ${candle}${count === 1 ? '' : 's'} for ${takings}p.`);
  }

  function deliver(customer: string): Outcome {
    const order = shop.orders[customer];
    if (!order) return refuse('There is no such order.');
    if (shop.stock[order.candle] < order.count) return refuse(`The ${customer} wants ${order.count} ${order.candle}s.`);
    if (bugs.has('delivery-takes-all')) shop.stock[order.candle] = 0;
    else shop.stock[order.candle] -= order.count;
    order.status = 'filled';
    book(customer, order.pays);
    return accept(`The ${customer} takes ${order.count} ${order.candle}s and pays ${order.pays}p.`);
  }

  function install(fitting: Fitting): Outcome {
    if (shop.pence < FITTINGS[fitting]) return refuse(`The ${fitting} costs ${FITTINGS[fitting]}p.`);
    book(fitting, -FITTINGS[fitting]);
    shop.fittings.push(fitting);
    if (fitting === 'shelf') shop.rackSize += 2;
    return accept(`The ${fitting} is installed for ${FITTINGS[fitting]}p.`);
  }

  function tea(): Outcome {
    if (shop.hadTea) return refuse('You have already had tea today.');
    if (shop.energy === DAILY_ENERGY) return refuse('You are not tired.');
    if (shop.pence < TEA_PRICE) return refuse(`Tea costs ${TEA_PRICE}p.`);
    const gained = Math.min(3, DAILY_ENERGY - shop.energy);
    book('tea', -TEA_PRICE);
    shop.hadTea = true;
    shop.energy += gained;
    return accept(`A pot of tea gives you ${gained} energy.`);
  }

  function borrow(): Outcome {
    book('loan', LOAN);
    shop.debt = LOAN + INTEREST;
    return accept(`The pawnbroker lends you ${LOAN}p. You owe ${shop.debt}p.`);
  }

  function repay(): Outcome {
    const owed = shop.debt;
    if (shop.pence < owed) return refuse(`You owe ${owed}p, and the pawnbroker takes no part payment.`);
    book('repayment', -owed);
    shop.debt = 0;
    return accept(`You repay ${owed}p.`);
  }

  function joinGuild(): Outcome {
    if (shop.debt > 0) return refuse('The guild admits no debtors.');
    if (shop.pence < GUILD_FEE) return refuse(`The guild's fee is ${GUILD_FEE}p.`);
    book('guild', -GUILD_FEE);
    shop.ending = 'guild';
    return accept('You are sworn in as a master chandler. You win!');
  }

  function driftPrices() {
    for (const good of [...SUPPLIES, ...CANDLES]) {
      const usual = USUAL_PRICE[good];
      const pull = Math.trunc((usual - shop.prices[good]) / 2);
      shop.prices[good] = Math.max(2, shop.prices[good] + pull + dice.between(-1, 1));
    }
    shop.temperature = Math.max(-6, Math.min(6, shop.temperature + dice.between(-3, 3)));
  }

  function sleep(): Outcome {
    const news: string[] = [];
    if (shop.day % 4 === 0) {
      const short = bugs.has('exact-rent-evicts') ? shop.pence <= RENT : shop.pence < RENT;
      if (short) {
        shop.ending = 'evicted';
        return accept(`You cannot pay the ${RENT}p rent. The landlord changes the locks.`);
      }
      book('rent', -RENT);
      news.push(`You pay ${RENT}p in rent.`);
    }
    if (shop.day === LAST_DAY) {
      shop.ending = 'season over';
      return accept([...news, 'The season is over, and the guild has closed its books.'].join(' '));
    }
    for (const batch of shop.rack) {
      batch.nightsLeft--;
      if (batch.nightsLeft > 0) continue;
      shop.stock[batch.candle] += RECIPES[batch.candle].makes;
      news.push(`${RECIPES[batch.candle].makes} ${batch.candle}s have set.`);
    }
    shop.rack = shop.rack.filter((batch) => batch.nightsLeft > 0);
    if (shop.debt > 0) shop.debt += INTEREST;
    shop.day++;
    shop.energy = DAILY_ENERGY;
    shop.netToday = 0;
    if (!bugs.has('tea-once-only')) shop.hadTea = false;
    for (const [customer, order] of Object.entries(shop.orders)) {
      const late = bugs.has('order-lapses-early') ? shop.day >= order.due : shop.day > order.due;
      if (order.status !== 'open' || !late) continue;
      order.status = 'missed';
      news.push(`The ${customer} has gone to another chandler.`);
    }
    driftPrices();
    news.push(`Day ${shop.day} dawns at ${shop.temperature} degrees.`);
    return accept(news.join(' '));
  }

  function perform(action: Action): Outcome {
    const candle = action.candle as Candle;
    switch (action.kind) {
      case 'buy':
        return buy(action.good as Supply, Number(action.amount));
      case 'pour':
        return pour(candle);
      case 'melt':
        return melt(Number(action.hook));
      case 'sell':
        return sell(candle, action.lot === 'all' ? shop.stock[candle] : 1);
      case 'deliver':
        return deliver(String(action.customer));
      case 'install':
        return install(action.fitting as Fitting);
      case 'tea':
        return tea();
      case 'borrow':
        return borrow();
      case 'repay':
        return repay();
      case 'joinGuild':
        return joinGuild();
      default:
        return sleep();
    }
  }

  function observe(outcome: Outcome): Observation<Shop> {
    return { state: shop, actions: offersIn(shop), over: shop.ending !== null, ...outcome };
  }

  return {
    reset({ seed }) {
      shop = openShop();
      dice = seededDice(seed);
      return observe(accept('You unlock the chandlery. The guild meets in twelve days.'));
    },
    act(action) {
      const offered = offersIn(shop).some((offer) => Object.keys(offer).every((key) => offer[key] === action[key]));
      return observe(offered ? perform(action) : refuse('That is not possible now.'));
    },
    save: () => JSON.stringify({ shop, dice: dice.state }),
    load(saved) {
      const file: { shop: Shop; dice: number } = JSON.parse(String(saved));
      shop = file.shop;
      dice.state = file.dice;
      return observe(accept(`You are back in the shop on day ${shop.day}.`));
    },
  };
}
