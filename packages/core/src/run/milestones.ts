import type * as api from './milestones-api.ts';

/** Learns what 2 to 10 passing traces all go through, and writes it to a file. */
export const learnMilestones: typeof api.learnFromSources = async (...args) =>
  (await import('./milestones-api.ts')).learnFromSources(...args);

/** Checks a trace against a file of milestones. */
export const checkMilestones: typeof api.checkSource = async (...args) =>
  (await import('./milestones-api.ts')).checkSource(...args);
