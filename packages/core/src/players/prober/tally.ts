type Counts = Record<string, { tries: number; actions: number }>;

const tallies = new WeakMap<object, Counts>();

export function probeCounts(session: object): Counts | undefined {
  return tallies.get(session);
}

export function countProbe(session: object, habit: string, actions: number): void {
  const counts = tallies.get(session) ?? {};
  tallies.set(session, counts);
  counts[habit] = { tries: (counts[habit]?.tries ?? 0) + 1, actions: (counts[habit]?.actions ?? 0) + actions };
}
