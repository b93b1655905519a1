import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical, hashText } from '../../packages/core/src/lib/hash.ts';
import { holds, parentOf, pathMatcher, splitPath, valueAt } from '../../packages/core/src/lib/paths.ts';
import { snapshot } from '../../packages/core/src/lib/snapshot.ts';
import { Snapshots } from '../../packages/core/src/session/snapshots.ts';

const seeded = { seed: 1, numRuns: 500 };

// Few keys and few values, so that two states have much in common, and list items often share an id.
const key = fc.constantFrom('id', 'name', 'hp', 'items', '__proto__', 'constructor', 'e12');
const leaf = fc.constantFrom(null, true, 0, 1, 2, 'a', 'b', 'sword');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    leaf,
    fc.array(tie('json'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

/** A state, and a copy of it in which a few parts were replaced, added or removed. */
const edited = fc
  .tuple(json, fc.array(fc.tuple(fc.array(fc.nat(9), { maxLength: 4 }), fc.nat(2), json), { maxLength: 3 }))
  .map(([before, edits]) => [before, edits.reduce((state, edit) => apply(state, ...edit), before)])
  .map((pair) => JSON.parse(JSON.stringify(pair)));

function apply(value, [pick, ...rest], how, part) {
  if (pick === undefined || typeof value !== 'object' || value === null) return part;
  const entries = Object.entries(value);
  const at = pick % (entries.length || 1);
  if (rest.length > 0 && entries[at]) entries[at] = [entries[at][0], apply(entries[at][1], rest, how, part)];
  else entries.splice(at, how === 0 ? 0 : 1, ...(how === 1 ? [] : [[`k${pick}`, part]]));
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

const objectsIn = (value) =>
  typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

test('a snapshot equals the state, shares nothing with it, and leaves the last one as it was', () => {
  fc.assert(
    fc.property(edited, ([before, after]) => {
      const old = snapshot(before, undefined).state;
      const { state } = snapshot(after, old);
      expect(canonical(state)).toBe(canonical(after));
      expect(canonical(old)).toBe(canonical(before));
      const theirs = new Set(objectsIn(after));
      expect(objectsIn(state).filter((part) => theirs.has(part))).toEqual([]);
      for (const part of objectsIn(state))
        expect([Object.prototype, Array.prototype]).toContain(Object.getPrototypeOf(part));
    }),
    seeded,
  );
});

test('an unchanged state is the very same object, with no changes', () => {
  fc.assert(
    fc.property(json, (value) => {
      const old = snapshot(value, undefined).state;
      const { state, changes } = snapshot(JSON.parse(JSON.stringify(value)), old);
      expect(state).toBe(old);
      expect(changes).toEqual([]);
    }),
    seeded,
  );
});

test('each change is true of the new state, and only a new order goes unreported', () => {
  const unordered = (value) =>
    typeof value !== 'object' || value === null
      ? JSON.stringify(value)
      : Array.isArray(value)
        ? `[${value.map(unordered).sort()}]`
        : `{${Object.entries(value)
            .map(([name, part]) => `${name}:${unordered(part)}`)
            .sort()}}`;
  fc.assert(
    fc.property(edited, ([before, after]) => {
      const { state, changes } = snapshot(after, snapshot(before, undefined).state);
      for (const change of changes) {
        expect(canonical([change.before, change.before === undefined])).not.toBe(
          canonical([change.after, change.after === undefined]),
        );
        if (change.after !== undefined) expect(valueAt(state, change.keys)).toBe(change.after);
      }
      if (changes.length === 0) expect(unordered(after)).toBe(unordered(before));
    }),
    seeded,
  );
});

test('removing one named item is one change, wherever it stood', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(), { minLength: 1 }), fc.nat(), (ids, pick) => {
      const npcs = ids.map((id) => ({ id, hp: 5 }));
      const gone = npcs[pick % npcs.length];
      const { changes } = snapshot({ npcs: npcs.filter((npc) => npc !== gone) }, { npcs });
      expect(changes).toMatchObject([{ path: `npcs[${gone.id}]`, field: 'npcs[]', before: gone, after: undefined }]);
    }),
    seeded,
  );
});

