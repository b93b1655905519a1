import type { Oracle, Violation } from '../../contract/oracle.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isErrand } from '../../perception/english/lexicon.ts';
import { sameAction } from '../../session/offers.ts';
import { changesText } from '../evidence.ts';
import { completes } from './count.ts';
import { counterAt } from './reading/counters.ts';
import { type Deed, Deeds, mentions, wordsOfName } from './reading/deed.ts';

const fights = anyOf('attack kill fight slay hit shoot strike');
const QUARRY = /^(?:target|enemy|monster|mob|foe|creature|species)(?:_?(?:type|kind|id|name))?$/i;
const STEPS_BACK = 100;

/** A counter that had to pass its requirement before anything happened, or that counts the wrong thing or one thing twice. */
export const miscount: Oracle = {
  name: 'miscount',
  watch(context) {
    const deeds = Deeds.of(context);
    return (step, report) => {
      for (const change of step.changes) {
        if (typeof change.after !== 'number' || !(change.after > (change.before as number))) continue;
        const holder = valueAt(step.state, change.keys.slice(0, -1));
        if (!isErrand(change.field) || !isRecord(holder) || !counterAt(holder, change.keys.at(-1))) continue;
        const violation =
          oneTooMany(step, change, holder) ??
          wrongQuarry(step, deeds.at(step), change, holder) ??
          countedAgain(step, change);
        if (violation) report(violation);
      }
      for (const change of step.changes) {
        const violation = completes(change) && isErrand(change.field) ? refusedWhenFull(step, change) : undefined;
        if (violation) report(violation);
      }
    };

    /** The first time marked its target as done. This time that mark stands, and the counter rose all the same. */
    function countedAgain(step: Step<unknown>, change: Change): Violation | undefined {
      const { label, targets, gains, losses } = deeds.at(step);
      if (targets.length === 0 || gains.length + losses.length > 0) return undefined;
      const first = stepsTo(step.before as Step<unknown>, Math.max(0, step.number - STEPS_BACK)).findLast(
        (earlier) =>
          sameAction(earlier.action, step.action) && earlier.changes.some(({ path }) => path === change.path),
      );
      const isOwn = ({ path, keys }: Change): boolean => {
        const holder = valueAt(first?.state, keys.slice(0, -1));
        return targets.some((target) => path.includes(target) || (isRecord(holder) && holder.id === target));
      };
      const mark = first?.changes.find((one) => typeof one.after === 'boolean' && !isErrand(one.field) && isOwn(one));
      if (!mark || [step.previous, step.state].some((state) => valueAt(state, mark.keys) !== mark.after))
        return undefined;
      return {
        kind: 'count',
        status: 'suspected',
        title: `"${label}" counted toward ${change.path} a second time`,
        cause: `again ${change.path}`,
        expected: `no change, since step ${first?.number} counted it and set ${mark.path}`,
        observed: changesText([change]),
        paths: [change.path],
      };
    }

    /** The same action in the same place was refused at 6 of 6, and worked at 7. */
    function refusedWhenFull(step: Step<unknown>, { keys, path }: Change): Violation | undefined {
      const holder = valueAt(step.previous, keys.slice(0, -1));
      const counter = Object.keys(isRecord(holder) ? holder : {})
        .map((key) => counterAt(holder, key))
        .find((counter) => counter && counter.value > counter.required);
      if (!counter) return undefined;
      const { perception } = context;
      const refused = stepsTo(step, Math.max(0, step.number - STEPS_BACK)).find(
        (earlier) =>
          earlier.rejected &&
          valueAt(earlier.state, [...keys.slice(0, -1), counter.key]) === counter.required &&
          deeds.at(earlier).label === deeds.at(step).label &&
          perception.place(earlier) === perception.place(step),
      );
      const own = path.replace(/[^.]*$/, counter.key);
      return (
        refused && {
          ...late(own, counter.value, counter.required),
          observed: `"${deeds.at(step).label}" was refused at step ${refused.number}, with ${own} ${counter.required}`,
        }
      );
    }
  },
};

function late(path: string, value: number, required: number): Violation {
  const title = `${path} had to reach ${value}, though ${required} are asked for`;
  return { kind: 'count', status: 'suspected', title, cause: `late ${path}`, expected: `${required}`, paths: [path] };
}

function oneTooMany(step: Step<unknown>, change: Change, holder: JsonRecord): Violation | undefined {
  const { value = 0, required } = counterAt(holder, change.keys.at(-1)) ?? {};
  if (change.before !== required || required === undefined) return undefined;
  const owner = change.path.replace(/[^.]*$/, '');
  const done = step.changes.find((other) => other.path.replace(/[^.]*$/, '') === owner && completes(other));
  return done && { ...late(change.path, value, required), observed: changesText([change, done]) };
}

function wrongQuarry(step: Step<unknown>, deed: Deed, change: Change, holder: JsonRecord): Violation | undefined {
  const quarry = Object.entries(holder).find(([key]) => QUARRY.test(key))?.[1];
  if (typeof quarry !== 'string' || !fights(deed.verb) || deed.words.length === 0) return undefined;
  if (/^(?:any|all|\*)|enem|monster|foe|npc/i.test(quarry) || mentions(deed.words, quarry)) return undefined;
  // What fell may be of that kind under another name, and a blow may fell more than its target.
  const others = step.changes.filter(({ field }) => !isErrand(field));
  const about = others.map(({ path, before, keys }) => [
    path,
    before,
    keys.length > 1 && valueAt(step.previous, keys.slice(0, -1)),
  ]);
  const victims = about.filter((parts) => mentions(deed.words, String(parts[0])) || isRecord(parts[1]));
  const seen = JSON.stringify(victims.map(([path, before, holder]) => [path, isRecord(before) ? before : holder]));
  if (victims.length === 0 || mentions(wordsOfName(quarry), `${seen} ${others.map(({ path }) => path)}`))
    return undefined;
  return {
    kind: 'count',
    status: 'suspected',
    title: `"${deed.label}" counted toward ${change.path}, which asks for ${quarry}`,
    cause: `quarry ${change.path}`,
    expected: `only ${quarry} to count`,
    observed: changesText([change]),
    paths: [change.path],
  };
}
