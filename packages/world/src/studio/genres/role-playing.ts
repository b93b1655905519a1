import { add, is, need, of, set } from '../rules/phrases.ts';
import { capital, type Genre, type Named, type Workshop } from './workshop.ts';

const [AT, HP, GOLD, XP, LEVEL] = ['hero.location', 'hero.hp', 'hero.gold', 'hero.xp', 'hero.level'];
const FULL = { max: of('hero.maxHp') };

export const rolePlaying: Genre = {
  name: 'role-playing',
  concepts: [
    { title: 'Embers of the March', premise: 'The border forts are silent, and the village has only you.' },
    { title: 'A Sword for Hire', premise: 'Work is scarce, and monsters are not.' },
    { title: 'The Ninth Squire', premise: 'Eight went before you. None came back.' },
    { title: 'Saltwind Saga', premise: 'Something has come ashore and made itself at home.' },
    { title: 'Oath of Thorns', premise: 'You swore to clear the old road before winter.' },
  ],
  features: {
    potions: 'healing potions to buy, sell and drink',
    smithy: 'a weapon to buy, equip and unequip',
    magic: 'a spell that costs mana',
    bank: 'a bank for gold',
    herbs: 'a gathering quest',
    poison: 'a poison that hurts on the road, and its cure',
  },
  cast: {
    town: { count: 1, pool: 'Millbrook,Oakhaven,Dunmere,Larkfield,Stonewick' },
    wild: { count: 3, pool: 'forest,marsh,quarry,barrow,ravine,moor,ruins,caves' },
    monster: { count: 2, pool: 'goblin,boar,skeleton,bandit,spider,ghoul,kobold' },
    boss: { count: 1, pool: 'troll,wyvern,lich,ogre,basilisk' },
    patron: { count: 1, pool: 'mayor,captain,elder,abbess' },
    weapon: { count: 1, pool: 'longsword,war axe,halberd,rapier' },
    spell: { count: 1, pool: 'firebolt,frost lance,smite' },
  },
  build(shop) {
    const town = shop.name('town');
    const [maxHp, attack] = [shop.number('starting hp', 28, 40), shop.number('starting attack', 4, 6)];
    shop.put('hero', {
      location: town.id,
      hp: maxHp,
      maxHp,
      attack,
      gold: shop.number('starting gold', 15, 30),
      xp: 0,
      level: 1,
    });
    const gate = 2;
    for (const place of [town, ...shop.names('wild')]) {
      const lair = place.id === shop.name('wild', 2).id;
      shop.move(
        { kind: 'travel', to: place.id },
        {
          when: [is(AT, '!=', place.id)],
          needs: lair ? [need(is(LEVEL, '>=', gate), `You must be level ${gate} to brave the ${place.name}.`)] : [],
          effects: [set(AT, place.id)],
          say: `You arrive at ${place === town ? '' : 'the '}${place.name}.`,
        },
      );
    }
    // Before the monsters' own rules, which bring a slain one back.
    const prey = shop.name('monster');
    const kills = shop.number('kills wanted', 2, 4);
    quest(shop, 'cull', `Slay ${kills} ${prey.name}s`, kills);
    shop.reaction(`counting ${prey.name} kills`, ['attack', 'cast'], {
      when: [is(`monsters.${prey.id}.hp`, '<=', 0), is('quests.cull.status', 'active')],
      effects: [add('quests.cull.progress', 1, { max: kills })],
    });
    const foes = [...shop.names('monster'), shop.name('boss')].map((foe, index) => monster(shop, foe, index));
    shop.write(
      'Combat',
      `An attack takes the hero's attack value off the monster's HP. If the monster survives, it strikes back for its damage. A slain monster pays its gold and XP, and another takes its place, except for the ${shop.name('boss').name}.`,
      `The hero strikes first, for as much as the attack stat, and a surviving monster answers. Kills yield the gold and XP listed below. Ordinary monsters respawn at full health; the ${shop.name('boss').name} does not.`,
    );
    shop.table('Combat', foes);
    const [xpNeeded, hpGain] = [shop.number('xp a level', 4, 6) * 5, shop.number('hp a level', 4, 8)];
    shop.reaction('levelling up', ['attack', 'cast', 'turnIn'], {
      when: [is(XP, '>=', xpNeeded)],
      effects: [add(XP, -xpNeeded), add(LEVEL, 1), add('hero.maxHp', hpGain), add('hero.attack', 1)],
      say: `You reach level {${LEVEL}}!`,
    });
    shop.write(
      'The hero',
      `Every ${xpNeeded} XP are exchanged for a level, which adds ${hpGain} max HP and 1 attack. The ${shop.name('wild', 2).name} requires level ${gate}.`,
      `On reaching ${xpNeeded} XP the hero spends them and levels up: +${hpGain} max HP, +1 attack. Heroes below level ${gate} are turned away from the ${shop.name('wild', 2).name}.`,
    );
    const inTown = is(AT, town.id);
    const bed = shop.number('price of a bed', 3, 7);
    const rested = [set(HP, of('hero.maxHp')), ...(shop.has('magic') ? [set('hero.mana', of('hero.maxMana'))] : [])];
    shop.move(
      { kind: 'rest' },
      {
        when: [inTown],
        needs: [afford(bed)],
        effects: [add(GOLD, -bed), ...rested],
        say: `You pay ${bed} gold and wake refreshed.`,
      },
    );
    shop.write(
      town.name,
      `A night at the inn costs ${bed} gold and restores all HP.`,
      `Resting heals the hero completely, for ${bed} gold.`,
    );
    shop.write(town.name, 'Nothing is sold on credit.', 'The hero cannot spend gold that is not in the purse.');
    for (const [feature, addTo] of Object.entries({ potions, smithy, bank, herbs, poison }))
      if (shop.has(feature)) addTo(shop);
    if (shop.has('magic')) magic(shop);
    shop.put('saga.outcome', 'unfinished');
    shop.reaction('dying', 'any', {
      when: [is(HP, '<=', 0)],
      effects: [set('saga.outcome', 'fallen')],
      say: 'You fall, and do not rise.',
    });
    shop.write(
      'The hero',
      `The saga is won by killing the ${shop.name('boss').name}, and lost when HP reaches 0.`,
      `At 0 HP the hero dies and the game ends. Defeating the ${shop.name('boss').name} wins it.`,
    );
    shop.task(`reach level ${gate}`, is(LEVEL, '>=', gate));
    shop.task(`defeat the ${shop.name('boss').name}`, is('saga.outcome', 'victory'));
    shop.end({
      won: [is('saga.outcome', 'victory')],
      lost: [is('saga.outcome', 'fallen')],
      intro: `Your tale begins in ${town.name}.`,
    });
  },
};

