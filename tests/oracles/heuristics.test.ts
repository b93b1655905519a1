import { describe, expect, test } from 'vitest';
import { hunted, no, said, toy } from './toy.ts';

const shop = (first, more, options) =>
  toy(
    { hero: { coins: 30, bag: [] }, ...first },
    {
      'buy bread': (s) => (s.hero.coins < 4 ? no() : void [(s.hero.coins -= 4), s.hero.bag.push('bread')]),
      'sell bread': (s) => (remove(s.hero.bag, 'bread') ? void (s.hero.coins += 2) : no()),
      ...more,
    },
    options,
  );

function remove(list, item) {
  return list.includes(item) && list.splice(list.indexOf(item), 1).length > 0;
}

const bounty = (record, turnIn, hit = (quest) => void quest.kills++) =>
  toy(
    { gold: 0, quests: [{ id: 'rats', status: 'active', kills: 0, ...record }] },
    {
      'attack rat': ({ quests: [quest] }) => (quest.status === 'active' && quest.kills < 4 ? hit(quest) : no()),
      'turnIn rats': (s) => turnIn(s.quests[0], s),
    },
  );
const finish = (at, also) => (quest, s) => {
  if (quest.status !== 'active' || quest.kills < at) return no();
  quest.status = 'completed';
  s.gold += 50;
  also?.(quest);
};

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

const healer = (heal) =>
  toy(
    { player: { hp: 10, maxHp: 40, inventory: { tonic: 3 } } },
    {
      'use tonic': (s) => (s.player.inventory.tonic > 0 ? (s.player.inventory.tonic--, heal(s.player)) : no()),
      wait: () => {},
    },
  );

const gear = (off) =>
  toy(
    { player: { attack: 2, weapon: null, inventory: ['sword'] } },
    {
      'equip sword': ({ player }) =>
        remove(player.inventory, 'sword')
          ? void Object.assign(player, { weapon: 'sword', attack: player.attack + 3 })
          : no(),
      'unequip sword': ({ player }) =>
        player.weapon ? void [player.inventory.push('sword'), (player.weapon = null), (player.attack -= off)] : no(),
    },
  );

const study = (look) =>
  toy(
    { room: 'study', inventory: [], desk: { open: false, contents: ['brass key'] } },
    { look, 'open desk': (s) => ((s.desk.open = true), 'You see a brass key.') },
  );

const vault = (guarded) =>
  toy(
    { location: 'hall', inventory: [], exits: [{ to: 'vault', requires: 'key' }] },
    {
      'take key': (s) => (s.inventory.length > 0 ? no() : void s.inventory.push('key')),
      'go vault': (s) =>
        s.location !== 'hall' || (guarded && s.inventory.length === 0) ? no() : void (s.location = 'vault'),
      'go hall': (s) => void (s.location = 'hall'),
    },
  );

const inn = (price) => toy({ gold: 40, stamina: 1 }, { rest: (s) => (s.gold < price ? no() : void (s.gold -= price)) });

const cellar = (take) =>
  toy(
    { location: 'cellar', inventory: [], rooms: { cellar: { items: ['gem'] }, attic: { items: [] } } },
    { 'take gem': (s) => (s.inventory.length < 3 && s.rooms.cellar.items.includes('gem') ? take(s) : no()) },
  );

const pit = (climbs) =>
  toy(
    { room: 'yard', turn: 0 },
    {
      ...Object.fromEntries(['yard', 'shed', 'pit'].map((room) => [`go ${room}`, (s) => void (s.room = room)])),
      shout: (s) => (s.turn++, 'Nobody comes.'),
      climb: (s) => (climbs ? void (s.room = 'yard') : no()),
    },
    { offers: (s, name) => name.startsWith('go') !== (s.room === 'pit') && name !== `go ${s.room}`, guarded: true },
  );

const gate = (opens) =>
  toy(
    { room: 'lane', inventory: [] },
    {
      ...Object.fromEntries(
        ['key', 'spoon'].map((item) => [
          `take ${item}`,
          (s) => (s.inventory.includes(item) ? no() : void s.inventory.push(item)),
        ]),
      ),
      'go garden': (s) => (opens(s.inventory) ? ((s.room = 'garden'), { over: true }) : no('You need the key.')),
    },
  );

const arena = (guarded) =>
  toy(
    { player: { hp: 9, gold: 0 }, foes: [{ id: 'orc', hp: 2 }] },
    {
      'attack orc': ({ player, foes: [orc] }) => {
        if (guarded && orc.hp === 0) return no();
        orc.hp = Math.max(0, orc.hp - 1);
        if (orc.hp === 0) player.gold += 5;
      },
    },
  );

