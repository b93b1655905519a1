// A farming game with a trade window. Goods are counts by name, and the server answers at once.
import { type Action, type Build, type Client, dice, isOffered, same, when } from './kit.ts';

export const bugs = ['offered-goods-spent', 'withdrawal-not-shown'] as const;

const GOODS = ['wheat', 'egg', 'cake'] as const;
const PRICES = { wheat: 1, egg: 2, cake: 7 };
const TRADE_FEE = 1;

type Seat = 'mara' | 'otto';
type Good = (typeof GOODS)[number];
type Counts = Partial<Record<Good, number>>;
type Side = { goods: Counts; agreed: boolean };
type Farm = { coins: number; energy: number; barn: Record<Good, number>; mine: Side; theirs: Side };

const other = (seat: Seat): Seat => (seat === 'mara' ? 'otto' : 'mara');
const emptySide = (): Side => ({ goods: {}, agreed: false });
const isEmpty = (side: Side) => Object.keys(side.goods).length === 0;
const covers = ({ barn, mine }: Farm) => GOODS.every((good) => barn[good] >= (mine.goods[good] ?? 0));

function newWorld(seed: number) {
  const farm = (wheat: number, egg: number): Farm => {
    return { coins: 5, energy: 3, barn: { wheat, egg, cake: 0 }, mine: emptySide(), theirs: emptySide() };
  };
  return { roll: dice(seed), farms: { mara: farm(4, 1), otto: farm(1, 3) } };
}

function offers({ coins, energy, barn, mine, theirs }: Farm): Action[] {
  return [
    energy > 0 ? { kind: 'harvest' } : { kind: 'sleep' },
    ...when(barn.wheat >= 2 && barn.egg >= 1, { kind: 'bake' }),
    ...GOODS.flatMap((good) => [
      ...when(barn[good] > 0, { kind: 'ship', good }),
      ...when(barn[good] > (mine.goods[good] ?? 0), { kind: 'offer', good }),
      ...when(mine.goods[good], { kind: 'withdraw', good }),
    ]),
    ...when(!mine.agreed && coins >= TRADE_FEE && !(isEmpty(mine) && isEmpty(theirs)), { kind: 'agree' }),
  ];
}

export function create({ bug, triggered }: Build<typeof bugs>) {
  let world = newWorld(0);

  /** Any change to the window takes back both agreements. */
  function reopen(me: Farm, partner: Farm) {
    for (const side of [me.mine, me.theirs, partner.mine, partner.theirs]) side.agreed = false;
  }

  function settle(me: Farm, partner: Farm): string {
    const covered = covers(me) && covers(partner);
    const goesAhead = covered || bug === 'offered-goods-spent';
    if (goesAhead) {
      if (!covered) triggered();
      for (const good of GOODS) {
        const [given, got] = [me.mine.goods[good] ?? 0, partner.mine.goods[good] ?? 0];
        me.barn[good] = Math.max(0, me.barn[good] - given) + got;
        partner.barn[good] = Math.max(0, partner.barn[good] - got) + given;
      }
      me.coins -= TRADE_FEE;
      partner.coins -= TRADE_FEE;
    }
    for (const farm of [me, partner]) Object.assign(farm, { mine: emptySide(), theirs: emptySide() });
    return goesAhead ? `Traded. The carter takes ${TRADE_FEE} coin from each.` : 'The trade is off: goods are missing.';
  }

  function serve(seat: Seat, action: Action): string {
    const [me, partner] = [world.farms[seat], world.farms[other(seat)]];
    const good = action.good as Good;
    switch (action.kind) {
      case 'sleep':
        me.energy = 3;
        return 'You wake rested.';
      case 'harvest':
        me.energy--;
        me.barn[seat === 'mara' ? 'wheat' : 'egg'] += 1 + world.roll(2);
        return 'You fill a basket.';
      case 'bake':
        me.barn.wheat -= 2;
        me.barn.egg--;
        me.barn.cake++;
        return 'You bake a cake.';
      case 'ship':
        me.coins += me.barn[good] * PRICES[good];
        me.barn[good] = 0;
        return `You ship all your ${good} to town.`;
      case 'agree':
        me.mine.agreed = true;
        partner.theirs.agreed = true;
        return partner.mine.agreed ? settle(me, partner) : 'You wait for your neighbour.';
      default: {
        const count = (me.mine.goods[good] ?? 0) + (action.kind === 'offer' ? 1 : -1);
        if (count) me.mine.goods[good] = count;
        else delete me.mine.goods[good];
        if (count) partner.theirs.goods[good] = count;
        else if (bug === 'withdrawal-not-shown') triggered();
        else delete partner.theirs.goods[good];
        reopen(me, partner);
        return `You now offer ${count} ${good}.`;
      }
    }
  }

  const open = (seat: Seat) => (): Client<Farm> => {
    const observe = () => ({ state: structuredClone(world.farms[seat]), actions: offers(world.farms[seat]) });
    return {
      observe,
      reset() {
        world.farms[seat].theirs = structuredClone(world.farms[other(seat)].mine);
        return observe();
      },
      act(action) {
        if (!isOffered(offers(world.farms[seat]), action)) return { ...observe(), text: 'Not now.', rejected: true };
        const text = serve(seat, action);
        return { ...observe(), text };
      },
    };
  };
  return {
    seats: { mara: open('mara'), otto: open('otto') },
    reset({ seed }: { seed: number }) {
      world = newWorld(seed);
    },
  };
}

export const always = {
  'no count is negative': (farms: Record<Seat, Farm>) =>
    [farms.mara, farms.otto].every(({ coins, barn }) => Math.min(coins, ...Object.values(barn)) >= 0),
  'both see the same trade': ({ mara, otto }: Record<Seat, Farm>) =>
    same(mara.mine, otto.theirs) && same(otto.mine, mara.theirs),
};