const afford = (price: number): ReturnType<typeof need> => need(is(GOLD, '>=', price), `You need ${price} gold.`);
const townOf = (shop: Workshop): ReturnType<typeof is> => is(AT, shop.name('town').id);

function monster(shop: Workshop, { id, name }: Named, rank: number): Record<string, string | number> {
  const home = shop.name('wild', rank);
  const life = `monsters.${id}.hp`;
  const hp = shop.number(`${name} hp`, 7, 11) + rank ** 2 * 6;
  const damage = shop.number(`${name} damage`, 2, 3) + rank * 2;
  const [gold, xp] = [shop.number(`${name} gold`, 5, 9) * (rank + 1), shop.number(`${name} xp`, 5, 8) + rank * 4];
  const here = is(AT, home.id);
  shop.put(`monsters.${id}`, { hp, maxHp: hp, habitat: home.id });
  shop.move(
    { kind: 'attack', target: id },
    {
      when: [here],
      effects: [add(life, of('hero.attack', -1), { min: 0 })],
      say: `You strike the ${name} for {hero.attack} damage.`,
    },
  );
  shop.reaction(`the ${name}'s blow`, ['attack', 'cast'], {
    when: [here, is(life, '>', 0)],
    effects: [add(HP, -damage, { min: 0 })],
    say: `The ${name} hits you for ${damage} damage.`,
  });
  shop.reaction(`slaying the ${name}`, ['attack', 'cast'], {
    when: [here, is(life, '<=', 0)],
    effects: [add(GOLD, gold), add(XP, xp), rank === 2 ? set('saga.outcome', 'victory') : set(life, hp)],
    say: `The ${name} dies. You gain ${gold} gold and ${xp} XP.`,
  });
  return { Monster: capital(name), Found: home.name, HP: hp, Damage: damage, Gold: gold, XP: xp };
}

