import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { identityOf, isRecord, type JsonRecord } from '../../lib/paths.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { isNamed } from '../../perception/english/names.ts';
import { changesText } from '../evidence.ts';
import { Deeds } from './reading/deed.ts';

const isWorld = anyOf('world map zone level room arena grid board area bounds stage maze field size dungeon');
const isAtlas = anyOf('rooms map modules zones locations areas places regions scenes nodes sectors');
const NOWHERE = /^(?:undefined|null|void|nowhere|limbo|out[ _-]?of[ _-]?bounds|NaN|)$/i;
const FALLING_STEPS = 4;
const FAR = 100;
const ENOUGH_VISITS = 20;

interface Box {
  /** Unknown where only a size is given, since the origin may be in the middle. */
  min?: number[];
  max: number[];
}

/** A player outside the world: beyond its stated bounds, in a wall, at a place that is on no map, or falling for ever. */
export const position: Oracle = {
  name: 'position',
  watch(context) {
    const { perception } = context;
    const deeds = Deeds.of(context);
    /** By axis, the extremes that were reached inside the bounds, and the lowest level at which the player stood still. */
    const [lowest, highest, ground]: [number[], number[], number[]] = [[], [], []];
    const walled = [new Set<string>(), new Set<string>()];
    let visits = 0;
    const left = new Set<string | undefined>();
    return (step, report) => {
      if (!step.before || step.fault) return;
      const [now, then] = [perception.body(step), perception.body(step.before)];
      const suspect = (title: string, cause: string, expected?: string, unless?: () => boolean): void => {
        const changes = step.changes.filter(({ path }) =>
          [...now.paths, ...then.paths].some(
            (own) => path.startsWith(own) && !now.vitals.some((vital) => vital.path === own),
          ),
        );
        report(
          {
            kind: 'position',
            status: 'suspected',
            title,
            cause,
            expected,
            observed: changesText(changes),
            paths: changes.map(({ path }) => path),
          },
          { unless },
        );
      };
      if (now.place !== then.place && then.place !== undefined && !step.over) {
        left.add(then.place);
        const maps = mapsIn(step.state).filter((names) => names.includes(then.place as string));
        const unmapped = maps.length > 0 && !maps.some((names) => names.includes(now.place as string));
        if (unmapped || NOWHERE.test(now.place ?? 'undefined')) {
          // An interior is on no map either, but it has a way out.
          suspect(
            `"${deeds.at(step).label}" left the player at a place that is not on the map`,
            'place',
            undefined,
            () => left.has(now.place),
          );
        }
      }
      const [here, was] = [now.position, then.position];
      if (!here || !was || here.length !== was.length) return;
      const box = here.some((value, axis) => value !== was[axis]) ? boxIn(step.state) : undefined;
      for (const [axis, value] of here.entries()) {
        const from = was[axis] as number;
        if (value === from) {
          if (!step.rejected && !step.passive) ground[axis] = Math.min(ground[axis] ?? value, value);
          continue;
        }
        const [min, max] = [box?.min?.[axis], box?.max[axis]];
        const [low, high] = [Math.min(lowest[axis] ?? from, from), Math.max(highest[axis] ?? from, from)];
        const outside = (at: number): boolean => max !== undefined && (at > max || at < (min ?? 0));
        if (outside(value) && !outside(from) && !step.over) {
          // With the origin in the middle, no position lies beyond half the size.
          const centred = (): boolean =>
            min === undefined &&
            value < 0 &&
            value >= -(max as number) / 2 - 1 &&
            (highest[axis] ?? high) <= (max as number) / 2;
          suspect('the player is outside the bounds of the world', 'bounds', `from ${min ?? 0} to ${max}`, centred);
        } else if (
          max === undefined &&
          now.place === then.place &&
          Math.abs(value - from) > FAR * Math.max(high - low, 5) &&
          value < 0
        ) {
          suspect('the player is far outside the world', 'bounds', `near ${low} to ${high}`);
        } else if (
          axis > 0 &&
          value < (ground[axis] ?? Number.NEGATIVE_INFINITY) &&
          isFalling(step, axis) &&
          !step.over
        ) {
          suspect(
            'the player is falling through the world',
            'bounds',
            `to land, at ${ground[axis]} or above`,
            () => (ground[axis] as number) <= value,
          );
        }
        [lowest[axis], highest[axis]] = [low, high];
      }
      const [a = 0, b = 0] = here;
      const walls = box ? [isWall(step.state, a, b), isWall(step.state, b, a)] : [];
      if (box) visits++;
      for (const [order, wall] of walls.entries()) {
        const cells = walled[order] as Set<string>;
        if (!wall) continue;
        cells.add(here.join());
        // Coordinates may be column and row or the reverse. Read the wrong way, they hit walls all the time.
        const misread = (): boolean =>
          visits < ENOUGH_VISITS ||
          cells.size > 2 ||
          cells.size > (walled[1 - order] as Set<string>).size ||
          walled.some(({ size }) => size === 0);
        suspect('the player is inside a wall', `wall ${order}`, undefined, misread);
      }
    };

    /** It goes down whatever is done. */
    function isFalling(last: Step<unknown>, axis: number): boolean {
      const verbs = new Set<string>();
      let step = last;
      for (let count = 0; count < FALLING_STEPS; count++) {
        const level = (at: Step<unknown> | undefined): number =>
          (at && perception.body(at).position?.[axis]) ?? Number.NaN;
        if (!(level(step) < level(step.before)) || level(step) >= 0) return false;
        verbs.add(deeds.at(step).verb);
        step = step.before as Step<unknown>;
      }
      return verbs.size > 1;
    }
  },
};

