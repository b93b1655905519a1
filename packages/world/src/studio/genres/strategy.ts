import type { Effect, Need } from '../rules/blueprint.ts';
import { add, is, need, of, set } from '../rules/phrases.ts';
import { capital, type Genre, type Workshop } from './workshop.ts';

type Price = Record<string, number>;

const [ORDERS, TURN, TROOPS] = ['council.orders', 'council.turn', 'army.troops'];
const stock = (resource: string): string => `stockpile.${resource}`;
const priceText = (price: Price): string =>
  Object.entries(price)
    .map(([what, amount]) => `${amount} ${what}`)
    .join(' and ');

/** Every command takes one of the turn's orders, besides its price. */
function command(price: Price, needs: Need[], effects: Effect[]): { needs: Need[]; effects: Effect[] } {
  const costs = Object.entries(price);
  return {
    needs: [
      need(is(ORDERS, '>=', 1), 'No orders remain this turn.'),
      ...needs,
      ...costs.map(([what, amount]) =>
        need(is(stock(what), '>=', amount), `Insufficient ${what}: ${amount} required.`),
      ),
    ],
    effects: [add(ORDERS, -1), ...costs.map(([what, amount]) => add(stock(what), -amount)), ...effects],
  };
}

export const strategy: Genre = {
  name: 'strategy',
  concepts: [
    { title: 'Three Banners', premise: 'The old king is dead, and three provinces have opinions.' },
    { title: 'River Lords', premise: 'Whoever holds the fords holds the valley.' },
    { title: 'The Long Frontier', premise: 'A young colony must grow or be swallowed.' },
    { title: 'Granary and Garrison', premise: 'Armies march on what the fields can spare.' },
    { title: 'Crown of Reeds', premise: 'The delta has never had one ruler. Yet.' },
  ],
  features: {
    market: 'trading one resource for another',
    research: 'a technology that takes turns and raises income',
    raids: 'raiders who come on a schedule, and walls against them',
    upkeep: 'troops that eat, and can be disbanded',
    demolition: 'pulling buildings down for a refund',
    tribute: 'taxes that breed unrest',
  },
  cast: {
    food: { count: 1, pool: 'grain,rice,fish,barley' },
    material: { count: 1, pool: 'timber,stone,clay,iron' },
    farm: { count: 1, pool: 'farm,croft,plantation' },
    works: { count: 1, pool: 'camp,yard,foundry' },
    unit: { count: 1, pool: 'spearmen,archers,lancers,militia' },
    province: { count: 3, pool: 'Eastmark,Highfell,Corvane,Tessaly,Northreach,Ostrava,Vellmoor' },
    technology: { count: 1, pool: 'irrigation,crop rotation,surveying' },
  },
  build(shop) {
    const [food, material, unit] = [shop.name('food').id, shop.name('material').id, shop.name('unit')];
    const [orders, store] = [shop.number('orders a turn', 2, 3), shop.number('storage', 8, 12) * 10];
    shop.put('council', { turn: 1, orders, provincesHeld: 0, result: 'undecided' });
    shop.put('stockpile', {
      [food]: shop.number('starting food', 15, 25),
      [material]: shop.number('starting material', 20, 30),
    });
    shop.put('army', { troops: 0, capacity: 0 });
    shop.move({ kind: 'endTurn' }, { effects: [add(TURN, 1), set(ORDERS, orders)], say: `Turn {${TURN}} begins.` });
    shop.write(
      'Turns',
      `The council issues ${orders} orders a turn. Every command uses one, and ending the turn restores them. No resource can go negative, and income stops at the storage limit of ${store}.`,
      `Each command takes 1 order, of ${orders} per turn; unused orders are lost. A command that cannot be paid for is refused and costs nothing. Stores hold at most ${store} of anything.`,
    );
    const beds = shop.number('troops a barracks', 4, 6);
    const buildings = [
      { ...shop.name('farm'), yields: food },
      { ...shop.name('works'), yields: material },
      { id: 'barracks', name: 'barracks', yields: undefined },
    ].map(({ id, name, yields }) => {
      const count = `buildings.${id}`;
      const price = {
        [material]: shop.number(`${name} price`, 8, 16),
        ...(!yields && { [food]: shop.number('barracks food', 4, 9) }),
      };
      const [limit, output] = [shop.number(`${name} limit`, 3, 4), yields ? shop.number(`${name} output`, 3, 6) : 0];
      const housing = (sign: number): Effect[] => (yields ? [] : [add('army.capacity', sign * beds)]);
      shop.put(count, yields ? 1 : 0);
      shop.move(
        { kind: 'build', structure: id },
        {
          ...command(
            price,
            [need(is(count, '<', limit), `There is no site for another ${name}.`)],
            [add(count, 1), ...housing(1)],
          ),
          say: `${capital(name)} completed at a cost of ${priceText(price)}.`,
        },
      );
      if (yields)
        shop.reaction(`${name} income`, ['endTurn'], {
          effects: [add(stock(yields), of(count, output), { max: store })],
          say: `${capital(yields)} in store: {${stock(yields)}}.`,
        });
      if (yields && shop.has('demolition')) {
        const refund = Math.floor((price[material] as number) / 2);
        shop.move(
          { kind: 'demolish', structure: id },
          {
            ...command(
              {},
              [need(is(count, '>=', 2), `The last ${name} must stand.`)],
              [add(count, -1), add(stock(material), refund, { max: store })],
            ),
            say: `${capital(name)} razed; ${refund} ${material} salvaged.`,
          },
        );
        shop.write(
          'Demolition',
          `Demolishing a ${name} returns ${refund} ${material}. The last one cannot be demolished.`,
          `Any ${name} but the last may be razed, for a refund of ${refund} ${material}.`,
        );
      }
      return {
        Building: capital(name),
        Cost: priceText(price),
        Limit: limit,
        Effect: yields ? `+${output} ${yields} per turn` : `houses ${beds} troops`,
      };
    });
    shop.table('Buildings', buildings);
    const [levy, wage] = [2, { [food]: shop.number('price of a levy', 5, 9) }];
    shop.move(
      { kind: 'recruit', unit: unit.id },
      {
        ...command(
          wage,
          [need(is(TROOPS, '<=', of('army.capacity', 1, -levy)), 'The barracks have no room.')],
          [add(TROOPS, levy)],
        ),
        say: `${levy} ${unit.name} mustered. Troops: {${TROOPS}}/{army.capacity}.`,
      },
    );
    shop.write(
      'Army',
      `Recruiting adds ${levy} troops for ${priceText(wage)}. Troops can never exceed the capacity of the barracks.`,
      `${capital(unit.name)} come in pairs, at ${priceText(wage)} a pair, provided that the barracks have room for both.`,
    );
    conquest(shop, material, store);
    for (const [feature, addTo] of Object.entries({ market, research, raids, upkeep, tribute })) {
      if (shop.has(feature)) addTo(shop, food, material, store);
    }
    shop.task('build a barracks', is('buildings.barracks', '>=', 1));
    shop.task('hold 3 provinces', is('council.result', 'unified'));
    shop.end({ won: [is('council.result', 'unified')], intro: 'The council awaits your orders.' });
  },
};

