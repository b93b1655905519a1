import { add, is, need, pull, push, set } from '../rules/phrases.ts';
import type { Genre, Named, Workshop } from './workshop.ts';

const ROOM = 'player.room';
const HELD = 'player.inventory';
const SCORE = 'player.score';
const FLOOR = 'rooms.{player.room}.items';
const OPPOSITE: Record<string, string> = { north: 'south', south: 'north', east: 'west', west: 'east' };

export const adventure: Genre = {
  name: 'adventure',
  concepts: [
    { title: 'The Shuttered House', premise: 'Your aunt left you a house and one heirloom, somewhere inside it.' },
    { title: 'Low Tide Manor', premise: 'The causeway is open for one night, and the manor is empty.' },
    { title: 'The Curator Is Out', premise: 'A private museum has mislaid its best piece.' },
    { title: 'Ash Abbey', premise: 'The monks left in a hurry and took almost nothing.' },
    { title: 'Last Train to Harrow End', premise: 'The stationmaster hid something before he vanished.' },
  ],
  features: {
    darkness: 'a dark room, and a lamp whose oil runs out',
    burden: 'a limit on what can be carried',
    assembly: 'two parts that combine into a tool',
    bargain: 'a stranger who swaps one thing for another',
    safe: 'a safe whose code is written on a note',
    sluice: 'a flooded passage and a wheel that drains it',
  },
  cast: {
    room: {
      count: 8,
      pool: 'hall,library,kitchen,gallery,cellar,attic,study,chapel,pantry,conservatory,workshop,nursery,cloister,boathouse',
    },
    container: { count: 2, pool: 'chest,wardrobe,bureau,trunk,cabinet,hamper' },
    key: { count: 1, pool: 'brass key,iron key,bone key,tiny key' },
    treasure: { count: 1, pool: 'jade idol,silver chalice,star map,music box' },
    trinket: { count: 5, pool: 'locket,medal,cameo,thimble,snuffbox,compass,monocle,ring' },
    stranger: { count: 1, pool: 'caretaker,ghost,peddler,magpie' },
  },
  build(shop) {
    const rooms = shop.names('room');
    const [entrance, vault] = [shop.name('room'), shop.name('room', 5)];
    const [key, treasure] = [shop.name('key'), shop.name('treasure')];
    const house = new House(shop, entrance);
    for (const room of rooms.slice(1, 5)) house.annex(room);
    house.annex(vault, [need(is('doors.vault.locked', false), `The door to the ${vault.name} is locked.`)]);
    const doorstep = house.parentOf(vault);
    shop.put('doors.vault.locked', true);
    const [unlocking, finding] = [
      shop.number('points for unlocking', 5, 15),
      shop.number('points for the treasure', 20, 50),
    ];
    shop.move(
      { kind: 'unlock', target: 'door' },
      {
        when: [is(ROOM, doorstep.id), is('doors.vault.locked', true)],
        needs: [need(is(HELD, 'has', key.id), 'None of your things fits the lock.')],
        effects: [set('doors.vault.locked', false), pull(HELD, key.id), add(SCORE, unlocking)],
        say: `The ${key.name} turns and sticks fast in the lock. You gain ${unlocking} points.`,
      },
    );
    shop.write(
      'Puzzles',
      `The door between the ${doorstep.name} and the ${vault.name} starts locked, and only the ${key.name} opens it. The key stays in the lock. Unlocking is worth ${unlocking} points.`,
      `Nobody gets into the ${vault.name} until its door has been unlocked with the ${key.name}, which is used up. The player earns ${unlocking} points for this.`,
    );
    house.hide(shop.name('container'), shop.name('room', 3), key);
    house.hide(shop.name('container', 1), shop.name('room', 2), shop.name('trinket'));
    house.place(treasure, vault);
    shop.put('story.ended', false);
    shop.move(
      { kind: 'leave' },
      {
        when: [is(ROOM, entrance.id)],
        needs: [need(is(HELD, 'has', treasure.id), `You will not go without the ${treasure.name}.`)],
        effects: [set('story.ended', true), add(SCORE, finding)],
        say: `You step outside with the ${treasure.name}, for ${finding} points. Final score: {${SCORE}}.`,
      },
    );
    shop.write(
      'Puzzles',
      `The story ends when the player leaves from the ${entrance.name} carrying the ${treasure.name}, which adds ${finding} points.`,
      `To win, fetch the ${treasure.name} from the ${vault.name} and walk out through the ${entrance.name} (+${finding} points). Leaving empty-handed is refused.`,
    );
    for (const [feature, addTo] of Object.entries({ darkness, assembly, bargain, safe, sluice })) {
      if (shop.has(feature)) addTo(shop, house);
    }
    house.finish();
    shop.task(`find the ${key.name}`, is(HELD, 'has', key.id));
    shop.task(`enter the ${vault.name}`, is(ROOM, vault.id));
    shop.task(`leave with the ${treasure.name}`, is('story.ended', true));
    shop.end({ won: [is('story.ended', true)], intro: `You stand in the ${entrance.name}.` });
  },
};