const swamp = (ends) =>
  toy(
    { room: 'bank', hp: 2 },
    {
      wade: (s) => ((s.hp = Math.max(0, s.hp - 1)), { over: ends && s.hp === 0 }),
      cross: (s) => void (s.room = s.room === 'bank' ? 'isle' : 'bank'),
    },
  );

const hunter = (counts, at = 3) =>
  toy(
    { beasts: { wolf: { hp: 1 }, rat: { hp: 1 } }, quest: { target: 'wolf', kills: 0, required: 3, done: false } },
    {
      ...Object.fromEntries(
        ['wolf', 'rat'].map((beast) => [
          `attack ${beast}`,
          ({ beasts, quest }) => {
            if (quest.done || beasts[beast].hp === 0) return no();
            beasts[beast].hp = 0;
            if (counts.includes(beast)) quest.done = ++quest.kills >= at;
          },
        ]),
      ),
      wait: ({ beasts }) => void (beasts.wolf.hp = beasts.rat.hp = 1),
    },
  );

const bench = (spent) =>
  toy(
    { inventory: { wood: 2, nails: 2, box: 0 }, recipes: { box: { inputs: { wood: 1, nails: 1 } } } },
    {
      'craft box': ({ inventory }) => {
        if (inventory.wood === 0) return no();
        for (const part of spent) inventory[part]--;
        inventory.box++;
      },
    },
  );

const shrine = (guarded) =>
  toy(
    { lamps: { east: { lit: false }, west: { lit: false } }, quest: { progress: 0, required: 3 } },
    Object.fromEntries(
      ['east', 'west'].map((side) => [
        `light ${side}`,
        ({ lamps, quest }) =>
          (guarded && lamps[side].lit) || quest.progress === 2
            ? no()
            : void [(lamps[side].lit = true), quest.progress++],
      ]),
    ),
  );

const scrapyard = (parts) =>
  toy(
    { inventory: { clock: 1, spring: 0, gear: 0 } },
    {
      'find gear': ({ inventory }) => (inventory.gear > 0 ? no() : void inventory.gear++),
      'dismantle clock'({ inventory }) {
        if (inventory.clock === 0) return no();
        inventory.clock--;
        for (const part of parts) inventory[part]++;
        return 'It yields 1 spring, 1 gear.';
      },
    },
  );

