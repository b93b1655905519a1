import type { Box, Terrain } from './scene.ts';

/** A straight stretch of a way. */
export interface Leg {
  axis: 'x' | 'y';
  /** Negative for left and up. */
  length: number;
}

/** The first leg of a way round the walls, or towards the nearest spot if there is none. Undefined once it is there. */
export type FirstLeg = (from: Box, to: Box, terrain: Terrain) => Leg | undefined;

export function pagePaths(): FirstLeg {
  const MOST_SPOTS = 10_000;
  const LEAST_PITCH = 4;
  // A way keeps off walls since a hero overshoots, and turns seldom since each turn is a round trip.
  const COST = { turn: 3, nearWall: 3, fixture: 30 };
  const STEPS = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ] as const;

  interface Spot {
    x: number;
    y: number;
    cost: number;
    step?: (typeof STEPS)[number];
    before?: Spot;
  }

  return (from, to, { isWall, isFixture }) => {
    const pitch = Math.max(LEAST_PITCH, Math.min(from.right - from.left, from.bottom - from.top) / 2);
    const boxAt = (x: number, y: number, margin: number): Box => ({
      left: from.left + x * pitch - margin,
      right: from.right + x * pitch + margin,
      top: from.top + y * pitch - margin,
      bottom: from.bottom + y * pitch + margin,
    });
    function stepsLeft({ x, y }: Spot): number {
      // Well onto the thing, so that the hero does not brush past its corner.
      const box = boxAt(x, y, -pitch / 2);
      const gaps = [
        Math.max(to.left - box.right, box.left - to.right),
        Math.max(to.top - box.bottom, box.top - to.bottom),
      ];
      return gaps.reduce((sum, gap) => sum + Math.max(0, Math.ceil(gap / pitch)), 0);
    }

    // A*, with a list of spots for each estimate.
    let best: Spot = { x: 0, y: 0, cost: 0 };
    const queue = [[best]];
    const seen = new Set<number>();
    for (let estimate = 0; estimate < queue.length && seen.size < MOST_SPOTS && stepsLeft(best) > 0; ) {
      const spot = queue[estimate]?.pop();
      if (!spot) estimate++;
      if (!spot || seen.has(spot.x * MOST_SPOTS * 2 + spot.y)) continue;
      seen.add(spot.x * MOST_SPOTS * 2 + spot.y);
      if (stepsLeft(spot) < stepsLeft(best)) best = spot;
      for (const step of STEPS) {
        const next = { x: spot.x + step[0], y: spot.y + step[1], cost: spot.cost + 1, step, before: spot };
        const box = boxAt(next.x, next.y, -1);
        if (seen.has(next.x * MOST_SPOTS * 2 + next.y) || isWall(box)) continue;
        if (spot.step && step !== spot.step) next.cost += COST.turn;
        if (isWall(boxAt(next.x, next.y, pitch / 2))) next.cost += COST.nearWall;
        // What stands still may be a coin as well as a crate.
        if (stepsLeft(next) > 1 && isFixture(box)) next.cost += COST.fixture;
        const at = Math.max(estimate, next.cost + stepsLeft(next));
        if (queue[at]?.push(next) === undefined) queue[at] = [next];
      }
    }

    let corner = best;
    for (let spot = best; spot.before?.step; spot = spot.before)
      if (spot.step !== spot.before.step) corner = spot.before;
    return corner.step && { axis: corner.x ? 'x' : 'y', length: (corner.x || corner.y) * pitch };
  };
}
