import type { Need } from '../rules/blueprint.ts';
import { add, is, need, of, set } from '../rules/phrases.ts';
import { capital, type Genre, type Workshop } from './workshop.ts';

const [CASH, FAME, HOUR] = ['business.books.cash', 'business.reputation', 'clock.hour'];
const [OPENS, CLOSES] = [8, 18];
const WORK = ['order', 'start', 'collect', 'serve', 'wait', 'service', 'advertise'];
const OPEN = need(is(HOUR, '<', CLOSES), 'It is closing time.');
const canPay = (sum: number): Need => need(is(CASH, '>=', sum), `Payment of $${sum} declined.`);

export const simulation: Genre = {
  name: 'simulation',
  concepts: [
    { title: 'Corner Shop Days', premise: 'You have a lease, an apron and very little cash.' },
    { title: 'Rise and Shine', premise: 'The high street has room for one more kitchen.' },
    { title: 'Small Batch', premise: 'Everything here is made by hand, mostly yours.' },
    { title: 'Market Hall Stall', premise: 'Stall fourteen is yours if you can make it pay.' },
    { title: 'Open Till Six', premise: 'The last owner left the machines and the regulars.' },
  ],
  features: {
    wear: 'a machine that wears out and needs service',
    credit: 'a loan with daily interest',
    spoilage: 'goods that go stale overnight',
    advertising: 'paid advertising',
    fatigue: 'an owner who tires',
    staff: 'an assistant with a wage',
  },
  cast: {
    supply: { count: 2, pool: 'flour,cocoa,butter,honey,almonds,cream,apples' },
    product: { count: 2, pool: 'tart,bun,waffle,biscuit,muffin,truffle' },
    machine: { count: 1, pool: 'oven,griddle,range' },
  },
  build(shop) {
    const machine = shop.name('machine');
    const [job, timer] = [`equipment.${machine.id}.job`, `equipment.${machine.id}.hoursLeft`];
    const [cash, rent, shelf] = [
      shop.number('starting cash', 8, 12) * 10,
      shop.number('rent', 8, 15),
      shop.number('pantry space', 9, 12),
    ];
    shop.put('clock', { day: 1, hour: OPENS });
    shop.put('business', { books: { cash, unitsSold: 0 }, reputation: 50, licence: 'provisional' });
    shop.put(`equipment.${machine.id}`, { job: 'idle', hoursLeft: 0 });
    const [worn, tires] = [shop.has('wear'), shop.has('fatigue')];
    const condition = `equipment.${machine.id}.condition`;
    const rows = shop.names('product').map(({ id, name }, index) => {
      const supply = shop.name('supply', index);
      const [pantry, display] = [`storage.pantry.${supply.id}`, `storage.display.${id}`];
      const [pack, cost, uses] = [
        shop.number(`${supply.name} pack`, 3, 4),
        shop.number(`${supply.name} price`, 5, 9),
        shop.number(`${name} recipe`, 2, 3),
      ];
      const [hours, batch, price] = [
        shop.number(`${name} hours`, 1, 3),
        shop.number(`${name} batch`, 3, 4),
        shop.number(`${name} price`, 9, 15),
      ];
      shop.put(pantry, uses);
      shop.put(display, 0);
      shop.move(
        { kind: 'order', supply: supply.id },
        {
          needs: [OPEN, canPay(cost), need(is(pantry, '<=', shelf - pack), 'The pantry has no room for that.')],
          effects: [add(CASH, -cost), add(pantry, pack)],
          say: `Delivered: ${pack} ${supply.name}, $${cost}.`,
        },
      );
      shop.move(
        { kind: 'start', recipe: id },
        {
          when: [is(job, 'idle')],
          needs: [
            OPEN,
            need(is(pantry, '>=', uses), `The recipe calls for ${uses} ${supply.name}.`),
            ...(worn ? [need(is(condition, '>', 0), `The ${machine.name} has broken down.`)] : []),
            ...(tires ? [need(is('owner.energy', '>', 0), 'You are too tired.')] : []),
          ],
          effects: [add(pantry, -uses), set(job, id), set(timer, hours)],
          say: `A batch of ${name}s goes in. Ready in ${hours} h.`,
        },
      );
      shop.move(
        { kind: 'collect', recipe: id },
        {
          when: [is(job, id)],
          needs: [OPEN, need(is(timer, '<=', 0), 'Not done yet.')],
          effects: [set(job, 'idle'), add(display, batch)],
          say: `${batch} ${name}s go on display.`,
        },
      );
      shop.move(
        { kind: 'serve', product: id },
        {
          needs: [OPEN, need(is(display, '>=', 1), `Sold out of ${name}s.`)],
          effects: [add(display, -1), add(CASH, price), add('business.books.unitsSold', 1), add(FAME, 2, { max: 100 })],
          say: `Sold one ${name} for $${price}.`,
        },
      );
      if (shop.has('spoilage'))
        shop.reaction(`${name}s going stale`, ['closeUp'], {
          when: [is(display, '>', 0)],
          effects: [add(display, -1)],
          say: `One ${name} went stale overnight.`,
        });
      shop.write(
        'Supplies',
        `${capital(supply.name)} comes in packs of ${pack} for $${cost}.`,
        `An order of ${supply.name} costs $${cost} and delivers ${pack} units.`,
      );
      return { Product: capital(name), Uses: `${uses} ${supply.name}`, Hours: hours, Batch: batch, Price: `$${price}` };
    });
    shop.write(
      'Supplies',
      `The pantry holds up to ${shelf} of each supply, and nothing can be bought without the cash for it.`,
      `Orders are declined if the cash is short, or if they would take a supply past ${shelf}.`,
    );
    shop.write(
      'Production',
      `The ${machine.name} runs one batch at a time, which can be collected once its hours have passed. Each sale adds 2 reputation, which tops out at 100.`,
      `Start a recipe, let its hours go by, then collect the batch from the ${machine.name}. Goods are sold singly from the display; a sale is worth 2 reputation (maximum 100).`,
    );
    shop.table('Production', rows);
    if (shop.has('spoilage'))
      shop.write(
        'Production',
        'One of each product on display goes stale every night.',
        'Overnight, each display loses a single item to staleness.',
      );
    shop.move({ kind: 'wait' }, { needs: [OPEN], say: 'You wipe the counter.' });
    shop.reaction('an hour passing', WORK, { effects: [add(HOUR, 1)], say: `It is {${HOUR}}:00.` });
    shop.reaction(
      `the ${machine.name}'s timer`,
      WORK.filter((kind) => kind !== 'start'),
      { effects: [add(timer, -1, { min: 0 })] },
    );
    shop.move(
      { kind: 'closeUp' },
      {
        effects: [add('clock.day', 1), set(HOUR, OPENS), set(timer, 0), add(CASH, -rent, { min: 0 })],
        say: `Rent of $${rent} is due. Day {clock.day}: {${CASH}} dollars in the till.`,
      },
    );
    shop.write(
      'The day',
      `The shop is open from ${OPENS}:00 to ${CLOSES}:00, and each job takes one hour. Closing up starts the next day, finishes any batch, and costs $${rent} in rent, or whatever is in the till.`,
      `Work takes an hour a job and stops at ${CLOSES}:00. The owner may close up at any time: the landlord takes $${rent} (never more than there is), batches finish overnight, and the next day opens at ${OPENS}:00.`,
    );
    if (worn) wear(shop, condition);
    for (const [feature, addTo] of Object.entries({ credit, advertising, fatigue, staff }))
      if (shop.has(feature)) addTo(shop);
    const [fee, sales] = [
      cash + shop.number('licence fee over starting cash', 2, 5) * 10,
      shop.number('sales for the licence', 6, 9),
    ];
    shop.move(
      { kind: 'applyForLicence' },
      {
        needs: [
          need(is('business.books.unitsSold', '>=', sales), `The council wants to see ${sales} sales.`),
          canPay(fee),
        ],
        effects: [add(CASH, -fee), set('business.licence', 'permanent')],
        say: `You pay $${fee}. The licence is yours for good.`,
      },
    );
    shop.write(
      'Goal',
      `The permanent licence ends the game. It requires ${sales} sales and a fee of $${fee}.`,
      `Sell at least ${sales} items and save $${fee}, then apply for the permanent licence to win.`,
    );
    shop.task(`sell ${sales} items`, is('business.books.unitsSold', '>=', sales));
    shop.task('earn the permanent licence', is('business.licence', 'permanent'));
    shop.end({ won: [is('business.licence', 'permanent')], intro: `Day 1, ${OPENS}:00. You turn the sign to Open.` });
  },
};

