import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { ShownNumbers } from '../../contract/rendered.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { type Key, valueAt } from '../../lib/paths.ts';
import { shown } from '../evidence.ts';
import { mentions, suspicion, wordsOf } from './common.ts';

type AnyStep = Step<unknown>;

/** One number of a text on the screen. */
interface Slot {
  place: string;
  index: number;
  /** The steps that showed it. */
  steps: AnyStep[];
}

/** A value of the state that a slot shows. */
interface ShownLink {
  slot: Slot;
  keys: Key[];
  /** How many changes of the value the slot followed. */
  followed: number;
}

const FOLLOWED_IF_NAMED = 2;
const FOLLOWED_IF_UNNAMED = 3;
/** In a game that runs by itself, a number may be this many steps late, as while a coin flies to the purse. */
const LATE_STEPS = 2;
const MOST_SLOTS = 200;
const MOST_STATE_VALUES = 500;
/** A place with more wordings than this is a line of messages. A count has a singular and a plural. */
const MOST_WORDINGS = 2;
const MOST_LABEL_WORDS = 4;

/** Learns which numbers on the screen follow which values of the state, and suspects one that stops. */
export const staleNumber: Oracle = {
  name: 'stale number',
  review(steps, { perception }) {
    // The ways back to earlier states are not among the steps, and a number may have changed on one.
    const all = new Set<AnyStep>();
    for (const last of steps.filter(({ rendered }) => rendered))
      for (let step: AnyStep | undefined = last; step && !all.has(step); step = step.before) all.add(step);
    const found = slotsIn([...all]).map((slot) => linksOf(slot));
    const links = found.flatMap((candidates) => {
      const link = candidates.find(isEverBehind);
      if (!link) return [];
      // A clock may run on behind a pause or an end screen.
      const isClock = perception.isNoise(pathOf(link)) && !link.slot.steps.every(({ rendered }) => rendered?.still);
      if (isClock && link.followed > 0) return [];
      if (link.followed > 0) return candidates.every(isEverBehind) && !catchesUpLate(link) ? [link] : [];
      // A number that never moved may be a price or a record, if another one does show the value.
      const isShownElsewhere = found.flat().some((other) => other.followed > 0 && pathOf(other) === pathOf(link));
      // In `3/3`, a value that stays at 3 accounts for the second number.
      const isPair = (textAt(link.slot, link.slot.steps[0])?.values.length ?? 0) > 1;
      const isExplained = (other: ShownLink): boolean => !isPair && !isEverBehind(other);
      return isShownElsewhere || candidates.some(isExplained) ? [] : [link];
    });
    if (links.length === 0) return undefined;
    return (step, report) => {
      for (const link of links) {
        if (!isStale(link, step)) continue;
        const [path, text] = [pathOf(link), textAt(link.slot, step)?.text];
        const why =
          link.followed > 0 ? `it followed ${path} through ${link.followed} changes` : `it is named as ${path} is`;
        const violation = {
          title: `the screen does not keep up with ${path}`,
          cause: path,
          expected: `${stateValue(link, step)} on the screen, since ${why}`,
          observed: `${shown(text)} while ${path} is ${stateValue(link, step)}`,
          paths: [path],
        };
        report(suspicion('display', violation));
      }
    };
  },
};

const pathOf = ({ keys }: ShownLink): string => keys.join('.').replace(/\.(\d+)(?=\.|$)/g, '[$1]');
const lettersOf = (text: string): string[] => text.match(/\p{L}+/gu) ?? [];

function textAt({ place }: Slot, step: AnyStep | undefined): ShownNumbers | undefined {
  return step?.rendered?.numbers.find((numbers) => numbers.place === place);
}

const shownValue = (slot: Slot, step: AnyStep | undefined): number | undefined =>
  textAt(slot, step)?.values[slot.index];

function stateValue({ keys }: Pick<ShownLink, 'keys'>, step: AnyStep): number | undefined {
  const value = valueAt(step.state, keys);
  return Array.isArray(value) ? value.length : typeof value === 'number' ? value : undefined;
}

/** A fraction may be rounded either way. */
const standsFor = (seen = Number.NaN, value = Number.NaN): boolean =>
  Number.isInteger(value) ? seen === value : Math.abs(seen - value) < 1;

const agrees = (link: Pick<ShownLink, 'slot' | 'keys'>, step: AnyStep): boolean =>
  standsFor(shownValue(link.slot, step), stateValue(link, step));

function slotsIn(steps: readonly AnyStep[]): Slot[] {
  const places = new Map<string, { steps: AnyStep[]; wordings: Set<string>; count: number }>();
  for (const step of steps) {
    for (const { place, text, values } of step.rendered?.numbers ?? []) {
      const seen = places.get(place) ?? { steps: [], wordings: new Set(), count: values.length };
      const words = lettersOf(text);
      seen.steps.push(step);
      seen.wordings.add(words.join(' '));
      seen.count = words.length > MOST_LABEL_WORDS * values.length ? 0 : Math.min(seen.count, values.length);
      places.set(place, seen);
    }
  }
  return [...places]
    .filter(([, { wordings }]) => wordings.size <= MOST_WORDINGS)
    .flatMap(([place, { steps, count }]) => Array.from({ length: count }, (_, index) => ({ place, index, steps })))
    .slice(0, MOST_SLOTS);
}