/** Rooms on a grid, each joined to one that was there before, and the things that lie in them. */
class House {
  private readonly shop: Workshop;
  private readonly rooms: { room: Named; x: number; y: number; parent: Named; exits: string[]; open: boolean }[];
  private readonly things: Named[] = [];

  constructor(shop: Workshop, entrance: Named) {
    this.shop = shop;
    this.rooms = [{ room: entrance, x: 0, y: 0, parent: entrance, exits: [], open: true }];
    shop.put('player', { room: entrance.id, inventory: [], score: 0 });
    shop.put(`rooms.${entrance.id}`, { items: [], visited: true });
  }

  parentOf(room: Named): Named {
    return this.rooms.find((one) => one.room.id === room.id)?.parent as Named;
  }

  annex(room: Named, needs: ReturnType<typeof need>[] = []): void {
    const sites = this.rooms
      .filter(({ open }) => open)
      .flatMap((from) =>
        Object.keys(OPPOSITE).map((way, turn) => {
          return { from, way, x: from.x + ([0, 0, 1, -1][turn] as number), y: from.y + ([1, -1][turn] ?? 0) };
        }),
      )
      .filter(({ x, y }) => !this.rooms.some((other) => other.x === x && other.y === y));
    const { from, way, x, y } = this.shop.diceFor(room.id).pick(sites);
    const added = { room, x, y, parent: from.room, exits: [], open: needs.length === 0 };
    this.rooms.push(added);
    this.shop.put(`rooms.${room.id}`, { items: [], visited: false });
    for (const [here, direction, there] of [
      [from, way, added] as const,
      [added, OPPOSITE[way] as string, from] as const,
    ]) {
      (here.exits as string[]).push(`${direction} to the ${there.room.name}`);
      this.shop.move(
        { kind: 'go', direction },
        {
          id: `go ${direction} from the ${here.room.name}`,
          when: [is(ROOM, here.room.id)],
          needs: there === added ? needs : [],
          effects: [set(ROOM, there.room.id), set(`rooms.${there.room.id}.visited`, true)],
          say: `You walk ${direction} into the ${there.room.name}.`,
        },
      );
    }
  }

  /** Makes a thing known, and lays it in a room if one is given. */
  place(thing: Named, room?: Named): void {
    this.things.push(thing);
    if (!room) return;
    this.shop.append(`rooms.${room.id}.items`, thing.id);
    this.shop.reaction(`the sight of the ${thing.name}`, ['go', 'look'], {
      when: [is(ROOM, room.id), is(FLOOR, 'has', thing.id)],
      say: `There is a ${thing.name} here.`,
    });
  }

  hide(container: Named, room: Named, thing: Named): void {
    const { shop } = this;
    const box = `containers.${container.id}`;
    const here = is(ROOM, room.id);
    this.place(thing);
    shop.put(box, { open: false, searched: false });
    const target = container.id;
    shop.move(
      { kind: 'open', target },
      {
        when: [here, is(`${box}.open`, false)],
        effects: [set(`${box}.open`, true)],
        say: `The ${container.name} creaks open.`,
      },
    );
    shop.move(
      { kind: 'close', target },
      {
        when: [here, is(`${box}.open`, true)],
        effects: [set(`${box}.open`, false)],
        say: `You shut the ${container.name}.`,
      },
    );
    shop.move(
      { kind: 'search', target },
      {
        when: [here],
        needs: [
          need(is(`${box}.open`, true), `The ${container.name} is closed.`),
          need(is(`${box}.searched`, false), 'There is nothing else inside.'),
        ],
        effects: [set(`${box}.searched`, true), push(FLOOR, thing.id)],
        say: `You rummage through the ${container.name}, and a ${thing.name} tumbles out.`,
      },
    );
    shop.reaction(`the glint in the ${container.name}`, ['go', 'look', 'open'], {
      when: [here, is(`${box}.open`, true), is(`${box}.searched`, false)],
      say: `Deep in the ${container.name} you glimpse the ${thing.name}.`,
    });
    shop.write(
      'Hidden things',
      `The ${thing.name} is hidden in the ${container.name} in the ${room.name}. The ${container.name} must be open before it can be searched, and gives up its contents once. No text should mention the ${thing.name} until then.`,
      `Open the ${container.name} (${room.name}), then search it, and the ${thing.name} falls to the floor. A second search finds nothing. While it is shut, the player gets no hint of what it holds.`,
    );
  }

