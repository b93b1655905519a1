// A card game with private hands. Each client shows what the server last pushed, which arrives a little late.
import { type Action, type Build, type Client, dice, isDistinct, isOffered, roundTrip, when, without } from './kit.ts';

export const bugs = ['swap-of-a-played-card', 'theft-not-shown'] as const;

type Seat = 'north' | 'south';
type Swap = { from: Seat; card: string };
type Table = { move: number; turn: Seat; pile: string[]; swap: Swap | null; points: Record<Seat, number> };
type View = Table & { hand: string[]; rivalHolds: number; deckHolds: number };

const SEATS = ['north', 'south'] as const;
const HAND_LIMIT = 5;
const other = (seat: Seat): Seat => (seat === 'north' ? 'south' : 'north');

function newWorld(seed: number) {
  const roll = dice(seed);
  const deck: string[] = [];
  for (const suit of 'RGB') for (const rank of '12345') deck.splice(roll(deck.length + 1), 0, suit + rank);
  const hands = { north: deck.splice(0, 3), south: deck.splice(0, 3) };
  const table: Table = { move: 0, turn: 'north', pile: deck.splice(0, 1), swap: null, points: { north: 0, south: 0 } };
  return { roll, deck, hands, table, listeners: new Map<Seat, (update: Partial<View>) => void>() };
}

/** A swap may be proposed and answered out of turn. */
function offers(seat: Seat, { turn, hand, swap, points, rivalHolds }: View): Action[] {
  const each = (kind: string) => hand.map((card) => ({ kind, card }));
  const hasRoom = hand.length < HAND_LIMIT;
  return [
    ...when(turn === seat, ...each('play'), ...when(hasRoom, { kind: 'draw' })),
    ...when(turn === seat && hasRoom && rivalHolds && points[seat] >= 2, { kind: 'steal' }),
    ...when(!swap, ...each('propose')),
    ...when(swap && swap.from !== seat, ...each('accept')),
    ...when(swap, { kind: 'decline' }),
  ];
}

export function create({ bug, triggered }: Build<typeof bugs>) {
  let world = newWorld(0);
  const view = (seat: Seat): View =>
    structuredClone({
      ...world.table,
      hand: world.hands[seat],
      rivalHolds: world.hands[other(seat)].length,
      deckHolds: world.deck.length,
    });

  function apply(seat: Seat, action: Action): string {
    const { table, hands, deck, roll } = world;
    const [card, rival] = [String(action.card), other(seat)];
    table.move++;
    if (action.kind === 'propose' || action.kind === 'decline') {
      table.swap = action.kind === 'propose' ? { from: seat, card } : null;
      return table.swap ? `You offer ${card}.` : 'The swap is off.';
    }
    if (action.kind === 'accept' && table.swap) {
      const offered = table.swap.card;
      if (!hands[rival].includes(offered)) triggered();
      hands[seat] = [...without(hands[seat], card), offered];
      hands[rival] = [...without(hands[rival], offered), card];
      table.swap = null;
      return `You swap ${card} for ${offered}.`;
    }
    table.turn = rival;
    if (action.kind === 'draw') {
      if (!deck.length) deck.push(...table.pile.splice(0, table.pile.length - 1));
      hands[seat].push(...deck.splice(roll(deck.length), 1));
      return 'You draw a card.';
    }
    if (action.kind === 'steal') {
      const [stolen = ''] = hands[rival].splice(roll(hands[rival].length), 1);
      hands[seat].push(stolen);
      table.points[seat] -= 2;
      if (table.swap?.card === stolen) table.swap = null;
      return `You pay 2 points and steal ${stolen}.`;
    }
    const top = table.pile.at(-1) ?? '';
    const score = top[0] === card[0] || top[1] === card[1] ? 3 : 1;
    hands[seat] = without(hands[seat], card);
    table.pile.push(card);
    table.points[seat] += score;
    if (table.swap?.card === card && bug !== 'swap-of-a-played-card') table.swap = null;
    return `You play ${card} for ${score}.`;
  }

  /** A hand is sent only to a player whose cards changed. */
  function push(before: Record<Seat, string[]>, action: Action, actor: Seat) {
    for (const seat of SEATS) {
      const { hand, ...shared } = view(seat);
      const forgotten = bug === 'theft-not-shown' && action.kind === 'steal' && seat !== actor;
      if (forgotten) triggered();
      const update = forgotten || hand.join() === before[seat].join() ? shared : { ...shared, hand };
      const listener = world.listeners.get(seat);
      void roundTrip().then(() => listener?.(update));
    }
  }

  const open = (seat: Seat) => (): Client<View> => {
    let shown = view(seat);
    const observe = () => ({ state: structuredClone(shown), actions: offers(seat, shown) });
    return {
      observe,
      reset() {
        const joined = view(seat);
        shown = joined;
        world.listeners.set(seat, (update) => Object.assign(joined, update));
        return observe();
      },
      async act(action) {
        await roundTrip();
        const legal = isOffered(offers(seat, view(seat)), action);
        const before = structuredClone(world.hands);
        const text = legal ? apply(seat, action) : 'That move is not allowed.';
        if (legal) push(before, action, seat);
        await roundTrip();
        return { ...observe(), text, rejected: !legal };
      },
    };
  };
  return {
    seats: { north: open('north'), south: open('south') },
    reset({ seed }: { seed: number }) {
      world = newWorld(seed);
    },
  };
}

export const always = {
  'a card is in one place': ({ north, south }: Record<Seat, View>) =>
    north.move !== south.move || isDistinct([...north.hand, ...south.hand, ...north.pile]),
};
