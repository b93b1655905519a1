import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { itemKey } from '../../lib/list-pairing.ts';
import { fieldKey, isRecord, splitPath, valueAt } from '../../lib/paths.ts';
import { redactJson } from '../../lib/secrets.ts';
import type { Change } from '../../lib/snapshot.ts';
import { clipTokens, estimateTokens } from '../../lib/tokens.ts';
import type { Session } from '../../session/session.ts';
import { fitting } from './briefing.ts';
import { describeState } from './describe-state.ts';

/** A step with no more changes than this is shown whole. */
const FEW_CHANGES = 6;
/** A field of a list's items is background if it moves on this share of the steps, under several kinds of action. */
const BACKGROUND = { share: 0.85, kinds: 3 };
const MOST_COUNTED_FIELDS = 5000;
const CHANGED_VALUE_TOKENS = 70;
const MOST_SAMPLES = 6;
const SHORTEST_LOG = 3;
const LONGEST_LOG = 200;
const SHORT_LIST = 160;

/** Writes states and their changes for a model: exactly, but with crowds, chat and the like folded away. */
export class StateWriter<State> {
  /** The fields that have been left out of a step. */
  readonly folded = new Set<string>();
  private readonly session: Session<State>;
  private readonly moved = new Map<string, { steps: number; kinds: Set<string> }>();
  /** By field, texts that it has held, or a thing that has come there. */
  private readonly samples = new Map<string, Set<string>>();
  private readonly kinds = new Set<string>();
  private steps = 0;

  constructor(session: Session<State>) {
    this.session = session;
  }

  learn({ passive, rejected, by, changes, action }: Step<State>): void {
    if (passive || rejected || by === 'return' || by === 'proof') return;
    this.steps++;
    this.kinds.add(action.kind);
    for (const { field, path, before, after } of changes) {
      const isSample = typeof after === 'string' ? before !== undefined : isRecord(after);
      const values = this.samples.get(field) ?? new Set();
      if (!isSample || values.size >= (isRecord(after) ? 1 : MOST_SAMPLES) || this.session.perception.hidden(path))
        continue;
      if (this.samples.size < MOST_COUNTED_FIELDS)
        this.samples.set(field, values.add(literalOf(this.visible(after as Json, path))));
    }
    for (const field of new Set(changes.map((change) => change.field))) {
      const record = this.moved.get(field) ?? { steps: 0, kinds: new Set() };
      if (this.moved.size < MOST_COUNTED_FIELDS) this.moved.set(field, record);
      record.steps++;
      record.kinds.add(action.kind);
    }
  }

  /** A single value, such as a turn counter, never is: it costs little to show, and may be what is wrong. */
  isBackground(field: string): boolean {
    if (!this.session.settings.agent.perception || !/\[\]|\*/.test(field)) return false;
    // So is the coming and going of things in which nothing else ever changes.
    const inside = field.endsWith('[]') ? [...this.moved.keys()].filter((own) => own.startsWith(`${field}.`)) : [];
    if (inside.length > 0 && inside.every((own) => this.isBackground(own))) return true;
    const { steps = 0, kinds = new Set() } = this.moved.get(field) ?? {};
    const enoughKinds = Math.max(BACKGROUND.kinds, this.kinds.size * BACKGROUND.share);
    const isRestless = steps >= this.steps * BACKGROUND.share && kinds.size >= enoughKinds;
    return isRestless || (this.session.perception.noise.covers(field) && kinds.size >= this.kinds.size / 2);
  }

