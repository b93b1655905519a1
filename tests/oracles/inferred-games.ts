// Small games for the inferred oracles. A pair is one game with its fault on and off.
import { no, toy } from './toy.ts';

function remove(list, item) {
  return list.includes(item) && list.splice(list.indexOf(item), 1).length > 0;
}

const each = (names, command) => Object.fromEntries(names.flatMap((name) => Object.entries(command(name))));

export const shop = (first, more, options) =>
  toy(
    { hero: { coins: 30, bag: [] }, ...first },
    {
      'buy bread': (s) => (s.hero.coins < 4 ? no() : void [(s.hero.coins -= 4), s.hero.bag.push('bread')]),
      'sell bread': (s) => (remove(s.hero.bag, 'bread') ? void (s.hero.coins += 2) : no()),
      ...more,
    },
    options,
  );

const bounty = (record, turnIn, more) =>
  toy(
    { gold: 0, quests: [{ id: 'rats', status: 'active', kills: 0, ...record }] },
    {
      'attack rat': ({ quests: [quest] }) => (quest.status === 'active' && quest.kills < 4 ? void quest.kills++ : no()),
      'turnIn rats': (s) => turnIn(s.quests[0], s),
      ...more,
    },
  );

const finish = (at, also) => (quest, s) => {
  if (quest.status !== 'active' || quest.kills < at) return no();
  quest.status = 'completed';
  s.gold += 50;
  also?.(quest);
};

const PRICES = { bread: 4, milk: 3, jam: 7, pie: 9 };
const TABLE = `| Item | Price |\n|---|---|\n${Object.entries(PRICES)
  .map(([name, price]) => `| ${name} | ${price} |\n`)
  .join('')}`;

const grocer = (faulty, first, say = () => undefined) =>
  toy(
    { purse: 60, basket: [], ...first },
    each(Object.keys(PRICES), (name) => ({
      [`buy ${name}`](s) {
        if (s.purse < 12) return no();
        s.purse -= faulty && name === 'pie' ? 11 : PRICES[name];
        s.basket.push(name);
        return say(name);
      },
    })),
  );

const field = (first, inside) =>
  toy(
    { player: { x: 0, y: 0 }, ...first },
    Object.fromEntries(
      Object.entries({ east: [1, 0], west: [-1, 0], north: [0, -1], south: [0, 1] }).map(([name, [dx, dy]]) => [
        `move ${name}`,
        ({ player }) => (inside(player.x + dx, player.y + dy) ? void [(player.x += dx), (player.y += dy)] : no()),
      ]),
    ),
  );

const inn = (price) => toy({ gold: 40 }, { rest: (s) => (s.gold < price ? no() : void (s.gold -= price)) });