function wear(shop: Workshop, condition: string): void {
  const [loss, fee, { name }] = [
    shop.number('wear a batch', 5, 8) * 5,
    shop.number('service fee', 6, 12),
    shop.name('machine'),
  ];
  shop.put(condition, 100);
  shop.reaction('wear', ['start'], { effects: [add(condition, -loss, { min: 0 })] });
  shop.move(
    { kind: 'service' },
    {
      needs: [OPEN, need(is(condition, '<', 100), 'It is as good as new.'), canPay(fee)],
      effects: [add(CASH, -fee), set(condition, 100)],
      say: `The ${name} is serviced for $${fee}.`,
    },
  );
  shop.write(
    'Upkeep',
    `Each batch takes ${loss} off the ${name}'s condition, and at 0 it will not start. A service costs $${fee} and brings it back to 100.`,
    `Condition runs from 100 down to 0, dropping ${loss} per batch. A broken ${name} must be serviced ($${fee}) before it is used again.`,
  );
}

function credit(shop: Workshop): void {
  const [sum, interest] = [shop.number('loan', 3, 5) * 10, shop.number('interest', 2, 5)];
  const debt = 'business.books.debt';
  shop.put(debt, 0);
  shop.move(
    { kind: 'borrow' },
    {
      needs: [need(is(debt, '<=', 0), 'The bank wants the first loan back.')],
      effects: [add(CASH, sum), add(debt, sum)],
      say: `The bank lends you $${sum}.`,
    },
  );
  shop.move(
    { kind: 'repay' },
    {
      when: [is(debt, '>', 0)],
      needs: [need(is(CASH, '>=', of(debt)), 'You cannot cover the debt.')],
      effects: [add(CASH, of(debt, -1)), set(debt, 0)],
      say: 'The loan is paid off.',
    },
  );
  shop.reaction('interest', ['closeUp'], {
    when: [is(debt, '>', 0)],
    effects: [add(debt, interest)],
    say: `Interest adds $${interest} to your debt.`,
  });
  shop.write(
    'Money',
    `The bank lends $${sum}, one loan at a time. The debt grows by $${interest} a night and must be repaid in full.`,
    `Borrowing adds $${sum} to both cash and debt, and is refused while any debt remains. Interest is $${interest} per day. Repaying clears the whole debt from cash.`,
  );
}

