import { scramble } from '../../lib/hash.ts';
import type { Operator } from './operator.ts';
import type { StepSample } from './sample.ts';
import { ENDED, type Variable, type Variables } from './variables.ts';

/** What came of one action in one state. */
export interface KnownMove {
  uses: number;
  /** Undefined once it has led to two different states. */
  result: StepSample | undefined;
  to: number;
}

export interface KnownState<State> {
  /** Of the visits, the one with the fewest steps before it. */
  sample: StepSample<State>;
  edges: Map<Operator, KnownMove>;
}

/** A state's key is the sum of these, so a change of one value is quick to apply. */
export function keyPart({ index, initial }: Variable, value: number): number {
  if (index <= ENDED || value === initial) return 0;
  return scramble(Math.imul(index, 0x9e3779b1) + (Math.round(value * 64) % 2 ** 31)) | 0;
}

/** The exact states that play has been in. What really happened in one beats any prediction. */
export class StateGraph<State> {
  readonly nodes = new Map<number, KnownState<State>>();
  private readonly variables: Variables;

  constructor(variables: Variables) {
    this.variables = variables;
  }

  keyOf({ values }: StepSample): number {
    let key = 0;
    for (const variable of this.variables.active)
      key = (key + keyPart(variable, values[variable.index] ?? variable.initial)) | 0;
    return key;
  }

  nodeOf(sample: StepSample<State>): KnownState<State> {
    const key = this.keyOf(sample);
    const node = this.nodes.get(key) ?? { sample, edges: new Map() };
    if (sample.step.number < node.sample.step.number) node.sample = sample;
    this.nodes.set(key, node);
    return node;
  }

  add(sample: StepSample<State>): void {
    const { parent, operator } = sample;
    this.nodeOf(sample);
    if (!parent || !operator) return;
    const { edges } = this.nodeOf(parent);
    const to = this.keyOf(sample);
    const { uses = 0, result = uses ? undefined : sample, to: earlier = to } = edges.get(operator) ?? {};
    edges.set(operator, { uses: uses + 1, result: earlier === to ? result : undefined, to });
  }
}
