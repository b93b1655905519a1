import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, areOpposites, isErrand, isHealth, isTally } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { type Deed, Deeds, lastMove } from './reading/deed.ts';
import { type Entry, entriesText, nearly, netOf, roleOf } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';

const isFleeting = anyOf(
  'ui menu dialog dialogue message notice toast text last selected cursor screen save load history event hint',
);
const isReconnect = anyOf('relog reconnect reload relogin');
const isTrade = anyOf('buy sell purchase accept abandon hire dismiss');
const toggles = anyOf('flip toggle press switch');

/** An undo, an opposite action, or a save and load, after which things are not as they were. */
export const undo: Oracle = {
  name: 'undo',
  watch(context) {
    const deeds = Deeds.of(context);
    const charges = excuse(context, /\bfees?\b|commission|\btax|interest|wears? (?:out|down)|durab/i);
    return (step, report) => {
      if (step.rejected || step.fault || !step.before) return;
      const deed = deeds.at(step);
      const suspect = (
        title: string,
        cause: string,
        blamed: Change[],
        observed = changesText(blamed),
        unless?: () => boolean,
      ): void => {
        if (blamed.length === 0) return;
        report(
          {
            kind: 'undo',
            status: 'suspected',
            title,
            cause,
            expected: 'all as it was',
            observed,
            paths: blamed.map(({ path }) => path),
          },
          {
            unless: () =>
              blamed.every(({ field }) => context.perception.noise.covers(field) && roleOf(field) !== 'money') ||
              unless?.() === true,
          },
        );
      };
      if (step.action.kind === RELOAD.kind) {
        const blamed = deed.changes.filter(({ field }) => !isFleeting(field));
        suspect(`saving and loading changed ${blamed[0]?.path}`, 'reload', blamed);
        return;
      }
      if (isReconnect(deed.verb)) {
        // Foes do not wait for a player to log in again.
        if (deed.entries.some(({ role, after }) => role === 'vital' && after <= 0)) return;
        const lost = deed.entries.filter(
          ({ role, amount, account, thing }) =>
            (role === 'world' ? isErrand(account) : role !== 'vital') &&
            amount < 0 &&
            !/left|remaining|timer/i.test(thing),
        );
        const blamed = lost.map(({ change }) => change);
        suspect(`"${deed.label}" lost ${blamed[0]?.path}`, deed.verb, blamed, undefined, () =>
          blamed.every(({ field }) => deeds.isAmbient(field)),
        );
        return;
      }
      const done = lastMove(step);
      if (!done || step.over || deed.changes.length === 0) return;
      const first = deeds.at(done);
      const title = `"${deed.label}" did not undo "${first.label}"`;
      const cause = [first.verb, deed.verb].sort().join();
      if (deed.verb === 'undo' && first.verb !== 'undo') {
        const blamed = leftOver(first, step).filter(
          ({ field }) => !isTally(field) && !isFleeting(field) && !/seen|visit|best|high/i.test(field),
        );
        suspect(title, 'undo', blamed);
      } else if (first.label === deed.label) {
        suspect(`"${deed.label}" twice does not cancel out`, cause, halfToggled(first, deed));
      } else if (areOpposites(first.verb, deed.verb) && !isTrade(deed.verb) && sameTarget(done, step)) {
        const left = imbalance(first, deed);
        const innocent = ({ change, amount, role }: Entry): boolean =>
          (role !== 'money' && deeds.isAmbient(change.field)) ||
          (amount < 0 && role !== 'stat' && charges(step)) ||
          (amount > 0 && /open|unlock/i.test(first.verb + deed.verb));
        suspect(
          title,
          cause,
          left.map(({ change }) => change),
          entriesText(left),
          () => left.every(innocent),
        );
      }
    };
  },
};

function sameTarget(one: Step<unknown>, other: Step<unknown>): boolean {
  const values = ({ action: { kind: _, ...params } }: Step<unknown>): string =>
    canonical(Object.values(params).map((value) => (typeof value === 'string' ? value.replace(/^\S+ /, '') : value)));
  return values(one) === values(other) || values(other) === '[]' || 'slot' in other.action;
}

function leftOver({ changes }: Deed, now: Step<unknown>): Change[] {
  const plain = (value: Json | undefined): boolean => typeof value !== 'object' && value !== undefined;
  return changes
    .filter(({ before, after }) => plain(before) && plain(after))
    .map((change) => ({ ...change, after: valueAt(now.state, change.keys) }))
    .filter(({ before, after }) => before !== after);
}

/** Of switches of one sort, the second press put some back and not others. */
function halfToggled(first: Deed, second: Deed): Change[] {
  const switches = ({ changes }: Deed): Change[] =>
    changes.filter(
      ({ before, after, field }) => typeof before === 'boolean' && typeof after === 'boolean' && /[\]*]/.test(field),
    );
  const [on, off] = [switches(first), switches(second)];
  const inBoth = (change: Change): boolean =>
    [on, off].every((changes) => changes.some(({ path }) => path === change.path));
  const fields = new Set(on.filter(inBoth).map(({ field }) => field));
  return fields.size > 0 && toggles(first.verb)
    ? [...on, ...off].filter((change) => fields.has(change.field) && !inBoth(change))
    : [];
}

function imbalance(first: Deed, second: Deed): Entry[] {
  const counts = ({ role, thing }: Entry): boolean =>
    role === 'money' ||
    role === 'item' ||
    role === 'goods' ||
    (role === 'stat' && !(isHealth(thing) && !/max/i.test(thing)));
  const all = [...first.entries, ...second.entries];
  // Putting one sword on in place of another is two deeds, of which only one is then undone.
  const slots = (deed: Deed): Entry[] =>
    deed.entries.filter(({ change }) => typeof change.before === 'string' && typeof change.after === 'string');
  const moves = (deed: Deed): boolean => deed.entries.some(counts) || deed.changes.length > 0;
  if (slots(first).length > 0 || slots(second).length > 0 || !moves(first)) return [];
  const own = netOf(all.filter(counts), ({ role, thing }) => `${role === 'stat'} ${thing}`);
  const touched = new Set(all.filter(counts).map(({ thing }) => thing));
  const everywhere = netOf(
    all.filter((entry) => counts(entry) || touched.has(entry.thing)),
    ({ thing }) => thing,
  );
  // Where the thing changed in several other places too, something else was at work.
  const elsewhere = ({ entries }: Deed): number =>
    entries.filter((entry) => !counts(entry) && touched.has(entry.thing)).length;
  if (elsewhere(first) > 1 || elsewhere(second) > 1) return [];
  const total = (entries: Entry[]): number => entries.reduce((sum, { amount }) => sum + amount, 0);
  const stats = own.filter(({ role }) => role === 'stat');
  if (stats.length > 0) return stats;
  // One deposit may be followed by a withdrawal of all there is.
  if (own.length > 0)
    return nearly(total(own), 0) ||
      nearly(total(everywhere), 0) ||
      !second.entries.some(counts) ||
      differInAmount(first, second)
      ? []
      : own;
  return first.losses.length > 0 && !nearly(total(everywhere), 0) ? everywhere : [];
}

/** Taking a whole pile after dropping one, where the state does not show the pile. */
function differInAmount(first: Deed, second: Deed): boolean {
  return first.gains.length > 0 && first.losses.length === 0 && second.gains.length === 0;
}
