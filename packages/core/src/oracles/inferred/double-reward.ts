import type { Oracle } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isErrand, saysAchieved } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { completes } from './count.ts';
import { counterAt, countersIn } from './reading/counters.ts';
import { type Deed, Deeds, mentions } from './reading/deed.ts';
import { entriesText, nearly } from './reading/entries.ts';

const isOnceOnly = anyOf('claim turn-in hand-in redeem reward bounty prize chest treasure gift bonus complete');
const isSpentMark = anyOf('opened looted claimed collected taken searched emptied rewarded redeemed used');
const isPaid = anyOf('settled rewarded turned-in handed-in');
const isPayable = anyOf('fulfilled complete done');
const MOST_REMEMBERED = 40;

/** A reward, and the mark that it left to say that it has been paid. */
interface Payment {
  step: Step<unknown>;
  deed: Deed;
  mark: Change | undefined;
  /** The counter that earned it has risen since. */
  earnedAgain?: boolean;
}

/** A reward for something that happens once, paid again. Farming leaves no such mark, and a daily reward clears its own. */
export const doubleReward: Oracle = {
  name: 'double-reward',
  watch(context) {
    const deeds = Deeds.of(context);
    const payments = new Trail<readonly Payment[]>();
    return (step, report) => {
      const deed = deeds.at(step);
      let earlier = payments.at(step.before) ?? [];
      const isEarning = ({ mark }: Payment): boolean =>
        mark !== undefined &&
        deed.entries.some(({ amount, change }) => amount > 0 && change.path.startsWith(ownerOf(mark)));
      if (earlier.some(isEarning))
        earlier = earlier.map((payment) => (isEarning(payment) ? { ...payment, earnedAgain: true } : payment));
      payments.set(step, earlier);
      const reopened = step.passive ? undefined : step.changes.find((change) => isPayableAgain(step, change));
      if (reopened && deed.verb !== 'undo') {
        report({
          kind: 'double-reward',
          status: 'suspected',
          title: `"${deed.label}" made a reward that was paid claimable again`,
          cause: `reopened ${reopened.field}`,
          observed: changesText([reopened]),
          paths: [reopened.path],
        });
      }
      const gains = deed.gains.filter(({ role, change }) => role === 'money' || !deeds.isAmbient(change.field));
      if (gains.length === 0 || step.passive) return;

      const mark = deed.changes.find((change) => isMark(step, deeds, change));
      const paysAgain = (first: Payment): boolean => {
        const alike = first.deed.label === deed.label || (step.text !== '' && first.step.text === step.text);
        const same = gains.filter((gain) =>
          first.deed.gains.some(({ account, amount }) => account === gain.account && nearly(amount, gain.amount)),
        );
        if (!alike || same.length === 0 || deed.losses.some(({ role }) => role !== 'points')) return false;
        if (first.mark && mark) return first.mark.path === mark.path && !first.earnedAgain && hasCounter(step, mark);
        if (mark || deed.changes.some((change) => isUsedUp(change, deed))) return false;
        if (first.mark) return saysSpent(valueAt(step.previous, first.mark.keys), first.mark) && !first.earnedAgain;
        return first.step.number === step.number - 1 && first.deed.label === deed.label;
      };
      const first = earlier.findLast(paysAgain);
      if (first) {
        report({
          kind: 'double-reward',
          status: 'suspected',
          title: `"${deed.label}" paid its reward a second time`,
          cause: deed.verb,
          expected: `nothing, since step ${first.step.number} paid it${first.mark ? ` and set ${first.mark.path}` : ''}`,
          observed: entriesText(gains),
          paths: gains.map(({ change }) => change.path),
        });
      }
      const unmarked =
        isOnceOnly(deed.label) && deed.losses.length === 0 && !deed.changes.some((change) => isUsedUp(change, deed));
      if (mark || unmarked) payments.set(step, [...earlier.slice(-MOST_REMEMBERED), { step, deed, mark }]);
    };

    /** Something besides the player's purse changed, which may be what paid for it. */
    function isUsedUp(change: Change, { entries }: Deed): boolean {
      const entry = entries.find((entry) => entry.change === change);
      if (deeds.isAmbient(change.field) || /pos|dialog|message|text|last/i.test(change.field)) return false;
      return entry ? entry.amount < 0 && entry.role !== 'points' : true;
    }
  },
};

/** An errand went from paid back to payable, and nothing else about it changed to earn that. */
function isPayableAgain({ changes }: Step<unknown>, change: Change): boolean {
  const { before, after, field } = change;
  if (typeof before !== 'string' || typeof after !== 'string' || !isErrand(field)) return false;
  if (!isPaid(before) || !isPayable(after) || !saysAchieved(before) || isPaid(after)) return false;
  return !changes.some((other) => other !== change && other.path.startsWith(ownerOf(change)));
}

function ownerOf({ path, keys }: Change): string {
  return keys.length > 1 ? path.slice(0, -String(keys.at(-1)).length) : path;
}

function saysSpent(value: unknown, mark: Change): boolean {
  return value === mark.after || saysAchieved(value);
}

function hasCounter(step: Step<unknown>, { keys }: Change): boolean {
  const holder = valueAt(step.previous, keys.slice(0, -1));
  return (
    keys.length > 1 &&
    isRecord(holder) &&
    countersIn(holder).some(({ value, required }) => value >= required && required > 1) &&
    !Object.keys(holder).some((key) => /repeat|daily/i.test(key))
  );
}

/** A change that says "this has been had", about the very thing that was acted on. */
function isMark(step: Step<unknown>, deeds: Deeds, change: Change): boolean {
  const deed = deeds.at(step);
  // A day's work may complete a quest in passing, and its wage is no reward.
  const isRoutine = (): boolean =>
    stepsTo(step, Math.max(0, step.number - MOST_REMEMBERED)).some(
      (other) => other !== step && deeds.at(other).label === deed.label && deeds.at(other).gains.length > 0,
    );
  const { after, before, keys, path } = change;
  const key = String(keys.at(-1));
  const spent =
    after === true
      ? isSpentMark(key) || key === 'open'
      : typeof after === 'string' && after.length < 24 && typeof before === 'string' && isSpentMark(after);
  if (!spent && !completes(change) && !(saysAchieved(before) && saysAchieved(after))) return false;
  const holder = valueAt(step.state, keys.slice(0, -1));
  // The third herb both fills the bag and readies the quest, but it is no reward.
  if (
    deed.entries.some(
      ({ amount, change }) =>
        amount > 0 &&
        change.path.startsWith(ownerOf({ ...change, path, keys })) &&
        counterAt(holder, change.keys.at(-1)),
    )
  )
    return false;
  const names =
    keys.length > 1 &&
    isRecord(holder) &&
    Object.values(holder).some((value) => deed.targets.includes(value as string));
  return (
    names ||
    (isErrand(path) && deed.gains.some(({ role }) => role === 'money') && !isRoutine()) ||
    isOnceOnly(deed.label) ||
    (mentions(deed.words, path) && (spent || deed.gains.some(({ role }) => role !== 'item' && role !== 'goods')))
  );
}
