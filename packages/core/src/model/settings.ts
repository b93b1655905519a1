import * as z from 'zod';
import { section } from '../settings/section.ts';

export const modelSettings = {
  model: section({
    /** No model is used until one is named. */
    name: z.string().min(1).optional(),
  }).prefault({}),
};
