import type { GraphEdge, Run, StateGraph } from '../../contract/run.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { html, type Markup } from './markup.ts';

interface GridSlot {
  column: number;
  row: number;
  /** The edge by which the state was first reached. */
  via?: GraphEdge;
}

const COLUMN = 58;
const ROW = 24;
const LEFT = 24;
const TOP = 84;
const RIGHT = 110;

const x = ({ column }: GridSlot): number => LEFT + column * COLUMN;
const y = ({ row }: GridSlot): number => TOP + row * ROW + (row > 0 ? 14 : 0);

/** The route along the top, and what was tried beside it hanging below. */
export function graphFigure({ milestones, findings, coverage }: Run, graph: StateGraph): Markup {
  const cells = layOut(graph);
  const at = (node: number): GridSlot => cells[node] ?? { column: 0, row: 0 };
  const width = Math.max(...cells.map(x)) + RIGHT;
  const height = Math.max(...cells.map(y)) + 32;

  const edges = graph.edges.toReversed().map((edge) => {
    const [from, to] = [at(edge.from), at(edge.to)];
    const middle = (x(from) + x(to)) / 2;
    const bend = to.via === edge || from.row !== to.row ? 0 : 14;
    const path = `M${x(from)} ${y(from)}C${middle} ${y(from) + bend} ${middle} ${y(to) + bend} ${x(to)} ${y(to)}`;
    return html`<path class="${edge.kind}${to.via !== edge && ' again'}" d="${path}"><title>${edge.label}</title></path>`;
  });
  const nodes = graph.nodes.map((node, index) => {
    const cell = at(index);
    const reached = milestones?.milestones.filter(({ step }) => step !== undefined && step === node.step) ?? [];
    const found = findings.filter(({ id }) => node.findings?.includes(id));
    const status = found.some(({ status }) => status === 'confirmed') ? 'confirmed' : found.length > 0 && 'suspected';
    const about = [
      cell.via ? `after ${cell.via.label}` : 'a fresh game',
      node.place && `at ${node.place}`,
      ...reached.map(({ name }) => `milestone: ${name}`),
      ...found.map(({ title }) => title),
    ];
    const onTop = cell.row === 0;
    const moved = onTop && node.place !== (cell.via && graph.nodes[cell.via.from]?.place);
    return html`<g transform="translate(${x(cell)} ${y(cell)})"><title>${about.filter(Boolean).join('\n')}</title>${[
      reached.length > 0 && html`<rect class="milestone" x="-8" y="-8" width="16" height="16" transform="rotate(45)"/>`,
      html`<circle class="${status || (cell.via?.kind ?? 'route')}" r="${status ? 7 : onTop ? 5 : 3.5}"/>`,
      onTop && html`<text transform="translate(2 -13) rotate(-32)">${oneLine(cell.via?.label ?? 'start', 20)}</text>`,
      moved && html`<text class="place" y="22">${oneLine(node.place ?? '', 9)}</text>`,
    ]}</g>`;
  });
  const caption = `${graph.nodes.length} of ${counted(Math.max(coverage.states, graph.nodes.length), 'state')}`;
  return html`<figure class="graph"><div class="scroll" tabindex="0"><svg role="img" aria-label="State graph, ${caption}" width="${width}" height="${height}">${edges}${nodes}</svg></div>
<figcaption>${caption}. ${(['route', 'search', 'probe', 'milestone', 'confirmed', 'suspected'] as const).map((kind) => html`<span class="key ${kind}">${kind}</span>`)}</figcaption></figure>`;
}

/** Each state goes one column right of the one it was reached from, in the first free row. */
function layOut({ edges }: StateGraph): GridSlot[] {
  const cells: GridSlot[] = [{ column: 0, row: 0 }];
  const taken = new Set<string>();
  for (const edge of edges) {
    const parent = cells[edge.from];
    if (!parent || cells[edge.to]) continue;
    const column = parent.column + 1;
    let row = edge.kind === 'route' ? parent.row : Math.max(1, parent.row);
    while (taken.has(`${column} ${row}`)) row++;
    taken.add(`${column} ${row}`);
    cells[edge.to] = { column, row, via: edge };
  }
  return Array.from(cells, (cell) => cell ?? { column: 0, row: 0 });
}
