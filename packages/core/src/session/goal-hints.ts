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

const MAX_READS = 500;
const CODE_WORDS =
  /\b(?:s|state|step|return|const|let|function|undefined|length|includes|some|every|filter|find|map|reduce|Object|Math|values|keys|entries|__\w+)\b/g;

/**
 * What `done` gives away about the goal: the words in its source, and the paths that it reads.
 * It is only ever called on real states, since a `done` that remembers would be fooled by made-up ones.
 */
export class Hints<State> {
  readonly words: string;
  private readonly done: Done<State>;
  private readonly reads = new WeakMap<Step<State>, Read[]>();

  constructor(done: Done<State>, source: string) {
    this.done = done;
    this.words = source.replace(CODE_WORDS, ' ').replace(/\b\w\b/g, ' ');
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
        get: (target, key): unknown => {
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
