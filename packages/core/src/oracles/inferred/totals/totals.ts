import type { Json } from '../../../contract/game.ts';
import type { Oracle, Violation } from '../../../contract/oracle.ts';
import { isCompound, partsOf, REJOIN, TOGETHER } from '../../../contract/party.ts';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { memoize } from '../../../lib/memoize.ts';
import { holds, identityOf, isRecord } from '../../../lib/paths.ts';
import { type Flow, flowsOf } from '../../../perception/holdings.ts';
import { isRaced, SeatNames } from '../../../perception/seats.ts';
import { suspicion } from '../common.ts';
import { HiddenEscrow } from './escrow.ts';
import { byThing, type Entry } from './goods.ts';
import { GoodsLedger } from './ledger.ts';
import { progressLost } from './progress.ts';
import { netOf } from './sum.ts';

const MOST_FLOWS_SHOWN = 4;

/** In a party, a total that grows or shrinks in a step that should only have moved things between players. */
export const changedTotal: Oracle = {
  name: 'totals',
  review(steps, context) {
    const { seats = [], blind = [] } = context.party() ?? {};
    const [first] = steps;
    if (!first || seats.length < 2 || blind.length > 0) return undefined;
    const names = new SeatNames(seats, first.first);
    const visible = memoize((step: Step<unknown>) => flowsOf(step, seats, names));
    const between = (from: unknown, to: Step<unknown>): Flow[] =>
      from === to.previous ? visible(to) : flowsOf({ ...to, previous: from }, seats, names);
    const isMove = (step: Step<unknown>): boolean => !step.passive && !step.fault && !step.followsUnoffered;
    const isBareRejoin = ({ action, rejected }: Step<unknown>): boolean =>
      action.kind === REJOIN && partsOf(action).length === 0 && !rejected;
    const plain = steps.filter((step) => isMove(step) && !isCompound(step.action));
    const rejoins = steps.filter((step) => isMove(step) && isBareRejoin(step));
    const escrow = new HiddenEscrow(plain, visible);
    const entryOf = (step: Step<unknown>): Entry => ({
      step,
      flows: byThing([...visible(step), ...escrow.flowsAt(step)]),
    });
    const ledger = new GoodsLedger(plain.map(entryOf), names);
    const forgetful = startsAfresh(rejoins, between, ledger);
    const lostAt = progressLost(plain, rejoins, between);
    return (step, report) => {
      // The end of a game may clear the table. A race is judged by the probe that made it.
      if (!isMove(step) || step.over || step.action.kind === TOGETHER || escrow.isUnsure(step)) return;
      if (step.action.kind === REJOIN && (forgetful || step.rejected)) return;
      const lost = isBareRejoin(step) ? [...byThing(lostAt(step).filter(({ per }) => per === '')).values()] : [];
      const rank = (flows: Flow[]): number => Math.max(...flows.map(plainness));
      const [flows] = [...ledger.imbalances(entryOf(step)), ...lost].sort((a, b) => rank(b) - rank(a));
      // An update that came late once shows as a loss in one step and a gain in the next.
      if (flows)
        report(totalSuspicion(step, flows, netOf(flows) > 0 ? 'made more' : 'lost some'), {
          mustRecur: !isRaced(step),
        });
    };
  },
};

export function totalSuspicion(step: Step<unknown>, flows: Flow[], did: string): Violation {
  const kinds = partsOf(step.action).map(({ kind }) => kind);
  const named = kinds.toSorted().map((kind) => `"${kind}"`);
  // A loss out of sight shows only once nothing is left to collect.
  const isUnseen = flows.every(({ seat }) => !seat);
  const what =
    step.action.kind === REJOIN || (isUnseen && stepsTo(step).some(({ action }) => action.kind === REJOIN))
      ? 'a rejoin'
      : named.length > 1
        ? `${named.join(' and ')} at the same moment`
        : named[0];
  const shown = flows.slice(0, MOST_FLOWS_SHOWN);
  const [{ name }] = flows.toSorted((a, b) => plainness(b) - plainness(a)) as [Flow];
  const pathOf = ({ seat, place }: Flow): string => seat + place.replace(/(?:\[\]|\.[^.]*#| of ).*/, '');
  const change = ({ place, amount }: Flow): string =>
    `${place.match(/ of .*/)?.[0] ?? ''} ${amount < 0 ? '' : '+'}${amount}`;
  return suspicion('total', {
    title: `${what} ${did} ${name === '#' ? 'things' : name}`,
    cause: `${what} ${what === 'a rejoin' || named.length === 1 ? did === 'made more' : true}`,
    expected: 'the same total when things only change hands',
    observed: shown.map((flow) => pathOf(flow) + change(flow)).join(', '),
    paths: [...new Set(shown.filter(({ seat }) => seat).map(pathOf))],
  });
}

/** A name reads better than an id, a letter or a bare `count`. The later signs weigh more. */
export function plainness({ thing, form, store, per }: Flow): number {
  const signs = [
    thing !== '#',
    thing.length > 1,
    per === '',
    form !== 'slot',
    form !== 'number' || !store.includes('[]'),
  ];
  return signs.reduce((sum, sign, index) => sum + (sign ? 1 + index / signs.length : 0), 0);
}

/** In many games whoever connects is a new player. Every rejoin then brings a new id, and what a player begins with. */
function startsAfresh(
  rejoins: Step<unknown>[],
  flowsBetween: (from: unknown, to: Step<unknown>) => Flow[],
  ledger: GoodsLedger,
): boolean {
  const isAsNew = (step: Step<unknown>): boolean =>
    !flowsBetween(step.first, step).some((flow) => flow.seat === step.action.seat && ledger.isOwn(flow));
  return rejoins.length > 0 && rejoins.every((step) => isAsNew(step) && bringsNewId(step));
}

export function bringsNewId({ previous, changes }: Step<unknown>): boolean {
  return changes.some(({ keys, after }) => {
    const name = isRecord(after) ? (identityOf(after) ?? keys.at(-1)) : after;
    return typeof name === 'string' && !/\s/.test(name) && !holds(previous as Json, name);
  });
}
