import * as z from 'zod';
import { section } from '../../lib/schema.ts';

export const reportSettings = {
  /** Files or globs of a JavaScript game, whose lines are counted as play reaches them. */
  lines: z.array(z.string().min(1)).default([]),
  report: section({
    /** How often a long test prints a line of progress; 0 for never. The default is 10. */
    progressSeconds: z.number().nonnegative().max(1_000_000).optional(),
    /** `auto` takes those of failures, and others while they cost little time. */
    screenshots: z.enum(['auto', 'all', 'off']).default('auto'),
  }).prefault({}),
};
