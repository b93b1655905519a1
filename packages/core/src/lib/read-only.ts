import { TaskError } from './errors.ts';

/** Freezes our copy of some JSON. What it shares with an earlier copy is frozen already, and is passed over. */
export function freeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) freeze(child);
  return Object.freeze(value);
}

/** A frozen copy of plain objects and lists. Functions and instances stay the caller's own. */
export function frozenCopy<T>(value: T): T {
  if (!isData(value)) return value;
  if (Array.isArray(value)) return Object.freeze(value.map(frozenCopy)) as T;
  return Object.freeze(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, frozenCopy(item)]))) as T;
}

/** A proxy may not stand in for a frozen object's children, so it is put over one of these. */
export function shallowCopy(value: object): object {
  return Array.isArray(value) ? [...value] : { ...value };
}

/**
 * Views of frozen data for one call of a user's function. `sort` and `reverse` are common ways to read a list, so they
 * work, on the view alone. Any other write is that function's error.
 */
export class ReadOnlyViews {
  private readonly user: string;
  private readonly views = new Map<object, object>();

  constructor(user: string) {
    this.user = user;
  }

  of(value: unknown, path: string): unknown {
    if (!isData(value)) return value;
    const view = this.views.get(value) ?? this.create(value, path);
    this.views.set(value, view).set(view, view);
    return view;
  }

  private create(value: object, path: string): object {
    const pathTo = (key: string | symbol): string =>
      Array.isArray(value) ? `${path}[${String(key)}]` : `${path}${path && '.'}${String(key)}`;
    const refuse = (_: object, key: string | symbol): never => {
      const what = Array.isArray(value) ? path || 'a list' : pathTo(key);
      throw new TaskError('predicate', `${this.user} changed ${what}; it may only read the state, so work on a copy`);
    };
    return new Proxy(shallowCopy(value), {
      get: (copy, key, view: unknown[]): unknown => {
        if (!Array.isArray(copy) || (key !== 'sort' && key !== 'reverse'))
          return this.of(Reflect.get(copy, key), pathTo(key));
        return (compare?: (a: unknown, b: unknown) => number) => {
          Object.assign(copy, key === 'sort' ? view.toSorted(compare) : view.toReversed());
          return view;
        };
      },
      set: refuse,
      defineProperty: refuse,
      deleteProperty: refuse,
    });
  }
}

function isData(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}
