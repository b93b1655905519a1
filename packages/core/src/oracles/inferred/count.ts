import type { Json } from '../../contract/game.ts';
import type { Oracle, Report } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { isRecord, type JsonRecord, type Key, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isAchieved, isErrand, saysAchieved } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { completionRule } from './count-rule.ts';
import { type Counter, counterAt, countersIn, isAside, isProgress } from './reading/counters.ts';
import { Deeds } from './reading/deed.ts';

const isOptional = anyOf('optional bonus secondary extra side');
const isEitherOr = anyOf('any either one-of or alternative');
const isStatus = anyOf('status state stage phase progress result outcome quest mission');
const givesUp = anyOf('abandon cancel forfeit quit resign surrender give-up decline');
const FAILED =
  /\b(?:(?:quest|mission|order|contract|task|job|you)(?: has| have| is)? (?:failed|expired)|you lose[.!]|out of (?:time|turns|moves)|time(?:'s| is) up)/i;
const MOST_STEPS_BACK = 400;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

interface Shortfall extends Counter {
  /** Below the record that completed. */
  inner: Key[];
  holder: JsonRecord;
  /** What it stood at before the step. */
  was: number;
}

/** Something completed while its own counter, or one of its objectives, says that it is not. */
export const count: Oracle = {
  name: 'count',
  watch(context) {
    const deeds = Deeds.of(context);
    /** By a counter's name, the verbs that have raised it. */
    const raisers = new Map<string, Set<string>>();
    const fractional = new Set<string>();
    /** Counters that the game has also ended without, so that there is another way to end it. */
    const unprompted = new Set<string>();

    function judge(step: Step<unknown>, change: Change, report: Report<unknown>): void {
      const [keys, flag] = [change.keys.slice(0, -1), String(change.keys.at(-1))];
      const [now, then] = [valueAt(step.state, keys), valueAt(step.previous, keys)];
      if (!isRecord(now) || isOtherwiseSettled(now, then, flag)) return;
      const owner = change.path.slice(0, -flag.length);
      const errand = isErrand(change.path);
      // At the top of a state, `won` and `score` against `target` may be two ways to win.
      const word = change.after === true ? flag : String(change.after);
      const { verb } = deeds.at(step);
      if (givesUp(verb) || FAILED.test(step.text)) return;
      const what = errand
        ? (/order|contract|mission|task|achievement/i.exec(change.path)?.[0].toLowerCase() ?? 'quest')
        : 'goal';
      const shortfalls = shortfallsIn(now, then, [], errand ? 3 : 0);
      for (const shortfall of shortfalls) {
        const { key, value, was, required, requiredKey, plain, inner, holder } = shortfall;
        const within = inner.map((name) => `${name}.`).join('');
        const reached = Math.max(value, was);
        const sentence = sentenceWith(holder, required);
        if (!plain && !errand) continue;
        // A job may be ready to begin, or be claimed from a board, before any of it is done.
        if (reached === 0 && /ready/i.test(word)) continue;
        const early = reached === 0 && /claimed/i.test(word) && !deeds.at(step).gains.length;
        if (early || wasOnceFull(step, [...keys, ...inner, key], required)) continue;
        // An end that comes with the very step that raised the counter was set off by it.
        const prompted = value > was && value === required - 1;
        const cause = `${owner}${within}${key}`;
        if (!errand && !prompted && step.over) {
          unprompted.add(cause);
          continue;
        }
        report(
          {
            kind: 'count',
            status: 'suspected',
            title: `the ${what} completed ${/s$/.test(key) && !/ss$/.test(key) ? `after ${reached} ${key}` : `at ${reached} of ${required}`}`,
            cause,
            expected: `${required}, from ${sentence ? `"${sentence}" in the ${what} log` : owner + within + requiredKey}`,
            observed: `${changesText([change])} with ${owner}${within}${key} ${reached}`,
            paths: [owner + within + key],
            rule: completionRule(step, change, `enough ${within}${key}`, (read) =>
              isFull(shortfall, (name) => read([...keys, ...inner, name])),
            ),
          },
          {
            // The last one needed may be counted and the counter cleared in one step; or it may never be used at all.
            unless: () =>
              fractional.has(key) ||
              (!errand && step.over && unprompted.has(cause)) ||
              (value < was ? raisers.get(key)?.has(verb) === true : value === 0 && !raisers.has(key)),
          },
        );
      }
      if (!errand || shortfalls.length > 0) return;
      const undoneKeys = undoneIn(now, then);
      if (undoneKeys) {
        const undone = undoneKeys.join('.');
        const rule = completionRule(step, change, undone, (read) => `${read([...keys, ...undoneKeys])} === true`);
        const title = `the ${what} completed with an objective still open`;
        const observed = `${changesText([change])} with ${owner}${undone} false`;
        report({
          kind: 'count',
          status: 'suspected',
          title,
          cause: owner + undone,
          observed,
          paths: [owner + undone],
          rule,
        });
      }
      const told = toldShortfall(now, then);
      if (told) {
        report(
          {
            kind: 'count',
            status: 'suspected',
            title: `the ${what} completed after ${told.value} ${told.key}`,
            cause: owner + told.key,
            expected: `${told.required}, from "${told.sentence}" in the ${what} log`,
            observed: `${changesText([change])} with ${owner}${told.key} ${told.value}`,
            paths: [owner + told.key],
            rule: completionRule(
              step,
              change,
              `${told.required} ${told.key}`,
              (read) => `${read([...keys, told.key])} >= ${told.required}`,
            ),
          },
          { unless: () => !raisers.has(told.key) || (told.cleared && raisers.get(told.key)?.has(verb) === true) },
        );
      }
    }

    return (step, report) => {
      for (const change of step.changes) {
        const { before, after, keys } = change;
        const key = String(keys.at(-1));
        if (typeof after === 'number') {
          if (
            !(after > (before as number)) ||
            !(isProgress(key) || isErrand(change.field) || counterAt(valueAt(step.state, keys.slice(0, -1)), key))
          )
            continue;
          if (!Number.isInteger(after) && after < 1) fractional.add(key);
          if (!raisers.get(key)?.add(deeds.at(step).verb)) raisers.set(key, new Set([deeds.at(step).verb]));
        }
      }
      for (const change of step.changes) if (completes(change)) judge(step, change, report);
    };
  },
};

export function completes({ before, after, keys }: Change): boolean {
  const key = keys.at(-1);
  if (typeof key !== 'string' || before === undefined) return false;
  if (after === true) return isAchieved(key);
  return typeof after === 'string' && isStatus(key) && saysAchieved(after) && !saysAchieved(before);
}

/** The test of a counter, as code. */
function isFull({ key, pool, requiredKey, required }: Counter, read: (key: string) => string): string {
  if (key === requiredKey) return `Number.parseInt(${read(key)}) >= ${required}`;
  return `${(pool ?? [key]).map(read).join(' + ')} >= ${read(requiredKey)}`;
}

/** It counts down, or it was filled and then handed over piece by piece. */
function wasOnceFull(last: Step<unknown>, keys: Key[], required: number): boolean {
  const line = stepsTo(last, Math.max(0, last.number - MOST_STEPS_BACK));
  const full = line.findLastIndex(({ previous }) => (valueAt(previous, keys) as number) >= required);
  return full >= 0 && !/^(?:drop|sell|discard)/i.test(line[full]?.action.kind ?? '');
}

/** It had been achieved already and is only now paid, or the record says that it ended some other way. */
function isOtherwiseSettled(now: JsonRecord, then: Json | undefined, flag: string): boolean {
  return Object.entries(now).some(([key, value]) => {
    const old = isRecord(then) ? then[key] : value;
    if (key === flag) return false;
    if ((old === true && isAchieved(key)) || (isStatus(key) && saysAchieved(old))) return true;
    if (value === false && /^(?:is)?(?:success\w*|succeeded|won|passed)$/i.test(key)) return true;
    if (value === old || (value !== true && typeof value !== 'string')) return false;
    return (
      /resol|outcome|method|via|ending|how|path|route|skip|brib|fail|expire|waive|forfeit|spare|peace/i.test(key) &&
      !saysAchieved(value)
    );
  });
}

function isDispensable(record: JsonRecord): boolean {
  return Object.entries(record).some(
    ([key, value]) =>
      (value === true && isOptional(key)) ||
      (value === false && /required|mandatory/i.test(key)) ||
      (typeof value === 'string' && /optional|\bbonus\b/i.test(value)),
  );
}

function offersAChoice(record: JsonRecord): boolean {
  return Object.entries(record).some(([key, value]) =>
    typeof value === 'string'
      ? /^(?:any|or|either|one)(?:_?of)?$| or /i.test(value)
      : value === true && isEitherOr(key),
  );
}

function asksForSome(record: JsonRecord): boolean {
  return Object.entries(record).some(
    ([key, value]) =>
      typeof value === 'number' && /requi|need|^min|pick|choose/i.test(key) && !isAside(key.replace(/^min/i, '')),
  );
}

function shortfallsIn(now: Json | undefined, then: Json | undefined, inner: Key[], depth: number): Shortfall[] {
  if (typeof now !== 'object' || now === null) return [];
  if (isRecord(now) && ((inner.length > 0 && isDispensable(now)) || offersAChoice(now))) return [];
  const old = isRecord(then) ? countersIn(then) : [];
  const own = (isRecord(now) ? countersIn(now) : []).flatMap((highest): Shortfall[] => {
    const earlier =
      old.find(({ key }) => key === highest.key) ??
      old.find(({ requiredKey }) => requiredKey === highest.requiredKey) ??
      highest;
    // A counter that was cleared in this step leaves some other number of the record as the highest.
    const left = valueAt(now, [earlier.key]);
    const counter =
      earlier.key !== highest.key && typeof left === 'number' && left < earlier.value
        ? { ...earlier, value: left }
        : highest;
    const required = Math.min(counter.required, earlier.required);
    const short = Math.max(counter.value, earlier.value) < required;
    return short ? [{ ...counter, required, was: earlier.value, inner, holder: now as JsonRecord }] : [];
  });
  // A record that has all it asks for, such as any two of three, needs no more of its parts.
  if (depth === 0 || (own.length === 0 && isRecord(now) && asksForSome(now))) return own;
  const parts = Object.entries(now)
    .filter(([key]) => !isOptional(key) && !isEitherOr(key) && !/reward|next|branch|option|choice/i.test(key))
    .flatMap(([key, child]) => shortfallsIn(child, valueAt(then, [key]), [...inner, key], depth - 1));
  return [...own, ...parts];
}

/** An objective with a flag of its own that is still down. */
function undoneIn(now: JsonRecord, then: Json | undefined): Key[] | undefined {
  if (offersAChoice(now) || asksForSome(now)) return undefined;
  for (const [list, parts] of Object.entries(now)) {
    if (
      typeof parts !== 'object' ||
      parts === null ||
      !/objective|step|stage|task|goal/i.test(list) ||
      isOptional(list)
    )
      continue;
    for (const [name, part] of Object.entries(parts)) {
      if (isOptional(name) || (isRecord(part) && isDispensable(part))) continue;
      const flag = isRecord(part) ? Object.keys(part).find((key) => part[key] === false && isAchieved(key)) : undefined;
      const keys = part === false ? [list, name] : flag && [list, name, flag];
      if (keys && valueAt(then, keys) === false) return keys;
    }
  }
  return undefined;
}

function numbersIn(text: string): number[] {
  const words = text.toLowerCase().match(/\d+|[a-z]+/g) ?? [];
  return words
    .map((word) => (/\d/.test(word) ? Number(word) : NUMBER_WORDS.indexOf(word)))
    .filter((number) => number > 1);
}

function sentenceWith(record: JsonRecord, required: number): string | undefined {
  const texts = Object.values(record).filter(
    (value): value is string => typeof value === 'string' && value.includes(' '),
  );
  return (
    texts.find((text) => text.includes(String(required))) ?? texts.find((text) => numbersIn(text).includes(required))
  );
}

/** A lone counter against the one number in the record's own words. */
function toldShortfall(now: JsonRecord, then: Json | undefined) {
  const [counter, ...more] = countersIn(now);
  if (more.length > 0 || (counter && (counter.required < 2 || sentenceWith(now, counter.required)))) return undefined;
  const keys = counter
    ? [counter.key]
    : Object.keys(now).filter((key) => typeof now[key] === 'number' && isProgress(key) && !isAside(key));
  const texts = Object.values(now).filter((value): value is string => typeof value === 'string' && value.includes(' '));
  const sentence = texts.find((text) => numbersIn(text).length > 0);
  const [key, required] = [keys[0], Math.min(...texts.flatMap(numbersIn))];
  if (key === undefined || keys.length > 1 || sentence === undefined || offersAChoice(now)) return undefined;
  const value = Math.max(now[key] as number, Number(valueAt(then, [key])) || 0);
  return value < required ? { key, value, required, sentence, cleared: value > (now[key] as number) } : undefined;
}