  /** What a step changed. Where that is too much, the rarest changes are kept and the rest are counted by list. */
  changes(step: Step<State>, tokens: number): string {
    const visible = step.changes.filter(({ path }) => !this.session.perception.hidden(path));
    const logs = new Map<string, string | undefined>();
    const all = visible.filter(({ path, keys }) => {
      const list = path.split('[')[0] as string;
      if (list !== path && !logs.has(list)) logs.set(list, this.logText(list, keys, step));
      return logs.get(list) === undefined;
    });
    // A list that has only grown, as a ledger does, is no crowd.
    const moving = new Set(all.filter(({ before }) => before !== undefined).map(listOf));
    const shown = all.filter((change) => {
      const { field } = change;
      const folds = all.length > FEW_CHANGES && moving.has(listOf(change)) && this.isBackground(field);
      if (folds) this.folded.add(field);
      return !folds;
    });
    const texts = new Map(shown.map((change) => [change, this.changeText(change, step)]));
    const sizes = tally(shown.map(listOf));
    const commonness = (change: Change): number =>
      (sizes.get(listOf(change)) ?? 0) + (this.moved.get(change.field)?.steps ?? 0) / (this.steps + 1);
    const rarest = shown.toSorted((a, b) => commonness(a) - commonness(b)).map((change) => texts.get(change) as string);
    const kept = new Set(fitting(new Set(rarest), tokens));
    const rest = tally(shown.filter((change) => !kept.has(texts.get(change) as string)).map(listOf));
    return [
      ...new Set([...texts.values()].filter((text) => kept.has(text))),
      ...fitting([...logs.values()].filter(Boolean), tokens / 2),
      ...[...rest].slice(0, FEW_CHANGES).map(([list, count]) => `${count} more in ${list}`),
    ].join(', ');
  }

  /** Whole and exact if it fits, or else with its crowds cut, or else the parts that bear most on the goal. */
  state(step: Step<State>, tokens: number, cutsCrowds = false): string {
    const { perception, settings } = this.session;
    const whole = literalOf(
      this.visible(step.state as Json, '', '', (list, field) => {
        const isCrowd = this.isBackground(`${field}[]`) || perception.noise.covers(`${field}[]`);
        return cutsCrowds && settings.agent.perception && isCrowd && JSON.stringify(list).length > SHORT_LIST;
      }),
    );
    if (estimateTokens(whole) <= tokens) return whole;
    return cutsCrowds ? describeState(this.session, step, tokens) : this.state(step, tokens, true);
  }

