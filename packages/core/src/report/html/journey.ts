import type { Run } from '../../contract/run.ts';
import { oneLine } from '../../lib/text.ts';
import { type Content, html } from './markup.ts';

interface Waypoint {
  step: number;
  name: string;
  kind: 'place' | 'milestone';
}

const MAX_WAYPOINTS = 60;

/** The places and milestones of the timeline in their order, and the other places that play saw. */
export function journey({ trace = [], milestones, coverage, completed }: Run): Content {
  const waypoints: Waypoint[] = [];
  for (const { number: step, travel } of trace) {
    if (!travel) continue;
    if (waypoints.length === 0 && travel.from) waypoints.push({ step: 0, name: travel.from, kind: 'place' });
    if (travel.to) waypoints.push({ step, name: travel.to, kind: 'place' });
  }
  const visited = new Set(waypoints.map(({ name }) => name));
  for (const { name, step } of milestones?.milestones ?? [])
    if (step !== undefined) waypoints.push({ step, name, kind: 'milestone' });
  if (waypoints.length === 0) return undefined;
  if (completed) waypoints.push({ step: trace.at(-1)?.number ?? 0, name: 'The goal', kind: 'milestone' });
  waypoints.sort((a, b) => a.step - b.step);
  const isFirstVisit = ({ name }: Waypoint, index: number): boolean =>
    waypoints.findIndex((other) => other.name === name) === index;
  const isLong = waypoints.length > MAX_WAYPOINTS;
  const shown = isLong ? waypoints.filter(isFirstVisit).slice(0, MAX_WAYPOINTS) : waypoints;
  const others = visited.size > 0 ? coverage.places.filter((place) => !visited.has(place)) : [];
  return html`<h4>Where play went${isLong && html` <small>first visits only</small>`}</h4><ol class="journey">${shown.map(({ step, name, kind }) => html`<li class="${kind}"><span>${oneLine(name, 60)} <small>step ${step}</small></span></li>`)}</ol>${others.length > 0 && html`<p class="dim">Seen on other lines of play: ${oneLine(others.join(', '), 600)}</p>`}`;
}