function conquest(shop: Workshop, material: string, store: number): void {
  const provinces = shop.names('province');
  const rows = provinces.map(({ id, name }, rank) => {
    const [garrison, losses, plunder] = [
      shop.number(`${name} garrison`, 2, 4) + rank * 2,
      rank + 1,
      shop.number(`${name} plunder`, 8, 20),
    ];
    const [owner, previous] = [`provinces.${id}.owner`, provinces[rank - 1]];
    const road = previous
      ? [need(is(`provinces.${previous.id}.owner`, 'player'), `The road runs through ${previous.name}.`)]
      : [];
    shop.put(`provinces.${id}`, { owner: 'rival', garrison });
    shop.move(
      { kind: 'invade', province: id },
      {
        when: [is(owner, 'rival')],
        ...command(
          {},
          [...road, need(is(TROOPS, '>=', garrison), `The generals want ${garrison} troops for ${name}.`)],
          [
            set(owner, 'player'),
            add(TROOPS, -losses),
            add(stock(material), plunder, { max: store }),
            add('council.provincesHeld', 1),
          ],
        ),
        say: `${name} falls. Losses: ${losses} troops. Plunder: ${plunder} ${material}.`,
      },
    );
    return {
      Province: name,
      'Troops needed': garrison,
      Losses: losses,
      Plunder: `${plunder} ${material}`,
      Requires: previous?.name ?? 'nothing',
    };
  });
  shop.reaction('victory', ['invade'], {
    when: [is('council.provincesHeld', '>=', 3)],
    effects: [set('council.result', 'unified')],
    say: 'The realm is one.',
  });
  shop.write(
    'Conquest',
    'Provinces must be taken in order, each once. Holding all 3 wins the game.',
    'The campaign is won when all three provinces are yours. Each can be invaded only after the one before it has fallen.',
  );
  shop.table('Conquest', rows);
}

function market(shop: Workshop, food: string, material: string, store: number): void {
  const [paid, got] = [shop.number('market lot', 6, 8), shop.number('market return', 3, 5)];
  for (const [give, get] of [[food, material] as const, [material, food] as const]) {
    shop.move(
      { kind: 'trade', give, get },
      {
        ...command({ [give]: paid }, [], [add(stock(get), got, { max: store })]),
        say: `Caravans exchange ${paid} ${give} for ${got} ${get}.`,
      },
    );
  }
  shop.write(
    'Economy',
    `The market takes ${paid} of either resource and returns ${got} of the other.`,
    `Trading is lossy in both directions: ${paid} ${food} buy ${got} ${material}, and ${paid} ${material} buy ${got} ${food}.`,
  );
}

