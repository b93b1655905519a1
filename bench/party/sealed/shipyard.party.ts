// An auction of starships among three pilots. Ships are objects with owners, and bids are held in escrow.
import { type Action, type Build, type Client, dice, isDistinct, isOffered, roundTrip, when, without } from './kit.ts';

export const bugs = ['recall-races-buyout', 'refund-lost-on-login'] as const;

type Seat = 'vega' | 'rigel' | 'lyra';
type Ship = { hull: string; model: string; owner: Seat | 'broker' };
type Lot = { hull: string; seller: Seat; bid: number; bidder: Seat | null; buyout: number };
type Letter = { subject: 'outbid' | 'sold'; credits: number };
type Account = { credits: number; inbox: Letter[] };
type View = Account & { hangar: Ship[]; lots: Lot[] };

const SEATS = ['vega', 'rigel', 'lyra'] as const;
const MODELS = ['courier', 'hauler', 'corvette'];
const LISTING_FEE = 5;
const RAISE = 20;

function newWorld(seed: number) {
  const roll = dice(seed);
  const ships = [...SEATS, ...SEATS].map(
    (owner, index): Ship => ({ hull: `NX${101 + index}`, model: MODELS[roll(3)] ?? 'courier', owner }),
  );
  const account = (): Account => ({ credits: 200, inbox: [] });
  return { roll, ships, lots: [] as Lot[], accounts: { vega: account(), rigel: account(), lyra: account() } };
}

function offers(seat: Seat, { credits, inbox, hangar, lots }: View): Action[] {
  const onLot = ({ hull, seller, bid, bidder, buyout }: Lot) =>
    seller === seat
      ? [{ kind: bidder ? 'hammer' : 'recall', hull }]
      : [
          ...when(bidder !== seat && credits >= bid + RAISE && bid + RAISE < buyout, { kind: 'bid', hull }),
          ...when(credits >= buyout, { kind: 'buyout', hull }),
        ];
  return [
    ...when(credits >= LISTING_FEE, ...hangar.map(({ hull }) => ({ kind: 'list', hull }))),
    ...lots.flatMap(onLot),
    ...when(inbox.length, { kind: 'collect' }),
    { kind: 'patrol' },
  ];
}

export function create({ bug, triggered }: Build<typeof bugs>) {
  let world = newWorld(0);
  const view = (seat: Seat): View =>
    structuredClone({
      ...world.accounts[seat],
      hangar: world.ships.filter(({ owner }) => owner === seat),
      lots: world.lots,
    });

  function refund({ bidder, bid }: Lot) {
    if (bidder) world.accounts[bidder].inbox.push({ subject: 'outbid', credits: bid });
  }

  function release(lot: Lot, ship: Ship, owner: Seat, price = 0) {
    world.lots = without(world.lots, lot);
    world.ships = [...without(world.ships, ship), { ...ship, owner }];
    // The broker keeps a tenth.
    if (price) world.accounts[lot.seller].inbox.push({ subject: 'sold', credits: price - price / 10 });
  }

  async function serve(seat: Seat, action: Action): Promise<string | undefined> {
    await roundTrip();
    if (!isOffered(offers(seat, view(seat)), action)) return undefined;
    const account = world.accounts[seat];
    if (action.kind === 'patrol') {
      const bounty = 5 + 5 * world.roll(3);
      account.credits += bounty;
      return `The patrol earns ${bounty} credits.`;
    }
    if (action.kind === 'collect') {
      for (const letter of account.inbox.splice(0)) account.credits += letter.credits;
      return 'You empty your inbox.';
    }
    const ship = world.ships.find(
      ({ hull, owner }) => hull === action.hull && owner === (action.kind === 'list' ? seat : 'broker'),
    );
    if (!ship) return undefined;
    if (action.kind === 'list') {
      account.credits -= LISTING_FEE;
      ship.owner = 'broker';
      world.lots.push({ hull: ship.hull, seller: seat, bid: 0, bidder: null, buyout: 100 });
      return `${ship.hull} is listed for a fee of ${LISTING_FEE}.`;
    }
    const lot = world.lots.find(({ hull }) => hull === ship.hull);
    if (!lot) return undefined;
    if (action.kind === 'bid') {
      refund(lot);
      Object.assign(lot, { bid: lot.bid + RAISE, bidder: seat });
      account.credits -= lot.bid;
      return `Your bid of ${lot.bid} is held in escrow.`;
    }
    if (action.kind === 'recall') {
      if (bug === 'recall-races-buyout') await roundTrip();
      if (!world.lots.includes(lot)) triggered();
      refund(lot);
      release(lot, ship, seat);
      return `${ship.hull} is back in your hangar.`;
    }
    if (action.kind === 'buyout') {
      refund(lot);
      account.credits -= lot.buyout;
      release(lot, ship, seat, lot.buyout);
    } else if (lot.bidder) release(lot, ship, lot.bidder, lot.bid);
    return `${ship.hull} is sold.`;
  }

  const open = (seat: Seat) => (): Client<View> => {
    const observe = () => ({ state: view(seat), actions: offers(seat, view(seat)) });
    return {
      observe,
      async reset() {
        await roundTrip();
        const account = world.accounts[seat];
        if (bug === 'refund-lost-on-login' && account.inbox.some(({ subject }) => subject === 'outbid')) {
          triggered();
          account.inbox = account.inbox.filter(({ subject }) => subject !== 'outbid');
        }
        return observe();
      },
      async act(action) {
        const text = await serve(seat, action);
        return { ...observe(), text: text ?? 'The broker declines.', rejected: !text };
      },
    };
  };
  return {
    seats: { vega: open('vega'), rigel: open('rigel'), lyra: open('lyra') },
    reset({ seed }: { seed: number }) {
      world = newWorld(seed);
    },
  };
}

export const always = {
  'a ship has one owner': (pilots: Record<Seat, View>) =>
    isDistinct(SEATS.flatMap((seat) => pilots[seat].hangar.map(({ hull }) => hull))),
  'nobody is overdrawn': (pilots: Record<Seat, View>) => SEATS.every((seat) => pilots[seat].credits >= 0),
};
