import { resolve } from 'node:path';
import * as z from 'zod';
import { parseStored } from '../lib/stored-file.ts';
import { reproSchema } from './repro-file.ts';

const triageSchema = z.object({
  version: z.literal(1),
  findings: z.array(
    z.object({
      game: z.string(),
      id: z.string(),
      title: z.string(),
      /** The action whose violation it covers. */
      trigger: z.string().optional(),
      decision: z.enum(['accepted', 'dismissed']),
      reason: z.string().min(1),
      /** An accepted bug that is to fail its test until it is fixed. */
      fail: z.boolean().optional(),
      /** Kept for an accepted bug, so that a run can tell when it is gone. */
      repro: reproSchema.optional(),
    }),
  ),
});

export type Ruling = z.output<typeof triageSchema>['findings'][number];

export function triagePath({ root, triageFile }: { root: string; triageFile: string }): string {
  return resolve(root, triageFile);
}

export function readRulings(file: string): Ruling[] {
  return parseStored(file, triageSchema)?.findings ?? [];
}

export function rulingsText(rulings: readonly Ruling[]): string {
  const key = ({ game, id }: Ruling): string => `${game}\n${id}`;
  const findings = rulings.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
  return `${JSON.stringify({ version: 1, findings }, null, 2)}\n`;
}
