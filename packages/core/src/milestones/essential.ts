import { type Graph, immediateDominators } from './dominators.ts';

/** Each node is a state, and each path from the root a trace or the start of one. */
interface PrefixTree {
  state: number;
  children: Map<number, PrefixTree>;
}

const START = -1;
const END = -2;

/** The states that no way from start to end avoids, in order. Equivalent states have one number, from 0. */
export function essentialStates(traces: readonly (readonly number[])[]): number[] {
  const dominators = immediateDominators(merged(prefixTree(traces)), START);
  const states: number[] = [];
  for (let state = dominators.get(END) ?? START; state !== START; state = dominators.get(state) as number)
    states.push(state);
  return states.reverse();
}

function prefixTree(traces: readonly (readonly number[])[]): PrefixTree {
  const root: PrefixTree = { state: START, children: new Map() };
  for (const trace of traces) {
    let node = root;
    for (const state of [...trace, END]) {
      if (state === node.state) continue;
      const child = node.children.get(state) ?? { state, children: new Map() };
      node.children.set(state, child);
      node = child;
    }
  }
  return root;
}

/** Folds the nodes of one state into one, so that ways which part and meet again show as such. */
function merged(root: PrefixTree): Graph {
  const graph = new Map<number, Set<number>>();
  const open = [root];
  for (const { state, children } of open) {
    const exits = graph.get(state) ?? new Set();
    graph.set(state, exits);
    for (const child of children.values()) {
      exits.add(child.state);
      open.push(child);
    }
  }
  return graph;
}
