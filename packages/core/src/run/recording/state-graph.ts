import type { GraphEdge, GraphNode, StateGraph } from '../../contract/run.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { redact } from '../../lib/secrets.ts';
import { clip } from '../../lib/text.ts';
import type { Session } from '../../session/session.ts';

export const STEPS_IN_GRAPH = 1500;
const MAX_DRAWN_NODES = 150;
const MAX_EDGES = 400;

/** The trace comes first, then the ways to findings, then whatever else branches off them while there is room. */
export function stateGraph<State>(
  session: Session<State>,
  seen: Step<State>[],
  last: Step<State> | undefined,
): StateGraph | undefined {
  // Only a runner's report draws it.
  if (!session.host.test) return undefined;
  const { perception, referee } = session;
  const indexes = new Map<number, number>();
  const nodes: GraphNode[] = [];
  const edges = new Map<string, GraphEdge>();
  const short = (text: string): string => clip(redact(text), 60);

  const nodeAt = (step: Step<State>, room: number): number | undefined => {
    const key = perception.key(step);
    if (!indexes.has(key) && nodes.length < room) {
      const place = perception.place(step);
      indexes.set(key, nodes.push({ place: place && short(place) }) - 1);
    }
    return indexes.get(key);
  };
  const add = (step: Step<State>, kind: GraphEdge['kind'], room: number): GraphNode | undefined => {
    const from = nodeAt(step.before ?? step, 1);
    const to = from === undefined ? undefined : nodeAt(step, room);
    if (from === undefined || to === undefined) return undefined;
    if (from !== to && edges.size < MAX_EDGES && !edges.has(`${from} ${to}`)) {
      edges.set(`${from} ${to}`, { from, to, kind, label: short(perception.label(step.action, step.before ?? step)) });
    }
    return nodes[to];
  };
  const offRoute = (step: Step<State>): GraphEdge['kind'] => (step.by === 'probe' ? 'probe' : 'search');

  for (const step of last ? stepsTo(last, -1).slice(0, STEPS_IN_GRAPH) : []) {
    const node = add(step, 'route', MAX_DRAWN_NODES * 0.6);
    if (node) node.step ??= step.number;
  }
  for (const { id, step: end } of referee.sightings.values()) {
    const node = stepsTo(end, -1)
      .slice(0, STEPS_IN_GRAPH)
      .map((step) => add(step, offRoute(step), MAX_DRAWN_NODES * 0.8))
      .at(-1);
    if (node && end.number < STEPS_IN_GRAPH) node.findings = [...(node.findings ?? []), id];
  }
  for (const step of seen) add(step, offRoute(step), MAX_DRAWN_NODES);
  return edges.size > 0 ? { nodes, edges: [...edges.values()] } : undefined;
}