/** By name: the kind of its one finding, the game, and its docs. */
export const PAIRS = {
  'a quest that completes one short': ['count', (faulty) => bounty({ required: 4 }, finish(faulty ? 3 : 4))],
  'a counter that the turn-in clears': [
    'count',
    (faulty) =>
      bounty(
        { killsNeeded: 4 },
        finish(faulty ? 3 : 4, (quest) => (quest.kills = 0)),
      ),
  ],
  'a count that only a text gives': ['count', (faulty) => bounty({ text: 'Slay 4 rats' }, finish(faulty ? 3 : 4))],
  'a game won one short': [
    'count',
    (faulty) =>
      toy(
        { kills: 0, required: 3, won: false },
        { hit: (s) => ((s.won = ++s.kills === (faulty ? 2 : 3)), { over: s.won }) },
      ),
  ],
  NaN: ['value', (faulty) => shop({}, { gamble: (s) => void (s.hero.coins = faulty ? Number.NaN : 7) })],
  'NaN as JSON writes it': [
    'value',
    (faulty) =>
      toy(
        { luck: 1 },
        {
          gamble: (s) =>
            s.luck === 1 || s.luck === 2 ? void (s.luck = faulty && s.luck > 1 ? null : s.luck + 1) : no(),
        },
      ),
  ],
  'a purse below zero': [
    'value',
    (faulty) => shop({}, { 'buy cake': (s) => (s.hero.coins < (faulty ? 1 : 9) ? no() : void (s.hero.coins -= 9)) }),
  ],
  'health above its maximum': [
    'value',
    (faulty) =>
      toy(
        { player: { hp: 40, maxHp: 40 } },
        {
          fall: ({ player }) => (player.hp > 15 ? void (player.hp -= 15) : no()),
          heal: ({ player }) => (player.hp < 40 ? void (player.hp = Math.min(faulty ? 99 : 40, player.hp + 20)) : no()),
        },
      ),
  ],
  'a refusal that takes the money': [
    'refusal',
    (faulty) => shop({}, { 'buy cake': (s) => (faulty && s.hero.coins > 0 && s.hero.coins--, no('Sold out.')) }),
  ],
  'a reward paid again': [
    'double-reward',
    (faulty) =>
      bounty({ required: 4 }, (quest, s) =>
        quest.kills < 4 || (!faulty && quest.status !== 'active')
          ? no()
          : void [(quest.status = 'completed'), (s.gold += 50)],
      ),
  ],
  'two corpses that pay again': [
    'double-reward',
    (faulty) =>
      toy(
        { gold: 0, foes: { orc: { hp: 2 }, imp: { hp: 1 } } },
        each(['orc', 'imp'], (name) => ({
          [`attack ${name}`](s) {
            if (!faulty && s.foes[name].hp === 0) return no();
            s.foes[name].hp = Math.max(0, s.foes[name].hp - 1);
            if (s.foes[name].hp === 0) s.gold += 5;
          },
        })),
      ),
  ],
  'selling for more than the price': [
    'free-loop',
    (faulty) =>
      shop({}, { 'sell bread': (s) => (remove(s.hero.bag, 'bread') ? void (s.hero.coins += faulty ? 5 : 4) : no()) }),
  ],
  'a save that drops the bag': [
    'undo',
    (faulty) => shop({}, {}, { save: (s) => (faulty ? { hero: { ...s.hero, bag: [] } } : s) }),
  ],
  'a restart that keeps the poison': [
    'undo',
    (faulty) => {
      const fresh = { depth: 0, oil: 9, gems: 0, poisoned: false };
      const dig = (s) => (s.oil === 0 ? no() : void [s.depth++, s.oil--, s.gems++, (s.poisoned = s.depth > 1)]);
      return toy(fresh, { dig, again: (s) => void Object.assign(s, fresh, faulty && { poisoned: s.poisoned }) });
    },
  ],
  'a bonus that stays on': [
    'undo',
    (faulty) =>
      toy(
        { attack: 2, weapon: null, pack: ['sword'] },
        {
          'equip sword': (s) => (remove(s.pack, 'sword') ? void [(s.weapon = 'sword'), (s.attack += 3)] : no()),
          'unequip sword': (s) =>
            s.weapon ? void [s.pack.push('sword'), (s.weapon = null), (s.attack -= faulty ? 0 : 3)] : no(),
        },
      ),
  ],
  'a thing that vanishes when it is dropped': [
    'effect',
    (faulty) =>
      toy(
        { held: ['cup', 'rope', 'gem'], floor: [] },
        each(['cup', 'rope', 'gem'], (name) => ({
          [`drop ${name}`]: (s) =>
            remove(s.held, name) ? void (faulty && name === 'gem' ? 0 : s.floor.push(name)) : no(),
          [`take ${name}`]: (s) => (remove(s.floor, name) ? void s.held.push(name) : no()),
        })),
      ),
  ],
  'a charge above the listed price': ['effect', (faulty) => grocer(faulty, { prices: PRICES })],
  'a reward below the listed one': [
    'effect',
    (faulty) => bounty({ required: 4, reward: { gold: faulty ? 60 : 50 } }, finish(4)),
  ],
  'a text with the wrong amount': [
    'text',
    (faulty) =>
      shop(
        {},
        {
          sing: () => 'La.',
          'tip baker': (s) => (s.hero.coins < 3 ? no() : ((s.hero.coins -= 3), `You pay ${faulty ? 2 : 3} coins.`)),
        },
      ),
  ],
  'a text whose amount has no unit': [
    'text',
    (faulty) => grocer(faulty, {}, (name) => `That will be ${PRICES[name]}.`),
  ],
  'a template that was not filled in': [
    'text',
    (faulty) => shop({}, { 'talk baker': () => `Good day, ${faulty ? '{{name}}' : 'Ann'}!` }),
  ],
  'a price that a sentence contradicts': ['design', (faulty) => inn(faulty ? 8 : 5), 'To rest costs 5 gold.'],
  'a price that a table contradicts': ['design', (faulty) => grocer(faulty), TABLE],
  'a door that needs no key': [
    'prerequisite',
    (faulty) =>
      toy(
        { pack: [], doors: ['red', 'blue'].map((id) => ({ id, lock: `${id} key`, ajar: false })) },
        each(['red', 'blue'], (id) => ({
          [`take ${id} key`]: (s) => (s.pack.includes(`${id} key`) ? no() : void s.pack.push(`${id} key`)),
          [`open ${id}`](s) {
            const door = s.doors.find((one) => one.id === id);
            return s.pack.includes(door.lock) || (faulty && id === 'blue') ? void (door.ajar = true) : no();
          },
        })),
      ),
  ],
  'two pits with no way out': [
    'stuck',
    (faulty) =>
      toy(
        { room: 'yard' },
        {
          ...each(['yard', 'shed', 'pit', 'pit two'], (room) => ({ [`go ${room}`]: (s) => void (s.room = room) })),
          shout: () => 'Nobody comes.',
          climb: (s) => (faulty ? no() : void (s.room = 'yard')),
        },
        {
          offers: (s, name) => name.startsWith('go') !== s.room.startsWith('pit') && name !== `go ${s.room}`,
          guarded: true,
        },
      ),
  ],
};

