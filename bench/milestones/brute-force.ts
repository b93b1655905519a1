import { isDeepStrictEqual } from 'node:util';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { type Graph, immediateDominators } from '../../packages/core/src/milestones/dominators.ts';
import { shrink } from '../../packages/core/src/replay/delta-debugging.ts';

const CASES = 1000;
const ITEMS = 10;

export function graphOf(edges: readonly (readonly [number, number])[]): Graph {
  const graph = new Map<number, Set<number>>();
  for (const [from, to] of edges) graph.set(from, (graph.get(from) ?? new Set<number>()).add(to));
  return graph;
}

export function reachable(graph: Graph, start: number, avoiding?: number): Set<number> {
  const seen = new Set(start === avoiding ? [] : [start]);
  for (const node of seen) for (const next of graph.get(node) ?? []) if (next !== avoiding) seen.add(next);
  return seen;
}

/** By the definition: a node's dominators are those without which it cannot be reached, and the nearest has most of its own. */
export function bruteDominators(graph: Graph, start: number): Map<number, number> {
  const nodes = [...reachable(graph, start)];
  const above = (node: number): number[] =>
    nodes.filter((other) => other !== node && !reachable(graph, start, other).has(node));
  return new Map(
    nodes.map((node) => [node, above(node).sort((a, b) => above(b).length - above(a).length)[0] ?? start]),
  );
}

/** The length of the shortest sublist that passes, found by trying them all. */
function bruteShortest(items: number[], passes: (list: number[]) => boolean): number {
  const sublists = Array.from({ length: 2 ** items.length }, (_, mask) => items.filter((_, at) => (mask >> at) & 1));
  return Math.min(...sublists.filter(passes).map(({ length }) => length));
}

export async function bruteForceRows(cases = CASES): Promise<{ Algorithm: string; Cases: number; Agree: number }[]> {
  const random = seededRandom(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  const items = Array.from({ length: ITEMS }, (_, item) => item);
  const agree = {
    dominators: 0,
    'shrinking, with one way to pass': 0,
    'shrinking, where some items only go in pairs': 0,
  };
  for (let round = 0; round < cases; round++) {
    const graph = graphOf(Array.from({ length: below(25) }, () => [below(ITEMS), below(ITEMS)] as const));
    agree.dominators += Number(isDeepStrictEqual(immediateDominators(graph, 0), bruteDominators(graph, 0)));

    const needed = [below(ITEMS), ...items.filter(() => random() < 0.3)];
    const hasNeeded = (list: number[]): boolean => needed.every((item) => list.includes(item));
    // Like `open` and `close`: one without the other spoils the list.
    const first = below(ITEMS - 1);
    const second = first + 1 + below(ITEMS - 1 - first);
    const isPaired = (list: number[]): boolean => hasNeeded(list) && list.includes(first) === list.includes(second);
    const matches = async (passes: (list: number[]) => boolean): Promise<number> => {
      const shortest = await shrink(items, async (list) => (passes(list) ? list : undefined));
      return Number(passes(shortest) && shortest.length === bruteShortest(items, passes));
    };
    agree['shrinking, with one way to pass'] += await matches(hasNeeded);
    agree['shrinking, where some items only go in pairs'] += await matches(isPaired);
  }
  return Object.entries(agree).map(([Algorithm, Agree]) => ({ Algorithm, Cases: cases, Agree }));
}
