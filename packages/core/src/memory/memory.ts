import type { Session } from '../game/session.ts';
import type { Coverage } from '../task/run.ts';

const memories = new WeakMap<object, unknown>();

/** What a session has seen, and what earlier runs saw. */
export class Memory<State> {
  /** Open hypotheses and untried branches, in words, kept between runs. */
  readonly notes = new Set<string>();
  private readonly states = new Set<number>();

  private constructor(session: Session<State>) {
    session.onStep((step) => this.states.add(session.perception.key(step)));
  }

  static of<State>(session: Session<State>): Memory<State> {
    if (!memories.has(session)) memories.set(session, new Memory(session));
    return memories.get(session) as Memory<State>;
  }

  coverage(): Coverage {
    return { states: this.states.size, transitions: 0, newStates: 0, places: [], actionKinds: {} };
  }

  async store(): Promise<void> {}
}