function quest(shop: Workshop, id: string, objective: string, required: number): void {
  const [status, patron] = [`quests.${id}.status`, shop.name('patron')];
  const [gold, xp] = [shop.number(`${id} gold`, 4, 9) * 5, shop.number(`${id} xp`, 6, 12)];
  shop.put(`quests.${id}`, { objective, status: 'offered', progress: 0, required });
  shop.move(
    { kind: 'accept', quest: id },
    {
      when: [townOf(shop), is(status, 'offered')],
      effects: [set(status, 'active')],
      say: `The ${patron.name} nods. "${objective}, and ${gold} gold is yours."`,
    },
  );
  shop.move(
    { kind: 'turnIn', quest: id },
    {
      when: [townOf(shop), is(status, 'active')],
      needs: [
        need(is(`quests.${id}.progress`, '>=', required), `"That is only {quests.${id}.progress} of ${required}."`),
      ],
      effects: [set(status, 'done'), add(GOLD, gold), add(XP, xp)],
      say: `The ${patron.name} pays you ${gold} gold, and you gain ${xp} XP.`,
    },
  );
  shop.write(
    'Quests',
    `**${capital(id)}.** ${objective} for the ${patron.name}. Only what is done after accepting counts. The reward, paid once, is ${gold} gold and ${xp} XP.`,
    `The ${patron.name} offers "${id}": ${objective.toLowerCase()}, then report back for ${gold} gold and ${xp} XP. Progress starts when the quest is accepted, and it cannot be repeated.`,
  );
  shop.task(`${objective.toLowerCase()} for the ${patron.name}`, is(status, 'done'));
}

function potions(shop: Workshop): void {
  const [price, heal] = [shop.number('potion price', 6, 12), shop.number('potion strength', 10, 18)];
  const resale = Math.floor(price / 2);
  const owned = need(is('bag.potion', '>=', 1), 'You have no potion.');
  shop.put('bag.potion', 1);
  shop.move(
    { kind: 'buy', item: 'potion' },
    {
      when: [townOf(shop)],
      needs: [afford(price)],
      effects: [add(GOLD, -price), add('bag.potion', 1)],
      say: `You buy a potion for ${price} gold.`,
    },
  );
  shop.move(
    { kind: 'sell', item: 'potion' },
    {
      when: [townOf(shop)],
      needs: [owned],
      effects: [add('bag.potion', -1), add(GOLD, resale)],
      say: `You sell a potion for ${resale} gold.`,
    },
  );
  shop.move(
    { kind: 'drink', item: 'potion' },
    {
      needs: [owned],
      effects: [add('bag.potion', -1), add(HP, heal, FULL)],
      say: `You drain the potion. HP: {${HP}}/{hero.maxHp}.`,
    },
  );
  shop.write(
    'Items',
    `A potion costs ${price} gold and sells for ${resale}. Drinking one restores ${heal} HP, up to the maximum.`,
    `Potions heal ${heal} HP but cannot overheal. The shop asks ${price} gold for one and pays ${resale} gold to take it back.`,
  );
}

function smithy(shop: Workshop): void {
  const { id, name } = shop.name('weapon');
  const [price, bonus] = [shop.number('weapon price', 25, 40), shop.number('weapon bonus', 2, 4)];
  shop.put(`bag.${id}`, 0);
  shop.put('hero.weapon', 'none');
  shop.move(
    { kind: 'buy', item: id },
    {
      when: [townOf(shop)],
      needs: [afford(price)],
      effects: [add(GOLD, -price), add(`bag.${id}`, 1)],
      say: `The smith hands over a ${name} for ${price} gold.`,
    },
  );
  shop.move(
    { kind: 'equip', item: id },
    {
      when: [is(`bag.${id}`, '>=', 1), is('hero.weapon', 'none')],
      effects: [add(`bag.${id}`, -1), set('hero.weapon', id), add('hero.attack', bonus)],
      say: `You heft the ${name}: +${bonus} attack.`,
    },
  );
  shop.move(
    { kind: 'unequip', item: id },
    {
      when: [is('hero.weapon', id)],
      effects: [add(`bag.${id}`, 1), set('hero.weapon', 'none'), add('hero.attack', -bonus)],
      say: `You stow the ${name}.`,
    },
  );
  shop.write(
    'Items',
    `The ${name} (${price} gold) gives +${bonus} attack for as long as it is equipped.`,
    `The smith sells a ${name} for ${price} gold. Equipping it takes it from the bag and raises attack by ${bonus}; unequipping undoes both.`,
  );
}

