import type { Session } from '../game/session.ts';

/** The oracles' part of a Run, besides its findings. */
export interface OracleFacts {
  /** The names of the user's rules that were checked. */
  rules?: string[];
}

export function oracleFacts<State>(session: Session<State>): OracleFacts {
  return { rules: Object.keys(session.settings.always ?? {}) };
}
