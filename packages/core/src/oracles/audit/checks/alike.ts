import { valueAt } from '../../../lib/paths.ts';
import type { Change } from '../../../lib/snapshot.ts';
import { isErrand, isHealth } from '../../../perception/english/lexicon.ts';
import { changesText } from '../../evidence.ts';
import { wordsOfName } from '../../inferred/reading/deed.ts';
import { roleOf } from '../../inferred/reading/entries.ts';
import { type Book, type Check, grouped, type Lead, type Row, type Sentence, type Shift, usualOf } from '../book.ts';
import type { Gauge } from '../gauges.ts';
import { reverses } from './opposed.ts';

/** What a change does, with the names that the action or the sentence supplies left out. */
function effectOf({ path, before, after }: Change, named: (name: string) => boolean): string {
  const isItem = path.endsWith(']') && (before === undefined || after === undefined);
  const keys = (isItem ? path.replace(/\[[^[]*$/, '') : path).split(/[.[\]]+/).filter(Boolean);
  const place = keys.map((key, depth) =>
    /^\d+$/.test(key) || (depth > 0 && depth < keys.length - 1 && keys.length > 2 && isItem)
      ? '*'
      : depth > 0 && named(key)
        ? '$'
        : key,
  );
  const value = (item: unknown): string => (typeof item === 'string' && named(item) ? '$' : '…');
  if (isItem) return `${place.join('.')} ${after === undefined ? `loses ${value(before)}` : `gains ${value(after)}`}`;
  if (typeof (after ?? 0) === 'number' && typeof (before ?? 0) === 'number')
    return `${place.join('.')} ${Number(after ?? 0) > Number(before ?? 0) ? 'rises' : 'falls'}`;
  return `${place.join('.')} ${typeof after === 'boolean' ? `becomes ${after}` : `becomes ${value(after)}`}`;
}

interface Telling {
  row: Row;
  sentence: Sentence;
  variant: string;
  effects: Map<string, Change>;
}

function tellingsOf(row: Row): Telling[] {
  // "OK" promises no effect.
  return row.sentences
    .filter(({ text }) => /\S\s+\S/.test(text))
    .map((sentence) => {
      const words = [...wordsOfName(sentence.form), ...row.targets.flatMap(wordsOfName)];
      const varies = wordsOfName(sentence.pattern);
      const named = (name: string): boolean => {
        const own = wordsOfName(name);
        return own.length > 0 && own.every((word) => words.includes(word) && !varies.includes(word));
      };
      return {
        row,
        sentence,
        variant: `${row.label}|${sentence.form}`,
        effects: new Map(row.changes.map((change) => [effectOf(change, named), change])),
      };
    });
}

const LEAST_ROWS = 3;
const familyOf = ({ row, sentence }: Telling): string => `${row.verb}|${sentence.pattern}`;

/** The same words, another effect: what always comes with a sentence when it is about other things is missing here. */
export const alike: Check = (book) => {
  const owed = new Map<string, { effect: string; others: Telling[] }[]>();
  for (const family of grouped(book.accepted.flatMap(tellingsOf), familyOf).values()) {
    const variants = grouped(family, ({ variant }) => variant);
    for (const [variant, own] of variants) {
      const rest = family.filter((telling) => telling.variant !== variant && !telling.row.step.over);
      const ofOthers = rest.filter(({ sentence }) => sentence.form !== own[0]?.sentence.form);
      const others = ofOthers.length > 0 ? ofOthers : rest;
      const [example] = others;
      if (
        !example ||
        others.length < (variants.size > 2 && new Set(others.map(({ variant }) => variant)).size > 1 ? 2 : LEAST_ROWS)
      )
        continue;
      const always = [...example.effects.keys()].filter((effect) => others.every(({ effects }) => effects.has(effect)));
      // With one other case to go by, a difference is more often the design than a slip.
      const firm = always.filter(
        (effect) => variants.size > 2 || others.length >= 5 || own.every(({ effects }) => !effects.has(effect)),
      );
      owed.set(
        variant,
        firm.map((effect) => ({ effect, others })),
      );
    }
  }
  return (row) =>
    row.step.rejected
      ? []
      : tellingsOf(row).flatMap((telling) =>
          (owed.get(telling.variant) ?? []).flatMap(({ effect, others }): Lead[] => {
            if (telling.effects.has(effect)) return [];
            // The effect may belong to another sentence of the example, which is not said here.
            const example = others.find(
              (other) =>
                (effect.includes('$') && other.sentence.form !== telling.sentence.form && others.length >= 4) ||
                other.row.sentences.every(({ pattern }) => row.sentences.some((own) => own.pattern === pattern)),
            );
            const usual = example?.effects.get(effect);
            if (!example || !usual || isExcused(book, telling, effect, example)) return [];
            return [
              {
                kind: 'effect',
                cause: `${telling.variant} ${effect}`,
                title: `"${row.label}" says "${telling.sentence.text}" without the usual effect on ${usual.field}`,
                expected: `as with "${example.sentence.text}" after "${example.row.label}": ${changesText([usual])}`,
                observed: row.changes.length > 0 ? row.changes : 'no change',
                path: usual.path,
              },
            ];
          }),
        );
};

function isExcused(book: Book, { row, effects, sentence }: Telling, effect: string, example: Telling): boolean {
  const usual = example.effects.get(effect) as Change;
  const [place = '', way] = effect.split(' ');
  // Left and right may share their words, and cannot share their effect.
  if (reverses(row, example.row) || reverses(example.row, row)) return true;
  const same = row.changes.find(({ path }) => path === usual.path);
  if (
    same &&
    (!effect.includes('$') || row.sentences.some(({ form }) => form === example.sentence.form)) &&
    effectOf(same, () => false).split(' ')[1] === way
  )
    return true;
  const tailOf = (one: string): string => one.split('.').slice(-2).join('.');
  if (place.split('.').length > 3 && [...effects.keys()].some((other) => tailOf(other) === tailOf(effect))) return true;
  // Whether an errand counts this is up to the errand.
  if (isErrand(String(usual.keys[0])) && !/\$/.test(place)) return true;
  const shelf = (path: string): string => path.replace(/\.[^.]*$/, '');
  if (way === 'rises' || way === 'falls') {
    // Another recipe draws on another store of the same shelf, and another road leads along another axis.
    const cousin = [...effects].some(
      ([other, { path }]) =>
        shelf(path) === shelf(usual.path) &&
        path !== usual.path &&
        !place.endsWith('$') &&
        !other.includes('$') &&
        !book.byVerb.get(row.verb)?.every(({ changes }) => changes.some((one) => one.path === path)) &&
        (other.endsWith(way) || roleOf(usual.field) === 'position'),
    );
    const gauges = place.includes('$')
      ? [...book.gauges.values()].filter(
          (gauge) =>
            gauge.keys[0] === usual.keys[0] &&
            gauge.words.some((word) => row.words.includes(word) || row.said.has(word)) &&
            gauge.keys.length === usual.keys.length &&
            (place.endsWith('$') || gauge.keys.at(-1) === usual.keys.at(-1)),
        )
      : [book.gauges.get(usual.path)];
    const spent = (gauge: Gauge | undefined): boolean =>
      !gauge ||
      (gauge.in(row.step.state) === 0
        ? way === 'falls' || gauge.in(row.step.previous) !== 0
        : book.isAtStop(gauge, row.step) &&
          gauge.moves &&
          (way === 'rises' || gauge.in(row.step.previous) !== gauge.in(row.step.state)));
    // Something else that the text tells of may have outweighed it.
    const outweighed = gauges.some(
      (gauge) =>
        gauge && row.sentences.filter((sentence) => sentence.mentions.some((one) => gauge.isIn(one))).length > 1,
    );
    // A heal can outweigh a blow in silence.
    const healed =
      isHealth(usual.path) &&
      !place.includes('$') &&
      row.shifts.some(
        ({ gauge, by }) =>
          by < 0 && !example.row.shifts.some((shift) => shift.gauge === gauge) && !isHealth(gauge.path),
      );
    return (
      cousin ||
      healed ||
      row.sentences.some(
        ({ form }) => form === example.sentence.form && form !== sentence.form && !place.includes('$'),
      ) ||
      gauges.length === 0 ||
      gauges.some(spent) ||
      outweighed ||
      roleOf(usual.field) === 'position'
    );
  }
  // What is set to the value that it has does not show as a change.
  return way === 'becomes' && !place.includes('$') && valueAt(row.step.state, usual.keys) === usual.after;
}

/** An action moves its own target's number by one amount, where the same action on other targets agrees on another. */
export const uneven: Check = (book) => {
  const own = (row: Row): Shift | undefined =>
    row.shifts.find(
      ({ gauge }) =>
        gauge.name.length > 0 &&
        gauge.name.every((word) => row.targets.some((target) => wordsOfName(target).includes(word))),
    );
  const habits = [...book.byLabel.values()].flatMap((rows) => {
    const moves = rows.flatMap((row) => {
      const shift = own(row);
      return shift ? { row, shift } : [];
    });
    const usual = usualOf(moves);
    const [first] = usual;
    if (!first || usual.length < 2) return [];
    const manner = first.row.words.filter((word) => !first.shift.gauge.name.includes(word)).join(' ');
    return { ...first, manner };
  });
  const odd = new Map<string, { by: number; example: Row; usual: Shift }>();
  for (const family of grouped(habits, ({ manner }) => manner).values()) {
    for (const { row, shift } of family) {
      const [one, ...rest] = family.filter((other) => other.row !== row);
      if (!one || rest.length === 0 || Math.abs(one.shift.by) !== 1 || one.shift.by === shift.by) continue;
      const isTold = [...row.sentences, ...book.docsOn(row)].some(({ mentions }) =>
        mentions.some(
          ({ amount }) => amount === Math.abs(shift.by) && amount > 1 && (amount !== shift.after || shift.before === 0),
        ),
      );
      if (!isTold && rest.every((other) => other.shift.by === one.shift.by))
        odd.set(row.label, { by: shift.by, example: one.row, usual: one.shift });
    }
  }
  return (row) => {
    const [habit, shift] = [odd.get(row.label), own(row)];
    if (!habit || shift?.by !== habit.by) return [];
    const { path } = shift.gauge;
    const expected = `as "${habit.example.label}": ${changesText([habit.usual.change])}`;
    return [
      {
        kind: 'effect',
        cause: `uneven ${row.label}`,
        title: `"${row.label}" changes ${path} by ${shift.by}, unlike the others of its kind`,
        expected,
        observed: [shift.change],
        path,
      },
    ];
  };
};
