import type { Action, Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { groupBy } from '../../lib/groups.ts';
import { canonical } from '../../lib/hash.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import { oneLine } from '../../lib/text.ts';
import { estimateTokens } from '../../lib/tokens.ts';
import { entityIn, nameOf, pointsAtEntity } from '../../perception/meaning.ts';
import type { Session } from '../../session/session.ts';
import { inTurn, kindText, shareOut, valuesText } from './offer-list.ts';
import { isPlainAction } from './step-syntax.ts';

const VALUES_A_PARAM = 24;
const MOST_KINDS = 200;
const LONGEST_LABEL = 200;
/** The share of its uses in which a number must have changed that item of a list, to be taken for its index. */
const INDEX_EVIDENCE = 0.5;
const LONGEST_INDEXED = 50;

/** What play has shown of a game's actions: how they are worded, what they point at, and which have been taken. */
export class ActionCatalog<State> {
  /** By kind and parameter, the values that have been on offer, each with its name if it has one. */
  readonly kinds = new Map<string, Map<string, Map<string, string | undefined>>>();
  private readonly session: Session<State>;
  private readonly tries = new Map<string, number>();
  /** By kind and parameter, how often each list changed at that index. */
  private readonly indexed = new Map<string, { uses: number; lists: Map<string, number> }>();

  constructor(session: Session<State>) {
    this.session = session;
  }

  learn(step: Step<State>): void {
    for (const action of step.actions === step.before?.actions ? [] : (step.actions ?? [])) {
      const { kind, ...params } = action;
      const known = this.kinds.get(kind) ?? new Map<string, Map<string, string | undefined>>();
      if (this.kinds.size < MOST_KINDS) this.kinds.set(kind, known);
      for (const [param, value] of Object.entries(params)) {
        const values = known.get(param) ?? new Map<string, string | undefined>();
        if (values.size >= VALUES_A_PARAM || values.has(paramText(value))) continue;
        known.set(
          param,
          values.set(paramText(value), pointsAtEntity(param, value) ? this.nameAt(action, param, step) : undefined),
        );
      }
    }
    if (!step.before || step.by === 'return') return;
    const label = this.session.perception.label(step.action, step.before);
    this.tries.set(label, (this.tries.get(label) ?? 0) + 1);
    if (!step.rejected) this.learnIndexes(step);
  }

  triesOf(action: Action, at: Step<State>): number {
    return this.tries.get(this.session.perception.label(action, at)) ?? 0;
  }

  /** The first `agent.shortlistSize` offers that were never taken, each kind in turn. */
  untried(at: Step<State>): Action[] {
    const fresh = this.session.offered(at).filter((action) => this.triesOf(action, at) === 0);
    return inTurn(fresh, ({ kind }) => kind).slice(0, this.session.settings.agent.shortlistSize);
  }

  /** The name of the thing that a parameter points at, by its id or by its place in a list. */
  nameAt(action: Action, param: string, { state }: Step<State>): string | undefined {
    const value = action[param];
    const entity = typeof value === 'string' || pointsAtEntity(param, value) ? entityIn(state, value) : undefined;
    if (entity || typeof value !== 'number') return entity && nameOf(entity);
    // Indexes count from 0 and leave no gaps, unlike amounts and offsets.
    const values = [...(this.kinds.get(action.kind)?.get(param)?.keys() ?? [])].map(Number);
    if (!values.every((own) => own >= 0 && own < values.length)) return undefined;
    const { uses = 0, lists = [] } = this.indexed.get(`${action.kind} ${param}`) ?? {};
    const [[list, votes] = [], [, others = 0] = []] = [...lists].sort((a, b) => b[1] - a[1]);
    if (!list || !votes || votes <= others || votes < uses * INDEX_EVIDENCE) return undefined;
    const item = valueAt(state, [...JSON.parse(list), value]);
    return isRecord(item) ? nameOf(item) : typeof item === 'string' ? item : undefined;
  }

  /** `attack b7 (Bandit)`. A name that is in `told` is left out, and is added to it otherwise. */
  wording(action: Action, at: Step<State>, told = new Set<string>()): string {
    const text = wordingOf(action, (param) => {
      const name = this.nameAt(action, param, at);
      const fact = `${action[param]} ${name}`;
      if (!name || name.toLowerCase() === String(action[param]).toLowerCase() || told.has(fact)) return '';
      told.add(fact);
      return ` (${name})`;
    });
    return oneLine(text, LONGEST_LABEL);
  }

  /** `go: north, south; dig`. Every kind is named, and one that must be cut keeps first what `wanted` names. */
  list(actions: readonly Action[], at: Step<State>, tokens: number, wanted = ''): string {
    const told = new Set<string>();
    const lower = wanted.toLowerCase();
    const kinds = groupBy(actions, ({ kind }) => kind);
    const writers = [...kinds].map(([kind, own]) => {
      const offers = own.map(({ kind: _, ...params }, index) => {
        const action = own[index] as Action;
        const names = Object.keys(params).map((param) => this.nameAt(action, param, at));
        const values = Object.entries(params).map(([param, value], place): [string, string] => [
          param,
          namedValue(valueWording(value, true), names[place]),
        ]);
        const isWanted = names.some((name) => name && lower.includes(name.toLowerCase()));
        return { words: this.wording(action, at, told).slice(kind.length + 1), values, isWanted };
      });
      return (room: number) => kindText(oneLine(kind), offers, room);
    });
    return shareOut(writers, tokens);
  }

  /** The kinds and values that are not on offer here, so that a plan can word them rightly. */
  elsewhere(at: Step<State>, tokens: number): string {
    const here = new Set(
      this.session
        .offered(at)
        .flatMap((action) =>
          Object.entries(action).map(([param, value]) => `${action.kind} ${param} ${paramText(value)}`),
        ),
    );
    const isAbsent = (kind: string): boolean => !here.has(`${kind} kind ${kind}`);
    const seen = [...this.kinds].flatMap(([kind, params]) => {
      const absent = [...params].flatMap(([param, values]): [string, string[]][] => {
        const own = [...values].filter(([value]) => !here.has(`${kind} ${param} ${value}`));
        const texts = own.map(([value, name]) =>
          namedValue(/^[[{]/.test(value) ? value : valueWording(value, true), name),
        );
        return own.length > 0 ? [[param, texts]] : [];
      });
      if (!this.session.allows({ kind }, at) || (absent.length === 0 && !isAbsent(kind))) return [];
      return (room: number) => oneLine(`${kind} ${valuesText(absent, room)}`, 400);
    });
    const templates = (this.session.game.actions ?? []).flatMap((template) => {
      if (typeof template === 'string') return isAbsent(template) && !this.kinds.has(template) ? () => template : [];
      const { kind, params = {}, description } = template;
      const head = [kind, ...Object.keys(params).map((name) => `${name}=...`)].join(' ');
      return (room: number) => (description && estimateTokens(description) < room ? `${head} (${description})` : head);
    });
    return shareOut([...templates, ...seen], tokens);
  }

  /** A list gets a whole vote where the item at that index alone has changed or gone. */
  private learnIndexes({ action, changes, previous, state }: Step<State>): void {
    for (const [param, value] of Object.entries(action)) {
      if (typeof value !== 'number') continue;
      const record = this.indexed.get(`${action.kind} ${param}`) ?? { uses: 0, lists: new Map<string, number>() };
      this.indexed.set(`${action.kind} ${param}`, record);
      record.uses++;
      const lists = changes
        .filter(({ path }) => path.includes('[') && !this.session.perception.hidden(path))
        .map(({ keys }) =>
          JSON.stringify(
            keys.slice(
              0,
              keys.findIndex((key) => typeof key === 'number'),
            ),
          ),
        );
      for (const list of new Set(lists)) {
        const [old, now] = [previous, state].map((own) => valueAt(own, JSON.parse(list)));
        if (!Array.isArray(old) || !Array.isArray(now) || value >= old.length || old.length > LONGEST_INDEXED) continue;
        const lost = old.map((item) => canonical(item));
        for (const item of now.map((own) => canonical(own)))
          if (lost.includes(item)) lost.splice(lost.indexOf(item), 1);
        if (lost.includes(canonical(old[value])))
          record.lists.set(list, (record.lists.get(list) ?? 0) + 1 / lost.length);
      }
    }
  }
}

/** An action as a model writes it. Parameters are named unless there is just one text: `row 0 2` could mean anything. */
export function wordingOf({ kind, ...params }: Action, after: (param: string) => string = () => ''): string {
  const entries = Object.entries(params);
  const words = entries.map(([param, value]) => {
    const isNamed = entries.length > 1 || typeof value !== 'string';
    return `${isNamed ? `${param}=` : ''}${valueWording(value, isNamed)}${after(param)}`;
  });
  return [kind, ...words].join(' ');
}

/** In quotes wherever a reader could not tell where it ends. */
function valueWording(value: Json | undefined, isNamed: boolean): string {
  const isBare =
    typeof value === 'string' && isPlainAction(`_ ${value}`) && !(isNamed ? /[\s,;/]/ : /[,;]/).test(value);
  return isBare ? value : JSON.stringify(value);
}

function namedValue(value: string, name: string | undefined): string {
  return oneLine(name && name.toLowerCase() !== value.toLowerCase() ? `${value} (${name})` : value, LONGEST_LABEL);
}

export function paramText(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
