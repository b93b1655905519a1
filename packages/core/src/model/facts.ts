import type { Session } from '../game/session.ts';

/** The model's part of a Run. */
export interface ModelFacts {
  /** The model that was named, if any. */
  model?: string;
}

export function modelFacts<State>(session: Session<State>): ModelFacts {
  return { model: session.settings.model.name };
}
