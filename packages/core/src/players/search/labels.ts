import type { Action } from '../../contract/game.ts';
import { actionText } from '../../contract/step.ts';
import { namingWords } from './variables.ts';

/** An action by its meaning, whatever ids it has in one game. */
export interface Label {
  readonly text: string;
  /** What sort of action it is: its kind, or the first word where the kind only carries a line of text. */
  readonly verb: string;
  readonly verbWords: string[];
  readonly nouns: string[];
  /** The nouns as one key. */
  readonly topic: string;
  /** What the player must stand on, for an action that names no object. */
  readonly underfoot: string | undefined;
  /** The amount that it names, as in `buy ore 5`. */
  readonly amount: number | undefined;
}

/** The parameter that names what the player stands on. It is in labels only, never in an action that is sent. */
export const UNDERFOOT = '$underfoot';
const SMALLEST_ID = 10;

export class Labels {
  private readonly byText = new Map<string, Label>();
  private readonly byAction = new WeakMap<Action, Label>();
  /** The kinds whose one parameter has held several words. */
  private readonly carriers = new Set<string>();
  private readonly names: ReadonlyMap<string, string>;

  constructor(names: ReadonlyMap<string, string>) {
    this.names = names;
  }

  /** `meaning` is the action with the ids that perception knows replaced, if there are any. */
  of(action: Action, meaning: () => Action, siblings: readonly Action[]): Label {
    let label = this.byAction.get(action);
    if (label) return label;
    const named = this.named(action, meaning, siblings);
    const text = actionText(named);
    label = this.byText.get(text) ?? this.read(named, text, siblings);
    this.byText.set(text, label);
    this.byAction.set(action, label);
    return label;
  }

  private named(action: Action, meaning: () => Action, siblings: readonly Action[]): Action {
    let named = action;
    for (const param in action) {
      const value = action[param];
      if (param === 'kind' || (typeof value !== 'number' && !(typeof value === 'string' && /\d/.test(value)))) continue;
      // A small number is more often an amount or a slot than an id.
      const name = typeof value === 'number' && value < SMALLEST_ID ? undefined : this.names.get(String(value));
      const isAmount =
        typeof value === 'number' &&
        siblings.some(
          (other) =>
            other.kind === action.kind && typeof other[param] === 'number' && !this.names.has(String(other[param])),
        );
      let meant = name === undefined || isAmount ? (meaning()[param] ?? value) : name;
      // A button's label may carry a count or a price, as in "Seeds 3". Its digits matter only if they tell two apart.
      if (typeof meant === 'string' && meant === value && /\p{L}.*\s.*\d/u.test(meant)) {
        const masked = withoutDigits(meant);
        if (!siblings.some((other) => other[param] !== value && withoutDigits(String(other[param])) === masked))
          meant = masked;
      }
      if (meant !== value) named = { ...named, [param]: meant };
    }
    return named;
  }

  private read({ kind, ...params }: Action, text: string, siblings: readonly Action[]): Label {
    const values = Object.values(params);
    const words = namingWords(actionText({ kind: '', ...params }));
    // Where nearly every action is of one kind, as with `click` or `command`, that kind says nothing.
    const ofKind = siblings.filter((other) => other.kind === kind);
    if (ofKind.length > siblings.length * 0.8 && ofKind.some(hasPhrase)) this.carriers.add(kind);
    const carried = this.carriers.has(kind) && words.length > 0;
    const verbWords = carried
      ? words.slice(0, 1)
      : namingWords(words.length > 0 ? kind : `${kind} ${Object.keys(params).join(' ')}`);
    const amount = values.findLast((value) => typeof value === 'number');
    return {
      text,
      underfoot: params[UNDERFOOT] as string | undefined,
      verb: carried ? `${kind} ${words[0]}` : kind,
      verbWords,
      nouns: carried ? words.slice(1) : words,
      topic: ` ${words.slice(Number(carried))}`,
      amount: words.length > 0 && typeof amount === 'number' ? amount : undefined,
    };
  }
}

function hasPhrase(action: Action): boolean {
  return Object.values(action).some((value) => typeof value === 'string' && value.includes(' '));
}

function withoutDigits(text: string): string {
  return text.replace(/\d[\d.,]*/g, '#');
}
