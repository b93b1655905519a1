import type { Action, Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { append } from '../lib/groups.ts';
import { canonical } from '../lib/hash.ts';
import { memoize } from '../lib/memoize.ts';
import { fieldKey, identityOf, isRecord, type Key, pathMatcher, valueAt } from '../lib/paths.ts';
import { redact } from '../lib/secrets.ts';
import type { Change } from '../lib/snapshot.ts';
import { clip } from '../lib/text.ts';
import { ID_KEYS, ID_SUFFIX } from '../perception/english/keys.ts';
import { entityIn, isGeneratedId, nameOf, pointsAtEntity } from '../perception/meaning.ts';
import type { Perception } from '../perception/perception.ts';
import { isRandomId, type RandomIdList } from '../perception/random-ids.ts';
import { nameBehind } from '../replay/identity.ts';
import { digest } from '../session/test-files.ts';
import { FAULT, OFFERS, OVER, REFUSED, type StepFacts, sentenceKey, splitSentences } from './facts.ts';

/** The fields that a baseline does not compare in full. Recording learns them, so that every build is read alike. */
export interface Noisy {
  ignored: string[];
  /** Of these, it only counts whether an action made them move. */
  clocks: string[];
  /** Lists whose items come and go as the player walks. Of an item that comes, only the name counts. */
  scenery: string[];
  /** Absent while they are still being learned. */
  randomIds?: RandomIdList[];
}

const LONGEST_VALUE = 160;
const TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?|\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\b/g;
const WORD_WITH_DIGIT = /#\d+|[\w-]*\d[\w-]*/g;
const LONG_WORD = /[\w-]{6,}/g;
const YEAR_MS = 365 * 86_400_000;

/** Reads steps into facts. `perception.effects` will not do alone, since what it leaves out depends on earlier play. */
export class FactReader<State> {
  private readonly perception: Perception<State>;
  private readonly isIgnored: (field: string) => boolean;
  private readonly clocks: string[];
  private readonly scenery: Set<string>;

  constructor(perception: Perception<State>, { ignored, clocks, scenery, randomIds }: Noisy) {
    perception.randomIds.assume(randomIds);
    this.perception = perception;
    this.isIgnored = memoize(pathMatcher([...ignored, ...clocks]));
    this.clocks = clocks;
    this.scenery = new Set(scenery);
  }

  /** The facts of a reset are all that the game starts with. */
  read(step: Step<State>): StepFacts {
    if (step.fault) return new Map([[FAULT, step.fault.kind]]);
    const sheet = new Sheet(step, this.isIgnored);
    if (step.rejected) sheet.add(REFUSED, 'yes');
    if (step.over && !step.before?.over) sheet.add(OVER, 'yes');
    if (step.before) for (const change of step.changes) sheet.addChange(change, this.scenery.has(change.field));
    else sheet.addWhole('', '', step.state as Json);
    for (const clock of step.passive ? [] : this.clocks) {
      const moved = step.changes.some(({ field }) => field === clock);
      if (moved === step.rejected) sheet.add(clock, moved ? 'moves' : 'stands still');
    }
    for (const sentence of splitSentences(sheet.masked(this.withoutChat(step)))) {
      const said = clippedWithHash(sentence);
      sheet.add(sentenceKey(said), said);
    }
    const { offered, withdrawn } = this.perception.effects(step);
    for (const action of step.before ? offered : (step.actions ?? [])) sheet.count(OFFERS + labelAt(action, step), 1);
    for (const action of withdrawn) sheet.count(OFFERS + labelAt(action, step.before ?? step), -1);
    return sheet.facts();
  }

  /** The text without what only echoes a new item of an ignored list, such as who said what in a chat. */
  private withoutChat({ text, changes }: Step<State>): string {
    let rest = text;
    for (const { field, before, after } of changes) {
      if (before !== undefined || !isRecord(after) || !this.isIgnored(field)) continue;
      const parts = Object.values(after).filter((value) => typeof value === 'string');
      const spans = parts.map((part) => ({ start: rest.lastIndexOf(part), length: part.length }));
      const [first, second] = spans.sort((a, b) => a.start - b.start);
      const last = spans.at(-1);
      // A log of the game's own messages has one text an item, or others that are part of it.
      if (!first || !second || !last || first.start < 0 || first.start + first.length > second.start) continue;
      const lead = /[^.!?\n]*$/.exec(rest.slice(0, first.start))?.[0] ?? '';
      rest = rest.slice(0, first.start - lead.length) + rest.slice(last.start + last.length);
    }
    return rest;
  }
}

/** `attack Bandit`, whatever the ids and the order of the parameters. */
export function labelAt(action: Action, { state }: Step<unknown>): string {
  let label = action.kind;
  for (const param of Object.keys(action).sort()) {
    if (param === 'kind') continue;
    const value = action[param] as Json;
    const name = pointsAtEntity(param, value, state) ? nameBehind(value, state) : undefined;
    label += ` ${name ?? (typeof value === 'string' ? value : canonical(value))}`;
  }
  return clippedWithHash(redact(label));
}

/** The facts of one step, as they are gathered. */
class Sheet {
  private readonly step: Step<unknown>;
  private readonly isIgnored: (field: string) => boolean;
  private readonly values = new Map<string, string[]>();
  private readonly counts = new Map<string, number>();

  constructor(step: Step<unknown>, isIgnored: (field: string) => boolean) {
    this.step = step;
    this.isIgnored = isIgnored;
  }

  add(key: string, value: string): void {
    append(this.values, key, value);
  }

  count(key: string, amount: number): void {
    this.counts.set(key, (this.counts.get(key) ?? 0) + amount);
  }

  facts(): StepFacts {
    for (const [key, count] of this.counts) if (count !== 0) this.add(key, signed(count));
    const facts: StepFacts = new Map();
    for (const [key, values] of this.values) facts.set(key, values.sort().join('\n'));
    return facts;
  }

  addChange({ keys, field, before, after }: Change, isScenery: boolean): void {
    if (this.isIgnored(field)) return;
    let path = '';
    let holder = this.step.state as Json;
    for (const key of keys.slice(0, -1)) {
      holder = valueAt(holder, [key]) as Json;
      path = this.pathTo(path, key, holder);
    }
    const key = keys.at(-1);
    const isCell = typeof keys.at(-2) === 'number';
    const inPlace = before !== undefined && after !== undefined && (isCell || typeof after !== 'string');
    if (typeof key === 'number' && !inPlace) {
      if (before !== undefined) this.count(this.itemPath(path, before), -1);
      if (after !== undefined && isScenery) this.count(this.itemPath(path, after), 1);
      else if (after !== undefined) this.addItem(path, field, after);
      return;
    }
    if (key !== undefined && this.isId(key, after ?? before)) return;
    const own = key === undefined ? '' : this.pathTo(path, key, after ?? before);
    if (after === undefined) this.add(own, 'gone');
    else if (typeof before !== 'number' || typeof after !== 'number' || this.pointee(key, after)) {
      this.addWhole(own, field, after, key);
    } else if (!isTimestamp(after)) this.add(own || 'state', signed(after - before));
  }

  /** A value that was not there before, leaf by leaf, so that a new field in it is only a new field. */
  addWhole(path: string, field: string, value: Json, key?: Key): void {
    if (this.isIgnored(field)) return;
    if (Array.isArray(value)) {
      const isRow = value.every((item) => typeof item === 'number') || typeof key === 'number';
      if (isRow && value.length > 0 && value.every((item) => typeof item !== 'object')) {
        this.add(path || 'state', `= ${clippedWithHash(this.masked(JSON.stringify(value)))}`);
        return;
      }
      for (const [index, item] of value.entries()) {
        if (Array.isArray(item)) this.addWhole(`${path}[${index}]`, `${field}[]`, item, index);
        else this.addItem(path, `${field}[]`, item);
      }
    } else if (isRecord(value)) {
      for (const [name, inner] of Object.entries(value)) {
        const innerField = field ? `${field}.${fieldKey(name)}` : fieldKey(name);
        if (!this.isId(name, inner)) this.addWhole(this.pathTo(path, name, inner), innerField, inner, name);
      }
    } else if (!isTimestamp(value)) {
      const shown = this.pointee(key, value) ?? value;
      const text =
        typeof shown === 'string' ? JSON.stringify(clippedWithHash(this.masked(shown))) : String(rounded(shown));
      this.add(path || 'state', `= ${text}`);
    }
  }

  /** With no secrets, times of day or ids. */
  masked(text: string): string {
    const safe = redact(text).replace(LONG_WORD, (word) => (isRandomId(word, this.step.state) ? '<id>' : word));
    if (!/\d/.test(safe)) return safe;
    return safe.replace(TIME, '<time>').replace(WORD_WITH_DIGIT, (word) => {
      if (/^\d+$/.test(word)) return isTimestamp(Number(word)) ? '<time>' : word;
      if (word.startsWith('#')) return this.nameFor(Number(word.slice(1))) ? '<id>' : word;
      // Such as `10-20` and `1000xp`.
      if (/^-?\d[\d-]*[a-z]{0,5}$/i.test(word) && word.length < 8) return word;
      return this.nameFor(word) ? '<id>' : word;
    });
  }

  private addItem(list: string, field: string, item: Json): void {
    if (this.isIgnored(field)) return;
    const path = this.itemPath(list, item);
    this.count(path, 1);
    if (typeof item !== 'object' || item === null) return;
    const name = isRecord(item) ? nameOfItem(item, this.step.state) : undefined;
    // The path already says what it is called.
    const rest = name ? Object.fromEntries(Object.entries(item).filter(([, value]) => value !== name)) : item;
    this.addWhole(path, field, rest, 0);
  }

  private itemPath(list: string, item: Json): string {
    const name =
      typeof item === 'object' && item !== null ? (nameOfItem(item, this.step.state) ?? '') : String(rounded(item));
    return `${list}[${this.inBrackets(name)}]`;
  }

  private pathTo(path: string, key: Key, value: Json | undefined): string {
    if (typeof key === 'number') {
      const name = nameOfItem(value, this.step.state) ?? (identityOf(value) === undefined ? undefined : '');
      return `${path}[${name === undefined ? key : this.inBrackets(name)}]`;
    }
    if (isRecord(value) && isGeneratedId(key, this.step.state) && (fieldKey(key) === '*' || identityOf(value) === key))
      return `${path}[${this.inBrackets(nameOf(value) ?? '')}]`;
    const name = this.masked(key);
    // A path must not start like one of the other facts' keys.
    return path || name.startsWith('$') ? `${path}.${name}` : name;
  }

  private inBrackets(name: string): string {
    return clippedWithHash(this.masked(name)).replace(/[[\]]/g, '');
  }

  private isId(key: Key, value: Json | undefined): boolean {
    return (
      typeof key === 'string' && (ID_KEYS.includes(key) || ID_SUFFIX.test(key)) && isGeneratedId(value, this.step.state)
    );
  }

  /** The name of the thing that a value is the id of. */
  private pointee(key: Key | undefined, value: Json): string | undefined {
    if (typeof key !== 'string' || !pointsAtEntity(key, value, this.step.state)) return undefined;
    const entity = entityIn(this.step.state, value);
    return entity && nameOf(entity);
  }

  private nameFor(id: Key): string | undefined {
    return nameBehind(id, this.step.state) ?? nameBehind(id, this.step.previous);
  }
}

function nameOfItem(item: Json | undefined, state: unknown): string | undefined {
  if (!isRecord(item)) return undefined;
  const identity = identityOf(item) ?? item.item;
  return typeof identity === 'string' && !isGeneratedId(identity, state) ? identity : nameOf(item);
}

/** In seconds or milliseconds since 1970, within a year of today. */
export function isTimestamp(value: unknown): boolean {
  if (typeof value !== 'number' || value < 1e9) return false;
  return [value, value * 1000].some((ms) => Math.abs(ms - Date.now()) < YEAR_MS);
}

/** Sums that are made in another order differ in their last digits. */
function rounded<Value>(value: Value): Value | number {
  return typeof value === 'number' && !Number.isInteger(value) ? Number(value.toFixed(6)) : value;
}

export function signed(amount: number): string {
  return `${amount > 0 ? '+' : ''}${rounded(amount)}`;
}

function clippedWithHash(text: string): string {
  return text.length > LONGEST_VALUE ? `${clip(text, LONGEST_VALUE)} ${digest(text).replace(/\d/g, 'x')}` : text;
}
