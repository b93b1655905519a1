import * as z from 'zod';
import { section } from '../../lib/schema.ts';

export const routeSettings = {
  routes: section({
    /** False plays live every time, and neither reads nor writes a route. */
    enabled: z.boolean().default(true),
    /** From the project's folder, in place of the file in `__routes__/`. It also gives `play` a route with no runner. */
    file: z.string().min(1).optional(),
    /** Lets a run that may not write, as in CI, pass on a repair instead of being `stale`. */
    acceptRepairs: z.boolean().default(false),
    /** The most that is spent on making a new route short. */
    shortenActions: z.int().nonnegative().default(4000),
    shortenSeconds: z.number().positive().default(30),
  }).prefault({}),
  /** The accepted milestones, from the project's folder, in place of the file beside the route. */
  milestones: z.string().min(1).optional(),
};
