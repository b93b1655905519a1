import { actionText, type Step } from '../contract/step.ts';
import { type Key, valueAt } from '../lib/paths.ts';
import { NOWHERE, PlaceGraph, type Road } from '../perception/place-graph.ts';
import type { Session } from '../session/session.ts';

/** The map to walk by while a line of play is shortened: the run's roads, and those that the line's offers imply. */
export function mapFor<State>(session: Session<State>, steps: readonly Step<State>[]): PlaceGraph<State> {
  const known = session.perception.places;
  const keys = steps.some((step) => known.placeOf(step) !== NOWHERE) ? undefined : placeFieldsIn(steps);
  const map = new PlaceGraph<State>(keys ? ({ state }) => String(valueAt(state, keys)) : known.placeOf);
  const visits = steps.filter((step) => map.isTravel(step)).flatMap((step) => [step.before as Step<State>, step]);
  const start = known.placeOf(steps[0]?.before ?? session.current);
  const places = [start, ...[...known.around(start)].map(({ node }) => node)];
  const roads = places.flatMap((from) => known.roadsFrom(from).map((road): [string, Road] => [from, road]));
  for (const [from, road] of roads) map.add(from, road);
  for (const step of steps) map.learn(step);

  // `go hub` leads to the hub from wherever it is offered, which `go north` does not.
  const named = new Map<string, Road>();
  for (const road of [...new Set([...places, ...visits.map(map.placeOf)])].flatMap((from) => map.roadsFrom(from))) {
    if (actionText(road.action).toLowerCase().includes(road.to.toLowerCase())) named.set(actionText(road.action), road);
  }
  for (const at of new Map(visits.map((step) => [map.placeOf(step), step])).values()) {
    const from = map.placeOf(at);
    for (const offer of session.offered(at)) {
      const road = named.get(actionText(offer));
      if (road && !map.roadsFrom(from).some(({ to }) => to === road.to)) map.add(from, { ...road });
    }
  }
  return map;
}

/** Where no name says where the player is: the text near the top of the state that most often came back to a value. */
function placeFieldsIn<State>(steps: readonly Step<State>[]): Key[] | undefined {
  const fields = new Map<string, { keys: Key[]; left: Set<unknown>; returns: number; plain: boolean }>();
  for (const { path, field, keys, before, after } of steps.flatMap(({ changes }) => changes)) {
    if (keys.length > 2 || path !== field) continue;
    const seen = fields.get(path) ?? { keys, left: new Set(), returns: 0, plain: true };
    // A value that is sometimes null is a dialogue's partner or a selection.
    seen.plain &&= typeof before === 'string' && typeof after === 'string';
    seen.returns += Number(seen.left.has(after));
    seen.left.add(before);
    fields.set(path, seen);
  }
  const candidates = [...fields.values()].filter(({ plain, returns }) => plain && returns > 0);
  return candidates.sort((one, other) => other.left.size - one.left.size || other.returns - one.returns)[0]?.keys;
}
