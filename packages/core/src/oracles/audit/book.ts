import type { Json } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { identityOf, isRecord, type Key } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import type { Doc } from '../../perception/docs.ts';
import { areOpposites } from '../../perception/english/lexicon.ts';
import { sentencesIn, tokensIn, wordsIn } from '../../perception/english/words.ts';
import { parseAction, wordsOfName } from '../inferred/reading/deed.ts';
import { limitAt } from '../inferred/reading/limits.ts';
import { Gauge } from './gauges.ts';
import { Manual, type Passage } from './manual.ts';
import { type Mention, mentionsIn, type Term } from './mentions.ts';

export interface Shift {
  gauge: Gauge;
  change: Change;
  before: number;
  after: number;
  by: number;
}

export interface Sentence {
  text: string;
  /** With `#` for each number. */
  form: string;
  /** Also with `$` for each name. */
  pattern: string;
  mentions: Mention[];
}

/** One step, as the checks read it. */
export interface Row {
  step: Step<unknown>;
  verb: string;
  targets: string[];
  label: string;
  /** The stems of the verb and the targets. */
  words: string[];
  /** Without the noise. */
  changes: Change[];
  shifts: Shift[];
  sentences: Sentence[];
  said: Set<string>;
}

/** What a check suspects of a row. Leads with one cause are one finding. */
export interface Lead {
  kind: 'text' | 'effect' | 'value' | 'design' | 'prerequisite' | 'refusal';
  cause: string;
  title: string;
  expected: string;
  /** The changes that it is about, or words for their absence. */
  observed: Change[] | string;
  path?: string;
}

/** Studies the whole book, and returns what then judges any one row, also of a later replay. */
export type Check = (book: Book) => (row: Row) => Lead[];

const MOST_GAUGES = 1000;
const MOST_SENTENCES = 12;
const AMBIENT_VERBS = 3;

export function grouped<T>(items: Iterable<T>, keysOf: (item: T) => string | string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set([keysOf(item)].flat())) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** All that a hunt has seen, with the docs beside it. */
export class Book {
  readonly manual: Manual;
  readonly gauges = new Map<string, Gauge>();
  readonly accepted: Row[];
  readonly refused: Row[];
  readonly byVerb: Map<string, Row[]>;
  readonly byLabel: Map<string, Row[]>;
  private readonly byForm: Map<string, Row[]>;
  readonly byPath: Map<string, Row[]>;
  /** The words of the things that actions are done to and the state names. */
  private readonly names = new Set<string>();
  readonly allTargets = new Set<string>();
  private readonly targets = new Map<string, Set<string>>();
  private readonly isNoise: (field: string) => boolean;
  private readonly sentences = new Map<string, Sentence>();
  private readonly movers = new Map<string, Set<string>>();
  private readonly silent = new Map<Gauge, [by: number, verbs: Set<string>][]>();
  private readonly named = new Map<Mention, Gauge[]>();

  constructor(steps: readonly Step<unknown>[], docs: readonly Doc[], isNoise: (field: string) => boolean) {
    this.manual = Manual.of(docs);
    this.isNoise = isNoise;
    this.survey(steps[0]?.first as Json, '', []);
    for (const { action, actions = [] } of steps) {
      for (const { verb, targets } of [action, ...actions].map((one) => parseAction(one, one))) {
        const known = this.targets.get(verb) ?? new Set<string>();
        this.targets.set(verb, known);
        for (const target of targets) {
          if (!known.has(target)) this.name(target);
          known.add(target);
          this.allTargets.add(target);
        }
      }
    }
    const rows = steps.map((step) => this.read(step));
    for (const { gauge, before, after } of rows.flatMap(({ shifts }) => shifts)) {
      gauge.highest = Math.max(gauge.highest, before, after);
      gauge.moves = true;
    }
    this.accepted = rows.filter(({ step }) => !step.rejected);
    this.refused = rows.filter(({ step }) => step.rejected);
    this.byVerb = grouped(this.accepted, ({ verb }) => verb);
    this.byLabel = grouped(this.accepted, ({ label }) => label);
    this.byForm = grouped(this.accepted, ({ sentences }) => sentences.map(({ form }) => form));
    this.byPath = grouped(this.accepted, ({ changes }) => changes.map(({ path }) => path));
  }

  read(step: Step<unknown>): Row {
    const { verb, targets, words } = parseAction(step.action, step.action);
    const changes = step.changes.filter(({ field }) => !this.isNoise(field));
    const shifts = step.changes.flatMap((change): Shift[] => {
      const { before, after } = change;
      // A stack that comes or goes is a count that was or becomes zero.
      const [from, to] = [before ?? 0, after ?? 0];
      if (typeof from !== 'number' || typeof to !== 'number' || from === to) return [];
      return [{ gauge: this.gauge(change.path, change.keys), change, before: from, after: to, by: to - from }];
    });
    // A log in some protocol, or a whole page, is not narration.
    const all = /\||\t/.test(step.text) ? [] : sentencesIn(step.text);
    const sentences = (all.length > MOST_SENTENCES ? [] : all).map((text) => this.sentence(text));
    const [label, said] = [actionText(step.action), new Set(wordsIn(step.text))];
    return { step, verb, targets, label, words: [...wordsOfName(verb), ...words], changes, shifts, sentences, said };
  }

  gaugesIn(mention: Mention): Gauge[] {
    if (!this.named.has(mention)) {
      const called = (words: string[]): Gauge[] =>
        [...this.gauges.values()].filter((gauge) => gauge.isLive && gauge.isCalled(words));
      const byUnit = called(mention.unit);
      // "Level 2 solved" has no unit, though a word follows.
      const isCaptioned = byUnit.length === 0 && (mention.unit.length === 0 || /^\p{Lu}\p{L}+ $/u.test(mention.lead));
      this.named.set(mention, isCaptioned ? called(mention.caption) : byUnit);
    }
    return this.named.get(mention) as Gauge[];
  }

