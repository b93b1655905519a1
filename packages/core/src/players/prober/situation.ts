import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { hashText } from '../../lib/hash.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { counterAt } from '../../oracles/inferred/reading/counters.ts';
import { Deeds, wordsOfName } from '../../oracles/inferred/reading/deed.ts';
import { type Entry, roleOf } from '../../oracles/inferred/reading/entries.ts';
import { bucket } from '../../perception/body.ts';
import { isErrand, isHealth } from '../../perception/english/lexicon.ts';
import type { Session } from '../../session/session.ts';

/** Something that play has made true, coarsely: a flag, a status, an item held, a counter one short. */
export interface Condition {
  path: string;
  name: string;
  /** The name for a state in which it has not come about. */
  absence: string;
  words: string[];
  /** How much it matters to actions that do not name it. */
  weight: number;
  /** Something has run out. */
  isEmpty?: boolean;
}

const MOST_CONDITIONS = 24;
const LONGEST_CONTENT = 600;
const MOST_WORDS = 8;
const LONGEST_VALUE = 32;

const summaries = new WeakMap<readonly Condition[], { paths: Set<string>; key: string }>();

/** The paths that the conditions are about, and a name for all of them together. */
export function summaryOf(conditions: readonly Condition[]): { paths: Set<string>; key: string } {
  let summary = summaries.get(conditions);
  if (!summary) {
    const sum = conditions.reduce((sum, { name }) => (sum + hashText(name)) % 2 ** 52, 0);
    summary = { paths: new Set(conditions.map(({ path }) => path)), key: sum.toString(36) };
    summaries.set(conditions, summary);
  }
  return summary;
}

/** The conditions of each step, latest first. They follow from the changes, so a large state costs nothing. */
export class Situations<State> {
  private readonly session: Session<State>;
  private readonly deeds: Deeds;
  private readonly trail = new Trail<Condition[]>();

  constructor(session: Session<State>) {
    this.session = session;
    this.deeds = Deeds.of(session);
  }

  at(last: Step<State>): Condition[] {
    const unread: Step<State>[] = [];
    for (let step: Step<State> | undefined = last; step && !this.trail.at(step); step = step.before) unread.push(step);
    for (const step of unread.reverse()) this.trail.set(step, this.read(step));
    return this.trail.at(last) as Condition[];
  }

  private read(step: Step<State>): Condition[] {
    const earlier = this.trail.at(step.before) ?? [];
    const { changes, entries, moved } = this.deeds.at(step);
    const { vitals, paths } = this.session.perception.body(step);
    const fresh: Condition[] = [];
    const add = (path: string, value: unknown, weight: number, involved: string[] = []): void => {
      const name = `${path}=${value}`;
      if (fresh.length >= MOST_CONDITIONS / 2 || earlier.some((condition) => condition.name === name)) return;
      const words = [...new Set([...wordsOfName(path), ...involved])];
      fresh.push({ path, name, absence: `no ${path}`, words, weight, isEmpty: value === 'none' || value === 0 });
    };
    /** Whoever set an errand going is worth another visit at each of its stages. */
    const involvedIn = ({ path }: Change): string[] => {
      const owner = path.replace(/[^.]*$/, '');
      const sibling = earlier.find((condition) => condition.path.startsWith(owner) && isErrand(condition.path));
      const recent = [step.before, step].flatMap((at) =>
        at && !this.deeds.at(at).moved ? this.deeds.at(at).words : [],
      );
      return sibling?.words.slice(0, MOST_WORDS) ?? recent;
    };
    if (step.action.kind === '$reload') add('$reloaded', true, 0.5);
    for (const { path, value, max } of vitals)
      add(path, value <= 0 ? 'none' : value >= max ? 'full' : bucket(value, max), 0.6);
    for (const entry of entries) {
      const level = paths.includes(entry.change.path) ? undefined : this.levelOf(entry, step);
      if (level) add(entry.account, ...level, isErrand(entry.account) ? involvedIn(entry.change) : []);
    }
    for (const change of changes) {
      if (!isFlag(change) || paths.includes(change.path) || roleOf(change.field) === 'item') continue;
      const errand = isErrand(change.field);
      if (errand || !moved) add(change.path, change.after, errand ? 1 : 0.5, errand ? involvedIn(change) : []);
    }
    // What opens on the screen, such as a dialogue, gives the same answers another meaning.
    for (const { path, field, after } of moved ? [] : changes) {
      if (!isRecord(after) || field.endsWith(']') || roleOf(field) === 'item') continue;
      const content = JSON.stringify(after).slice(0, LONGEST_CONTENT).replace(/\d+/g, '');
      fresh.push({
        path,
        name: `${path}=${hashText(content)}`,
        absence: `no ${path}`,
        words: wordsOfName(content),
        weight: 1,
      });
    }
    const gone = changes.filter(({ before, after }) => typeof before === 'object' && before !== null && after == null);
    const stands = ({ path }: Condition): boolean =>
      !fresh.some((other) => other.path === path) && !gone.some((change) => path.startsWith(change.path));
    if (fresh.length === 0 && gone.length === 0) return earlier;
    return [...fresh, ...earlier.filter(stands)].slice(0, MOST_CONDITIONS);
  }

  private levelOf(
    { role, after, amount, change }: Entry,
    step: Step<State>,
  ): [level: unknown, weight: number] | undefined {
    if (role === 'item' || role === 'goods') return [Math.min(Math.ceil(after), 2), after === 1 ? 0.6 : 0.15];
    if (role === 'money') return [after <= 0 ? 0 : Math.ceil(Math.log(after + 1) / Math.log(3)), 0.3];
    if (role === 'stat') return [after, 0.2];
    if (typeof change.after !== 'number') return undefined;
    const counter = counterAt(valueAt(step.state, change.keys.slice(0, -1)), change.keys.at(-1));
    if (!counter && role === 'world') {
      if (after <= 0 || (amount < -1 && after < -amount && !isHealth(change.field))) return ['none', 0.2];
      return after - amount <= 0 ? ['some', 0.05] : undefined;
    }
    if (!counter) return undefined;
    const short = counter.required - counter.value;
    return [short < 0 ? 'over' : short === 0 ? 'full' : short === 1 ? 'one short' : after > 0 ? 'some' : 'none', 1];
  }
}

function isFlag({ after, field }: Change): boolean {
  return (
    typeof after === 'boolean' || (typeof after === 'string' && after.length <= LONGEST_VALUE && !field.endsWith(']'))
  );
}
