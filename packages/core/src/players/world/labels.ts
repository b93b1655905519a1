import type { Action, Json } from '../../contract/game.ts';
import type { Key } from '../../lib/paths.ts';
import { isGeneratedId } from '../../perception/meaning.ts';
import type { FlatState, Leaf, Thing } from './leaves.ts';

/** An action on offer, named by what it is done to: `play Oar` wherever that card lies, `attack boar` for any boar. */
export interface LabelledAction {
  action: Action;
  label: string;
  verb: string;
  /** The thing whose id it holds. */
  target: Thing | undefined;
}

/** What the values of one parameter of one kind of action have stood for. */
interface Parameter {
  isId: boolean;
  menus: number;
  /** The lists that it may index, each with the number of menus whose highest value was that list's last item. */
  lists: Map<Leaf, number> | undefined;
  list: Leaf | undefined;
}

export class Labeller {
  private readonly parameters = new Map<string, Parameter>();
  /** All actions on offer are of one kind, so the first word tells them apart. */
  private isTyped = false;

  offers(actions: readonly Action[], flat: FlatState): LabelledAction[] {
    this.learn(actions, flat);
    this.isTyped = actions.length > 1 && actions.every(({ kind }) => kind === actions[0]?.kind);
    return actions.map((action) => this.offer(action, flat));
  }

  offer(action: Action, flat: FlatState): LabelledAction {
    let [label, verb] = [action.kind, action.kind];
    let target: Thing | undefined;
    for (const key in action) {
      if (key === 'kind') continue;
      const value = action[key] as Json;
      const parameter = this.parameters.get(`${action.kind} ${key}`);
      const thing = parameter?.isId ? flat.byId.get(value as Key) : undefined;
      const item = parameter?.list && flat.lists.get(parameter.list)?.[value as number];
      const isFirst = label === action.kind;
      if (isFirst && typeof value === 'string' && (this.isTyped || value.includes(' ')))
        verb += ` ${value.split(' ')[0]}`;
      const named = item ?? value;
      target =
        thing ?? (typeof named === 'string' ? flat.things.findLast(({ name }) => name === named) : undefined) ?? target;
      label += ` ${thing?.name ?? item ?? (typeof value === 'string' ? value : JSON.stringify(value))}`;
    }
    return { action, label, verb, target };
  }

  private learn(actions: readonly Action[], flat: FlatState): void {
    const highest = new Map<string, number>();
    for (const action of actions) {
      for (const key in action) {
        const value = action[key];
        if (key === 'kind' || !isGeneratedId(value)) continue;
        const name = `${action.kind} ${key}`;
        const parameter = this.parameters.get(name) ?? { isId: true, menus: 0, lists: undefined, list: undefined };
        this.parameters.set(name, parameter);
        parameter.isId &&= typeof value === 'string' || flat.byId.has(value as Key);
        if (typeof value === 'number') highest.set(name, Math.max(value, highest.get(name) ?? 0));
      }
    }
    for (const [name, value] of highest) {
      const parameter = this.parameters.get(name) as Parameter;
      if (!parameter.isId) learnIndex(parameter, name.slice(name.lastIndexOf(' ') + 1), value, flat.lists);
    }
  }
}

function learnIndex(parameter: Parameter, key: string, highest: number, lists: FlatState['lists']): void {
  // A list that is named after the parameter starts ahead.
  parameter.lists ??= new Map([...lists.keys()].map((leaf) => [leaf, leaf.key.includes(key) ? 0.5 : 0]));
  parameter.menus++;
  let best = parameter.menus * 0.4;
  parameter.list = undefined;
  for (const [leaf, earlier] of parameter.lists) {
    const length = lists.get(leaf)?.length ?? 0;
    const hits = earlier + Number(highest === length - 1);
    if (highest >= length || !Number.isInteger(highest)) parameter.lists.delete(leaf);
    else parameter.lists.set(leaf, hits);
    if (parameter.lists.has(leaf) && hits > best) [best, parameter.list] = [hits, leaf];
  }
}
