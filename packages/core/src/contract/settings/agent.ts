import * as z from 'zod';
import { section } from '../../lib/schema.ts';

export const agentSettings = {
  agent: section({
    /** X: actions with no progress before the agent reflects. */
    stallActions: z.int().positive().default(20),
    /** T: seconds with no progress before it reflects. */
    stallSeconds: z.number().positive().default(120),
    /** Y: reflections in a row that help nothing before it escalates. */
    escalations: z.int().positive().default(3),
    /** How many untried actions are pointed out to a model. */
    shortlistSize: z.int().positive().default(5),
    // Each of these can be switched off, for ablations.
    perception: z.boolean().default(true),
    shortlist: z.boolean().default(true),
    reflection: z.boolean().default(true),
    runMemory: z.boolean().default(true),
    /** By default, earlier runs steer only hunts and the recording of a route. */
    storedMemory: z.boolean().optional(),
  }).prefault({}),
};
