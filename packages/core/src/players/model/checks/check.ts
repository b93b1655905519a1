import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Action, Json } from '../../../contract/game.ts';
import { isAction } from '../../../contract/observation.ts';
import { messageOf, TaskError } from '../../../lib/errors.ts';
import { redactJson } from '../../../lib/secrets.ts';
import { parseStored, writeStored } from '../../../lib/stored-file.ts';
import { conditionSchema } from '../condition.ts';

const checkAction = z.custom<Action>(isAction, 'expected an action with a "kind"');

const storedCheckSchema = z
  .object({
    id: z.string().min(1),
    game: z.string(),
    /** The title of the hunt that replays it. */
    hunt: z.string(),
    rule: z.object({ file: z.string(), sentence: z.string() }),
    /** Absent once it has given the same result with another seed. */
    seed: z.int().optional(),
    setup: z.custom<Json>().optional(),
    /** From a fresh game. */
    moves: z
      .array(z.object({ action: checkAction, meaning: checkAction.optional(), refused: z.boolean().optional() }))
      .min(1),
    /** How many of the last moves a `+=` is measured over. */
    over: z.int().positive(),
    expect: z.array(conditionSchema).min(1),
    /** Whether the game passed it when it was proposed. */
    held: z.boolean(),
  })
  .refine(({ over, moves }) => over <= moves.length, '"over" must not exceed the number of moves');

const checksFileSchema = z.object({ version: z.literal(1), checks: z.array(storedCheckSchema) });

/** An experiment of the model's, as data that is replayed with no model. */
export type StoredCheck = z.output<typeof storedCheckSchema>;

export interface CheckPlaces {
  root: string;
  checksFile: string;
  outputDir: string;
}

export function acceptedFile({ root, checksFile }: CheckPlaces): string {
  return resolve(root, checksFile);
}

export function proposalFolder({ outputDir }: CheckPlaces): string {
  return join(outputDir, 'checks');
}

export function readChecks(file: string): StoredCheck[] {
  return parseStored(file, checksFileSchema)?.checks ?? [];
}

export function readProposals(places: CheckPlaces): StoredCheck[] {
  const folder = proposalFolder(places);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return distinct(names.sort().flatMap((name) => readChecks(join(folder, name))));
}

export function distinct(checks: readonly StoredCheck[]): StoredCheck[] {
  return [...new Map(checks.map((check) => [check.id, check])).values()];
}

export async function writeChecks(file: string, checks: readonly StoredCheck[]): Promise<void> {
  try {
    writeStored(file, `${JSON.stringify({ version: 1, checks: redactJson(checks) }, null, 2)}\n`);
  } catch (cause) {
    throw new TaskError('store', `${file} could not be written: ${messageOf(cause)}`, { cause });
  }
}