test('an item with no id that comes or goes is one change, and the others are shared', () => {
  const cards = fc.uniqueArray(fc.nat(), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(cards, fc.nat(), (ranks, pick) => {
      const at = pick % ranks.length;
      const hand = ranks.map((rank) => ({ rank, suit: 'cups' }));
      const [full, short] = [snapshot(hand, undefined).state, snapshot(hand.toSpliced(at, 1), undefined).state];
      expect(snapshot(short, full).changes).toMatchObject([{ path: `[${at}]`, before: hand[at], after: undefined }]);
      const drawn = snapshot(hand, short);
      expect(drawn.changes).toMatchObject([{ path: `[${at}]`, before: undefined, after: hand[at] }]);
      expect(drawn.state.filter((card) => !short.includes(card))).toEqual([hand[at]]);
    }),
    seeded,
  );
});

test('a log of fixed length that rolls is two changes, and a board whose marks move goes by position', () => {
  for (const line of [(turn) => ({ turn }), (turn) => `Turn ${turn}`]) {
    const log = (newest) => Array.from({ length: 50 }, (_, age) => line(newest - age));
    expect(snapshot(log(101), log(100)).changes).toMatchObject([{ after: line(101) }, { before: line(51) }]);
    expect(snapshot(log(101).reverse(), log(100).reverse()).changes).toHaveLength(2);
  }
  const moved = snapshot([0, 1, 2, 3], [1, 2, 3, 0]).changes;
  expect(moved.map(({ path }) => path)).toEqual(['[0]', '[1]', '[2]', '[3]']);
});

test('where a crowd moves, old steps give up their states and changes, and still read the same', () => {
  const snapshots = new Snapshots();
  const crowdAt = (turn) => Array.from({ length: 4000 }, (_, id) => ({ id, x: id === 0 ? Number.NaN : turn }));
  const [steps, taken] = [[], []];
  for (let turn = 0; turn < 20; turn++) {
    const before = steps.at(-1);
    taken.push(snapshots.take(crowdAt(turn), before));
    steps.push(Object.freeze(snapshots.hold({ before, previous: before?.state, ...taken[turn] })));
  }
  expect(steps[19].state).toBe(taken[19].state);
  for (const part of ['state', 'changes']) {
    expect(steps[2][part] === taken[2][part]).toBe(false);
    expect(isDeepStrictEqual(steps[2][part], taken[2][part])).toBe(true);
  }
  expect([steps[2].previous[1].x, Object.isFrozen(steps[2].state[1])]).toEqual([1, true]);
});

test('canonical text is JSON for the same value, whatever the order of its keys', () => {
  const reversed = (_, value) =>
    value && Object.getPrototypeOf(value) === Object.prototype
      ? Object.fromEntries(Object.entries(value).reverse())
      : value;
  fc.assert(
    fc.property(fc.json(), (text) => {
      const value = JSON.parse(JSON.stringify(JSON.parse(text)));
      expect(JSON.parse(canonical(value))).toEqual(value);
      expect(canonical(JSON.parse(text, reversed))).toBe(canonical(value));
    }),
    seeded,
  );
});

test('the hash is a safe integer, and tells 200,000 near texts apart', () => {
  const hashes = new Set(
    Array.from({ length: 200_000 }, (_, index) => hashText(`npcs[${index % 500}].x=${Math.floor(index / 500)}`)),
  );
  expect(hashes.size).toBe(200_000);
  expect([...hashes].every((hash) => Number.isSafeInteger(hash) && hash >= 0)).toBe(true);
});

test('`holds` finds exactly the keys and values that are there', () => {
  fc.assert(
    fc.property(json, fc.constantFrom('id', 'a', 'sword', 1, 'constructor'), (value, wanted) => {
      const parts = objectsIn(value).flatMap((part) => (Array.isArray(part) ? part : Object.entries(part).flat()));
      expect(holds(value, wanted)).toBe([value, ...parts].includes(wanted));
    }),
    seeded,
  );
});

test('a path splits into its keys, and matches itself, its parents and wildcards, but no other', () => {
  const name = fc.stringMatching(/^[\w $(+?|\\^한-]{1,6}$/);
  const join = (keys) => keys.map(([text, listed], at) => (listed ? `[${text}]` : at > 0 ? `.${text}` : text)).join('');
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.boolean()), { minLength: 1, maxLength: 5 }), fc.nat(), (keys, pick) => {
      const [path, at] = [join(keys), pick % keys.length];
      expect(splitPath(path)).toEqual(keys.map(([text]) => text));
      expect(parentOf(path)).toBe(join(keys.slice(0, -1)));
      expect(pathMatcher([join(keys.slice(0, at + 1))])(path)).toBe(true);
      expect(pathMatcher([join(keys.with(at, ['*', false]))])(path)).toBe(true);
      expect(pathMatcher([path])(join(keys.with(at, [`${keys[at][0]}x`, false])))).toBe(false);
    }),
    seeded,
  );
});