/** The state itself, and the records near its top that describe the world. */
function worldsIn(state: unknown, depth = 0): JsonRecord[] {
  if (!isRecord(state) || depth > 2) return [];
  return [
    state,
    ...Object.keys(state)
      .filter(isWorld)
      .flatMap((key) => worldsIn(state[key], depth + 1)),
  ];
}

function gridIn(world: JsonRecord): (string | Json[])[] | undefined {
  const rows = Object.entries(world).find(
    ([key, value]) => (isWorld(key) || key === 'tiles') && Array.isArray(value),
  )?.[1] as Json[] | undefined;
  const width = (row: Json | undefined): number => (typeof row === 'string' || Array.isArray(row) ? row.length : -1);
  return rows && rows.length > 2 && width(rows[0]) > 2 && rows.every((row) => width(row) === width(rows[0]))
    ? (rows as string[])
    : undefined;
}

function boxIn(state: unknown): Box | undefined {
  const numbers = (...values: (Json | undefined)[]): number[] | undefined => {
    const known = values.filter((value) => typeof value === 'number');
    return typeof values[0] === 'number' && typeof values[1] === 'number' ? known : undefined;
  };
  const point = (value: Json | undefined): number[] | undefined =>
    Array.isArray(value) ? numbers(...value) : isRecord(value) ? numbers(value.x, value.y, value.z) : undefined;
  let sized: Box | undefined;
  for (const world of worldsIn(state)) {
    const max = point(world.max) ?? numbers(world.maxX, world.maxY, world.maxZ);
    if (max) return { max, min: point(world.min) ?? numbers(world.minX, world.minY, world.minZ) };
    const size = numbers(world.width ?? world.w, world.height ?? world.h);
    const grid = gridIn(world);
    // Rows and columns may be in either order, so only the longer side is sure.
    const side = grid && Math.max(grid.length, grid[0]?.length ?? 0) - 1;
    sized ??= size && !hasDepth(state) ? { max: size } : side ? { min: [0, 0], max: [side, side] } : undefined;
  }
  return sized;
}

/** In three dimensions, `height` may be along any axis. */
function hasDepth(state: unknown): boolean {
  const self = isRecord(state) ? Object.entries(state).find(([key]) => isNamed('self', key))?.[1] : undefined;
  return JSON.stringify(self ?? null).includes('"z":');
}

function isWall(state: unknown, column: number, row: number): boolean {
  const cell = worldsIn(state).map(gridIn).find(Boolean)?.[row]?.[column];
  return cell === '#' || cell === 'wall';
}

function mapsIn(state: unknown): string[][] {
  return worldsIn(state).flatMap((world) =>
    Object.entries(world).flatMap(([key, table]) => {
      if (!isAtlas(key) || typeof table !== 'object' || table === null) return [];
      const rows = Object.entries(table).filter(([, row]) => isRecord(row));
      return rows.length > 1
        ? [rows.flatMap(([name, row]) => [name, String(identityOf(row)), String((row as JsonRecord).name)])]
        : [];
    }),
  );
}
