import type { Graph } from '../packages/core/src/milestones/dominators.ts';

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
