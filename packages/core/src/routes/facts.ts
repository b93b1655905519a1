import type { MilestoneResult } from '../milestones/result.ts';

/** A line of the old route beside the new one. `text` reads like `attack Bandit  x5`. */
export interface RouteDiffLine {
  change: 'same' | 'removed' | 'added';
  text: string;
}

export interface RouteRepair {
  /** Where and how the old route broke: `step 4, "go workshop", was refused: The hatch is jammed.` */
  reason: string;
  /** Absent if no other way was found. */
  by?: 'planner' | 'model';
  /** Every old and new step, in order. Empty if no other way was found. */
  diff: RouteDiffLine[];
}

/** What became of a task's stored route. */
export interface RouteReport {
  /** From the project's folder. */
  file: string;
  /**
   * `recorded`: there was none, and live play found one. `missing`: there was none, and play fell short.
   * `followed`: it led to the goal. `repaired`: it broke, and another way was found. `broken`: none was.
   * `hint`: the game does not repeat itself, so play went on live from where the route stopped fitting.
   */
  status: 'recorded' | 'missing' | 'followed' | 'repaired' | 'broken' | 'hint';
  /** Whether this run wrote the file. */
  saved: boolean;
  /** Small differences that the route held through, such as `step 3, "attack Bandit": 1 more time`. */
  absorbed: string[];
  repair?: RouteRepair;
  /** For a stale route: what to do next, in a sentence. */
  advice?: string;
}

/** The route file's and the milestones' part of a Run. */
export interface RouteFacts {
  /** Set if the route no longer fits and this run may not change it. */
  stale?: boolean;
  /** Absent if routes are not stored, as with no test runner. */
  storedRoute?: RouteReport;
  /** How many steps live play's own way to the goal had, before it was shortened. */
  shortenedFrom?: number;
  /** Present if the task has accepted milestones. */
  milestones?: MilestoneResult;
}
