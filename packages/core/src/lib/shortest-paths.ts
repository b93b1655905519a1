/** How a node is reached by the fewest edges. */
export interface ShortestPath<Node, Edge> {
  node: Node;
  distance: number;
  first: Edge;
  last: Edge;
  /** The path to the node before this one, unless that is the start. */
  previous: ShortestPath<Node, Edge> | undefined;
}

/** Breadth-first search: every node that can be reached from `start`, nearest first. */
export function* shortestPaths<Node, Edge extends { to: Node }>(
  start: Node,
  edgesFrom: (node: Node) => Iterable<Edge>,
): Generator<ShortestPath<Node, Edge>> {
  const reached = new Map<Node, ShortestPath<Node, Edge> | undefined>([[start, undefined]]);
  for (const [node, previous] of reached) {
    for (const last of edgesFrom(node)) {
      if (reached.has(last.to)) continue;
      const distance = (previous?.distance ?? 0) + 1;
      const path = { node: last.to, distance, first: previous?.first ?? last, last, previous };
      reached.set(last.to, path);
      yield path;
    }
  }
}

/** The fewest edges from one node to another. Undefined if there is no way. */
export function shortestPath<Node, Edge extends { to: Node }>(
  from: Node,
  to: Node,
  edgesFrom: (node: Node) => Iterable<Edge>,
): Edge[] | undefined {
  if (from === to) return [];
  for (const found of shortestPaths(from, edgesFrom)) {
    if (found.node !== to) continue;
    const edges: Edge[] = [];
    for (let path: typeof found | undefined = found; path; path = path.previous) edges.push(path.last);
    return edges.reverse();
  }
  return undefined;
}
