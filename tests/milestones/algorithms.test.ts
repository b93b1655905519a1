import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bruteDominators, bruteForceRows, graphOf, reachable } from '../../bench/milestones/brute-force.ts';
import { checkTrace } from '../../packages/core/src/milestones/check.ts';
import { immediateDominators } from '../../packages/core/src/milestones/dominators.ts';
import { essentialStates } from '../../packages/core/src/milestones/essential.ts';
import { learnFromTraces } from '../../packages/core/src/milestones/learn.ts';
import { matchInOrder } from '../../packages/core/src/milestones/match.ts';
import { traceOfRecording } from '../../packages/core/src/milestones/trace.ts';

const runs = { seed: 7, numRuns: 400 };

test('dominators agree with removing each node in turn', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { maxLength: 24, size: 'max' }), (edges) => {
      const graph = graphOf(edges);
      expect(immediateDominators(graph, 0)).toEqual(bruteDominators(graph, 0));
    }),
    runs,
  );
});

test('shrinking finds as short a list as trying every sublist does', async () => {
  for (const { Cases, Agree } of await bruteForceRows(60)) expect(Agree).toBe(Cases);
});

test('the essential states are those that no way through the merged traces avoids', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(5), { maxLength: 9 }), { minLength: 1, maxLength: 4 }), (traces) => {
      const graph = graphOf(traces.flatMap((trace) => [100, ...trace].map((state, at) => [state, trace[at] ?? 101])));
      const unavoidable = [...new Set(traces[0])].filter((state) => !reachable(graph, 100, state).has(101));
      expect(essentialStates(traces)).toEqual(unavoidable);
    }),
    runs,
  );
});

test('a long trace does not overflow the stack', () => {
  const trace = Array.from({ length: 50_000 }, (_, state) => state);
  expect(essentialStates([trace, trace.filter((state) => state !== 7)])).toHaveLength(49_999);
});

test('matching finds as many milestones in order as trying every choice does', () => {
  const milestone = fc.record({ anyOrder: fc.boolean(), hits: fc.uniqueArray(fc.nat(8), { maxLength: 3 }) });
  const most = ([first, ...rest], floor = 0, ceiling = 0) => {
    if (!first) return 0;
    const from = first.anyOrder ? floor : ceiling;
    const taking = first.hits.filter((hit) => hit >= from).map((hit) => 1 + most(rest, from, Math.max(ceiling, hit)));
    return Math.max(most(rest, from, ceiling), ...taking);
  };
  fc.assert(
    fc.property(fc.array(milestone, { minLength: 1, maxLength: 6 }), (list) => {
      const named = list.map(({ anyOrder }) => ({ name: 'm', anyOrder }));
      const { missing } = matchInOrder(
        '',
        named,
        list.map(({ hits }) => hits.toSorted()),
        true,
      );
      expect(list.length - missing.length).toBe(most(list));
    }),
    runs,
  );
});

test('every trace passes the milestones that were learned from it', () => {
  const state = fc.record(
    {
      room: fc.constantFrom('hall', 'yard', 'cave'),
      open: fc.boolean(),
      kills: fc.nat(2),
      bag: fc.subarray(['key', 'map', 'x']),
      hp: fc.constantFrom(0, 5, null),
    },
    { requiredKeys: ['room'] },
  );
  const trace = fc.array(fc.record({ state, action: fc.constantFrom('go hall', 'take key', 'fight') }), {
    minLength: 1,
    maxLength: 8,
  });
  fc.assert(
    fc.property(fc.array(trace, { minLength: 2, maxLength: 3 }), (recordings) => {
      const traces = recordings.map(traceOfRecording);
      const learned = learnFromTraces(traces);
      expect(traces.map((one) => checkTrace(learned, one, '').passed)).not.toContain(false);
    }),
    runs,
  );
});
