import type { Json } from '../../contract/game.ts';
import type { Oracle, Report } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { memoize } from '../../lib/memoize.ts';
import { isRecord, splitPath, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isHealth, isMoney, isPrice, isQuantity, isVital } from '../../perception/english/lexicon.ts';
import { names } from '../../perception/english/names.ts';
import { changesText, shown } from '../evidence.ts';
import { roleOf, subjectOf } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { limitAt } from './reading/limits.ts';
import { eachValue } from './reading/lookup.ts';

const isSupply = anyOf(
  'stock supply ammo arrows charges uses remaining left durability mana mp stamina energy fuel lives food wood',
);
const isSigned = anyOf('delta change diff offset modifier bonus net profit balance rate');
const subjectOfField = memoize((field) => subjectOf(splitPath(field)));
const CAPACITY =
  /^(?:(?:inventory|inv|bag|pack|carry|hand)_?(?:capacity|limit|size|slots|max)|max_?(?:items|slots|inventory|hand|carry)\w*|capacity)$/i;

/** NaN, a number that has vanished, or one outside its own limits. */
export const value: Oracle = {
  name: 'value',
  watch(context) {
    const allowsDebt = excuse(context, /debt|loan|overdra|borrow|interest|bankrupt|\bowe|upkeep/i);
    const allowsExcess = excuse(
      context,
      /over-?(?:heal|charg|fill|flow|shield|load|encumb)|encumb|temp(?:orary)?[ _]?(?:hp|health|hit)|(?:bonus|extra)[ _]?(?:hp|health)|(?:beyond|above|past|exceeds?) (?:\w+ ){0,2}(?:max|limit|cap|full)/i,
    );

    function check(step: Step<unknown>, change: Change, report: Report<unknown>): void {
      const { before, after, field, path, keys } = change;
      const suspect = (title: string, cause: string, expected?: string, unless?: () => boolean): void =>
        report(
          {
            kind: 'value',
            status: 'suspected',
            title,
            cause: `${field} ${cause}`,
            expected,
            observed: changesText([change]),
            paths: [path],
          },
          { unless },
        );
      if (typeof after !== 'number') {
        if (typeof after === 'object') notNumbersIn(after, field, report);
        if (typeof before === 'number' && hasVanished(step, change))
          suspect(`${path} is no longer a number`, 'vanished', 'a number');
        return;
      }
      const role = roleOf(field);
      const subject = subjectOfField(field);
      if (Number.isNaN(after) || (!Number.isFinite(after) && role !== 'world' && role !== 'tally')) {
        suspect(`${path} became ${after}`, 'NaN', 'a number');
      } else if (after < 0 && !((before as number) < 0)) {
        const counted = role === 'item' || isQuantity(String(keys.at(-1))) || isSupply(field) || isPrice(subject);
        if (step.over || isSigned(subject) || isHealth(subject) || !(counted || isMoney(subject))) return;
        // -1 is a common way to write "none" or "no limit".
        if (after === -1 && role === 'world' && before !== 0) return;
        suspect(`${path} went below zero`, 'negative', '0 or more', () => isMoney(subject) && allowsDebt(step));
      } else if (after > (before as number) && !context.perception.noise.covers(role === 'world' ? field : '')) {
        const limit = limitAt(step.state, keys);
        if (limit === undefined || limit <= 0 || after <= limit + 1e-6 || (step.over && !isVital(subject))) return;
        suspect(`${path} went above its maximum`, 'above', `at most ${limit}`, () => allowsExcess(step));
      }
    }

    function checkRoom(step: Step<unknown>, { keys, path }: Change, report: Report<unknown>): void {
      const [list, holder] = [valueAt(step.state, keys.slice(0, -1)), valueAt(step.state, keys.slice(0, -2))];
      const name = String(keys.at(-2));
      if (!Array.isArray(list) || !isRecord(holder) || !names('inventory', name)) return;
      const key = Object.keys(holder).find((key) => CAPACITY.test(key) && typeof holder[key] === 'number');
      if (key === undefined || list.length <= (holder[key] as number)) return;
      const [expected, observed] = [`at most ${shown(holder[key])}, from ${key}`, `${list.length} items`];
      const title = `${name} holds more than it has room for`;
      report(
        { kind: 'value', status: 'suspected', title, expected, observed, paths: [path] },
        { unless: () => allowsExcess(step) },
      );
    }

    return (step, report) => {
      if (!step.before) notNumbersIn(step.state, '', report);
      for (const change of step.changes) {
        check(step, change, report);
        if (change.before === undefined && change.field.endsWith(']')) checkRoom(step, change, report);
      }
    };
  },
};

function notNumbersIn(subtree: Json, field: string, report: Report<unknown>): void {
  if (!holdsNaN(subtree)) return;
  eachValue(subtree, field, (value, path) => {
    if (Number.isNaN(value))
      report({ kind: 'value', status: 'suspected', title: `${path} is NaN`, cause: `${path} NaN`, paths: [path] });
  });
}

function holdsNaN(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return Number.isNaN(value);
  for (const key in value) if (holdsNaN((value as Record<string, Json>)[key])) return true;
  return false;
}

/** JSON writes NaN as null. But null is also how a game says "no target", so only a measure of something counts. */
function hasVanished(step: Step<unknown>, { after, field, keys }: Change): boolean {
  const role = roleOf(field);
  if (step.over || (typeof after === 'object' && after !== null) || typeof after === 'boolean') return false;
  if (typeof after === 'string')
    return /^(?:-?[\d.]+|NaN|.*undefined.*)$/.test(after) && role !== 'world' && role !== 'tally';
  // An empty stack is often taken out of its table.
  if (
    after === undefined &&
    (role === 'item' ||
      role === 'goods' ||
      valueAt(step.first, keys) === undefined ||
      names('inventory', String(keys.at(-2))))
  )
    return false;
  if (role === 'position') return /^[xyz]$/.test(String(keys.at(-1))) && after === null && names('self', field);
  if (role === 'goods')
    return (
      typeof valueAt(step.first, keys) === 'number' &&
      !/target|select|active|current|focus|last|next|best|pending|slot|at$|until/i.test(field)
    );
  return role !== 'world' && role !== 'tally' && !/slot|equip|held|holding/i.test(field);
}
