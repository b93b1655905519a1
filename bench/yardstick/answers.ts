import type { Action, Json } from 'gametask';
import type { Engine } from './entry.ts';

export interface Line {
  seed: number;
  setup?: Json;
  actions: readonly Action[];
}

/** The game's answer to the reset and to each action, as text. A crash is the last answer. */
export function answersTo(engine: Engine<unknown>, { seed, setup, actions }: Line): string[] {
  const answers: string[] = [];
  try {
    answers.push(JSON.stringify(engine.reset({ seed, setup: structuredClone(setup) })));
    for (const action of actions) answers.push(JSON.stringify(engine.act(structuredClone(action))));
  } catch (error) {
    answers.push(`crash: ${error}`);
  }
  return answers;
}

/** The number of the first step at which two builds answer differently, where the reset is 0. */
export function firstDifference(one: Engine<unknown>, other: Engine<unknown>, line: Line): number | undefined {
  const expected = answersTo(one, line);
  const at = answersTo(other, line).findIndex((answer, index) => answer !== expected[index]);
  return at < 0 ? undefined : at;
}
