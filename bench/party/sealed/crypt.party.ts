// A co-operative dungeon crawl. Items are ids in lists, and the server waits for its database.
import { type Action, type Build, type Client, dice, isDistinct, isOffered, roundTrip, when, without } from './kit.ts';

export const bugs = ['corpse-looted-twice', 'gift-not-saved'] as const;

type Seat = 'knight' | 'ranger';
type Place = 'stairs' | 'ossuary' | 'tomb';
type Room = { exits: Place[]; monster: { name: string; hp: number } | null; corpse: string[] };
type Hero = { at: Place; xp: number; silver: number; pack: string[] };
type View = Hero & { room: Room; companion: { at: Place } };

const DROPS = ['dagger', 'amulet', 'helm', 'wand'];
const other = (seat: Seat): Seat => (seat === 'knight' ? 'ranger' : 'knight');

function newWorld(seed: number) {
  const hero = (item: string): Hero => ({ at: 'stairs', xp: 0, silver: 0, pack: [item] });
  const heroes = { knight: hero('sword-1'), ranger: hero('bow-2') };
  const rooms: Record<Place, Room> = {
    stairs: { exits: ['ossuary'], monster: null, corpse: [] },
    ossuary: { exits: ['stairs', 'tomb'], monster: { name: 'skeleton', hp: 4 }, corpse: [] },
    tomb: { exits: ['ossuary'], monster: { name: 'wight', hp: 9 }, corpse: [] },
  };
  return { roll: dice(seed), serial: 2, heroes, saved: structuredClone(heroes), rooms };
}

export function create({ bug, triggered }: Build<typeof bugs>) {
  let world = newWorld(0);
  const save = (seat: Seat) => Object.assign(world.saved[seat], structuredClone(world.heroes[seat]));
  const view = (seat: Seat): View => {
    const hero = world.heroes[seat];
    return structuredClone({ ...hero, room: world.rooms[hero.at], companion: { at: world.heroes[other(seat)].at } });
  };
  const offers = ({ at, room, pack, silver, companion }: View): Action[] => [
    ...room.exits.map((to) => ({ kind: 'walk', to })),
    ...when(room.monster, { kind: 'strike' }),
    ...when(pack.length < 6, ...room.corpse.map((item) => ({ kind: 'loot', item }))),
    ...when(companion.at === at, ...pack.map((item) => ({ kind: 'hand', item }))),
    ...when(at === 'stairs', ...pack.map((item) => ({ kind: 'pawn', item }))),
    ...when(at === 'ossuary' && !room.monster && !room.corpse.length && silver >= 2, { kind: 'summon' }),
  ];

  function strike(room: Room, at: Place): string {
    if (!room.monster) return 'Nothing is there.';
    const { name } = room.monster;
    room.monster.hp -= 2 + world.roll(2);
    if (room.monster.hp > 0) return `You hit the ${name}.`;
    room.monster = null;
    for (let i = 0; i < 2; i++) room.corpse.push(`${DROPS[world.roll(DROPS.length)]}-${++world.serial}`);
    // Everyone in the room earns the full experience.
    for (const seat of ['knight', 'ranger'] as const) {
      if (world.heroes[seat].at !== at) continue;
      world.heroes[seat].xp += 10;
      world.saved[seat].xp += 10;
    }
    return `The ${name} falls.`;
  }

  async function serve(seat: Seat, action: Action): Promise<string | undefined> {
    await roundTrip();
    if (!isOffered(offers(view(seat)), action)) return undefined;
    const hero = world.heroes[seat];
    const room = world.rooms[hero.at];
    const item = String(action.item);
    let text = 'Done.';
    if (action.kind === 'walk') hero.at = action.to as Place;
    if (action.kind === 'strike') text = strike(room, hero.at);
    if (action.kind === 'summon') {
      hero.silver -= 2;
      room.monster = { name: 'skeleton', hp: 4 };
    }
    if (action.kind === 'pawn') {
      hero.pack = without(hero.pack, item);
      hero.silver += 3;
      text = `The pedlar pays 3 silver for ${item}.`;
    }
    if (action.kind === 'loot') {
      if (bug === 'corpse-looted-twice') await roundTrip();
      if (!room.corpse.includes(item)) triggered();
      room.corpse = without(room.corpse, item);
      hero.pack.push(item);
      text = `You take ${item}.`;
    }
    if (action.kind === 'hand') {
      hero.pack = without(hero.pack, item);
      world.heroes[other(seat)].pack.push(item);
      if (bug !== 'gift-not-saved') save(other(seat));
      text = `You hand ${item} to the ${other(seat)}.`;
    }
    save(seat);
    return text;
  }

  const open = (seat: Seat) => (): Client<View> => {
    const observe = () => ({ state: view(seat), actions: offers(view(seat)) });
    return {
      observe,
      async reset() {
        await roundTrip();
        if (world.heroes[seat].pack.length > world.saved[seat].pack.length) triggered();
        Object.assign(world.heroes[seat], structuredClone(world.saved[seat]));
        return observe();
      },
      async act(action) {
        const text = await serve(seat, action);
        return { ...observe(), text: text ?? 'You cannot do that now.', rejected: !text };
      },
    };
  };
  return {
    seats: { knight: open('knight'), ranger: open('ranger') },
    reset({ seed }: { seed: number }) {
      world = newWorld(seed);
    },
  };
}

export const always = {
  'an item is in one pack': ({ knight, ranger }: Record<Seat, View>) => isDistinct([...knight.pack, ...ranger.pack]),
  'silver is never owed': ({ knight, ranger }: Record<Seat, View>) => knight.silver >= 0 && ranger.silver >= 0,
};
