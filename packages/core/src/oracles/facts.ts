import type { KnownFinding } from '../contract/finding.ts';
import { Triage } from '../findings/triage.ts';
import { probeCounts } from '../players/prober/tally.ts';
import type { Session } from '../session/session.ts';

/** The oracles' part of a Run, besides its findings. */
export interface OracleFacts {
  /** The names of the user's rules that were checked. */
  rules?: string[];
  /** Findings in the triage file that this run met or tried. They are not among `findings`. */
  known?: KnownFinding[];
  /** By kind of probe, how many were made and the actions that they took. */
  probes?: Record<string, { tries: number; actions: number }>;
}

export function oracleFacts<State>(session: Session<State>): OracleFacts {
  const { always, eventually } = session.settings;
  return {
    rules: Object.keys({ ...always, ...eventually }),
    known: Triage.known(session),
    probes: probeCounts(session),
  };
}
