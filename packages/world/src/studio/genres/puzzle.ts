import type { Effect, Test } from '../rules/blueprint.ts';
import { add, is, need, of, set, toggle } from '../rules/phrases.ts';
import { capital, type Genre, type Workshop } from './workshop.ts';

const [LEVEL, MOVES, STARS] = ['session.level', 'session.moves', 'session.stars'];

/** One level: what solves it, what puts it back, and a hint. */
interface Board {
  name: string;
  solved: Test[];
  restart: Effect[];
  hint: string;
}

export const puzzle: Genre = {
  name: 'puzzle',
  concepts: [
    { title: 'The Clockmaker’s Box', premise: 'Each layer of the box opens on another.' },
    { title: 'Quiet Machines', premise: 'No timer, no enemies. Only mechanisms.' },
    { title: 'Seven Seals', premise: 'Somebody locked this with great care.' },
    { title: 'Brass Logic', premise: 'An examination for apprentice engineers.' },
    { title: 'Observatory', premise: 'The dome opens for those who can work its controls.' },
  ],
  features: {
    jugs: 'a level of measuring with two jugs',
    chimes: 'a level of chimes to strike in order',
    scales: 'a level of weights to balance',
    hints: 'a few hints',
    par: 'a bonus star for few moves',
  },
  cast: {
    light: { count: 1, pool: 'lamp,crystal,candle,rune' },
    dial: { count: 3, pool: 'sun,moon,comet,tide,wind,ember' },
    chime: { count: 3, pool: 'copper,glass,bamboo,silver,slate' },
  },
  build(shop) {
    shop.put('session', { level: 1, moves: 0, stars: 0, finished: false });
    const makers = Object.entries({ lights, dials, jugs, chimes, scales });
    const boards = makers
      .filter(([name], index) => index < 2 || shop.has(name))
      .map(([, make], index) => make(shop, is(LEVEL, index + 1), `Level ${index + 1}`));
    shop.reaction('counting moves', ['press', 'rotate', 'fill', 'empty', 'pour', 'strike', 'load', 'unload'], {
      effects: [add(MOVES, 1)],
    });
    const [reward, par] = [shop.number('stars a level', 2, 3), shop.number('par', 7, 10)];
    const hints = shop.has('hints') ? shop.number('hints', 2, 3) : 0;
    boards.forEach(({ name, solved, restart, hint }, index) => {
      const when = [is(LEVEL, index + 1)];
      const next = index === boards.length - 1 ? set('session.finished', true) : add(LEVEL, 1);
      shop.move(
        { kind: 'submit' },
        {
          id: `submit the ${name}`,
          when,
          needs: solved.map((test) => need(test, 'Not solved yet.')),
          effects: [add(STARS, reward), next],
          say: `Level ${index + 1} solved: ${reward} stars.`,
        },
      );
      shop.move(
        { kind: 'restart' },
        {
          id: `restart the ${name}`,
          when,
          effects: [...restart, set(MOVES, 0)],
          say: `The ${name} are back as they began.`,
        },
      );
      if (hints)
        shop.move(
          { kind: 'hint' },
          {
            id: `hint for the ${name}`,
            when,
            needs: [need(is('session.hints', '>=', 1), 'No hints left.')],
            effects: [add('session.hints', -1)],
            say: `${hint} Hints left: {session.hints}.`,
          },
        );
      shop.task(
        `solve the ${name}`,
        index === boards.length - 1 ? is('session.finished', true) : is(LEVEL, '>', index + 1),
      );
    });
    if (shop.has('par')) {
      shop.reaction('the bonus star', ['submit'], {
        when: [is(MOVES, '<=', par)],
        effects: [add(STARS, 1)],
        say: 'Within par: 1 bonus star!',
      });
      shop.write(
        'Scoring',
        `A level solved in ${par} moves or fewer earns one bonus star.`,
        `Par is ${par} moves. Meet it for an extra star.`,
      );
    }
    shop.reaction('a fresh count', ['submit'], { effects: [set(MOVES, 0)] });
    shop.write(
      'Scoring',
      `Submitting a solved level gives ${reward} stars and opens the next; an unsolved one is refused. Every manipulation counts as one move. Restarting puts the level back as it began, and the move count is zeroed by a restart or a new level.`,
      `Each level is worth ${reward} stars, on submission, and only a correct board is accepted. The move counter goes up by 1 per move. It returns to 0 with each level and on restart, which also restores the starting layout.`,
    );
    if (hints) {
      shop.put('session.hints', hints);
      shop.write(
        'Scoring',
        `There are ${hints} hints for the whole game.`,
        `Asking for a hint uses one of ${hints}. They are never replenished.`,
      );
    }
    shop.end({ won: [is('session.finished', true)], intro: `Level 1 of ${boards.length}.` });
  },
};

