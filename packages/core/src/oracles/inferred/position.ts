import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { isRecord } from '../../lib/paths.ts';
import { suggestsExtent } from '../../perception/english/field-hints.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, pathsOf, suspicion } from './common.ts';

const MAX_BOUNDS_DEPTH = 2;
const SMALLEST_GRID = 3;

/** The player stepped outside the world, whose size the state gives as a width and a height or as a grid. */
export const outOfBounds: Oracle = {
  name: 'out of bounds',
  watch({ effects, perception }) {
    /** With the origin in the middle, no coordinate lies beyond half the size. */
    let beyondHalf = false;
    /** A grid may be a view that follows the player, who is then outside it whatever they do. */
    let startsOutside = false;
    return (step, report) => {
      if (!step.before || !isAccepted(step) || step.over || !effects(step).walked || effects(step).moved) return;
      const { position: here, paths } = perception.body(step);
      const was = perception.body(step.before).position;
      const size = here && sizeIn(step.state as Json, 0);
      // Any list of texts may for a moment have rows of one length.
      if (!here || !was || !size || String(size) !== String(sizeIn(step.first as Json, 0))) return;
      // Coordinates may be a column and a row, or the reverse.
      const longest = Math.max(...size);
      const isOutside = (point: number[]): boolean => point.slice(0, 2).some((value) => value < 0 || value > longest);
      beyondHalf ||= here.slice(0, 2).some((value) => value > longest / 2);
      startsOutside ||= step.number === 1 && isOutside(was);
      if (!isOutside(here) || isOutside(was)) return;
      const moves = step.changes.filter(({ path }) => paths.some((own) => path.startsWith(own)));
      report(
        suspicion('position', {
          title: 'the player is outside the bounds of the world',
          cause: 'bounds',
          expected: `within ${size.join(' by ')}`,
          observed: changesText(moves),
          paths: pathsOf(moves),
        }),
        { unless: () => startsOutside || !beyondHalf },
      );
    };
  },
};

function sizeIn(value: Json | undefined, depth: number): number[] | undefined {
  if (Array.isArray(value)) {
    const [width, ...others] = new Set(
      value.map((row) => (typeof row === 'string' || Array.isArray(row) ? row.length : 0)),
    );
    const isGrid = others.length === 0 && Math.min(width ?? 0, value.length) >= SMALLEST_GRID;
    return isGrid ? [width as number, value.length] : undefined;
  }
  if (!isRecord(value) || depth > MAX_BOUNDS_DEPTH) return undefined;
  const keys = Object.keys(value);
  const extents = suggestsExtent.map((suggests) => value[keys.find(suggests) ?? '']);
  // A thing with coordinates of its own, such as a paddle, is not the world.
  if (extents.every((extent) => typeof extent === 'number') && !('x' in value)) return extents as number[];
  for (const key of keys) {
    const size = sizeIn(value[key], depth + 1);
    if (size) return size;
  }
  return undefined;
}