const FAULTY = {
  'a lamp that counts twice': ['suspected count', shrine(false)],
  'a part that is told of and never comes': ['suspected text', scrapyard(['spring'])],
  'a helmet that comes off and stays on': [
    'suspected effect',
    toy(
      { worn: 'helmet', bag: [] },
      { 'unequip helmet': (s) => (s.bag.length > 0 ? no() : void s.bag.push('helmet')) },
    ),
  ],
  'a settled order that opens again': [
    'suspected double-reward',
    toy({ orders: [{ id: 'a', stage: 'settled' }] }, { dig: (s) => void (s.orders[0].stage = 'fulfilled') }),
  ],
  'a game won one short': [
    'suspected count',
    toy({ kills: 0, required: 3, won: false }, { hit: (s) => ((s.won = ++s.kills === 2), { over: s.won }) }),
  ],
  'a quest that wants one more than it says': ['suspected count', hunter(['wolf'], 4)],
  'a quest that counts the wrong beast': ['suspected count', hunter(['wolf', 'rat'])],
  'a sale that keeps the goods': [
    'suspected effect',
    shop({}, { 'sell bread': (s) => (s.hero.bag.length > 0 ? void (s.hero.coins += 2) : no()) }),
  ],
  'a tonic that is never used up': [
    'suspected effect',
    toy({ hp: 1, maxHp: 9, bag: ['tonic'] }, { 'drink tonic': (s) => (s.hp < 9 ? void (s.hp += 4) : no()) }),
  ],
  'a gem that is taken and stays': ['suspected effect', cellar((s) => void s.inventory.push('gem'))],
  'a sword that adds up': [
    'suspected effect',
    toy({ attack: 1, weapon: null }, { 'equip sword': (s) => void [(s.weapon = 'sword'), (s.attack += 3)] }),
  ],
  'a recipe that spares a part': ['suspected effect', bench(['wood'])],
  'a listed reward that never comes': [
    'suspected effect',
    bounty({ required: 4, reward: { gold: 50 } }, (quest) =>
      quest.kills < 4 ? no() : void (quest.status = 'completed'),
    ),
  ],
  'a pit with no way out': ['suspected stuck', pit(false)],
  'a gate that any item opens': ['suspected prerequisite', gate((bag) => bag.length > 0)],
  'a corpse that pays again': ['suspected double-reward', arena(false)],
  'a player who walks on at no health': ['suspected value', swamp(false)],
  'a quest that completes one short': ['suspected count', bounty({ required: 4 }, finish(3))],
  'a counter cleared by an early turn-in': [
    'suspected count',
    bounty(
      { killsNeeded: 4 },
      finish(3, (quest) => (quest.kills = 0)),
    ),
  ],
  'a count that only prose gives': ['suspected count', bounty({ text: 'Slay four rats' }, finish(3))],
  'a requirement below what the prose says': [
    'suspected count',
    bounty({ required: 3, text: 'Slay 4 rats' }, finish(3)),
  ],
  'a reward paid again': [
    'suspected double-reward',
    bounty({ required: 4 }, (quest, s) =>
      quest.kills < 4 ? no() : void [(quest.status = 'completed'), (s.gold += 50)],
    ),
  ],
  'a chest that never empties': [
    'suspected double-reward',
    toy({ gold: 0 }, { 'open chest': (s) => void (s.gold += 20) }),
  ],
  'a reward below the listed one': ['suspected effect', bounty({ required: 4, reward: { gold: 60 } }, finish(4))],
  'selling for more than the price': [
    'suspected free-loop',
    shop({}, { 'sell bread': (s) => (remove(s.hero.bag, 'bread') ? void (s.hero.coins += 5) : no()) }),
  ],
  'a charge above the listed price': ['suspected effect', shop({ store: [{ name: 'bread', price: 3 }] })],
  'a purchase that costs nothing': ['suspected effect', shop({}, { 'buy milk': (s) => void s.hero.bag.push('milk') })],
  'a refusal that takes the money': [
    'suspected refusal',
    shop({}, { 'buy cake': (s) => (s.hero.coins > 0 && s.hero.coins--, no('Sold out.')) }),
  ],
  'a text with the wrong amount': [
    'suspected text',
    shop({}, { 'tip baker': (s) => (s.hero.coins < 3 ? no() : ((s.hero.coins -= 3), 'You pay 2 coins.')) }),
  ],
  'a payment that is only told': ['suspected text', shop({}, { 'help baker': () => 'You receive 5 coins.' })],
  'a garbled text': ['suspected text', shop({}, { 'talk baker': () => 'Good day, undefined!' })],
  NaN: ['suspected value', shop({}, { gamble: (s) => void (s.hero.coins = Number.NaN) })],
  'NaN as JSON writes it': ['suspected value', toy({ gold: 3 }, { gamble: (s) => void (s.gold = null) })],
  'a purse below zero': ['suspected value', toy({ gold: 3 }, { 'buy ale': (s) => void (s.gold -= 2) })],
  'health above its maximum': ['suspected value', healer((player) => void (player.hp += 20))],
  'a bag past its capacity': [
    'suspected value',
    toy(
      { inventory: [], capacity: 3 },
      { 'gather moss': (s) => (s.inventory.length > 3 ? no() : void s.inventory.push('moss')) },
    ),
  ],
  'a bonus that stays on': ['suspected undo', gear(0)],
  'a save that drops the bag': ['suspected undo', shop({}, {}, { save: (s) => ({ hero: { ...s.hero, bag: [] } }) })],
  'a missing edge of the map': [
    'suspected position',
    field({ map: { width: 4, height: 4 } }, (x, y) => x >= -1 && x < 4 && y >= 0 && y < 4),
  ],
  'a fall through the floor': [
    'suspected position',
    toy(
      { player: { x: 0, y: 0, z: 0 } },
      { jump: (s) => void (s.player.z = -9999), walk: (s) => void (s.player.x = 1 - s.player.x) },
    ),
  ],
  'a description that gives away what is shut in': [
    'suspected text',
    study(() => 'A study, with a desk and a brass key.'),
  ],
  'a text that contradicts a flag': ['suspected text', study(() => 'The desk is open.')],
  'a door that needs no key': ['suspected prerequisite', vault(false)],
  'a menu with no way out': [
    'suspected stuck',
    toy(
      { screen: 'town' },
      { 'open map': (s) => void (s.screen = 'map'), close: () => {} },
      { offers: (s, name) => (name === 'close') === (s.screen === 'map') },
    ),
  ],
  'a price that the docs contradict': ['suspected design', inn(8), 'Resting costs 5 gold.'],
  'a price that a table contradicts': [
    'suspected design',
    shop({}),
    '| Item | Price | Sells for |\n|---|---|---|\n| Bread | 3 | 2 |\n',
  ],
  'a cure that the docs contradict': [
    'suspected design',
    healer((player) => void (player.hp = Math.min(40, player.hp + 5))),
    'A tonic restores 10 health.',
  ],
};