function advertising(shop: Workshop): void {
  const [fee, gain] = [shop.number('price of an advert', 5, 10), shop.number('advert effect', 12, 22)];
  shop.move(
    { kind: 'advertise' },
    {
      needs: [OPEN, canPay(fee)],
      effects: [add(CASH, -fee), add(FAME, gain, { max: 100 })],
      say: `Flyers cost $${fee}. Reputation is now {${FAME}}.`,
    },
  );
  shop.reaction('a tip', ['serve'], {
    when: [is(FAME, '>=', 80)],
    effects: [add(CASH, 2)],
    say: 'The customer leaves a $2 tip.',
  });
  shop.write(
    'Money',
    `Advertising costs $${fee} and raises reputation by ${gain}. From 80 reputation, every customer tips $2.`,
    `Flyers ($${fee}) give +${gain} reputation. Customers add a $2 tip when reputation is 80 or higher.`,
  );
}

function fatigue(shop: Workshop): void {
  const energy = shop.number('energy', 4, 6);
  shop.put('owner.energy', energy);
  shop.reaction('tiring', ['start', 'collect'], { effects: [add('owner.energy', -1, { min: 0 })] });
  shop.reaction('sleep', ['closeUp'], { effects: [add('owner.energy', 3, { max: energy })] });
  shop.write(
    'The day',
    `Starting or collecting a batch uses 1 energy, and no batch can be started with none. A night restores 3, up to ${energy}.`,
    `The owner has at most ${energy} energy, loses one per batch started or collected, and sleeps 3 back. An exhausted owner cannot start a recipe.`,
  );
}

function staff(shop: Workshop): void {
  const [wage, extra] = [shop.number('wage', 4, 8), shop.number('upselling', 1, 3)];
  const hired = 'staff.assistant.hired';
  shop.put(hired, false);
  shop.move(
    { kind: 'hire' },
    { when: [is(hired, false)], effects: [set(hired, true)], say: `An assistant joins, at $${wage} a day.` },
  );
  shop.move(
    { kind: 'dismiss' },
    { when: [is(hired, true)], effects: [set(hired, false)], say: 'The assistant hangs up the apron.' },
  );
  shop.reaction('upselling', ['serve'], {
    when: [is(hired, true)],
    effects: [add(CASH, extra)],
    say: `Your assistant talks them into $${extra} of extras.`,
  });
  shop.reaction('wages', ['closeUp'], {
    when: [is(hired, true)],
    effects: [add(CASH, -wage, { min: 0 })],
    say: `Wages: $${wage}.`,
  });
  shop.write(
    'Money',
    `While an assistant is employed, each sale brings in $${extra} more, and $${wage} in wages is paid at closing.`,
    `The assistant earns $${wage} a day and adds $${extra} to every sale. Both stop on dismissal.`,
  );
}
