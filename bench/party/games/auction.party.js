// Three seats on a server that answers at once. Items are rows with owners, and a listing only points to its item.
// Hands of cards are private, `dig` and `forge` make things, and the house takes a tenth of large gifts.

export const bugs = ['stale-listing', 'two-buyers', 'gift-race', 'rejoin-rolls-back', 'tip-to-seller-is-free'];

const SEATS = ['Ada', 'Bea', 'Cy'];

export function create({ bug, triggered }) {
  function strikes(name) {
    if (bug === name) triggered();
    return bug === name;
  }
  let world;
  const mint = (name, owner) => world.items.push({ id: `it${world.next++}`, name, owner });
  const ownedBy = (seat) => world.items.filter(({ owner }) => owner === seat);

  const moves = {
    dig(seat) {
      if (ownedBy(seat).length > 3) return false;
      mint('ore', seat);
      world.coins[seat] += world.next % 3;
    },
    forge(seat) {
      const ores = ownedBy(seat).filter(({ name }) => name === 'ore');
      if (ores.length < 2) return false;
      world.items = world.items.filter((item) => !ores.slice(0, 2).includes(item));
      mint('axe', seat);
    },
    draw(seat) {
      world.hands[seat] = [...world.hands[seat].slice(-1), ['ace', 'king', 'jack'][world.next++ % 3]];
    },
    list(seat, { item }) {
      const listed = ownedBy(seat).find(({ id }) => id === item);
      if (!listed || world.listing) return false;
      world.listing = { seller: seat, item, name: listed.name, price: 4 };
    },
    unlist(seat) {
      if (world.listing?.seller !== seat) return false;
      world.listing = null;
    },
    async buy(seat) {
      const { listing } = world;
      if (!listing || world.coins[seat] < listing.price) return false;
      if (bug === 'two-buyers') await Promise.resolve();
      const item = ownedBy(listing.seller).find(({ id }) => id === listing.item);
      if (item) item.owner = seat;
      else if (strikes(world.listing ? 'stale-listing' : 'two-buyers')) mint(listing.name, seat);
      else return false;
      world.coins[seat] -= listing.price;
      world.coins[listing.seller] += listing.price;
      world.listing = null;
    },
    hand(seat, { item, to }) {
      const given = ownedBy(seat).find(({ id }) => id === item);
      if (!given) return false;
      given.owner = to;
    },
    tip(seat, { to }) {
      if (world.coins[seat] < 2) return false;
      if (!(world.listing?.seller === to && strikes('tip-to-seller-is-free'))) world.coins[seat] -= 2;
      world.coins[to] += 2;
    },
    async donate(seat, { amount }) {
      if (world.coins[seat] < amount) return false;
      const { fund } = world;
      if (bug === 'gift-race') await Promise.resolve();
      if (fund !== world.fund) triggered();
      world.coins[seat] -= amount;
      world.fund = fund + amount;
    },
    borrow(seat, { amount }) {
      if (world.fund < amount) return false;
      world.fund -= amount;
      world.coins[seat] += amount;
    },
    wire(seat, { to }) {
      const amount = Math.ceil(world.coins[seat] / 2);
      world.coins[seat] -= amount;
      world.coins[to] += amount - Math.floor(amount / 10);
    },
  };

  const client = (seat) => () => {
    const to = SEATS[(SEATS.indexOf(seat) + 1) % SEATS.length];
    const observe = () => ({
      state: {
        me: seat,
        coins: world.coins[seat],
        hand: world.hands[seat],
        rivals: SEATS.filter((name) => name !== seat).map((name) => ({ name, cards: world.hands[name].length })),
        items: world.items,
        listing: world.listing,
        fund: world.fund,
      },
      actions: [
        ...['dig', 'forge', 'draw'].map((kind) => ({ kind })),
        ...['tip', 'wire'].map((kind) => ({ kind, to })),
        ...(world.fund > 0 ? ['donate', 'borrow'] : ['donate']).map((kind) => ({ kind, amount: 3 })),
        ...ownedBy(seat).map(({ id }) => ({ kind: 'hand', item: id, to })),
        ...(world.listing
          ? [{ kind: world.listing.seller === seat ? 'unlist' : 'buy' }]
          : ownedBy(seat).map(({ id }) => ({ kind: 'list', item: id }))),
      ],
    });
    return {
      observe,
      reset() {
        if (world.left.delete(seat) && world.listing?.seller === seat && strikes('rejoin-rolls-back')) {
          world.items = world.items.filter(({ id }) => id !== world.listing.item);
          world.listing = null;
        }
        return observe();
      },
      act: async (action) => ({ rejected: (await moves[action.kind](seat, action)) === false, ...observe() }),
      close: () => void world?.left.add(seat),
    };
  };

  return {
    seats: Object.fromEntries(SEATS.map((seat) => [seat, client(seat)])),
    reset() {
      const each = (value) => Object.fromEntries(SEATS.map((seat) => [seat, value]));
      world = { items: [], next: 1, coins: each(18), hands: each([]), listing: null, fund: 0, left: new Set() };
      for (const seat of SEATS) mint('lute', seat);
    },
  };
}
