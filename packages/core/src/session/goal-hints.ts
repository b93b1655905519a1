import type { Step } from '../contract/step.ts';
import { fieldKey } from '../lib/paths.ts';
import { shallowCopy } from '../lib/read-only.ts';
import { itemName, keyName } from '../perception/facts.ts';

/** A plain value that `done` looked at. Paths are those of facts. */
export interface Read {
  path: string;
  field: string;
  value: unknown;
}

type Done<State> = (state: State, step: Step<State>) => boolean;

type Test = (item: unknown, index: number, list: unknown[]) => unknown;

const MAX_READS = 500;
const CODE_WORDS =
  /\b(?:s|state|step|return|const|let|function|undefined|length|includes|some|every|filter|find|map|reduce|Object|Math|values|keys|entries|__\w+)\b/g;

/**
 * What `done` gives away about the goal: the words and bounds in its source, and the paths that it reads.
 * It is only ever called on real states, since a `done` that remembers would be fooled by made-up ones.
 */
export class Hints<State> {
  readonly words: string;
  private readonly done: Done<State>;
  private readonly source: string;
  private readonly reads = new WeakMap<Step<State>, Read[]>();
  private readonly tallies = new WeakMap<Step<State>, number>();

  constructor(done: Done<State>, source: string) {
    this.done = done;
    this.source = source;
    this.words = this.source.replace(CODE_WORDS, ' ').replace(/\b\w\b/g, ' ');
  }

  /** Which way `done` wants the value under `key` to go, as far as its source shows. */
  bound(key: string): { operator: string; value: number } | undefined {
    const name = key.replace(/\W/g, '.');
    const comparison = new RegExp(`\\b${name}['"\\]]*(?: \\?\\? 0)?\\)* ?(<=?|>=?|===?) ?(-?[\\d.]+(?:e\\d+)?)`);
    const [, operator, value] = comparison.exec(this.source) ?? [];
    return operator ? { operator, value: Number(value) } : undefined;
  }

  /** How many items are in order, of the lists that `done` tests with `every` or counts with `filter`. */
  itemsPassed(step: Step<State>): number {
    const reads = this.read(step);
    const tally = this.tallies.get(step);
    if (tally !== undefined) return tally;
    // On a copy of a list it cannot be watched. But it stops at the first failure, so the further it reads the better.
    const list = /\bevery\(/.test(this.source)
      ? reads.find(({ field }) => field.includes('[]'))?.field.split('[]')[0]
      : undefined;
    if (list === undefined) return 0;
    return new Set(reads.flatMap(({ path }) => (path.startsWith(`${list}[`) ? [path.split(']')[0]] : []))).size;
  }

  /** Stands in for a list's method, and counts the items that pass. */
  private counting(step: Step<State>, list: unknown[], method: 'every' | 'filter'): (test: Test) => unknown {
    return (test) => {
      const passing: unknown[] = Array.prototype.filter.call(list, test);
      const bound = method === 'filter' ? this.bound('length') : { operator: '>', value: 0 };
      const wantsFewer = bound?.operator.startsWith('<') || (bound?.operator.startsWith('=') && bound.value === 0);
      const inOrder = wantsFewer ? list.length - passing.length : passing.length;
      if (bound) this.tallies.set(step, (this.tallies.get(step) ?? 0) + inOrder);
      return method === 'filter' ? passing : passing.length === list.length;
    };
  }

  pathsRead(step: Step<State>): string[] {
    return this.read(step).map(({ path }) => path);
  }

  read(step: Step<State>): Read[] {
    const known = this.reads.get(step);
    if (known) return known;
    const reads = new Map<string, Read>();
    const copies = new Map<object, object>();
    const watch = (value: unknown, path: string, field: string): unknown => {
      if (typeof value !== 'object' || value === null) {
        if (reads.size < MAX_READS && typeof value !== 'function') reads.set(path, { path, field, value });
        return value;
      }
      if (!copies.has(value)) copies.set(value, shallowCopy(value));
      return new Proxy(copies.get(value) as object, {
        get: (target, key, watched): unknown => {
          if (Array.isArray(target) && (key === 'every' || key === 'filter')) return this.counting(step, watched, key);
          const child: unknown = Reflect.get(target, key);
          if (typeof key === 'symbol' || typeof child === 'function' || key === 'toJSON') return child;
          const dot = path === '' ? '' : '.';
          if (Array.isArray(target) && key !== 'length')
            return watch(child, `${path}[${itemName(child, key)}]`, `${field}[]`);
          return watch(child, path + dot + keyName(child, key), field + dot + fieldKey(key));
        },
      });
    };
    try {
      this.done(watch(step.state, '', '') as State, step);
    } catch {
      // Some code cannot work on a proxy. The real call decides, and reports its own throw.
    }
    this.reads.set(step, [...reads.values()]);
    return [...reads.values()];
  }
}
