type Point = readonly number[];

export interface Grid {
  strides: readonly Point[];
  /** Whether a step is known to fail. Unknown ground counts as open. */
  blocked(from: Point, stride: number, to: Point): boolean;
}

const MAX_GRID_NODES = 4000;

export function gapBetween(one: Point, other: Point): number {
  return one.reduce((sum, part, axis) => sum + Math.abs(part - (other[axis] ?? part)), 0);
}

/** A* over ground that is mostly unknown. Gives the strides to take, by index, to come within half a stride. */
export function gridPath(from: Point, to: Point, { strides, blocked }: Grid): number[] | undefined {
  type Node = { at: Point; steps: number; stride: number; before?: Node };
  const unit = Math.max(
    ...strides.map((stride) =>
      gapBetween(
        stride,
        stride.map(() => 0),
      ),
    ),
  );
  const fewest = new Map<string, number>();
  // One stack for each estimate of the whole way, so that ties go to the newest node.
  const open: Node[][] = [[{ at: from, steps: 0, stride: -1 }]];
  for (let estimate = 0; estimate < open.length && fewest.size < MAX_GRID_NODES; ) {
    const node = open[estimate]?.pop();
    if (!node) estimate++;
    else if (
      node.at.every((part, axis) => Math.abs(part - (to[axis] ?? part)) <= unit / 2 - 1e-9 + (unit > 1 ? 0.5 : 0))
    ) {
      const path: number[] = [];
      for (let last = node; last.before; last = last.before) path.push(last.stride);
      return path.reverse();
    } else {
      strides.forEach((stride, index) => {
        const at = node.at.map((part, axis) => part + (stride[axis] ?? 0));
        const key = at.map((part) => Math.round(part)).join();
        const steps = node.steps + 1;
        if ((fewest.get(key) ?? Infinity) <= steps || blocked(node.at, index, at)) return;
        fewest.set(key, steps);
        const rank = Math.max(estimate, steps + Math.floor(gapBetween(at, to) / unit));
        open[rank] ??= [];
        open[rank].push({ at, steps, stride: index, before: node });
      });
    }
  }
  return undefined;
}
