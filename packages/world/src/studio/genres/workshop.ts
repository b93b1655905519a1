import type { Action, Json } from '@gametask/core/base';
import { actionText } from '@gametask/core/base';
import type { Dice } from '../dice.ts';
import type { Blueprint, Rule, State, Test } from '../rules/blueprint.ts';
import { read } from '../rules/interpret.ts';

export interface Genre {
  name: string;
  /** Seeds for a producer who has no model. */
  concepts: { title: string; premise: string }[];
  /** By name, what each optional mechanic adds. */
  features: Record<string, string>;
  /** By slot, the names that a game needs, and a pool to draw them from. */
  cast: Record<string, { count: number; pool: string }>;
  build(shop: Workshop): void;
}

/** What the teams have settled on. */
export interface Materials {
  title: string;
  premise: string;
  features: string[];
  names: Record<string, string[]>;
  /** In place of the dice, by the name of a number. */
  balance: Record<string, number>;
}

export interface Named {
  id: string;
  name: string;
}

type Parts = Partial<Omit<Rule, 'action' | 'after'>>;

export const idOf = (name: string): string => name.toLowerCase().replace(/\s+/g, '_');
export const capital = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

/** Collects a game's state, rules and design document side by side, so that the document says what the rules do. */
export class Workshop {
  /** The range of each number that was asked for. */
  readonly ranges: Record<string, [min: number, max: number]> = {};
  private readonly materials: Materials;
  private readonly dice: Dice;
  private readonly start: State = {};
  private readonly rules: Rule[] = [];
  private readonly tasks: Blueprint['tasks'] = [];
  private readonly sections = new Map<string, string[]>();
  private ending: Pick<Blueprint, 'won' | 'lost' | 'intro'> = { won: [], intro: '' };

  constructor(materials: Materials, dice: Dice) {
    this.materials = materials;
    this.dice = dice;
  }

  has(feature: string): boolean {
    return this.materials.features.includes(feature);
  }

  number(name: string, min: number, max: number): number {
    this.ranges[name] = [min, max];
    return this.materials.balance[name] ?? this.dice.fork(name).roll(min, max);
  }

  names(slot: string): Named[] {
    return (this.materials.names[slot] ?? []).map((name) => ({ id: idOf(name), name }));
  }

  name(slot: string, index = 0): Named {
    return this.names(slot)[index] as Named;
  }

  diceFor(purpose: string): Dice {
    return this.dice.fork(purpose);
  }

  /** One of several ways to put something. */
  either(...wordings: string[]): string {
    return this.dice.fork(wordings[0] ?? '').pick(wordings);
  }

  /** Sets a part of the first state. */
  put(path: string, value: Json): void {
    const keys = path.split('.');
    const last = keys.pop() as string;
    let holder = this.start as Record<string, Json>;
    for (const key of keys) {
      holder[key] ??= {};
      holder = holder[key] as Record<string, Json>;
    }
    holder[last] = value;
  }

  append(path: string, item: Json): void {
    (read(path, this.start) as Json[]).push(item);
  }

  move(action: Action, parts: Parts): void {
    this.rules.push({ id: actionText(action), action, when: [], needs: [], effects: [], say: '', ...parts });
  }

  reaction(id: string, after: string[] | 'any', parts: Parts): void {
    this.rules.push({ id, ...(after !== 'any' && { after }), when: [], needs: [], effects: [], say: '', ...parts });
  }

  write(section: string, ...wordings: string[]): void {
    this.sections.set(section, [...(this.sections.get(section) ?? []), this.either(...wordings)]);
  }

  table(section: string, rows: Record<string, string | number>[]): void {
    const columns = Object.keys(rows[0] ?? {});
    const lines = [columns, columns.map(() => '---'), ...rows.map(Object.values)];
    this.write(section, lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
  }

  list(section: string, items: string[]): void {
    this.write(section, items.map((item) => `- ${item}`).join('\n'));
  }

  task(goal: string, ...done: Test[]): void {
    this.tasks.push({ goal, done });
  }

  end(ending: Pick<Blueprint, 'won' | 'lost' | 'intro'>): void {
    this.ending = ending;
  }

  finish(name: string, genre: string): { blueprint: Blueprint; design: string } {
    const { title, premise } = this.materials;
    const { start, rules, tasks, ending } = this;
    const sections = [...this.sections].flatMap(([heading, paragraphs]) => [`## ${heading}`, ...paragraphs]);
    return {
      blueprint: { name, title, genre, start, rules, tasks, ...ending, intro: `${premise} ${ending.intro}` },
      design: `${[`# ${title}`, premise, ...sections].join('\n\n')}\n`,
    };
  }
}
