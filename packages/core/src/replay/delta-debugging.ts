/**
 * Tries a candidate. It resolves with the items that were really needed (the candidate, or fewer) if the candidate
 * still does the job, and with undefined if not.
 */
export type ShrinkTest<Item> = (candidate: Item[]) => Promise<Item[] | undefined>;

export interface ShrinkOptions<Item> {
  /** Items of one group are also tried without each other, all at once: every `look`, or both `open` and `close`. */
  groupOf?: (item: Item) => unknown;
  /** Asked before each try. Shrinking ends with the best so far. */
  shouldStop?: () => boolean;
}

/** Pairs are tried within this distance, which covers all of a short list. */
const PAIR_REACH = 6;

/** The shortest list that it can find which still passes `test`. It never tries the given list itself. */
export async function shrink<Item>(
  items: readonly Item[],
  test: ShrinkTest<Item>,
  { groupOf, shouldStop = () => false }: ShrinkOptions<Item> = {},
): Promise<Item[]> {
  let best = [...items];
  const names = new Map<Item, number>();
  const nameOf = (item: Item): number => names.get(item) ?? names.set(item, names.size).size - 1;
  const tried = new Set<string>();

  async function without(drop: (item: Item, index: number) => boolean): Promise<boolean> {
    const candidate = best.filter((item, index) => !drop(item, index));
    if (candidate.length === best.length || shouldStop()) return false;
    const key = candidate.map(nameOf).join();
    if (tried.has(key)) return false;
    tried.add(key);
    const result = await test(candidate);
    if (!result || result.length >= best.length) return false;
    best = result;
    return true;
  }

  /** Removes runs of `size` items that start every `stride`, from the end backwards. */
  async function runs(size: number, stride: number): Promise<void> {
    for (let end = best.length; end > 0 && !shouldStop(); end = Math.min(end - stride, best.length)) {
      await without((_, index) => index >= end - size && index < end);
    }
  }

  async function pairs(): Promise<void> {
    for (let first = best.length - 2; first >= 0 && !shouldStop(); first--) {
      for (let second = first + 2; second < Math.min(best.length, first + PAIR_REACH + 1); second++) {
        if (await without((_, index) => index === first || index === second)) break;
      }
    }
  }

  // Most bugs need only the last few actions, and those tries are the cheapest.
  for (let kept = 1; kept <= best.length / 2; kept *= 2) await without((_, index) => index < best.length - kept);
  for (const group of groupOf ? new Set(best.map(groupOf)) : []) await without((item) => groupOf?.(item) === group);
  for (let size = 2 ** Math.floor(Math.log2(best.length / 2)); size > 1; size /= 2) await runs(size, size);

  // A dearer pass runs only when the cheaper ones have nothing left to remove.
  const passes = [() => runs(1, 1), () => runs(2, 1), () => runs(3, 1), () => runs(4, 1), pairs];
  for (let pass = 0; pass < passes.length && !shouldStop(); ) {
    const before = best.length;
    await passes[pass]?.();
    pass = best.length < before ? 0 : pass + 1;
  }
  return best;
}
