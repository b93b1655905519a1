import type { Action, Json, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { Contract, Good, Port } from './content.ts';
import { BASE_PRICES, CHARTERS, GOODS, PORTS, SAILING_DAYS, TONS } from './content.ts';

export type Voyage = {
  day: number;
  port: Port;
  balance: number;
  debt: number;
  capacity: number;
  laden: number;
  cargo: Partial<Record<Good, number>>;
  quotes: Record<Good, { ask: number; bid: number }>;
  posted: Contract | null;
  contracts: Contract[];
  delivered: number;
  broughtForward: number;
  ledger: { day: number; memo: string; amount: number }[];
  ending: 'retired' | 'bankrupt' | 'winter' | null;
};

const LOTS = [1, 5];
const WAGES = 6;
const HARBOUR_DUES = 4;
const LOAN = 100;
const CREDIT_LIMIT = 300;
const INTEREST_PERCENT = 2;
const REFIT_COST = 150;
const REFIT_TONS = 6;
const LARGEST_HOLD = 24;
const MOST_CONTRACTS = 2;
const LEDGER_LINES = 10;
const OVERDRAFT = -60;
const LAST_DAY = 60;
const FORTUNE = 1500;

export function createTallowAndTide(bugs: ReadonlySet<string> = new Set()): Engine<Voyage> {
  let dice = seededDice(0);
  let serial = 0;
  let voyage: Voyage;

  function rollQuotes(port: Port): Voyage['quotes'] {
    const quote = (good: Good) => {
      const ask = Math.round((BASE_PRICES[port][good] * dice.between(90, 110)) / 100);
      return { ask, bid: Math.floor((ask * 9) / 10) };
    };
    return { tallow: quote('tallow'), herring: quote('herring'), iron: quote('iron'), silk: quote('silk') };
  }

  function postContract(port: Port, day: number): Contract {
    const { days, ...terms } = CHARTERS[port];
    serial++;
    return { id: `C-${serial}`, ...terms, due: day + days };
  }

  function book(memo: string, amount: number) {
    voyage.balance += amount;
    const written = memo.startsWith('Forfeit') && bugs.has('forfeitBookedAsIncome') ? -amount : amount;
    voyage.ledger.push({ day: voyage.day, memo, amount: written });
    if (voyage.ledger.length > LEDGER_LINES) voyage.broughtForward += voyage.ledger.shift()?.amount ?? 0;
  }

  const aboard = (good: Good) => voyage.cargo[good] ?? 0;

  function stow(good: Good, crates: number, tons = crates * TONS[good]) {
    voyage.cargo[good] = aboard(good) + crates;
    if (voyage.cargo[good] === 0) delete voyage.cargo[good];
    voyage.laden += tons;
  }

  function marketOffers(): Action[] {
    const offers: Action[] = [];
    for (const good of GOODS) {
      for (const crates of LOTS) {
        const tons = bugs.has('holdCheckCountsCrates') ? crates : crates * TONS[good];
        const fits = voyage.laden + tons <= voyage.capacity;
        if (fits && voyage.quotes[good].ask * crates <= voyage.balance) offers.push({ kind: 'buy', good, crates });
        if (aboard(good) >= crates) offers.push({ kind: 'sell', good, crates });
      }
    }
    return offers;
  }

  function offers(): Action[] {
    if (voyage.ending) return [];
    const { port, balance, debt, posted, contracts } = voyage;
    const list = marketOffers();
    for (const to of PORTS) if (to !== port) list.push({ kind: 'sail', to });
    if (posted && contracts.length < MOST_CONTRACTS) list.push({ kind: 'sign', contract: posted.id });
    for (const { id, to, good, crates } of contracts) {
      if (to === port && aboard(good) >= crates) list.push({ kind: 'deliver', contract: id });
      list.push({ kind: 'abandon', contract: id });
    }
    if (port === 'Aldmouth') {
      if (debt + LOAN <= CREDIT_LIMIT) list.push({ kind: 'borrow' });
      if (debt > 0 && balance >= Math.min(LOAN, debt)) list.push({ kind: 'repay' });
      if (debt === 0 && balance >= FORTUNE) list.push({ kind: 'retire' });
    }
    if (port === 'Corvane' && voyage.capacity < LARGEST_HOLD && balance >= REFIT_COST) list.push({ kind: 'refit' });
    return list;
  }

  function buy(good: Good, crates: number) {
    const cost = voyage.quotes[good].ask * crates;
    book(`Bought ${crates} ${good}`, -cost);
    stow(good, crates);
    return `You buy ${crates} ${good} for ${cost} marks.`;
  }

  function sell(good: Good, crates: number) {
    const takings = voyage.quotes[good].bid * crates;
    book(`Sold ${crates} ${good}`, takings);
    stow(good, -crates);
    return `You sell ${crates} ${good} for ${takings} marks.`;
  }

  function strikeOff(contract: Contract) {
    voyage.contracts = voyage.contracts.filter((other) =>
      bugs.has('closingDropsTwinContract') ? other.good !== contract.good : other.id !== contract.id,
    );
  }

  function forfeit(contract: Contract) {
    const fine = contract.reward / 5;
    strikeOff(contract);
    book(`Forfeit on ${contract.id}`, -fine);
    return `Contract ${contract.id} is forfeit, with a fine of ${fine} marks.`;
  }

  function deliver(contract: Contract) {
    stow(contract.good, -contract.crates);
    strikeOff(contract);
    voyage.delivered++;
    book(`Delivered ${contract.id}`, contract.reward);
    return `You deliver ${contract.crates} ${contract.good} and are paid ${contract.reward} marks.`;
  }

  function sail(to: Port) {
    const stormy = dice.between(1, 6) === 1;
    const days = SAILING_DAYS[voyage.port][to] + (stormy ? 1 : 0);
    const news = [`You reach ${to} after ${days} ${days === 1 ? 'day' : 'days'}.`];
    if (stormy) news.push('A storm held you up.');
    voyage.day += days;
    voyage.port = to;
    book('Wages', -WAGES * days);
    book(`Dues at ${to}`, -HARBOUR_DUES);

    const interest = Math.ceil((voyage.debt * INTEREST_PERCENT) / 100) * days;
    voyage.debt += interest;
    if (interest > 0) news.push(`Interest adds ${interest} marks to your debt.`);

    if (days >= 3 && aboard('herring') > 0) {
      const spoiled = Math.ceil(aboard('herring') / 2);
      stow('herring', -spoiled, bugs.has('spoiledHerringKeepsItsRoom') ? 0 : -spoiled);
      news.push(`${spoiled} herring spoiled and went over the side.`);
    }

    const isLate = ({ due }: Contract) => (bugs.has('lapsesOnDueDay') ? voyage.day >= due : voyage.day > due);
    for (const contract of voyage.contracts.filter(isLate)) news.push(forfeit(contract));

    voyage.quotes = rollQuotes(to);
    voyage.posted = postContract(to, voyage.day);
    return news.join(' ');
  }

  function sign() {
    const contract = voyage.posted;
    if (!contract) return 'Nothing is posted.';
    voyage.contracts.push(contract);
    voyage.posted = null;
    return `You sign ${contract.id}: ${contract.crates} ${contract.good} to ${contract.to} by day ${contract.due}.`;
  }

  function repay() {
    const owed = Math.min(LOAN, voyage.debt);
    const paid = bugs.has('lastInstalmentOverpays') ? LOAN : owed;
    voyage.debt -= owed;
    book('Repayment', -paid);
    return `You repay ${paid} marks and owe ${voyage.debt}.`;
  }

  function perform(action: Action): string {
    const contract = voyage.contracts.find(({ id }) => id === action.contract);
    if (contract) return action.kind === 'deliver' ? deliver(contract) : forfeit(contract);
    switch (action.kind) {
      case 'buy':
        return buy(action.good as Good, Number(action.crates));
      case 'sell':
        return sell(action.good as Good, Number(action.crates));
      case 'sail':
        return sail(action.to as Port);
      case 'sign':
        return sign();
      case 'repay':
        return repay();
      case 'borrow':
        voyage.debt += LOAN;
        book('Loan', LOAN);
        return `You borrow ${LOAN} marks and owe ${voyage.debt}.`;
      case 'refit':
        voyage.capacity += REFIT_TONS;
        book('Refit', -REFIT_COST);
        return `The yard enlarges your hold to ${voyage.capacity} tons.`;
      default:
        voyage.ending = 'retired';
        return `You retire with ${voyage.balance} marks.`;
    }
  }

  function checkEnding() {
    if (voyage.balance < OVERDRAFT) {
      voyage.ending = 'bankrupt';
      return ' The bailiffs seize your ship.';
    }
    if (voyage.day > LAST_DAY) {
      voyage.ending = 'winter';
      return ' Ice closes the harbours. The season is over.';
    }
    return '';
  }

  function observe(text: string, rejected = false): Observation<Voyage> {
    return { state: voyage, text, rejected, actions: offers(), over: voyage.ending !== null };
  }

  return {
    reset({ seed }) {
      dice = seededDice(seed);
      serial = 0;
      voyage = {
        day: 1,
        port: 'Aldmouth',
        balance: 0,
        debt: 0,
        capacity: 12,
        laden: 0,
        cargo: {},
        quotes: rollQuotes('Aldmouth'),
        posted: postContract('Aldmouth', 1),
        contracts: [],
        delivered: 0,
        broughtForward: 0,
        ledger: [],
        ending: null,
      };
      book('Inheritance', 120);
      return observe('The Marigold lies at Aldmouth with an empty hold.');
    },
    act(action) {
      const matches = (offer: Action) => Object.entries(offer).every(([key, value]) => action[key] === value);
      const offer = offers().find(matches);
      if (!offer) return observe('That cannot be done here.', true);
      const text = perform(offer);
      return observe(text + checkEnding());
    },
    save(): Json {
      return structuredClone({ voyage, serial, dice: dice.state });
    },
    load(saved) {
      const copy = structuredClone(saved) as { voyage: Voyage; serial: number; dice: number };
      voyage = copy.voyage;
      serial = copy.serial;
      dice.state = copy.dice;
      return observe(`Day ${voyage.day}, at ${voyage.port}.`);
    },
  };
}