function research(shop: Workshop, food: string, material: string, store: number): void {
  const { id, name } = shop.name('technology');
  const [price, turns, bonus] = [
    { [material]: shop.number('research price', 10, 18) },
    shop.number('research turns', 2, 4),
    shop.number('research bonus', 2, 5),
  ];
  const [stage, left] = [`research.${id}.stage`, `research.${id}.turnsLeft`];
  shop.put(`research.${id}`, { stage: 'unknown', turnsLeft: turns });
  shop.move(
    { kind: 'research', topic: id },
    {
      when: [is(stage, 'unknown')],
      ...command(price, [], [set(stage, 'studying')]),
      say: `Scholars take up ${name}, for ${priceText(price)}.`,
    },
  );
  shop.reaction(`the ${name} bonus`, ['endTurn'], {
    when: [is(stage, 'known')],
    effects: [add(stock(food), bonus, { max: store })],
  });
  shop.reaction('study', ['endTurn'], { when: [is(stage, 'studying')], effects: [add(left, -1)] });
  shop.reaction('discovery', ['endTurn'], {
    when: [is(stage, 'studying'), is(left, '<=', 0)],
    effects: [set(stage, 'known')],
    say: `${capital(name)} is mastered.`,
  });
  shop.write(
    'Economy',
    `Researching ${name} costs ${priceText(price)} and takes ${turns} turns. From the turn after, it brings ${bonus} extra ${food} a turn.`,
    `${capital(name)} (${priceText(price)}, ${turns} turns of study) adds ${bonus} ${food} to each later turn's income.`,
  );
}

function raids(shop: Workshop, food: string, material: string): void {
  const [every, loot, price] = [
    shop.number('turns between raids', 3, 5),
    shop.number('raid loot', 5, 9),
    { [material]: shop.number('wall price', 12, 20) },
  ];
  const due = is('frontier.raidIn', '<=', 0);
  shop.put('frontier', { raidIn: every, walled: false });
  shop.move(
    { kind: 'fortify' },
    {
      when: [is('frontier.walled', false)],
      ...command(price, [], [set('frontier.walled', true)]),
      say: `Walls raised for ${priceText(price)}.`,
    },
  );
  shop.reaction('raiders nearing', ['endTurn'], { effects: [add('frontier.raidIn', -1)] });
  shop.reaction('a raid', ['endTurn'], {
    when: [due, is('frontier.walled', false)],
    effects: [add(stock(food), -loot, { min: 0 }), set('frontier.raidIn', every)],
    say: `Raiders carry off up to ${loot} ${food}.`,
  });
  shop.reaction('a raid repelled', ['endTurn'], {
    when: [due, is('frontier.walled', true)],
    effects: [set('frontier.raidIn', every)],
    say: 'Raiders break on the walls.',
  });
  shop.write(
    'Raids',
    `Every ${every} turns raiders steal ${loot} ${food}, or all there is. Fortifying, for ${priceText(price)}, stops the thefts for good.`,
    `Unless the frontier is walled (${priceText(price)}), a raid takes up to ${loot} ${food} once in ${every} turns.`,
  );
}

function upkeep(shop: Workshop, food: string): void {
  shop.reaction('feeding the army', ['endTurn'], {
    when: [is(TROOPS, '>', 0)],
    effects: [add(stock(food), of(TROOPS, -1), { min: 0 })],
    say: `The army eats {${TROOPS}} ${food}.`,
  });
  shop.move(
    { kind: 'disband' },
    {
      ...command({}, [need(is(TROOPS, '>=', 1), 'There is nobody to send home.')], [add(TROOPS, -1)]),
      say: 'One soldier goes home.',
    },
  );
  shop.write(
    'Army',
    `Each soldier eats 1 ${food} at the end of the turn, while there is any. Disbanding sends one soldier home, with no refund.`,
    `Upkeep is one ${food} per troop per turn. Troops can be disbanded one at a time.`,
  );
}

function tribute(shop: Workshop, _food: string, material: string, store: number): void {
  const [take, anger, limit] = [shop.number('tax', 4, 8), 2, shop.number('unrest limit', 4, 6)];
  shop.put('council.unrest', 0);
  shop.move(
    { kind: 'tax' },
    {
      ...command(
        {},
        [need(is('council.unrest', '<', limit), 'The people refuse to pay.')],
        [add(stock(material), take, { max: store }), add('council.unrest', anger)],
      ),
      say: `Collectors bring in ${take} ${material}. Unrest: {council.unrest}.`,
    },
  );
  shop.reaction('tempers cooling', ['endTurn'], { effects: [add('council.unrest', -1, { min: 0 })] });
  shop.write(
    'Economy',
    `A tax yields ${take} ${material} and raises unrest by ${anger}. At ${limit} unrest or more, nobody pays. Unrest falls by 1 each turn, to a minimum of 0.`,
    `Taxing: +${take} ${material}, +${anger} unrest, allowed only while unrest is below ${limit}. One point of unrest fades per turn.`,
  );
}