/** The values that a slot took whenever it changed, the best followed first. If it never did, those named like it. */
function linksOf(slot: Slot): ShownLink[] {
  const moves = slot.steps.filter(
    (step) => ![undefined, shownValue(slot, step)].includes(shownValue(slot, step.before)),
  );
  const first = moves[0] ?? (slot.steps[0] as AnyStep);
  const isNews = (step: AnyStep): boolean => shownValue(slot, step.before) !== shownValue(slot, step);
  const news = slot.steps.filter(isNews);
  return numberKeysIn(first.state as Json)
    .filter(([key]) => !first.rendered?.echoes?.includes(String(key)))
    .filter((keys) => news.every((step) => agrees({ slot, keys }, step)))
    .map((keys) => {
      const together = moves.filter((step) => stateValue({ keys }, step) !== stateValue({ keys }, step.before ?? step));
      // A line of play that is taken again shows nothing new.
      const distinct = new Set(together.map((step) => `${shownValue(slot, step.before)} ${shownValue(slot, step)}`));
      return { slot, keys, followed: distinct.size };
    })
    .filter((link) =>
      moves.length === 0
        ? isNamedAlike(link)
        : link.followed >= (isNamedAlike(link) ? FOLLOWED_IF_NAMED : FOLLOWED_IF_UNNAMED),
    )
    .sort((a, b) => b.followed - a.followed);
}

/** The keys of each number and list. */
function numberKeysIn(state: Json): Key[][] {
  const found: Key[][] = [];
  const queue: [Json, Key[]][] = [[state, []]];
  for (const [value, keys] of queue) {
    if (typeof value === 'number' || Array.isArray(value)) found.push(keys);
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value).slice(0, Math.max(0, MOST_STATE_VALUES - queue.length)))
      queue.push([child, [...keys, Array.isArray(value) ? Number(key) : key]]);
  }
  return found;
}

/** The text's first number, under words of the value's own path and no other, or in markup that is named as its key is. */
function isNamedAlike({ slot, keys }: ShownLink): boolean {
  const { text = '', names = '', values = [] } = textAt(slot, slot.steps[0]) ?? {};
  const [label, key] = [lettersOf(text).join(' '), String(keys.at(-1) ?? '')];
  const isLabelled = wordsOf(label).length > 0;
  if (slot.index > 0 || (isLabelled && !mentions(keys.join(' '), label))) return false;
  const name = isLabelled ? label : names;
  // Part of a key will do, as for `currentEnergy`, but too many values start at 0.
  return mentions(name, key) || (values[0] !== 0 && wordsOf(key).some((word) => wordsOf(name).includes(word)));
}

/** The value has changed, and the screen has not. */
function isBehind(link: ShownLink, step: AnyStep): boolean {
  const [seen, value] = [shownValue(link.slot, step), stateValue(link, step)];
  if (seen === undefined || value === undefined || agrees(link, step)) return false;
  return seen === shownValue(link.slot, step.before) && !isShownBeside(link, step);
}

/** Tiles, cards and rows trade places, so one of them followed the value only by chance if another now shows it. */
function isShownBeside(link: ShownLink, step: AnyStep): boolean {
  const sortOf = ({ place, text }: ShownNumbers): string => `${lettersOf(place)} ${lettersOf(text)}`;
  const [sort, value] = [sortOf(textAt(link.slot, step) as ShownNumbers), stateValue(link, step)];
  return !!step.rendered?.numbers.some(
    (other) => standsFor(other.values[link.slot.index], value) && sortOf(other) === sort,
  );
}

const isEverBehind = (link: ShownLink): boolean => link.slot.steps.some((step) => isBehind(link, step));

/** Time has brought it up to date, so it is only slow: in a wait, as the last timer ran, or in a move that at other times does not. */
function catchesUpLate(link: ShownLink): boolean {
  const late = link.slot.steps.filter(
    (step) => step.before && isBehind(link, step.before) && stateValue(link, step) === stateValue(link, step.before),
  );
  const idle = new Set(late.filter((step) => !agrees(link, step)).map(({ action }) => actionText(action)));
  return late.some((step) => {
    const byTimer = !step.before?.rendered?.still && (step.rendered?.still || idle.has(actionText(step.action)));
    return agrees(link, step) && (step.passive || step.action.kind === 'wait' || byTimer);
  });
}

function isStale(link: ShownLink, step: AnyStep): boolean {
  let at: AnyStep | undefined = step;
  for (let late = step.rendered?.still ? 0 : LATE_STEPS; late >= 0; late--, at = at.before)
    if (!at || at.over || !isBehind(link, at)) return false;
  return !isCapped(link, step) && !isRecordHolder(link, step);
}

/** Health that is shown as 0 when below it, `5/5` at a sixth kill, or `99` for more. */
function isCapped(link: ShownLink, step: AnyStep): boolean {
  const { values = [] } = textAt(link.slot, step) ?? {};
  const [seen, value] = [values[link.slot.index] as number, stateValue(link, step) as number];
  return value < seen ? seen === 0 : seen === values[link.slot.index + 1] || /^9+$/.test(String(seen));
}

/** A best score follows the score one way only. */
function isRecordHolder(link: ShownLink, step: AnyStep): boolean {
  const { slot } = link;
  const side = Math.sign((stateValue(link, step) as number) - (shownValue(slot, step) as number));
  const wentThatWay = (at: AnyStep): boolean =>
    Math.sign((shownValue(slot, at) as number) - (shownValue(slot, at.before) ?? Number.NaN)) === side;
  return !isNamedAlike(link) && !slot.steps.some(wentThatWay);
}
