import type { Json } from '@gametask/core/base';
import type { Types, WorldState } from './definition.ts';

/** The entities of one type, by id. It has no prototype, so that `constructor` is an id like any other. */
type Table = Record<string, Json>;

export type Tables = Readonly<Record<string, Table>>;

/** New values by reference, such as `npc.marta`. Undefined removes the entity. */
export type Updates = Map<string, Json | undefined>;

export function splitRef(ref: string): [type: string, id: string] {
  const dot = ref.indexOf('.');
  return [ref.slice(0, dot), ref.slice(dot + 1)];
}

export function emptyTables(types: Types): Tables {
  return Object.fromEntries(Object.keys(types).map((type) => [type, Object.create(null)]));
}

export function apply(tables: Tables, updates: Updates): Tables {
  for (const [ref, entity] of updates) {
    const [type, id] = splitRef(ref);
    const table = tables[type] as Table;
    if (entity === undefined) delete table[id];
    else table[id] = entity;
  }
  return tables;
}

/** Changes laid over the committed entities. Dropping a draft undoes them. */
export class Draft<T extends Types> {
  readonly tables: Tables;
  readonly updates: Updates;
  private view: WorldState<T> | undefined;

  constructor(tables: Tables, updates: Updates = new Map()) {
    this.tables = tables;
    this.updates = updates;
  }

  /**
   * Frozen tables give plain data, copied where it changed, which suits search. A stored world's tables are large
   * and change in place, so they are read through a window that copies nothing.
   */
  get state(): WorldState<T> {
    if (this.view) return this.view;
    const changed = new Set([...this.updates.keys()].map((ref) => splitRef(ref)[0]));
    const view: Record<string, object> = {};
    for (const [type, table] of Object.entries(this.tables)) {
      if (!Object.isFrozen(table)) view[type] = this.window(type);
      else view[type] = changed.has(type) ? this.copy(type) : table;
    }
    this.view = Object.freeze(view) as WorldState<T>;
    return this.view;
  }

  /** Plain frozen data, which later turns leave as it is. */
  get plain(): WorldState<T> {
    const copies = Object.keys(this.tables).map((type) => [type, this.copy(type)]);
    return Object.freeze(Object.fromEntries(copies));
  }

  entity(ref: string): Json | undefined {
    if (this.updates.has(ref)) return this.updates.get(ref);
    const [type, id] = splitRef(ref);
    return Object.hasOwn(this.tables, type) ? this.tables[type]?.[id] : undefined;
  }

  /** Sorted, so that equal states read the same however they were reached. */
  private copy(type: string): Table {
    const table = this.tables[type] as Table;
    const updated = new Map<string, Json | undefined>();
    for (const [ref, entity] of this.updates) {
      const [of, id] = splitRef(ref);
      if (of === type) updated.set(id, entity);
    }
    const added = [...updated.keys()].filter((id) => !(id in table));
    const copy: Table = {};
    for (const id of Object.keys(table).concat(added).sort()) {
      const entity = updated.has(id) ? updated.get(id) : table[id];
      if (entity !== undefined) copy[id] = entity;
    }
    return Object.freeze(Object.setPrototypeOf(copy, null));
  }

  private window(type: string): object {
    const get = (_: object, id: string | symbol): Json | undefined =>
      typeof id === 'string' ? this.entity(`${type}.${id}`) : undefined;
    const refuse = (): never => {
      throw new TypeError('the state is read-only: propose a change instead');
    };
    return new Proxy(
      {},
      {
        get,
        has: (target, id) => get(target, id) !== undefined,
        ownKeys: () => Object.keys(this.copy(type)),
        getOwnPropertyDescriptor(target, id) {
          const value = get(target, id);
          return value === undefined ? undefined : { value, enumerable: true, configurable: true };
        },
        set: refuse,
        deleteProperty: refuse,
        defineProperty: refuse,
      },
    );
  }
}
