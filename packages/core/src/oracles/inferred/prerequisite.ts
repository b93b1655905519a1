import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import { anyOf, isAchieved, isErrand, saysAchieved } from '../../perception/english/lexicon.ts';
import { changesText, shown } from '../evidence.ts';
import { completes } from './count.ts';
import { type Deed, Deeds } from './reading/deed.ts';
import { roleOf } from './reading/entries.ts';
import { type Hit, lookUp } from './reading/lookup.ts';

const REQUIRES =
  /^(?:requires?|required_?(?:quests?|items?|key)|requires_?\w+|prereq\w*|after|depends_?on|needs|unlocked_?by)$/i;
const MIN_LEVEL = /^(?:min(?:imum)?_?level|(?:required|requires|req)_?level|level_?(?:req\w*|needed))$/i;
const isUnderWay = anyOf('active accepted started in-progress ongoing');
const BARRED = /^(?:locked|sealed|barred)$/;
const looksOnly = anyOf('look examine inspect read talk ask drop sell unequip abandon buy take get');

/** Something happened although what the state itself lists as its condition does not hold. */
export const prerequisite: Oracle = {
  name: 'prerequisite',
  watch(context) {
    const deeds = Deeds.of(context);
    /** The things that the player has had at some time, since a key is often used up. */
    const had = new Trail<ReadonlySet<string>>();
    return (step, report) => {
      const deed = deeds.at(step);
      const earlier = had.at(step.before) ?? new Set();
      const fresh = [...deed.gains, ...deed.losses].filter(({ thing }) => !earlier.has(thing));
      had.set(step, fresh.length > 0 ? new Set([...earlier, ...fresh.map(({ thing }) => thing)]) : earlier);
      if (step.rejected || step.passive || step.fault) return;
      for (const subject of subjectsOf(step, deed)) {
        const unmet = unmetIn(subject.value, step, had.at(step) as ReadonlySet<string>, deed.moved);
        if (!unmet) continue;
        report({
          kind: 'prerequisite',
          status: 'suspected',
          title: `"${deed.label}" worked ${unmet}`,
          cause: subject.path,
          expected: `a refusal, since ${subject.path} is ${shown(conditionsOf(subject.value))}`,
          observed: changesText(
            deed.changes
              .filter(({ path }) => path.startsWith(subject.path))
              .concat(deed.changes)
              .slice(0, 2),
          ),
        });
      }
    };
  },
};

function conditionsOf(value: Json): Json {
  return isRecord(value)
    ? Object.fromEntries(
        Object.entries(value).filter(([key]) => REQUIRES.test(key) || MIN_LEVEL.test(key) || key === 'locked'),
      )
    : value;
}

/** The quests that began or ended, the way that was taken, and what the action changed by name. */
function subjectsOf(step: Step<unknown>, { changes, targets, moved, verb, gains }: Deed): Hit[] {
  const begun = changes.filter(
    (change) =>
      isErrand(change.field) &&
      (completes(change) ||
        (typeof change.after === 'string' &&
          change.after.length < 16 &&
          (isUnderWay(change.after) || change.before === 'locked'))),
  );
  const quests = begun.map(({ path, keys }) => ({
    path: path.replace(/\.[^.]*$/, ''),
    value: valueAt(step.state, keys.slice(0, -1)) ?? null,
  }));
  if (targets.length === 0 || looksOnly(verb)) return quests;
  const touched =
    moved || gains.length > 0 || changes.some(({ path }) => targets.some((target) => path.includes(target)));
  const hits = touched ? lookUp(step.previous, targets).filter(({ path }) => !isErrand(path)) : [];
  if (!moved) return [...quests, ...hits.filter(({ value }) => isRecord(value))];
  // Several rooms may each have a way of this name, and only if all are barred was this one.
  const ways = hits.filter(
    ({ path, value }) => /exit|door|hatch|gate|link|road/i.test(path) || (isRecord(value) && conditionsOf(value)),
  );
  const barred = ways.filter(({ value }) => isBarred(value));
  const opened = changes.some(
    ({ before, path }) => (before === true && /locked/i.test(path)) || BARRED.test(String(before)),
  );
  return [
    ...quests,
    ...ways.filter((way) =>
      barred.includes(way)
        ? !opened && barred.length === ways.length
        : ways.filter(({ path }) => /exit|door/.test(path)).length <= 1,
    ),
  ];
}

function isBarred(value: Json): boolean {
  return isRecord(value) ? value.locked === true : BARRED.test(String(value));
}

function unmetIn(subject: Json, step: Step<unknown>, had: ReadonlySet<string>, moved: boolean): string | undefined {
  if (moved && isBarred(subject) && ![...had].some((thing) => /key|pass|pick|card/i.test(thing)))
    return 'through a way that is locked';
  for (const [key, value] of isRecord(subject) ? Object.entries(subject) : []) {
    if (MIN_LEVEL.test(key) && typeof value === 'number') {
      const level =
        valueAt(step.state, ['player', 'level']) ??
        valueAt(step.state, ['hero', 'level']) ??
        valueAt(step.state, ['level']);
      if (typeof level === 'number' && level < value) return `at level ${level}, below the required ${value}`;
    }
    for (const name of REQUIRES.test(key) ? [value].flat() : []) {
      if (typeof name === 'string' && !had.has(name) && isUnmet(name, step)) return `without "${name}"`;
    }
  }
  return undefined;
}

function isUnmet(name: string, step: Step<unknown>): boolean {
  const hits = lookUp(step.state, [name]);
  const verdicts = hits.map(({ value }) =>
    isRecord(value) ? hasHappened(value) : typeof value === 'boolean' ? value : undefined,
  );
  if (verdicts.some((verdict) => verdict !== undefined)) return !verdicts.includes(true);
  // An item then, unless the name is somewhere among the player's things or marks, where it may have been from the start.
  const own = Object.entries(isRecord(step.state) ? step.state : {}).filter(
    ([key]) =>
      roleOf(`${key}.x1`) !== 'world' ||
      /flag|complete|done|known|learn|unlock|research|tech|skill|built|own/i.test(key),
  );
  const wanted = name.toLowerCase();
  if (own.length === 0 || JSON.stringify(own).toLowerCase().includes(wanted)) return false;
  // A record of that name which has changed since the start may be done, in words that we do not know.
  const first = lookUp(step.first, [name]);
  return (
    hits.every(
      ({ value }, index) => !isRecord(value) || JSON.stringify(value) === JSON.stringify(first[index]?.value),
    ) && !/\s/.test(name)
  );
}

function hasHappened(record: JsonRecord): boolean | undefined {
  const status = record.status ?? record.state;
  if (typeof status === 'string')
    return saysAchieved(status)
      ? true
      : /active|locked|available|progress|new|offered|not|pending|open/i.test(status)
        ? false
        : undefined;
  const flags = Object.keys(record).filter(
    (key) => typeof record[key] === 'boolean' && (isAchieved(key) || /built|researched|learned|owned/i.test(key)),
  );
  return flags.length > 0 ? flags.some((key) => record[key]) : undefined;
}
