/** Whose fault a failure is, and why we think so. */
export interface Blame {
  on: 'game' | 'agent' | 'unknown';
  evidence: string;
}

/** A trace, checked against a milestones file. */
export interface MilestoneResult {
  file: string;
  passed: boolean;
  /** The share of milestones that were reached in order, from 0 to 1. */
  coverage: number;
  /** Every milestone in order, with the step that reached it if one did. */
  milestones: { name: string; step?: number }[];
  /** The names of those that were not reached. */
  missing: string[];
  /** Whether the trace ends as the passing ones did. */
  endMatches: boolean;
  /** Present if it did not pass. */
  blame?: Blame;
}
