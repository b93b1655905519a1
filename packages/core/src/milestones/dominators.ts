export type Graph = ReadonlyMap<number, ReadonlySet<number>>;

/**
 * Each reachable node's immediate dominator: the last node that every path to it goes through. The start's is itself.
 * This is the iterative algorithm of Cooper, Harvey and Kennedy.
 */
export function immediateDominators(graph: Graph, start: number): Map<number, number> {
  const order = postOrder(graph, start);
  const rank = new Map(order.map((node, index) => [node, index]));
  const sources = new Map<number, number[]>(order.map((node) => [node, []]));
  for (const node of order) for (const next of graph.get(node) ?? []) sources.get(next)?.push(node);
  const dominators = new Map([[start, start]]);
  const meet = (first: number, second: number): number => {
    let [one, other] = [first, second];
    while (one !== other) {
      if ((rank.get(one) as number) < (rank.get(other) as number)) one = dominators.get(one) as number;
      else other = dominators.get(other) as number;
    }
    return one;
  };
  const others = order.slice(0, -1).reverse();
  for (let changed = true; changed; ) {
    changed = false;
    for (const node of others) {
      const dominator = (sources.get(node) as number[]).filter((source) => dominators.has(source)).reduce(meet);
      changed ||= dominators.get(node) !== dominator;
      dominators.set(node, dominator);
    }
  }
  return dominators;
}

function postOrder(graph: Graph, start: number): number[] {
  const order: number[] = [];
  const seen = new Set([start]);
  const open = [{ node: start, exits: graph.get(start)?.values() }];
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const next = top.exits?.next().value;
    if (next === undefined) {
      order.push(top.node);
      open.pop();
    } else if (seen.size < seen.add(next).size) open.push({ node: next, exits: graph.get(next)?.values() });
  }
  return order;
}