  /** The gauges that the row's words bring up, and those that its verb is known to move. */
  gaugesNear({ said, words, verb }: Row): Gauge[] {
    return [...this.gauges.values()].filter(
      (gauge) =>
        gauge.words.some((word) => said.has(word) || words.includes(word)) ||
        this.verbsThatChange(gauge.path).has(verb),
    );
  }

  verbsThatChange(path: string): Set<string> {
    if (!this.movers.has(path)) this.movers.set(path, new Set(this.byPath.get(path)?.map(({ verb }) => verb)));
    return this.movers.get(path) as Set<string>;
  }

  /** What else the row's verb can be done to. */
  rivalsOf({ verb, targets }: Row): string[] {
    return [...(this.targets.get(verb) ?? [])].filter((target) => !targets.includes(target));
  }

  /** Whether nothing but this verb can be done to the row's targets. */
  hasOneVerb({ verb, targets }: Row): boolean {
    return [...this.targets].every(([other, known]) => other === verb || !targets.some((target) => known.has(target)));
  }

  docsOn(row: Row): Passage[] {
    return this.manual.onAction(row, this.rivalsOf(row));
  }

  /** Whether a gauge stands where it may have been stopped: empty, full, or put back to where it began. */
  isAtStop(gauge: Gauge, { state, first }: Step<unknown>): boolean {
    const value = gauge.in(state) ?? 0;
    if (value === 0 || value === limitAt(state, gauge.keys)) return true;
    return value === gauge.highest && (value === gauge.in(first) || this.manual.ceilings.has(value));
  }

  /** The amounts by which a gauge moves under other verbs with nothing said of it: upkeep, regeneration, wear. */
  silentAmounts(gauge: Gauge, { verb }: Row): Term[] {
    if (!this.silent.has(gauge)) {
      const quiet = (this.byPath.get(gauge.path) ?? []).filter((row) => !this.tellsOf(row, gauge));
      const amountOf = ({ shifts }: Row): string => String(shifts.find((shift) => shift.gauge === gauge)?.by);
      this.silent.set(
        gauge,
        [...grouped(quiet, amountOf)].map(([by, rows]) => [Number(by), new Set(rows.map((row) => row.verb))]),
      );
    }
    return (this.silent.get(gauge) ?? [])
      .filter(([, verbs]) => verbs.size - Number(verbs.has(verb)) >= 2)
      .slice(0, 4)
      .map(([by]) => ({ amount: Math.abs(by), sign: Math.sign(by) }));
  }

  /** Whether the row's verb has an opposite, whose documented effects it may take back. */
  isUndone({ verb }: Row): boolean {
    return [...this.byVerb.keys()].some((other) => areOpposites(verb, other));
  }

  /** Whether one of these sentences is never said without a change to the path. */
  isAlwaysWith(path: string, sentences: readonly Sentence[]): boolean {
    return sentences.some(({ form }) =>
      this.byForm.get(form)?.every(({ changes }) => changes.some((change) => change.path === path)),
    );
  }

  tellsOf({ sentences }: Row, gauge: Gauge): boolean {
    return sentences.some(({ mentions }) => mentions.some((mention) => gauge.isIn(mention)));
  }

  /** Whether the game ever calls this gauge by its name. */
  isNamedInText(gauge: Gauge): boolean {
    return this.byPath.get(gauge.path)?.some((row) => this.tellsOf(row, gauge)) ?? false;
  }

  /** Whether a path moves under so many kinds of action that none of them is to blame. */
  isAmbient(path: string): boolean {
    return this.verbsThatChange(path).size > AMBIENT_VERBS;
  }

  private gauge(path: string, keys: readonly Key[]): Gauge {
    const gauge = this.gauges.get(path) ?? new Gauge(path, keys);
    if (this.gauges.size < MOST_GAUGES) this.gauges.set(path, gauge);
    return gauge;
  }

  private name(text: string): void {
    if (text.length <= 30) for (const token of tokensIn(text)) this.names.add(token).add(`${token}s`);
  }

  private survey(value: Json | undefined, path: string, keys: Key[]): void {
    if (typeof value === 'number') this.gauge(path, keys);
    else if (Array.isArray(value)) {
      value.slice(0, 50).forEach((item, index) => {
        const identity = identityOf(item) ?? item;
        if (typeof identity === 'string') this.name(identity);
        this.survey(item, `${path}[${identityOf(item) ?? index}]`, [...keys, index]);
      });
    } else if (isRecord(value)) {
      for (const key in value) {
        if (keys.length > 0 && isRecord(value[key])) this.name(key);
        this.survey(value[key], path ? `${path}.${key}` : key, [...keys, key]);
      }
    }
  }

  private sentence(text: string): Sentence {
    let sentence = this.sentences.get(text);
    if (!sentence) {
      const form = text.replace(/-?\d+(?:\.\d+)?/g, '#');
      const pattern = form.replace(/\p{L}+/gu, (word) => (this.names.has(word.toLowerCase()) ? '$' : word));
      const mentions = mentionsIn(text).filter(({ spelt }) => !spelt);
      sentence = { text, form, pattern: pattern.replace(/\$(?:,? \$)+/g, '$$'), mentions };
      this.sentences.set(text, sentence);
    }
    return sentence;
  }
}

/** Of one action's moves of one gauge, those by the amount that most of them share, if most do. */
export function usualOf<Move extends { shift: Shift }>(moves: Move[]): Move[] {
  return (
    [...grouped(moves, ({ shift }) => String(shift.by)).values()].find((same) => same.length * 2 > moves.length) ?? []
  );
}
