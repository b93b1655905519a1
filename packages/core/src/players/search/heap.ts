/** A priority queue: the lowest rank comes out first. */
export class Heap<Item> {
  private readonly items: Item[] = [];
  private readonly ranks: number[] = [];

  push(item: Item, rank: number): void {
    const { items, ranks } = this;
    let at = items.length;
    for (let parent = (at - 1) >> 1; at > 0 && (ranks[parent] as number) > rank; parent = (at - 1) >> 1) {
      items[at] = items[parent] as Item;
      ranks[at] = ranks[parent] as number;
      at = parent;
    }
    items[at] = item;
    ranks[at] = rank;
  }

  pop(): Item | undefined {
    const { items, ranks } = this;
    const top = items[0];
    const [item, rank] = [items.pop() as Item, ranks.pop() as number];
    if (items.length === 0) return top;
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && (ranks[child + 1] as number) < (ranks[child] as number)) child++;
      if ((ranks[child] as number) >= rank) break;
      items[at] = items[child] as Item;
      ranks[at] = ranks[child] as number;
      at = child;
    }
    items[at] = item;
    ranks[at] = rank;
    return top;
  }
}