  /** Values that fields take later, so that a plan can wait for them. `shown` is the state as it was written. */
  elsewhere(shown: string, tokens: number): string {
    const lines = [...this.samples].flatMap(([field, values]) => {
      const isThere = (value: string): boolean =>
        shown.includes(value.replace(/^(\{\w+:).*/, `${splitPath(field).at(-2)}:[$1`));
      const absent = [...values].filter((value) => value.length <= SHORT_LIST && !isThere(value));
      return absent.length > 0 && !this.isBackground(field) ? `${field} ${absent.join('/')}` : [];
    });
    return fitting(
      lines.sort((a, b) => a.length - b.length),
      tokens,
    ).join('; ');
  }

  /** A value without what `profile.hide` names, and with only the first item of each list that `cuts` picks. */
  visible(value: Json, path = '', field = '', cuts?: (list: Json[], field: string) => boolean): Json {
    const { perception, game } = this.session;
    if (typeof value !== 'object' || value === null || (!cuts && !game.profile?.hide)) return value;
    const inside = ([key, item]: [string, Json]): [string, Json][] => {
      const isItem = Array.isArray(value);
      const own = isItem ? `${path}[${itemKey(item) ?? key}]` : path ? `${path}.${key}` : key;
      const ownField = isItem ? `${field}[]` : field ? `${field}.${fieldKey(key)}` : fieldKey(key);
      return perception.hidden(own) ? [] : [[key, this.visible(item, own, ownField, cuts)]];
    };
    const entries = Object.entries(value).flatMap(inside);
    if (isRecord(value)) return Object.fromEntries(entries);
    const items = entries.map(([, item]) => item);
    return items.length > 1 && cuts?.(items, field) ? [items[0] as Json, `and ${items.length - 1} more`] : items;
  }

  /** For a full log, whose old lines leave as new ones come: the new ones, unless they only repeat the step's text. */
  private logText(path: string, keys: Change['keys'], step: Step<State>): string | undefined {
    const place = keys.slice(
      0,
      keys.findIndex((key) => typeof key === 'number'),
    );
    const [old, list] = [step.previous, step.state].map((state) => valueAt(state, place));
    if (!Array.isArray(old) || !Array.isArray(list) || list.length < old.length || list.length > LONGEST_LOG)
      return undefined;
    const [was, is] = [old, list].map((lines) => lines.map((line) => canonical(line))) as [string[], string[]];
    for (let count = 1; count <= Math.max(1, list.length / 2); count++) {
      const kept = list.length - count;
      const isAppended = `${is.slice(0, kept)}` === `${was.slice(was.length - kept)}`;
      if (kept > old.length || (!isAppended && `${is.slice(count)}` !== `${was.slice(0, kept)}`)) continue;
      const added = isAppended ? list.slice(kept) : list.slice(0, count);
      if (added.every((line) => line === step.text)) return '';
      if (kept < SHORTEST_LOG || kept === old.length || typeof list[0] !== 'object') return undefined;
      const lines = added.map((line) => clipTokens(literalOf(this.visible(line, `${path}[]`)), CHANGED_VALUE_TOKENS));
      return `${path} +${lines.join(' +')} ${isAppended ? 'last' : 'first'} (the oldest ${old.length - kept} gone)`;
    }
    return undefined;
  }

  private changeText({ path, keys, before, after }: Change, step: Step<State>): string {
    const text = (value: Json, at = path): string =>
      clipTokens(literalOf(this.visible(value, at)), CHANGED_VALUE_TOKENS);
    const [old, list] = [step.previous, step.state].map((state) => valueAt(state, keys.slice(0, -1)));
    // Actions often go by a place in such a list, and it may hold equal items.
    if (Array.isArray(list) && Array.isArray(old) && [...old, ...list].every((item) => typeof item === 'string')) {
      const name = path.slice(0, path.lastIndexOf('['));
      const counts = [tally(old as string[]), tally(list as string[])] as const;
      const moves = [...new Set([...counts[0].keys(), ...counts[1].keys()])].flatMap((item) => {
        const more = (counts[1].get(item) ?? 0) - (counts[0].get(item) ?? 0);
        return more === 0
          ? []
          : `${more > 0 ? '+' : '-'}${text(item)}${Math.abs(more) > 1 ? ` x${Math.abs(more)}` : ''}`;
      });
      if (JSON.stringify([old, list]).length <= SHORT_LIST * 2 && moves.length !== 1)
        return `${name} ${text(old, name)}→${text(list, name)}`;
      if (old.length !== list.length) return `${name} ${moves.join(' ')}`;
    }
    if (before === undefined) return `+${path} ${text(after as Json)}`;
    return after === undefined ? `-${path} ${text(before)}` : `${path} ${text(before)}→${text(after)}`;
  }
}

/** JSON without the quotes that JavaScript does not need. */
export function literalOf(value: Json | undefined): string {
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(8)));
  // A row of a map reads better, and costs less, as one text.
  if (Array.isArray(value) && value.length > 4 && value.every((cell) => typeof cell === 'string' && cell.length === 1))
    return `[...${JSON.stringify(value.join(''))}]`;
  if (Array.isArray(value)) return `[${value.map(literalOf).join(',')}]`;
  if (!isRecord(value)) return String(JSON.stringify(redactJson(value)));
  const keyText = (key: string): string => (/^\w+$/.test(key) ? key : JSON.stringify(key));
  return `{${Object.entries(value).map(([key, item]) => `${keyText(key)}:${literalOf(item)}`)}}`;
}

const listOf = ({ field }: Change): string => /^.*?(?=\[\]|\.\*)/.exec(field)?.[0] ?? field;

function tally(items: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