function lights(shop: Workshop, here: Test, heading: string): Board {
  const { name } = shop.name('light');
  const cells = [0, 1, 2, 3];
  const around = (cell: number): number[] => cells.filter((other) => Math.abs(other - cell) <= 1);
  const scrambled = shop.diceFor('lights').shuffled(cells).slice(0, 2).flatMap(around);
  const start = cells.map((cell) => scrambled.filter((one) => one === cell).length % 2 === 0);
  shop.put('boards.row', start);
  for (const cell of cells) {
    shop.move(
      { kind: 'press', index: cell },
      {
        when: [here],
        effects: around(cell).map((other) => toggle(`boards.row.${other}`)),
        say: `You press ${name} ${cell}.`,
      },
    );
  }
  shop.write(
    heading,
    `Four ${name}s stand in a row, numbered from 0. Pressing one flips it and its neighbours, and nothing else. Light them all.`,
    `The aim is to have all 4 ${name}s lit. A press toggles the ${name} itself and those directly beside it, so pressing twice changes nothing.`,
  );
  return {
    name: `${name}s`,
    solved: cells.map((cell) => is(`boards.row.${cell}`, true)),
    restart: start.map((lit, cell) => set(`boards.row.${cell}`, lit)),
    hint: 'Two presses are enough from the start.',
  };
}

function dials(shop: Workshop, here: Test, heading: string): Board {
  const notches = shop.number('notches', 4, 5);
  const all = shop
    .names('dial')
    .map((dial) => ({ ...dial, path: `boards.dials.${dial.id}`, target: shop.number(`${dial.name} target`, 1, 3) }));
  all.forEach(({ id, name, path }, index) => {
    const geared = index === 0 ? all.slice(1, 2) : [];
    shop.put(path, 0);
    for (const [way, by] of [['right', 1] as const, ['left', -1] as const]) {
      shop.move(
        { kind: 'rotate', dial: id, way },
        {
          when: [here],
          effects: [path, ...geared.map((dial) => dial.path)].map((turned) => add(turned, by, { wrap: notches })),
          say: `The ${name} dial clicks to {${path}}.`,
        },
      );
    }
  });
  const setting = all.map(({ name, target }) => `${name} ${target}`).join(', ');
  const [driver, driven] = all.map(({ name }) => name);
  shop.write(
    heading,
    `Three dials show 0 to ${notches - 1} and wrap around. Right adds one and left takes one away. The ${driver} dial drags the ${driven} dial with it. The solution is ${setting}.`,
    `Set the dials to ${setting}. Each has ${notches} positions, counted from 0, and moves one notch a turn, in a circle. Turning ${driver} also turns ${driven}; the others move alone.`,
  );
  return {
    name: 'dials',
    solved: all.map(({ path, target }) => is(path, target)),
    restart: all.map(({ path }) => set(path, 0)),
    hint: `Aim for ${setting}.`,
  };
}

