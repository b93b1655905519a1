import { type Graph, immediateDominators } from './dominators.ts';

/** Each node is a state, and each path from the root a trace or the start of one. */
interface PrefixTree {
  state: number;
  children: Map<number, PrefixTree>;
}

const START = -1;
const END = -2;

/**
 * Puts events in stages, given when each happened in each trace. A trace's state is the set of events so far, so a
 * screen that is passed again and again opens no short cut. The events between two essential states are one stage.
 */
export function stagesOf<Event>(events: readonly Event[], timesOf: (event: Event) => readonly number[]): Event[][] {
  const times = events.map(timesOf);
  const numbers = new Map<bigint, number>();
  const traces = (times[0] ?? []).map((_, trace) => {
    const byTime = new Map<number, bigint>();
    times.forEach((own, index) => {
      const at = own[trace] as number;
      byTime.set(at, (byTime.get(at) ?? 0n) | (1n << BigInt(index)));
    });
    let set = 0n;
    return [...byTime]
      .sort(([one], [other]) => one - other)
      .map(([, fresh]) => {
        set |= fresh;
        return numbers.get(set) ?? numbers.set(set, numbers.size).size - 1;
      });
  });
  const sets = [...numbers.keys()];
  return essentialStates(traces).map((state, stage, states) => {
    const fresh = (sets[state] as bigint) & ~(sets[states[stage - 1] as number] ?? 0n);
    return events.filter((_, index) => (fresh >> BigInt(index)) & 1n);
  });
}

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