const HEALTHY = {
  'lamps that count once': [shrine(true)],
  'parts that all come': [scrapyard(['spring', 'gear'])],
  'a stock that the docs give': [
    toy({ hints: 3 }, { hint: (s) => (s.hints > 0 ? void s.hints-- : no()) }),
    'A player may use 3 hints.',
  ],
  'a gain that stops at its cap': [
    toy({ fame: 50 }, { advertise: (s) => (s.fame < 100 ? void (s.fame = Math.min(100, s.fame + 22)) : no()) }),
    'Advertising gives 22 fame, up to 100.',
  ],
  'a quest that counts its own beast': [hunter(['wolf'])],
  'a gem that is taken': [cellar((s) => void s.inventory.push(s.rooms.cellar.items.pop()))],
  'a recipe that takes all its parts': [bench(['wood', 'nails'])],
  'a pit that can be climbed': [pit(true)],
  'a gate that its key opens': [gate((bag) => bag.includes('key'))],
  'a foe that pays once': [arena(true)],
  'a death that ends the game': [swamp(true)],
  'a counter that counts down': [
    toy(
      { quest: { count: 3, required: 3, status: 'active' } },
      { hit: ({ quest }) => (quest.count === 0 ? no() : void (--quest.count || (quest.status = 'complete'))) },
    ),
  ],
  'a quest that is ready to begin': [
    toy(
      { quests: { a: { kills: 0, required: 2, status: 'active' }, b: { kills: 0, required: 2, status: 'locked' } } },
      {
        hit: ({ quests: { a, b } }) =>
          a.kills === 2 ? no() : void (++a.kills === 2 && [(a.status = 'complete'), (b.status = 'ready')]),
      },
    ),
  ],
  'two kinds of kill toward one total': [
    toy(
      { quest: { wolfKills: 0, bearKills: 0, required: 3, complete: false } },
      Object.fromEntries(
        ['wolf', 'bear'].map((beast) => [
          `hunt ${beast}`,
          ({ quest }) =>
            quest.complete
              ? no()
              : void [quest[`${beast}Kills`]++, (quest.complete = quest.wolfKills + quest.bearKills > 2)],
        ]),
      ),
    ),
  ],
  'any one of two objectives': [
    toy(
      { quest: { needs: 1, complete: false, parts: [0, 1].map((id) => ({ id, count: 0, required: 2 })) } },
      Object.fromEntries(
        [0, 1].map((id) => [
          `work site${'AB'[id]}`,
          ({ quest }) => (quest.complete ? no() : void (quest.complete = ++quest.parts[id].count === 2)),
        ]),
      ),
    ),
  ],
  'a mission that is done because time ran out': [
    toy(
      { mission: { kills: 0, required: 3, done: false } },
      {
        hit: ({ mission }) => void (mission.kills = 1),
        nap: ({ mission }) => ((mission.done = true), { text: 'The mission failed.', over: true }),
      },
    ),
  ],
  'a race that can be won without its kills': [
    toy(
      { kills: 0, required: 4, won: false },
      {
        'hit grunt': (s) => ((s.won = ++s.kills === 4), { over: s.won }),
        'hit boss': (s) => (s.kills++, (s.won = true), { over: true }),
      },
    ),
  ],
  'a counter cleared on turn-in': [
    bounty(
      { required: 4 },
      finish(4, (quest) => (quest.kills = 0)),
    ),
  ],
  'a counter cleared by the last kill': [
    bounty(
      { required: 4 },
      () => no(),
      (quest) => void (++quest.kills === 4 && Object.assign(quest, { kills: 0, status: 'complete' })),
    ),
  ],
  'an optional objective': [
    bounty({ required: 4, objectives: [{ id: 'x', optional: true, count: 0, required: 2 }] }, finish(4)),
  ],
  'a quest with a limit on turns': [bounty({ required: 4, turns: 2, turnLimit: 30, rewardGold: 50 }, finish(4))],
  'a quest that is settled another way': [
    bounty(
      { required: 4, resolution: null },
      finish(1, (quest) => (quest.resolution = 'bribed')),
    ),
  ],
  'a level won without all its coins': [
    toy(
      { level: { collected: 0, total: 5, complete: false } },
      { grab: (s) => void (s.level.collected = 1), exit: (s) => void (s.level.complete = true) },
    ),
  ],
  'a game lost below its target score': [
    toy(
      { score: 0, target: 9, status: 'playing' },
      { hit: (s) => void (s.score = 1), quit: (s) => ((s.status = 'finished'), { over: true }) },
    ),
  ],
  'a shop with a spread': [shop({ store: [{ name: 'bread', price: 4 }] })],
  'a discount': [shop({ store: [{ name: 'bread', price: 5 }], guildDiscount: 0.2 })],
  'crafting for a profit': [
    shop(
      {},
      {
        'craft toast': (s) => (remove(s.hero.bag, 'bread') ? void s.hero.bag.push('toast') : no()),
        'sell toast': (s) => (remove(s.hero.bag, 'toast') ? void (s.hero.coins += 9) : no()),
      },
    ),
  ],
  farming: [
    shop(
      {},
      {
        fish: (s) => (s.hero.bag.push('carp'), 'You get 1 carp.'),
        work: (s) => ((s.hero.coins += 5), 'You earn 5 coins.'),
      },
    ),
  ],
  'a daily reward': [
    toy(
      { day: 1, gold: 0, daily: { claimed: false } },
      {
        'claim daily': (s) => (s.daily.claimed ? no() : void [(s.daily.claimed = true), (s.gold += 10)]),
        sleep: (s) => void [s.day++, (s.daily.claimed = false)],
      },
    ),
  ],
  'a turn and hunger that move on refusals': [
    toy(
      { turn: 0, food: 900 },
      Object.fromEntries(
        ['dig', 'fly', 'swim'].map((name) => [name, (s) => (s.turn++, s.food--, name === 'dig' ? 'Dug.' : no())]),
      ),
    ),
  ],
  overheal: [healer((player) => ((player.hp += 20), 'The tonic can overheal you.'))],
  'a cure that stops at the maximum': [
    healer((player) => ((player.hp = Math.min(40, player.hp + 25)), 'You recover 25 HP.')),
    'A tonic restores 25 health.',
  ],
  'null for no target': [
    toy(
      { player: { target: 7, hp: 5 } },
      { clear: (s) => void (s.player.target = null), aim: (s) => void (s.player.target = 3) },
    ),
  ],
  'negative coordinates': [field({ map: { width: 6, height: 6 } }, (x, y) => Math.abs(x) <= 3 && Math.abs(y) <= 3)],
  'an endless plain': [field({}, () => true)],
  debt: [toy({ gold: 3, debtLimit: 10 }, { 'buy ale': (s) => (s.gold < -8 ? no() : void (s.gold -= 2)) })],
  'gear that comes off again': [gear(3)],
  'an offer that is not a payment': [shop({}, { 'talk baker': () => 'The baker will pay 10 coins for flour.' })],
  'a desk that keeps its secret': [study(() => 'A study, with a desk.')],
  'a door with a lock': [vault(true)],
  'a game that ends without saying over': [
    toy({ won: false }, { finish: (s) => void (s.won = true) }, { offers: (s) => !s.won }),
  ],
  'a game that throws on what it did not offer': [
    toy(
      { lit: false },
      {
        light: (s) => {
          if (s.lit) throw new Error('illegal move');
          s.lit = true;
        },
        douse: (s) => {
          if (!s.lit) throw new Error('illegal move');
          s.lit = false;
        },
      },
      { offers: (s, name) => (name === 'douse') === s.lit },
    ),
  ],
  'a game that trusts its menu': [
    toy(
      { gold: 5, inventory: [] },
      { 'buy ale': (s) => void [(s.gold -= 2), s.inventory.push('ale')], wait: () => {}, work: (s) => void s.gold++ },
      {
        offers: (s, name) => name !== 'buy ale' || s.gold >= 2,
        always: { solvent: (s) => s.gold >= 0 },
      },
    ),
  ],
  'prices as the docs give them': [shop({}), '| Item | Price | Sells for |\n|---|---|---|\n| Bread | 4 | 2 |\n'],
};

describe('a hunt with no settings', () => {
  test.each(Object.entries(FAULTY))('reports %s, once', async (_, [expected, game, docs]) => {
    const run = await hunted(game, { docs });
    expect(said(run), run.findings.map(({ title }) => title).join('; ')).toEqual([expected]);
  });

  test.each(Object.entries(HEALTHY))('is quiet about %s', async (_, [game, docs]) => {
    const run = await hunted(game, { docs });
    expect(run.findings.map(({ title }) => title)).toEqual([]);
    expect(run.usage.actions).toBeGreaterThan(0);
  });

  test('reads no docs in player mode', async () => {
    expect(said(await hunted(inn(8), { docs: 'Resting costs 5 gold.', mode: 'player' }))).toEqual([]);
  });
});
