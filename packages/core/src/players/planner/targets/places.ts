import type { Place } from '../../search/world-model.ts';
import { type Appraisal, RELEVANT } from '../appraisal.ts';
import type { Target } from './target.ts';

const FURTHEST_SQUARE = 6;
const BEARINGS = 8;

/** On open ground, the nearest square that the player has not stood on. */
export function openGroundTarget<State>({ observer, experience }: Appraisal<State>): Target | undefined {
  const { geometry, place, sample, squares } = observer;
  const position = geometry.position(sample.step.state);
  if (!position || place.square) return undefined;
  const [across = 0, down = 0] = geometry.square(position);
  for (let reach = 1; reach <= FURTHEST_SQUARE; reach++) {
    for (let index = 0; index < BEARINGS; index++) {
      const angle = ((index + experience.lives) * 2 * Math.PI) / BEARINGS;
      const square = [across + Math.round(reach * Math.cos(angle)), down + Math.round(reach * Math.sin(angle))];
      const name = `${place.area}@${square}`;
      if (squares.has(name) || square.some((part) => part < 0) || experience.disappointments(name) >= 1) continue;
      return { key: name, value: 0.1, reason: 'not seen yet', point: square.map((part) => part * geometry.unit) };
    }
  }
  return undefined;
}

/** A place may offer more once the world has changed, as a quest giver does. */
export function revisitTarget<State>(
  { observer, experience, relevance }: Appraisal<State>,
  place: Place,
): Target | undefined {
  const changes = experience.changesSince(place.visitedAt);
  if (place === observer.place || changes === 0 || place.square || place.visits === 0) return undefined;
  let weight = relevance.ofPlace(place);
  for (const { stats, exits } of place.options.values()) {
    if (exits.size === 0) weight = Math.max(weight, 0.8 * relevance.ofLabel(stats.label));
  }
  const value = (experience.nearerAt > place.visitedAt ? 0.15 : 0.02 * changes) * (1 + RELEVANT * weight ** 2.5);
  return { key: place, value, reason: 'it may offer more now', place };
}

/** A place that matters may show more to one who comes with something else, as a dark room does to a lamp. */
export function thingsToBring<State>(appraisal: Appraisal<State>, place: Place): Target[] {
  const { observer } = appraisal;
  const weight = place.square || place.visits === 0 ? 0 : appraisal.placeWeight(place);
  if (weight < 0.7 || place.options.size < 4) return [];
  return observer.lasting
    .filter(({ field, kind, highest }) => field.held && kind !== 'number' && highest > 0)
    .filter((variable) => !place.carried.has(variable) && (observer.stores.has(variable) || variable.kind === 'flag'))
    .map((variable) => ({
      key: `${place.name} ${variable.name}`,
      value: (1 + 2 * appraisal.weight(variable)) * weight ** 3,
      reason: 'it has not been there with this',
      place,
      needs: [{ variable, sign: 1, value: 1 }],
    }));
}