  finish(): void {
    const { shop } = this;
    const limit = shop.has('burden') ? shop.number('things that can be carried', 3, 4) : undefined;
    shop.list(
      'Map',
      this.rooms.map(({ room, exits }) => `From the ${room.name}: ${exits.join(', ')}.`),
    );
    shop.move({ kind: 'look' }, { say: `You look around. You are carrying {${HELD}}.` });
    for (const { id, name } of this.things) {
      shop.move(
        { kind: 'take', item: id },
        {
          when: [is(FLOOR, 'has', id)],
          needs: limit ? [need(is(HELD, '<', limit), 'Your hands are full.')] : [],
          effects: [pull(FLOOR, id), push(HELD, id)],
          say: `You pick up the ${name}.`,
        },
      );
      shop.move(
        { kind: 'drop', item: id },
        { when: [is(HELD, 'has', id)], effects: [pull(HELD, id), push(FLOOR, id)], say: `You put down the ${name}.` },
      );
    }
    shop.write(
      'Objects',
      'Taking a thing moves it from the room to the inventory, and dropping it leaves it where the player stands. There is only one of each thing.',
      'Every object is unique, and is either carried or lying in one room. Whatever is dropped can be picked up again.',
    );
    if (limit)
      shop.write(
        'Objects',
        `The player can carry at most ${limit} things.`,
        `Picking something up fails when ${limit} things are already in hand.`,
      );
  }
}

function darkness(shop: Workshop, house: House): void {
  const [room, prize] = [shop.name('room', 6), shop.name('trinket', 1)];
  const oil = shop.number('lamp oil', 8, 14);
  shop.put('lamp', { lit: false, oil });
  house.place({ id: 'lamp', name: 'lamp' }, shop.name('room', 1));
  house.annex(room, [need(is('lamp.lit', true), 'It is too dark that way.')]);
  house.place(prize, room);
  const held = is(HELD, 'has', 'lamp');
  shop.move(
    { kind: 'light', item: 'lamp' },
    {
      when: [held, is('lamp.lit', false)],
      needs: [need(is('lamp.oil', '>', 0), 'The lamp is dry.')],
      effects: [set('lamp.lit', true)],
      say: 'The lamp flares.',
    },
  );
  shop.move(
    { kind: 'douse', item: 'lamp' },
    { when: [held, is('lamp.lit', true)], effects: [set('lamp.lit', false)], say: 'You pinch out the flame.' },
  );
  shop.reaction('the lamp burning', ['go'], { when: [is('lamp.lit', true)], effects: [add('lamp.oil', -1)] });
  shop.reaction('the lamp going out', ['go'], {
    when: [is('lamp.lit', true), is('lamp.oil', '<=', 0)],
    effects: [set('lamp.lit', false)],
    say: 'The lamp gutters and dies.',
  });
  shop.write(
    'Light',
    `The ${room.name} is dark and cannot be entered unless the lamp is lit. The lamp holds ${oil} measures of oil, burns one for each room walked while lit, and goes out at zero.`,
    `A lit lamp is required for the ${room.name}. Each move between rooms uses 1 oil while it burns; once all ${oil} are gone it dies and cannot be relit.`,
  );
}

function assembly(shop: Workshop, house: House): void {
  const [room, prize] = [shop.name('room', 4), shop.name('trinket', 2)];
  const points = shop.number('points for fishing', 5, 12);
  house.place({ id: 'pole', name: 'pole' }, shop.name('room', 2));
  house.place({ id: 'hook', name: 'hook' }, shop.name('room', 1));
  house.place({ id: 'gaff', name: 'gaff' });
  house.place(prize);
  shop.put('story.ledgeCleared', false);
  shop.move(
    { kind: 'combine', item: 'pole', with: 'hook' },
    {
      when: [is(HELD, 'has', 'pole')],
      needs: [need(is(HELD, 'has', 'hook'), 'You have no hook.')],
      effects: [pull(HELD, 'pole'), pull(HELD, 'hook'), push(HELD, 'gaff')],
      say: 'You lash the hook to the pole and have a gaff.',
    },
  );
  shop.move(
    { kind: 'reach', target: 'ledge' },
    {
      when: [is(ROOM, room.id), is('story.ledgeCleared', false)],
      needs: [need(is(HELD, 'has', 'gaff'), 'The ledge is too high.')],
      effects: [set('story.ledgeCleared', true), push(FLOOR, prize.id), add(SCORE, points)],
      say: `You knock a ${prize.name} off the ledge and gain ${points} points.`,
    },
  );
  shop.write(
    'Puzzles',
    `Combining the pole with the hook consumes both and makes a gaff. With the gaff, the ledge in the ${room.name} can be reached, once, for the ${prize.name} and ${points} points.`,
    `The ${prize.name} sits on a ledge in the ${room.name} that only the gaff can reach (${points} points). The gaff replaces the pole and the hook from which it is made.`,
  );
}

