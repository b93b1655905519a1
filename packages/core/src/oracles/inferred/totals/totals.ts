import type { Json } from '../../../contract/game.ts';
import type { Oracle, Violation } from '../../../contract/oracle.ts';
import { isCompound, partsOf, REJOIN } from '../../../contract/party.ts';
import type { Step } from '../../../contract/step.ts';
import { holds, identityOf, isRecord } from '../../../lib/paths.ts';
import { type Flow, flowsOf } from '../../../perception/holdings.ts';
import { isRaced, SeatNames } from '../../../perception/seats.ts';
import { suspicion } from '../common.ts';
import { byThing, type Entry } from './goods.ts';
import { GoodsLedger, type Imbalance } from './ledger.ts';

const MOST_FLOWS_SHOWN = 4;

/** In a party, a total that grows or shrinks in a step that should only have moved things between players. */
export const changedTotal: Oracle = {
  name: 'totals',
  review(steps, context) {
    const { seats = [], blind = [] } = context.party() ?? {};
    const [first] = steps;
    if (!first || seats.length < 2 || blind.length > 0) return undefined;
    const names = new SeatNames(seats, first.first);
    const entries = new WeakMap<Step<unknown>, Entry>();
    const entryOf = (step: Step<unknown>): Entry => {
      if (!entries.has(step)) entries.set(step, { step, flows: byThing(flowsOf(step, seats, names)) });
      return entries.get(step) as Entry;
    };
    const isMove = (step: Step<unknown>): boolean => !step.passive && !step.fault && !step.followsUnoffered;
    const moves = steps.filter(isMove);
    const ledger = new GoodsLedger(moves.filter(({ action }) => !isCompound(action)).map(entryOf), names);
    const rejoins = moves.filter(({ action, rejected }) => action.kind === REJOIN && !action.actions && !rejected);
    const forgetful = startsAfresh(rejoins, (from, to) => flowsOf({ ...to, previous: from }, seats, names), ledger);
    return (step, report) => {
      // The end of a game may clear the table.
      if (!isMove(step) || step.over || (step.action.kind === REJOIN && (forgetful || step.rejected))) return;
      const [imbalance] = ledger.imbalances(entryOf(step)).sort((a, b) => plainness(b) - plainness(a));
      if (!imbalance) return;
      const { thing, flows, net } = imbalance;
      const violation = totalSuspicion(step, thing, flows, net > 0);
      // An update that came late once shows as a loss in one step and a gain in the next.
      report(violation, { mustRecur: !isRaced(step) });
    };
  },
};

export function totalSuspicion(step: Step<unknown>, thing: string, flows: Flow[], grew: boolean): Violation {
  const kinds = partsOf(step.action).map(({ kind }) => kind);
  const named = kinds.toSorted().map((kind) => `"${kind}"`);
  const what =
    step.action.kind === REJOIN
      ? 'a rejoin'
      : named.length > 1
        ? `${named.join(' and ')} at the same moment`
        : named[0];
  const shown = flows.slice(0, MOST_FLOWS_SHOWN);
  const pathOf = ({ seat, place }: Flow): string => seat + place.replace(/(?:\[\]|\.[^.]*#| of ).*/, '');
  return suspicion('total', {
    title: `${what} ${grew ? 'made more' : 'lost some'} ${thing.includes('#') ? 'things' : thing}`,
    cause: `${what} ${grew}`,
    expected: 'the same total when things only change hands',
    observed: shown
      .map(
        (flow) => `${pathOf(flow)}${flow.place.match(/ of .*/)?.[0] ?? ''} ${flow.amount > 0 ? '+' : ''}${flow.amount}`,
      )
      .join(', '),
    paths: [...new Set(shown.map(pathOf))],
  });
}

/** A name reads better than an id or a bare `count`. */
function plainness({ thing, flows }: Imbalance): number {
  return (
    Number(!thing.includes('#')) + Number(flows.some(({ form, store }) => form !== 'number' || !store.includes('[]')))
  );
}

/** In many games whoever connects is a new player. Every rejoin then brings a new id, and what a player begins with. */
function startsAfresh(
  rejoins: Step<unknown>[],
  flowsBetween: (from: unknown, to: Step<unknown>) => Flow[],
  ledger: GoodsLedger,
): boolean {
  const isAsNew = (step: Step<unknown>): boolean =>
    !flowsBetween(step.first, step).some((flow) => flow.seat === step.action.seat && ledger.isOwn(flow));
  const bringsNewId = ({ previous, changes }: Step<unknown>): boolean =>
    changes.some(({ keys, after }) => {
      const name = isRecord(after) ? (identityOf(after) ?? keys.at(-1)) : after;
      return typeof name === 'string' && !/\s/.test(name) && !holds(previous as Json, name);
    });
  return rejoins.length > 0 && rejoins.every((step) => isAsNew(step) && bringsNewId(step));
}
