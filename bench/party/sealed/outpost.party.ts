// A survival game with a shared chest. Things are stacks in slots, and the server answers at once.
import { type Action, type Build, type Client, dice, isOffered, same, when } from './kit.ts';

export const bugs = ['chest-copied-on-open', 'wall-not-resent'] as const;

type Seat = 'ivy' | 'jon';
type Stack = { type: string; qty: number };
type Slots = (Stack | null)[];
type Survivor = { zone: 'base' | 'forest'; belt: Slots; chest: Slots | null; base: { wall: number } | null };

const other = (seat: Seat): Seat => (seat === 'ivy' ? 'jon' : 'ivy');
const fits = (slots: Slots, type: string) => slots.some((stack) => !stack || stack.type === type);
const count = (slots: Slots, type: string) => slots.find((stack) => stack?.type === type)?.qty ?? 0;

/** Adds to the one stack of this type, or takes from it if `qty` is negative. */
function add(slots: Slots, type: string, qty: number) {
  const held = slots.findIndex((stack) => stack?.type === type);
  const total = count(slots, type) + qty;
  slots[held < 0 ? slots.indexOf(null) : held] = total > 0 ? { type, qty: total } : null;
}

function newWorld(seed: number) {
  const roll = dice(seed);
  const chest: Slots = [{ type: 'log', qty: 3 + roll(3) }, { type: 'scrap', qty: 2 }, { type: 'flare', qty: 1 }, null];
  const survivor = (): Survivor => ({ zone: 'base', belt: [null, null, null], chest: null, base: { wall: 0 } });
  return { roll, chest, wall: 0, survivors: { ivy: survivor(), jon: survivor() } };
}

function offers({ zone, belt, chest }: Survivor): Action[] {
  const moves = (kind: string, from: Slots, to: Slots) =>
    from.flatMap((stack, slot) => when(stack && fits(to, stack.type), { kind, slot }));
  if (chest) return [...moves('take', chest, belt), ...moves('store', belt, chest), { kind: 'shut' }];
  return [
    { kind: 'travel', to: zone === 'base' ? 'forest' : 'base' },
    ...when(zone === 'base', { kind: 'open' }),
    ...when(zone === 'base' && count(belt, 'plank') >= 2, { kind: 'build' }),
    ...when(zone === 'forest' && fits(belt, 'log'), { kind: 'chop' }),
    ...when(count(belt, 'log') && fits(belt, 'plank'), { kind: 'saw' }),
  ];
}

export function create({ bug, triggered }: Build<typeof bugs>) {
  let world = newWorld(0);
  // The last that each survivor saw of the wall, which a client keeps while it is in the forest.
  let lastSeen = { ivy: 0, jon: 0 };

  function travel(seat: Seat, to: Survivor['zone']) {
    const me = world.survivors[seat];
    if (me.base) lastSeen[seat] = me.base.wall;
    const stale = to === 'base' && bug === 'wall-not-resent' && lastSeen[seat] !== world.wall;
    if (stale) triggered();
    me.zone = to;
    me.base = to === 'base' ? { wall: stale ? lastSeen[seat] : world.wall } : null;
  }

  function move(seat: Seat, action: Action, chest: Slots): string {
    const { belt } = world.survivors[seat];
    const [from, to] = action.kind === 'take' ? [chest, belt] : [belt, chest];
    const stack = from[Number(action.slot)];
    if (!stack) return 'The slot is empty.';
    // A private copy that is out of date undoes the other survivor's move when it is written back.
    if (!same(chest, world.chest)) triggered();
    add(from, stack.type, -stack.qty);
    add(to, stack.type, stack.qty);
    if (chest !== world.chest) world.chest = structuredClone(chest);
    return `You ${action.kind} ${stack.qty} ${stack.type}.`;
  }

  function serve(seat: Seat, action: Action): string {
    const me = world.survivors[seat];
    switch (action.kind) {
      case 'travel':
        travel(seat, action.to as Survivor['zone']);
        return `You reach the ${me.zone}.`;
      case 'open':
        me.chest = bug === 'chest-copied-on-open' ? structuredClone(world.chest) : world.chest;
        return 'The lid creaks open.';
      case 'shut':
        me.chest = null;
        return 'You shut the chest.';
      case 'chop':
        add(me.belt, 'log', 1 + world.roll(2));
        return 'A tree comes down.';
      case 'saw':
        add(me.belt, 'log', -1);
        add(me.belt, 'plank', 2);
        return 'You saw a log into 2 planks.';
      case 'build':
        add(me.belt, 'plank', -2);
        world.wall++;
        for (const { base } of [me, world.survivors[other(seat)]]) if (base) base.wall = world.wall;
        return 'The wall rises.';
      default:
        return move(seat, action, me.chest ?? world.chest);
    }
  }

  const open = (seat: Seat) => (): Client<Survivor> => {
    const me = () => world.survivors[seat];
    const observe = () => ({ state: structuredClone(me()), actions: offers(me()) });
    return {
      observe,
      // A survivor logs in with the chest's window shut.
      reset() {
        Object.assign(me(), { chest: null, base: me().base && { wall: world.wall } });
        lastSeen[seat] = world.wall;
        return observe();
      },
      act(action) {
        if (!isOffered(offers(me()), action)) return { ...observe(), text: 'Nothing happens.', rejected: true };
        const text = serve(seat, action);
        return { ...observe(), text };
      },
    };
  };
  return {
    seats: { ivy: open('ivy'), jon: open('jon') },
    reset({ seed }: { seed: number }) {
      world = newWorld(seed);
      lastSeen = { ivy: 0, jon: 0 };
    },
  };
}

export const always = {
  'there is one flare at most': ({ ivy, jon }: Record<Seat, Survivor>) =>
    count(ivy.belt, 'flare') + count(jon.belt, 'flare') <= 1,
  'survivors at the base see the same wall': ({ ivy, jon }: Record<Seat, Survivor>) =>
    !ivy.base || !jon.base || ivy.base.wall === jon.base.wall,
};