/** These need `x` and `y` to be called so. */
export const PAIRS_WITH_COORDINATES = {
  'a missing edge of the map': [
    'position',
    (faulty) => field({ map: { width: 4, height: 4 } }, (x, y) => x >= (faulty ? -1 : 0) && x < 4 && y >= 0 && y < 4),
  ],
};

const DECK = ['bolt', 'ward', 'bolt', 'heal', 'ward', 'heal'];

/** Healthy games that are easy to misread. */
export const LOOKALIKES = {
  'a list whose items shift': toy(
    {
      ledger: [
        { memo: 'rent', amount: -5 },
        { memo: 'gift', amount: 9 },
        { memo: 'fine', amount: -2 },
      ],
    },
    {
      turn: (s) => void s.ledger.push(s.ledger.shift()),
      tear: (s) => (s.ledger.length > 1 ? void s.ledger.shift() : no()),
    },
  ),
  'hunger that moves on refusals too': toy(
    { turn: 0, belly: 900 },
    each(['dig', 'fly', 'swim'], (name) => ({ [name]: (s) => (s.turn++, s.belly--, name === 'dig' ? 'Dug.' : no()) })),
  ),
  "a room's contents on a walk": toy(
    { room: 'hall', here: ['vase'], held: [] },
    each(['hall', 'yard', 'shed'], (room) => ({
      [`go ${room}`]: (s) =>
        void Object.assign(s, { room, here: { hall: ['vase'], yard: ['well', 'cart'], shed: [] }[room] }),
    })),
  ),
  'drawn cards': toy(
    { hand: DECK.slice(0, 3), drawn: 3 },
    each([...new Set(DECK)], (card) => ({
      [`play ${card}`]: (s) => (remove(s.hand, card) ? void s.hand.push(DECK[s.drawn++ % DECK.length]) : no()),
    })),
  ),
  'signed values': toy(
    { degrees: 3, standing: 0, day: 0 },
    {
      sleep: (s) => void (s.degrees = [3, -4, 0, 6, -1][++s.day % 5]),
      steal: (s) => void (s.standing -= 2),
      donate: (s) => void s.standing++,
    },
  ),
  'numbers that are names': toy(
    { vnum: 120, target: 7, track: 1 },
    {
      north: (s) => ((s.vnum = 305), 'Cell 12. A sign says: track 9.'),
      south: (s) => ((s.vnum = 120), 'Hut 4.'),
      clear: (s) => void (s.target = null),
      aim: (s) => void (s.target = 3),
    },
  ),
  'a quest that can be settled another way': bounty({ required: 4 }, finish(4), {
    'parley rats': (s) => finish(0)(s.quests[0], s),
  }),
  'a counter that counts down': toy(
    { quest: { count: 3, required: 3, status: 'active' } },
    { hit: ({ quest }) => (quest.count === 0 ? no() : void (--quest.count || (quest.status = 'complete'))) },
  ),
  'crafting for a profit': shop(
    {},
    {
      'craft toast': (s) => (remove(s.hero.bag, 'bread') ? void s.hero.bag.push('toast') : no()),
      'sell toast': (s) => (remove(s.hero.bag, 'toast') ? void (s.hero.coins += 9) : no()),
    },
  ),
  farming: shop(
    {},
    {
      fish: (s) => (s.hero.bag.push('carp'), 'You get 1 carp.'),
      work: (s) => ((s.hero.coins += 5), 'You earn 5 coins.'),
    },
  ),
  'a daily reward': toy(
    { day: 1, gold: 0, daily: { claimed: false } },
    {
      'claim daily': (s) => (s.daily.claimed ? no() : void [(s.daily.claimed = true), (s.gold += 10)]),
      sleep: (s) => void [s.day++, (s.daily.claimed = false)],
    },
  ),
  'a cure that stops at the maximum': toy(
    { hp: 10, maxHp: 30 },
    { drink: (s) => (s.hp === 30 ? no() : ((s.hp = Math.min(30, s.hp + 25)), 'You recover 25 hp.')) },
  ),
  'a thing that is dropped in the dark': toy(
    { held: ['cup', 'gem'], floor: [], dark: false },
    {
      'drop cup': (s) => (!s.dark && remove(s.held, 'cup') ? void s.floor.push('cup') : no()),
      'drop gem': (s) => (s.dark && remove(s.held, 'gem') ? undefined : no()),
      snuff: (s) => void Object.assign(s, { dark: true, floor: [] }),
    },
  ),
  'a debt that only a fine runs up': toy(
    { standing: 9 },
    { 'buy ale': (s) => (s.standing < 4 ? no() : void (s.standing -= 4)), brawl: (s) => void (s.standing -= 7) },
  ),
  'experience that a new level uses up': toy(
    { xp: 0, level: 1 },
    { fight: (s) => ((s.xp += 8) >= 30 && [(s.xp -= 30), s.level++], 'You gain 8 xp.') },
  ),
  'an amount that is kept in a new record': toy(
    { rack: [] },
    { pour: (s) => (s.rack.push({ type: 'candle', size: 4 }), 'You hang 4 candles.') },
  ),
  'two coordinates that begin equal': toy(
    { pawn: { x: 1, y: 1 } },
    each(['x', 'y'], (axis) => ({
      [`on ${axis}`]: (s) => void s.pawn[axis]++,
      [`back ${axis}`]: (s) => (s.pawn[axis] > 0 ? void s.pawn[axis]-- : no()),
    })),
  ),
  'an origin in the middle': field({ map: { width: 6, height: 6 } }, (x, y) => Math.abs(x) <= 3 && Math.abs(y) <= 3),
  'a game that ends without saying over': toy(
    { won: false },
    { finish: (s) => void (s.won = true) },
    { offers: (s) => !s.won },
  ),
  'a game that trusts its menu': toy(
    { gold: 5, inventory: [] },
    { 'buy ale': (s) => void [(s.gold -= 2), s.inventory.push('ale')], wait: () => {}, work: (s) => void s.gold++ },
    { offers: (s, name) => name !== 'buy ale' || s.gold >= 2 },
  ),
};
