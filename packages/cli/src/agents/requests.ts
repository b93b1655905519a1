import type { Json } from '@gametask/core/base';
import * as z from 'zod';

export const gameShape = {
  file: z
    .string()
    .optional()
    .describe("the module that exports the game's definition (default: the only *.game.* file)"),
  game: z.string().optional().describe('which definition, if the file exports several'),
  test: z
    .string()
    .optional()
    .describe('the file is a spec: take the game and the settings of the test with this title'),
  seed: z.int().optional(),
  setup: (z.unknown() as z.ZodType<Json>).optional().describe("passed to the game's reset"),
};

export const startShape = {
  ...gameShape,
  sources: z.array(z.string()).optional().describe('files or globs that "search" also reads'),
};

export const huntShape = {
  ...gameShape,
  title: z.string().optional().describe('actions that share its words are tried sooner'),
  actions: z.int().positive().optional().describe('in place of budget.actions'),
};

export const routeShape = {
  out: z.string().describe('the file to write, such as routes/boss.route.json'),
  force: z.boolean().optional().describe('overwrite it'),
};

export type GameStart = z.output<z.ZodObject<typeof startShape>>;
export type HuntRequest = z.output<z.ZodObject<typeof huntShape>>;

export interface Answer {
  text: string;
  /** PNGs. */
  images?: Uint8Array[];
  /** As a command's: 1 for a bug or a patch that is not verified, and 2 if the work could not be done. */
  exitCode?: number;
}
