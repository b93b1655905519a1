import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isErrand } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { counterAt } from './reading/counters.ts';
import { type Deed, Deeds, mentions } from './reading/deed.ts';
import { type Entry, entriesText, nearly } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { limitAt } from './reading/limits.ts';

const trades = anyOf('buy purchase sell craft fabricate forge brew cook smelt trade exchange recycle');
const putsDown = anyOf('drop put place store stash');
const picksUp = anyOf('take get pick grab');
const transfers = anyOf('deposit withdraw transfer');
const restarts = anyOf('abandon cancel reset restart retry quit forfeit undo drop sell give use eat new');
const ADMITS =
  /\b(?:free|gift|on the house|fail\w*|ruin\w*|br(?:eak|oke)\w*|shatter\w*|vanish\w*|destroy\w*|sinks?|los[et]|reset\w*|again|over|stol\w*|steals?|fee|full)\b/i;

/** The same thing done in two ways, or to two things, with effects that cannot both be right. */
export const oddOneOut: Oracle = {
  name: 'odd-one-out',
  watch(context) {
    const deeds = Deeds.of(context);
    const charges = excuse(context, /\bfees?\b|commission|\btax|interest/i);
    /** By verb and shape, a step at which that verb had it. */
    const usual = new Map<string, Step<unknown>>();
    /** By item and gauge, what each way of using the item did. */
    const ways = new Map<string, Map<string, { step: Step<unknown>; consumed: boolean; amounts: Set<number> }>>();

    return (step, report) => {
      if (step.rejected || step.passive || step.over) return;
      const deed = deeds.at(step);
      const { verb, label, words, entries, gains, losses } = deed;
      if (entries.length === 0) return;
      const suspect = (title: string, cause: string, witness?: Step<unknown>, unless?: () => boolean): void => {
        const expected =
          witness && `as "${deeds.at(witness).label}": ${entriesText(deeds.at(witness).entries.filter(isSteady))}`;
        const [observed, paths] = [
          entriesText(entries.filter(isSteady)),
          entries.filter(isSteady).map(({ change }) => change.path),
        ];
        report(
          {
            kind: 'effect',
            status: 'suspected',
            title: `"${label}" ${title}`,
            cause: `${verb} ${cause}`,
            expected,
            observed,
            paths,
          },
          { witness, unless },
        );
      };
      /** Notes a verb's usual shape, or reports a step that lacks it. */
      const expect = (shape: string, has: boolean, title: string): void => {
        const witness = usual.get(`${verb} ${shape}`);
        if (has && (!witness || witness.number > step.number)) usual.set(`${verb} ${shape}`, step);
        if (!has && witness && !ADMITS.test(step.text)) suspect(title, shape, witness);
      };
      const named = (entry: Entry): boolean => mentions(words, entry.thing);
      const others = deed.changes.filter(
        (change) =>
          !deeds.isAmbient(change.field) &&
          !/pos/i.test(change.field) &&
          ![...gains, ...losses].some((entry) => entry.change === change),
      );

      if (trades(verb)) {
        const [got, gave] = [gains, losses].map((side) => side.some(({ role }) => role !== 'points'));
        const worthless = /sell/i.test(verb) && /\b(?:0|nothing|worthless)\b/i.test(step.text);
        // What was given up may be kept where the player's things are not looked for, as a tower on a map is.
        const removed = step.changes.some(
          ({ before, after, field }) => before !== undefined && after == null && !/log|message|event/i.test(field),
        );
        if (got) expect('costs', gave || removed || /\b0\b/.test(step.text), 'gave something and took nothing');
        if (gave && !worthless && (got || (others.length === 0 && !entries.some(({ amount }) => amount > 0))))
          expect('gives', got === true, 'took something and gave nothing');
      }
      const moved = [...gains, ...losses].filter(({ role }) => role === 'item');
      if ((trades(verb) || putsDown(verb) || picksUp(verb)) && moved.length === 1 && moved[0] && words.length > 0) {
        if (named(moved[0])) usual.set(`item ${deed.targets[0]}`, step);
        const isAnItem = usual.has(`item ${deed.targets[0]}`);
        if (isAnItem) expect('names', named(moved[0]), `moved the ${moved[0].thing} instead`);
      }
      const [put] = putsDown(verb) ? losses : [];
      const lands = (change: Change): boolean =>
        entries.some((entry) => entry.change === change && entry.thing === put?.thing && entry.amount === -put.amount);
      // A list of what lies here changes with every move, so it may count as ambient.
      const landed = deed.changes.some(lands);
      if (put && gains.length === 0 && (landed || others.length === 0))
        expect('lands', landed, `made the ${put.thing} vanish`);

      const [from, to] = [-1, 1].map((sign) =>
        entries.filter(
          (entry) =>
            isSteady(entry) && entry.role !== 'tally' && Math.sign(entry.amount) === sign && entry.role !== 'vital',
        ),
      );
      if (
        transfers(verb) &&
        from?.length === 1 &&
        to?.length === 1 &&
        from[0] &&
        to[0] &&
        !nearly(from[0].amount, -to[0].amount)
      ) {
        const gap = Math.abs(from[0].amount + to[0].amount);
        if (!new RegExp(`\\b${gap}\\b`).test(step.text))
          suspect(`took ${-from[0].amount} and gave ${to[0].amount}`, 'conserves', undefined, () => charges(step));
      }
      compareWays(step, deed, suspect);

      const forgotten =
        losses.length === 0 && !restarts(verb) && !ADMITS.test(step.text)
          ? entries.find((entry) => isForgotten(step, deed, entry))
          : undefined;
      if (forgotten) {
        const [title, observed] = [`"${label}" took back progress`, changesText([forgotten.change])];
        report({
          kind: 'value',
          status: 'suspected',
          title,
          cause: `${verb} ${forgotten.change.field}`,
          observed,
          paths: [forgotten.change.path],
        });
      }
    };

    function isSteady({ change, role }: Entry): boolean {
      return role === 'money' || !deeds.isAmbient(change.field);
    }

    function compareWays(
      step: Step<unknown>,
      { label, targets, entries, losses, verb }: Deed,
      suspect: (title: string, cause: string, witness: Step<unknown>, unless: () => boolean) => void,
    ): void {
      const boost = entries.find(
        ({ role, amount, change }) => role === 'vital' && amount > 0 && !deeds.drift(change.field).includes(amount),
      );
      if (!boost || trades(verb) || losses.some(({ thing }) => !targets.includes(thing))) return;
      for (const target of targets) {
        const key = `${target} ${boost.account}`;
        const known = ways.get(key) ?? new Map();
        const consumed = losses.some(({ thing }) => thing === target);
        if (!consumed && !ways.has(key)) continue;
        ways.set(key, known);
        const way = known.get(label) ?? { step, consumed, amounts: new Set() };
        known.set(label, way);
        const limit = limitAt(step.state, boost.change.keys);
        const calm = limit !== undefined && boost.after < limit * 0.9 && (step.text.match(/\d+/g) ?? []).length <= 1;
        if (calm) way.amounts.add(boost.amount);
        for (const [otherLabel, other] of ways.get(key) ?? []) {
          const worn = entries.some(({ role, amount }) => role === 'world' && amount < 0);
          if (other.consumed && !consumed && !worn)
            suspect(`worked without using up the ${target}`, 'consumes', other.step, () => false);
          const [theirs] = other.amounts;
          if (otherLabel === label || !calm || theirs === undefined || !consumed) continue;
          const differs = (): boolean =>
            other.amounts.size === 1 &&
            way.amounts.size === 1 &&
            Math.abs(theirs - boost.amount) > Math.max(0, ...deeds.drift(boost.change.field).map(Math.abs)) &&
            Math.abs(theirs - boost.amount) > 0.2 * theirs;
          if (differs()) suspect(`does not do what "${otherLabel}" does`, 'amount', other.step, () => !differs());
        }
      }
    }
  },
};

/** A quest's counter fell, and nothing else about the quest or the player says why. */
function isForgotten(step: Step<unknown>, { changes, entries, moved }: Deed, { amount, change }: Entry): boolean {
  if (amount >= 0 || !isErrand(change.field) || /streak|combo|row|chain|sequence/i.test(change.path)) return false;
  const holder = valueAt(step.state, change.keys.slice(0, -1));
  const owner = change.path.slice(0, -String(change.keys.at(-1)).length);
  if (!counterAt(holder, change.keys.at(-1)) || /streak|in a row|without|order|daily/i.test(JSON.stringify(holder)))
    return false;
  // It counts down if it began full.
  if ((valueAt(step.first, change.keys) as number) >= (change.before as number)) return false;
  const died = entries.some(
    ({ role, after, amount }) => (role === 'vital' && (after <= 0 || (moved && amount > 1))) || role === 'money',
  );
  return (
    !died &&
    !changes.some(
      (other) => other !== change && other.path.startsWith(owner) && !/ready|text|objective$/.test(other.path),
    )
  );
}
