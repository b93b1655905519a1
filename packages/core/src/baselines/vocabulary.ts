import { RESET } from '../contract/step.ts';
import type { Baseline, PlayStep } from './baseline.ts';
import { isPath, OFFERS, sortOfKey } from './facts.ts';

/** Tells what a baseline has never seen, which is listed and fails nothing, from what it has. */
export class Vocabulary {
  /** Such as `the field player.mana`. */
  readonly added = new Set<string>();
  private readonly keys = new Set<string>();
  private readonly scenery: Set<string>;
  /** Items such as `npcs[Bard]` that came with the start or with the scenery. */
  private readonly newItems = new Set<string>();

  constructor({ plays, scenery, odds }: Baseline) {
    this.scenery = new Set(scenery);
    const steps = [...new Set(plays.flatMap(({ steps }) => steps))];
    const keys = [
      ...steps.flatMap(({ facts, varies = [], label }) => [...facts.keys(), ...varies, OFFERS + label]),
      ...odds.flatMap(({ counts }) => Object.keys(counts)),
    ];
    for (const key of new Set(keys)) {
      for (const form of [key, sortOfKey(key)])
        for (const part of isPath(key) ? prefixesOf(form) : [form]) this.keys.add(part);
    }
  }

  /** Asked about a key that a step has and its recording lacks. */
  isNew(key: string, { move }: PlayStep): boolean {
    if (this.keys.has(key)) return false;
    if (key.startsWith(OFFERS)) return this.add(`the action "${key.slice(OFFERS.length)}"`);
    if (!isPath(key)) return false;
    const field = prefixesOf(sortOfKey(key)).find((part) => !this.keys.has(part));
    if (field !== undefined) return this.add(`the field ${field.replace(/\[\]$/, '')}`);
    const item = prefixesOf(key).find((part) => !this.keys.has(part)) as string;
    if (!item.endsWith(']')) return false;
    if (move.do.kind === RESET.kind || this.scenery.has(sortOfKey(item))) this.newItems.add(item);
    return this.newItems.has(item) && this.add(item);
  }

  private add(what: string): true {
    this.added.add(what);
    return true;
  }
}

/** `a`, `a[b]` and `a[b].c` for the last of them. */
function prefixesOf(path: string): string[] {
  return [...path.matchAll(/\[[^\]]*\]|[^.[]+/g)].map(({ 0: part, index }) => path.slice(0, index + part.length));
}
