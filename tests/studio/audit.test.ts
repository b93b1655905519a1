// Each game is played twice: as designed, when nothing may be said of it, and with one slip.
import { expect, test } from 'vitest';
import { commandsOf, hunted, no, toy } from '../oracles/toy.ts';

const each = (names, make) => Object.fromEntries(names.flatMap((name) => Object.entries(make(name))));
const HIVES = ['north', 'south', 'orchard'];
const hives = (hive) => Object.fromEntries(HIVES.map((name) => [name, { ...hive }]));

function add(holder, amounts, text) {
  for (const [key, amount] of Object.entries(amounts)) holder[key] += amount;
  return text;
}

const CASES = {
  'a told amount that the state does not bear out': {
    game: (bad) =>
      toy({ apiary: { wax: 0 } }, { scrape: (s) => add(s.apiary, { wax: bad ? 7 : 4 }, 'You scrape off 4 wax.') }),
    title: /4/,
    last: 'scrape',
  },
  'a silent amount that the docs do not give': {
    docs: 'Smoking a hive uses 3 pellets.',
    game: (bad) =>
      toy(
        { shed: { pellets: 900 } },
        { smoking: (s) => add(s.shed, { pellets: bad ? -8 : -3 }, 'Puff.'), rest: () => 'Ah.' },
      ),
    title: /8/,
    last: 'smoking',
  },
  'a number below zero': {
    game: (bad) =>
      toy(
        { shed: { trays: 2 } },
        { fit: (s) => (s.shed.trays > 0 || bad ? add(s.shed, { trays: -1 }, 'Fitted.') : no()), rest: () => 'Ah.' },
      ),
    title: /shed\.trays (?:went )?below zero/,
    last: 'fit',
  },
  'the same words without the usual effect': {
    game: (bad) =>
      toy(
        { hives: hives({ bees: 1 }) },
        each(HIVES, (name) => ({
          [`feed ${name}`](s) {
            if (!bad || name !== 'south') s.hives[name].bees++;
            return `You feed the ${name} hive.`;
          },
        })),
      ),
    title: /feed south/,
    last: 'feed south',
  },
  'the wrong name': {
    game: (bad) =>
      toy(
        { hives: hives({ bees: 1 }) },
        each(HIVES, (name) => ({
          [`feed ${name}`]: (s) =>
            add(s.hives[name], { bees: 1 }, `You feed the ${bad && name === 'south' ? 'orchard' : name} hive.`),
        })),
      ),
    title: /tells of "orchard" where "south" is meant/,
    last: 'feed south',
  },
  'a refusal although its demand is met': {
    game: (bad) =>
      toy(
        { shed: { wax: 0, candles: 0 } },
        {
          scrape: (s) => (s.shed.wax < 4 ? add(s.shed, { wax: 1 }, 'Scraped.') : no('Bare.')),
          dip: (s) =>
            s.shed.wax < (bad ? 4 : 3) ? no('You need 3 wax.') : add(s.shed, { wax: -3, candles: 1 }, 'Dipped.'),
        },
      ),
    title: /refused with shed\.wax at 3, and 3 is asked for/,
    last: 'dip',
  },
  'a counter that no longer wraps': {
    game: (bad) =>
      toy(
        { vane: { notch: 0 } },
        {
          'turn right': (s) => add(s.vane, { notch: s.vane.notch === 3 && !bad ? -3 : 1 }, 'The vane turns.'),
          'turn left': (s) => add(s.vane, { notch: s.vane.notch === 0 ? 3 : -1 }, 'The vane turns.'),
        },
      ),
    title: /took vane\.notch past 3/,
    last: 'turn right',
  },
  'a death with health left': {
    game: (bad) =>
      toy(
        { foes: { hornet: { hp: 9 } } },
        {
          swat(s) {
            if (s.foes.hornet.hp <= 0) return no();
            s.foes.hornet.hp -= 3;
            return s.foes.hornet.hp <= (bad ? 3 : 0) ? 'The hornet dies.' : 'Whack.';
          },
        },
      ),
    title: /a death is told of, and foes\.hornet\.hp is 3/,
    last: 'swat',
  },
};

test.each(Object.entries(CASES))('a hunt suspects %s', async (_, { game, docs, title, last }) => {
  const options = { docs, budget: { actions: 80 } };
  expect((await hunted(game(false), options)).findings.map((finding) => finding.title)).toEqual([]);
  const { verdict, findings } = await hunted(game(true), options);
  expect([verdict, findings.map((finding) => finding.title)]).toEqual(['passed', [expect.stringMatching(title)]]);
  expect(commandsOf(findings[0]).at(-1)).toBe(last);
  expect(findings[0].repro.length).toBeLessThanOrEqual(4);
});
