import { globSync } from 'tinyglobby';
import * as z from 'zod';
import type { Action, Json } from '../contract/game.ts';
import { isAction } from '../contract/observation.ts';
import { FINDING_KINDS } from '../contract/oracle.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { parseStored } from '../lib/stored-file.ts';
import { storedRuleSchema } from '../rules/file.ts';

export const REPRO_SUFFIX = '.repro.json';

const reproAction = z.custom<Action>(isAction, 'expected an action with a "kind"');
const moves = z.array(
  z.object({ action: reproAction, meaning: reproAction.optional(), forced: z.boolean().optional() }),
);

export const reproSchema = z.object({
  version: z.literal(1),
  /** `source` and `file` are from the project's folder. */
  game: z.object({ name: z.string(), source: z.string().optional() }),
  test: z.object({ file: z.string(), titles: z.array(z.string()) }).optional(),
  goal: z.string().optional(),
  seed: z.int(),
  setup: z.custom<Json>().optional(),
  finding: z.object({
    id: z.string(),
    kind: z.string(),
    status: z.enum(['confirmed', 'suspected']),
    title: z.string(),
    trigger: z.string().optional(),
    expected: z.string().optional(),
    observed: z.string().optional(),
    /** The parts of the state that it is about, if its oracle says. */
    paths: z.array(z.string()).optional(),
  }),
  /** False in some files of the first release, for which a replay cannot tell whether the finding is still there. */
  judged: z.boolean(),
  /** Of a suspicion, which set of inferred oracles saw it. Absent for the first, most of which are gone. */
  oracleSet: z.int().optional(),
  /** What the last move did, for a finding that no oracle sees in one replay. */
  outcome: z.record(z.string(), z.string()).optional(),
  /** The rule that it breaks, if nobody has accepted that rule. */
  rule: storedRuleSchema.optional(),
  /** A model's condition that was false after the last move. The finding is there for as long as it is. */
  expect: z.string().optional(),
  /** The seed of `witness`, if it has one of its own. */
  witnessSeed: z.int().optional(),
  /** Played first, in a game of its own, since it shows the oracle what to expect. */
  witness: moves.optional(),
  moves,
});

export type Repro = z.output<typeof reproSchema>;

export const ORACLE_SET = 2;

/** Whether the oracle that saw its finding may be gone, so that a replay which shows nothing proves no fix. */
export function mayHaveLostOracle({ finding: { kind, status }, oracleSet, outcome }: Repro): boolean {
  const isInferred = status === 'suspected' && (FINDING_KINDS as readonly string[]).includes(kind);
  return (isInferred || kind === 'count') && !outcome && oracleSet !== ORACLE_SET;
}

/** One move a line, so that the file reads and diffs well. */
export function reproText({ moves, witness, ...head }: Repro): string {
  const list = (name: string, items: Repro['moves']): string =>
    `  "${name}": [${items.map((item) => `\n    ${JSON.stringify(item)}`).join(',')}\n  ]`;
  const parts = [JSON.stringify(head, null, 2).slice(2, -2), witness && list('witness', witness), list('moves', moves)];
  return `{\n${parts.filter(Boolean).join(',\n')}\n}\n`;
}

export function readRepro(file: string): Repro {
  const repro = parseStored(file, reproSchema);
  if (!repro) throw new TaskError('store', `there is no file "${file}"`);
  return repro;
}

/** What the latest run of each test, hunt and investigation has left. One finding may have a file from each. */
export function savedRepros(outputDir: string, onDamaged = (_problem: string) => {}): { repro: Repro; file: string }[] {
  return globSync(`reports/*/*${REPRO_SUFFIX}`, { cwd: outputDir, absolute: true }).flatMap((file) => {
    try {
      return { repro: readRepro(file), file };
    } catch (error) {
      onDamaged(messageOf(error));
      return [];
    }
  });
}