function jugs(shop: Workshop, here: Test, heading: string): Board {
  const sizes = { small: 3, large: shop.diceFor('jugs').pick([4, 5, 7]) };
  const goal = sizes.large === 4 ? 2 : 4;
  const level = (jug: string): string => `boards.jugs.${jug}`;
  for (const [jug, other] of [['small', 'large'] as const, ['large', 'small'] as const]) {
    const [mine, theirs, room] = [level(jug), level(other), sizes[other]];
    const say = `Small: {${level('small')}} litres. Large: {${level('large')}} litres.`;
    const pour = { kind: 'pour', from: jug, into: other };
    shop.put(mine, 0);
    shop.move(
      { kind: 'fill', jug },
      { when: [here], effects: [set(mine, sizes[jug])], say: `The ${jug} jug now holds ${sizes[jug]} litres.` },
    );
    shop.move(
      { kind: 'empty', jug },
      {
        when: [here],
        needs: [need(is(mine, '>', 0), 'It is already empty.')],
        effects: [set(mine, 0)],
        say: `You tip out the ${jug} jug.`,
      },
    );
    shop.move(pour, {
      id: `pour all of the ${jug} jug`,
      when: [here, is(mine, '<=', of(theirs, -1, room))],
      effects: [add(theirs, of(mine)), set(mine, 0)],
      say,
    });
    shop.move(pour, {
      id: `pour part of the ${jug} jug`,
      when: [here],
      effects: [add(mine, of(theirs, 1, -room)), set(theirs, room)],
      say,
    });
  }
  shop.write(
    heading,
    `The small jug holds ${sizes.small} litres and the large one ${sizes.large}. Pouring stops when one is empty or the other full, and spills nothing. Leave exactly ${goal} litres in the large jug.`,
    `Measure ${goal} litres into the large jug (capacity ${sizes.large}), with the help of the small one (capacity ${sizes.small}). Water is conserved when poured, and no jug overflows.`,
  );
  return {
    name: 'jugs',
    solved: [is(level('large'), goal)],
    restart: [set(level('small'), 0), set(level('large'), 0)],
    hint: `You want ${goal} litres.`,
  };
}

function chimes(shop: Workshop, here: Test, heading: string): Board {
  const [order, streak] = [shop.names('chime'), 'boards.melody.streak'];
  shop.put(streak, 0);
  for (const [place, { id, name }] of shop.diceFor('chimes').shuffled([...order.entries()])) {
    const strike = { kind: 'strike', chime: id };
    shop.move(strike, {
      id: `strike ${name} in turn`,
      when: [here, is(streak, place)],
      effects: [add(streak, 1)],
      say: `${capital(name)} rings true: {${streak}} of ${order.length}.`,
    });
    shop.move(strike, {
      id: `strike ${name} out of turn`,
      when: [here],
      effects: [set(streak, 0)],
      say: `${capital(name)} clangs. Start again.`,
    });
  }
  const tune = order.map(({ name }) => name).join(', then ');
  shop.write(
    heading,
    `Strike ${tune}. A wrong chime resets the streak to 0.`,
    `The melody is ${tune}. Each right note adds one to the streak, and any mistake wipes it.`,
  );
  return {
    name: 'chimes',
    solved: [is(streak, '>=', order.length)],
    restart: [set(streak, 0)],
    hint: `Begin with ${order[0]?.name}.`,
  };
}

function scales(shop: Workshop, here: Test, heading: string): Board {
  const weights = Object.entries({
    pebble: shop.number('pebble', 1, 2),
    brick: shop.number('brick', 3, 5),
    anvil: shop.number('anvil', 8, 11),
  });
  const goal = weights.reduce((sum, [name, kilos]) => sum + (name === 'brick' ? 0 : kilos), 0);
  const total = 'boards.scale.total';
  const placed = (name: string): string => `boards.scale.placed.${name}`;
  shop.put(total, 0);
  for (const [weight, kilos] of weights) {
    shop.put(placed(weight), false);
    for (const [kind, on] of [['load', true] as const, ['unload', false] as const]) {
      shop.move(
        { kind, weight },
        {
          when: [here, is(placed(weight), !on)],
          effects: [set(placed(weight), on), add(total, on ? kilos : -kilos)],
          say: `The ${weight} goes ${on ? 'on' : 'off'}. The needle shows {${total}} kg.`,
        },
      );
    }
  }
  const masses = weights.map(([name, kilos]) => `the ${name} weighs ${kilos} kg`).join(', ');
  shop.write(
    heading,
    `${capital(masses)}. The scale shows the sum of what is on it, and must read ${goal}.`,
    `Bring the needle to ${goal} kg. There is one of each weight: ${masses}.`,
  );
  return {
    name: 'weights',
    solved: [is(total, goal)],
    restart: [set(total, 0), ...weights.map(([name]) => set(placed(name), false))],
    hint: 'Leave one weight off.',
  };
}
