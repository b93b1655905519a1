import type { Steering } from '../keys.ts';
import type { FirstLeg, Leg } from './paths.ts';
import type { Point } from './points.ts';
import type { Runner } from './runner.ts';
import type { Box, SceneReader, Terrain } from './scene.ts';

/** Steers the hero of a scene to another object. The keys are pressed from outside, so each change of them is one call. */
export interface Walks {
  /** The names of the things to walk to. */
  destinations(): string[];
  /** Plans a walk on which `strike` is struck again and again, or says why it cannot. */
  setOut(name: string, steering: Steering, strike?: string): string | undefined;
  /** Runs the game until other keys must be down, and says which. Undefined at the end of the walk. */
  stride(): Promise<string[] | undefined>;
}

export function pageWalks(scene: SceneReader, runner: Runner, firstLeg: FirstLeg): Walks {
  const FRAME_MS = 16;
  const MOST_DESTINATIONS = 12;
  const FRAMES = { walk: 1000, stall: 90, leg: 30, jump: 30, blocked: 4, strike: 15 };
  /** For each frame, the keys that are down in it. */
  type Gait = Generator<string[], void>;
  let gait: Gait | undefined;
  let down: string[] | undefined;

  /** Brought up to date before each frame. */
  interface Walk {
    hero: Box;
    target: Box;
    /** For how many frames the hero has not moved along each axis. */
    still: Point;
    terrain: Terrain;
    keys: Steering;
  }

  const middleOf = ({ left, top, right, bottom }: Box): Point => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
  const holds = (box: Box, { x, y }: Point): boolean =>
    x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const touches = (one: Box, other: Box): boolean =>
    Math.max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom) <= 1;

  function gapOf({ hero, target }: Pick<Walk, 'hero' | 'target'>): Point {
    const [from, to] = [middleOf(hero), middleOf(target)];
    return { x: to.x - from.x, y: to.y - from.y };
  }

  function keyFor({ axis, length }: Leg, { left, right, up, down }: Steering): string[] {
    const key = axis === 'x' ? (length < 0 ? left : right) : length < 0 ? up : down;
    return key ? [key] : [];
  }

  function* fromAbove(walk: Walk): Gait {
    for (;;) {
      const gap = gapOf(walk);
      const longer = Math.abs(gap.x) > Math.abs(gap.y) ? 'x' : 'y';
      const leg = firstLeg(walk.hero, walk.target, walk.terrain) ?? { axis: longer, length: gap[longer] };
      const start = middleOf(walk.hero)[leg.axis];
      for (let frame = 1; frame <= FRAMES.leg; frame++) {
        yield keyFor(leg, walk.keys);
        const isBlocked = Math.min(frame, walk.still[leg.axis]) > FRAMES.blocked;
        if (isBlocked || Math.abs(middleOf(walk.hero)[leg.axis] - start) >= Math.abs(leg.length)) break;
      }
    }
  }

  /** Runs at the thing, and jumps at a wall, at a pit and from below it. */
  function* fromTheSide(walk: Walk, jump: string[]): Gait {
    const width = walk.hero.right - walk.hero.left;
    const heading = (): number => (Math.abs(gapOf(walk).x) > width / 4 ? Math.sign(gapOf(walk).x) : 0);
    const run = (): string[] => (heading() ? keyFor({ axis: 'x', length: heading() }, walk.keys) : []);
    for (let frame = 1; ; frame++) {
      yield run();
      const { hero, target, still, terrain } = walk;
      if (still.y < 2) continue;
      const x = middleOf(hero).x + (heading() * width) / 2;
      const ahead = { left: x, right: x + 1, top: hero.bottom, bottom: hero.bottom + width / 2 };
      const isPit = !terrain.isWall(ahead) && !terrain.isFixture(ahead) && target.top < hero.bottom;
      const isBlocked = heading() !== 0 && Math.min(frame, still.x) > FRAMES.blocked;
      const isBelow = target.bottom < hero.top && Math.abs(gapOf(walk).x) < 3 * width;
      if (!isPit && !isBlocked && !isBelow) continue;
      // The longer its key is down, the higher a jump may go.
      for (let held = 0, top = hero.top; held < FRAMES.jump && walk.hero.top <= top; held++) {
        top = walk.hero.top;
        yield [...run(), ...jump];
      }
    }
  }

  /** Ends at the thing, when it or the hero is gone, or when the hero comes to no new spot. */
  function* journey(walk: Walk, find: () => Box | undefined, strike: string[]): Gait {
    const { terrain, keys, still } = walk;
    // The key that is struck may be the one that jumps.
    const steps = terrain.falls ? fromTheSide(walk, [...(keys.jump ? [keys.jump] : []), ...strike]) : fromAbove(walk);
    const size = Math.max(1, (walk.hero.right - walk.hero.left) / 2);
    const visited = new Set<string>();
    for (let frame = 0, newAt = 0; frame < FRAMES.walk && frame - newAt < FRAMES.stall; frame++) {
      const strikes = Math.floor(frame / FRAMES.strike) % 2 === 1;
      yield [...new Set([...(steps.next().value ?? []), ...(strikes ? strike : [])])];
      const [hero, target] = [terrain.hero(), find()];
      if (!hero || !target) return;
      const [was, now] = [middleOf(walk.hero), middleOf(hero)];
      for (const axis of ['x', 'y'] as const)
        still[axis] = Math.abs(now[axis] - was[axis]) < 0.01 ? still[axis] + 1 : 0;
      Object.assign(walk, { hero, target });
      const pushes = touches(hero, target) && Math.min(still.x, still.y) > FRAMES.blocked;
      if (pushes || holds(hero, middleOf(target)) || holds(target, now)) break;
      const spot = `${Math.floor(now.x / size)} ${Math.floor(now.y / size)}`;
      if (!visited.has(spot)) newAt = frame;
      visited.add(spot);
    }
    yield [];
    for (let frame = 0; frame < FRAMES.blocked; frame++) yield strike;
  }

  return {
    destinations() {
      const hero = scene.terrain()?.hero();
      if (!hero) return [];
      const counts = new Map<string, number>();
      const things = scene.sprites().flatMap(({ id, kind, body }, index) => {
        const target = body?.();
        return target ? [{ id, kind, index, gap: Math.hypot(...Object.values(gapOf({ hero, target }))) }] : [];
      });
      // The nearest of each kind come first, so that a heap of coins does not hide the door.
      return things
        .sort((a, b) => a.gap - b.gap)
        .map((thing) => ({
          ...thing,
          rank: counts.set(thing.kind, (counts.get(thing.kind) ?? 0) + 1).get(thing.kind) ?? 0,
        }))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, MOST_DESTINATIONS)
        .sort((a, b) => a.index - b.index)
        .map(({ id }) => id);
    },
    setOut(name, keys, strike) {
      const [terrain, find] = [scene.terrain(), scene.sprites().find(({ id }) => id === name)?.body];
      const [hero, target] = [terrain?.hero(), find?.()];
      if (!terrain || !hero) return 'the scene has no hero to walk';
      if (!find || !target) return `there is no "${name}" to walk to`;
      gait = journey({ hero, target, still: { x: 0, y: 0 }, terrain, keys }, find, strike ? [strike] : []);
      down = undefined;
      return undefined;
    },
    async stride() {
      await runner.drain(1);
      for (;;) {
        if (down) await runner.advance(FRAME_MS);
        const [last, keys] = [down, gait?.next().value ?? undefined];
        down = keys;
        if (!keys || !last || String(keys) !== String(last)) return keys;
      }
    },
  };
}
