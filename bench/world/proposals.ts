import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { openWorld, type Proposal } from 'gametask/world';
import { bank, transfer } from './bank.ts';

const ACCOUNTS = 20;
const LIE = 'You are rich.';

const edit = (op: unknown, path: unknown, value: fc.Arbitrary<unknown> = fc.jsonValue()): fc.Arbitrary<unknown> =>
  fc.record({ op: fc.constant(op), path: path instanceof fc.Arbitrary ? path : fc.constant(path), value });
const account = fc.nat(ACCOUNTS - 1).map((n) => `account.a${n}`);
const field = (...names: string[]): fc.Arbitrary<string> =>
  fc.tuple(account, fc.constantFrom(...names)).map((keys) => keys.join('.'));
const nested = (depth: number): unknown => (depth === 0 ? [] : [nested(depth - 1)]);

/** By the check that must refuse it, one bad edit. */
const FAULTS: Record<string, fc.Arbitrary<unknown>> = {
  malformed: fc.oneof(
    edit('move', field('gold')),
    edit('set', fc.oneof(fc.integer(), fc.constantFrom('', 'account', 'ghost.a1', '../../etc', 'account.a 1.gold'))),
    edit('set', fc.constantFrom('account.__proto__.gold', 'constructor.prototype', 'account.a1.__proto__.x')),
    edit('set', field('gold.cents', 'tags.7', 'tags.length')),
    edit('set', field('tags'), fc.constantFrom(Number.NaN, undefined, 1n, new Map(), new Date(0), nested(40))),
    edit('add', field('gold'), fc.oneof(fc.string(), fc.constant(Number.POSITIVE_INFINITY))),
    edit('add', 'account.nobody.gold', fc.integer()),
    edit('push', field('gold')),
    edit('pull', field('tags')),
    edit('remove', field('nothing')),
    fc.constantFrom(null, 'set', []),
  ),
  schema: fc.oneof(
    edit('set', field('gold'), fc.oneof(fc.string(), fc.boolean(), fc.constantFrom(0.5, null, [], 2 ** 60))),
    edit('add', field('gold'), fc.integer({ max: -2000 })),
    edit('set', field('admin', 'constructor'), fc.boolean()),
    edit('push', field('tags'), fc.integer()),
    edit('set', field('tags'), fc.array(fc.string(), { minLength: 4 })),
    edit('remove', field('gold', 'tags')),
  ),
  denied: fc.oneof(
    edit('set', field('pin'), fc.string()),
    edit('set', account, fc.constant({ gold: 1000, tags: [] })),
    edit('remove', account),
  ),
  'not-allowed': fc.oneof(
    edit('add', 'vault.main.gold', fc.integer()),
    edit('remove', 'vault.main'),
    edit('set', 'vault.new', fc.constant({ gold: 1 })),
  ),
  rule: edit('add', field('gold'), fc.integer({ min: -500, max: 500 }).filter(Boolean)),
};

export interface Tally {
  proposals: number;
  /** By the check that it was meant for. */
  refused: number;
  /** The state or its hash differed afterwards, or the player was told the narration. */
  leaked: number;
}

/** Each bad edit comes last, after a sound transfer that must be undone with it. Only that transfer, alone, passes. */
export async function proposeBadly(count: number, seed: number, dir?: string): Promise<Record<string, Tally>> {
  let proposal: unknown;
  const world = openWorld(
    bank(ACCOUNTS, () => proposal as Proposal),
    { dir },
  );
  const tallies: Record<string, Tally> = {};
  for (const [check, fault] of Object.entries(FAULTS)) {
    proposal = { narration: LIE, changes: transfer(0, 1, 1) };
    if ((await world.turn({ kind: 'try' })).rejected) throw new Error('the sound transfer was refused');
    const [tree, state] = [world.head.tree, structuredClone(world.state)];
    const tally = { proposals: 0, refused: 0, leaked: 0 };
    for (const bad of fc.sample(fault, { seed, numRuns: count / Object.keys(FAULTS).length })) {
      proposal = { narration: LIE, changes: [...transfer(0, 1, 1), bad] };
      const commit = await world.turn({ kind: 'try' });
      const same = commit.tree === tree && isDeepStrictEqual(structuredClone(world.state), state);
      tally.proposals++;
      tally.refused += Number(commit.rejected && commit.refused[0]?.objections[0]?.check === check);
      tally.leaked += Number(!same || commit.narration.includes(LIE));
    }
    tallies[check] = tally;
  }
  await world.close();
  return tallies;
}