function magic(shop: Workshop): void {
  const spell = shop.name('spell');
  const [mana, cost, damage] = [
    shop.number('mana', 10, 14),
    shop.number('spell cost', 3, 5),
    shop.number('spell damage', 8, 11),
  ];
  shop.put('hero.mana', mana);
  shop.put('hero.maxMana', mana);
  [...shop.names('monster'), shop.name('boss')].forEach(({ id, name }, rank) => {
    shop.move(
      { kind: 'cast', spell: spell.id, target: id },
      {
        when: [is(AT, shop.name('wild', rank).id)],
        needs: [need(is('hero.mana', '>=', cost), 'Your mana is spent.')],
        effects: [add('hero.mana', -cost), add(`monsters.${id}.hp`, -damage, { min: 0 })],
        say: `Your ${spell.name} sears the ${name} for ${damage} damage.`,
      },
    );
  });
  shop.write(
    'Combat',
    `Casting ${spell.name} costs ${cost} mana and deals ${damage} damage. Mana returns with rest.`,
    `${capital(spell.name)}: ${damage} damage for ${cost} mana. The inn refills mana.`,
  );
}

function bank(shop: Workshop): void {
  const sum = shop.number('banked at a time', 1, 3) * 5;
  shop.put('bank.balance', 0);
  shop.move(
    { kind: 'deposit' },
    {
      when: [townOf(shop)],
      needs: [afford(sum)],
      effects: [add(GOLD, -sum), add('bank.balance', sum)],
      say: `You deposit ${sum} gold.`,
    },
  );
  shop.move(
    { kind: 'withdraw' },
    {
      when: [townOf(shop)],
      needs: [need(is('bank.balance', '>=', sum), 'Your account is empty.')],
      effects: [add('bank.balance', -sum), add(GOLD, sum)],
      say: `You withdraw ${sum} gold.`,
    },
  );
  shop.write(
    shop.name('town').name,
    `The bank moves ${sum} gold at a time between purse and account, with no fee, interest or overdraft.`,
    `Deposits and withdrawals are ${sum} gold each, and never change the hero's total wealth.`,
  );
}

function herbs(shop: Workshop): void {
  const [wanted, place] = [shop.number('herbs wanted', 3, 5), shop.name('wild', 1)];
  quest(shop, 'remedy', `Gather ${wanted} herbs`, wanted);
  shop.move(
    { kind: 'gather', item: 'herb' },
    {
      when: [is(AT, place.id), is('quests.remedy.status', 'active')],
      needs: [need(is('quests.remedy.progress', '<', wanted), 'You have all you need.')],
      effects: [add('quests.remedy.progress', 1)],
      say: `You pick a herb ({quests.remedy.progress}/${wanted}).`,
    },
  );
  shop.write(
    'Quests',
    `Herbs grow in the ${place.name}, and are picked one at a time.`,
    `Each gathering in the ${place.name} yields one herb.`,
  );
}

function poison(shop: Workshop): void {
  const [foe, harm, fee] = [
    shop.name('monster', 1),
    shop.number('poison damage', 1, 3),
    shop.number('price of a cure', 3, 6),
  ];
  shop.put('hero.poisoned', false);
  shop.reaction('being poisoned', [`attack ${foe.id}`], {
    when: [is('hero.poisoned', false)],
    effects: [set('hero.poisoned', true)],
    say: 'You are poisoned!',
  });
  shop.reaction('the poison working', ['travel'], {
    when: [is('hero.poisoned', true)],
    effects: [add(HP, -harm, { min: 0 })],
    say: `Poison costs you ${harm} HP.`,
  });
  shop.move(
    { kind: 'cure' },
    {
      when: [townOf(shop), is('hero.poisoned', true)],
      needs: [afford(fee)],
      effects: [add(GOLD, -fee), set('hero.poisoned', false)],
      say: `The healer draws the poison for ${fee} gold.`,
    },
  );
  shop.write(
    'Combat',
    `Attacking a ${foe.name} poisons the hero, who then loses ${harm} HP on every journey until cured in town for ${fee} gold.`,
    `Melee with the ${foe.name} causes poison: ${harm} HP per trip. The healer's cure costs ${fee} gold.`,
  );
}
