import type { Step } from '../../../contract/step.ts';
import type { Flow } from '../../../perception/holdings.ts';

const ENOUGH_REJOINS = 3;

/**
 * Finds what a seat loses by a bare rejoin although it never changes hands, such as experience. A place, a streak or a
 * chat may fairly start afresh. So the store must be one that other rejoins keep, or a number that a few of the seat's
 * own actions earn and nothing spends.
 */
export function progressLost(
  plain: readonly Step<unknown>[],
  rejoins: readonly Step<unknown>[],
  flowsBetween: (from: unknown, to: Step<unknown>) => Flow[],
): (rejoin: Step<unknown>) => Flow[] {
  const own = (from: unknown, step: Step<unknown>): Flow[] =>
    flowsBetween(from, step).filter(({ seat, form }) => seat === step.action.seat && form !== 'slot');
  const earners = new Map<string, Set<string>>();
  const unearned = new Set<string>();
  for (const step of rejoins.length > 0 ? plain : []) {
    const flows = flowsBetween(step.previous, step);
    for (const { store, amount, form } of flows) {
      earners.set(store, (earners.get(store) ?? new Set()).add(step.action.kind));
      const isActors = flows.some((flow) => flow.store === store && flow.seat === step.action.seat);
      if (amount < 0 || form !== 'number' || step.rejected || !isActors) unearned.add(store);
    }
  }
  const kept = new Map<string, number>();
  for (const step of rejoins) {
    const changes = own(step.previous, step);
    const gained = own(step.first, step).flatMap(({ store, amount }) => (amount > 0 ? [store] : []));
    for (const store of new Set([...gained, ...changes.map(({ store }) => store)])) {
      const change = changes.find((flow) => flow.store === store);
      kept.set(store, (kept.get(store) ?? 0) + (!change ? 1 : change.amount < 0 ? -0.5 : -Infinity));
    }
  }
  const kinds = new Set(plain.map(({ action }) => action.kind)).size;
  const isEarned = ({ store }: Flow): boolean =>
    !unearned.has(store) && (earners.get(store)?.size ?? kinds) * 2 < kinds;
  return (step) => {
    const flows = flowsBetween(step.previous, step);
    const isAllLoss = flows.every(({ amount, seat }) => amount < 0 && seat === step.action.seat);
    const wentElsewhere = ({ thing }: Flow): boolean => flows.some((flow) => flow.thing === thing && flow.amount > 0);
    return own(step.previous, step).filter((flow) =>
      isEarned(flow)
        ? flow.amount < 0 && !wentElsewhere(flow)
        : isAllLoss && (kept.get(flow.store) ?? 0) >= ENOUGH_REJOINS,
    );
  };
}