function bargain(shop: Workshop, house: House): void {
  const [stranger, room, wanted, gift] = [
    shop.name('stranger'),
    shop.name('room', 1),
    shop.name('trinket'),
    shop.name('trinket', 3),
  ];
  const points = shop.number('points for the swap', 4, 10);
  const here = is(ROOM, room.id);
  const mood = `people.${stranger.id}`;
  house.place(gift);
  shop.put(mood, { met: false, content: false });
  shop.move(
    { kind: 'talk', to: stranger.id },
    { when: [here], effects: [set(`${mood}.met`, true)], say: `The ${stranger.name} looks you over.` },
  );
  shop.reaction(`the ${stranger.name}'s request`, ['talk'], {
    when: [is(`${mood}.content`, false)],
    say: `"I lost something small and dear. Bring it back."`,
  });
  shop.reaction(`the ${stranger.name}'s thanks`, ['talk'], {
    when: [is(`${mood}.content`, true)],
    say: `"Thank you again for the ${wanted.name}."`,
  });
  shop.move(
    { kind: 'give', item: wanted.id, to: stranger.id },
    {
      when: [here, is(HELD, 'has', wanted.id)],
      needs: [need(is(`${mood}.met`, true), 'You have not been introduced.')],
      effects: [pull(HELD, wanted.id), push(HELD, gift.id), set(`${mood}.content`, true), add(SCORE, points)],
      say: `The ${stranger.name} takes the ${wanted.name} and hands you a ${gift.name}. You gain ${points} points.`,
    },
  );
  shop.write(
    'Characters',
    `The ${stranger.name} waits in the ${room.name}, and accepts nothing before being spoken to. In exchange for the ${wanted.name} the player receives the ${gift.name} and ${points} points, and is thanked from then on.`,
    `After talking to the ${stranger.name} in the ${room.name}, the player may hand over the ${wanted.name}. The reward is the ${gift.name}, plus ${points} points. Until then the ${stranger.name} keeps asking for it.`,
  );
}

function safe(shop: Workshop, house: House): void {
  const [room, prize] = [shop.name('room', 2), shop.name('trinket', 4)];
  const [code, points] = [shop.number('safe code', 102, 987), shop.number('points for the safe', 8, 20)];
  house.place({ id: 'note', name: 'note' }, shop.name('room', 4));
  house.place(prize);
  shop.put('story.knowsCode', false);
  shop.put('containers.safe.open', false);
  shop.move(
    { kind: 'read', item: 'note' },
    { when: [is(HELD, 'has', 'note')], effects: [set('story.knowsCode', true)], say: `The note says ${code}.` },
  );
  shop.move(
    { kind: 'dial', target: 'safe' },
    {
      when: [is(ROOM, room.id), is('containers.safe.open', false)],
      needs: [need(is('story.knowsCode', true), 'You spin the dial at random, to no avail.')],
      effects: [set('containers.safe.open', true), push(FLOOR, prize.id), add(SCORE, points)],
      say: `You dial ${code}. The safe swings open on a ${prize.name}, and you gain ${points} points.`,
    },
  );
  shop.write(
    'Puzzles',
    `The safe in the ${room.name} opens only after the note has been read. Its code is ${code}. It holds the ${prize.name} and scores ${points} points.`,
    `Reading the note teaches the code, ${code}; without it the safe (${room.name}) stays shut. Cracking it awards ${points} points and drops the ${prize.name}.`,
  );
}

function sluice(shop: Workshop, house: House): void {
  const [room, wheel] = [shop.name('room', 7), shop.name('room', 3)];
  const depth = shop.number('feet of water', 2, 4);
  shop.put('story.water', depth);
  house.annex(room, [need(is('story.water', '<=', 0), 'The passage is under water.')]);
  shop.move(
    { kind: 'turn', target: 'wheel' },
    {
      when: [is(ROOM, wheel.id)],
      needs: [need(is('story.water', '>', 0), 'The wheel will turn no further.')],
      effects: [add('story.water', -1)],
      say: 'Pipes groan. The water stands at {story.water} feet.',
    },
  );
  shop.write(
    'Puzzles',
    `The way to the ${room.name} lies under ${depth} feet of water and is impassable until it is dry. Each turn of the wheel in the ${wheel.name} drains one foot.`,
    `It takes ${depth} turns of the wheel (${wheel.name}), a foot of water each, to open the flooded passage to the ${room.name}.`,
  );
}
