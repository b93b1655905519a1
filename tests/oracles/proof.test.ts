import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shrink } from '../../packages/core/src/replay/delta-debugging.ts';
import { commandsOf, hunted, no, toy } from './toy.ts';

describe('shrink', () => {
  const lists = fc.uniqueArray(fc.nat(200), { minLength: 1, maxLength: 60, size: 'max' });

  test('keeps just the items that are needed, in order, and tries nothing twice', async () => {
    const cases = lists.chain((items) =>
      fc.tuple(fc.constant(items), fc.subarray(items, { maxLength: Math.min(5, items.length) })),
    );
    const property = fc.asyncProperty(cases, async ([items, needed]) => {
      const tried = [];
      const result = await shrink(items, async (candidate) => {
        tried.push(candidate.join());
        return needed.every((item) => candidate.includes(item)) ? candidate : undefined;
      });
      expect(result).toEqual(needed);
      expect(new Set(tried).size).toBe(tried.length);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('removes pairs that can only go together', async () => {
    const balanced = async (items) =>
      items.includes('x') && items.filter((item) => item === '(').length === items.filter((item) => item === ')').length
        ? items
        : undefined;
    expect(await shrink([...'((x))'], balanced)).toEqual(['x']);
  });

  test('gives the best so far when told to stop', async () => {
    const property = fc.asyncProperty(lists, fc.nat(6), async (items, most) => {
      let tries = 0;
      const test = async (candidate) => (tries++, candidate.includes(items[0]) ? candidate : undefined);
      expect(await shrink(items, test, { shouldStop: () => tries >= most })).toContain(items[0]);
      expect(tries).toBeLessThanOrEqual(most);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('a proof', () => {
  const bell = (ring, options) => toy({ rung: 0 }, { ring, wait: () => {} }, options);
  const cracked = (s) => {
    if (++s.rung === 3) throw new Error(`crack ${Math.random()}`);
  };

  test('gives one id, whatever the seed and whatever numbers the message holds', async () => {
    const [one, other] = [await hunted(bell(cracked)), await hunted(bell(cracked), { seed: 7 })];
    expect(one.findings).toHaveLength(1);
    expect(other.findings.map(({ id }) => id)).toEqual([one.findings[0].id]);
  });

  test('says so when a crash never comes again, and still confirms it', async () => {
    let rung = 0;
    const once = () => {
      if (++rung === 2) throw new Error('crack');
    };
    expect((await hunted(bell(once))).findings).toMatchObject([
      { status: 'confirmed', proof: { attempts: 3, recurred: 0 } },
    ]);
  });

  test('does not take a second bug for a symptom of a garbled text on its way', async () => {
    const game = toy(
      { awake: false, gold: 5 },
      {
        wake: (s) => (s.awake ? no() : ((s.awake = true), 'Morning, undefined.')),
        bet: (s) => (s.awake ? void (s.gold = Number.NaN) : no()),
      },
    );
    const garbled = {
      name: 'garbled',
      watch: () => (step, report) => {
        if (step.text.includes('undefined')) report({ kind: 'text', status: 'confirmed', title: 'garbled' });
      },
    };
    expect((await hunted(game, { oracles: [garbled] })).findings.map(commandsOf)).toEqual([['wake'], ['wake', 'bet']]);
  });

  test('is left out where the game cannot be reset', async () => {
    const [finding] = (await hunted(bell(cracked, { reset: 'impossible' }))).findings;
    expect(finding.status).toBe('confirmed');
    expect(finding.proof).toBeUndefined();
  });

  test('makes one trip of two to the same place', async () => {
    const at = (room, act) => (s) => (s.room === room ? act(s) : no());
    const game = toy(
      { room: 'hall', coal: 0, fed: 0 },
      {
        ...Object.fromEntries(
          ['hall', 'mine'].map((to) => [`go ${to}`, (s) => (s.room === to ? no() : void (s.room = to))]),
        ),
        dig: at('mine', (s) => (s.coal < 2 ? void s.coal++ : no())),
        stoke: at('hall', (s) => (s.coal > 0 ? void [s.coal--, s.fed++] : no())),
      },
      { always: { cool: (s) => s.fed < 2 } },
    );
    for (const seed of [1, 2, 3]) {
      const [finding] = (await hunted(game, { seed })).findings;
      expect(commandsOf(finding)).toEqual(['go mine', 'dig', 'dig', 'go hall', 'stoke', 'stoke']);
    }
  });
});
