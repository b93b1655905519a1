import type { Action, Json, Observation } from 'gametask';
import type { Engine } from './entry.ts';

export interface Line {
  seed: number;
  setup?: Json;
  actions: readonly Action[];
}

/** What the game shows after the reset and after each action. A line may hold the session's own `$` actions. */
export function* observationsOf(engine: Engine<unknown>, line: Line): Generator<Observation<unknown>> {
  const reset = (): Observation<unknown> => engine.reset({ seed: line.seed, setup: structuredClone(line.setup) });
  let seen = reset();
  yield seen;
  for (const action of line.actions) {
    if (action.kind === '$reset') seen = reset();
    else if (action.kind === '$reload') seen = engine.load?.(JSON.parse(JSON.stringify(engine.save?.()))) ?? seen;
    else if (action.kind !== '$observe') seen = engine.act(structuredClone(action));
    yield seen;
  }
}

/** The game's answer to the reset and to each action, as text. A crash is the last answer. */
export function answersTo(engine: Engine<unknown>, line: Line): string[] {
  const answers: string[] = [];
  try {
    for (const seen of observationsOf(engine, line)) answers.push(JSON.stringify(seen));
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
