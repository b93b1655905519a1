import { appendFileSync } from 'node:fs';
import type { Host } from '../contract/host.ts';
import type { Difference, Run } from '../contract/run.ts';
import { RESET } from '../contract/step.ts';

/** What `gametask verify` is told of one test. */
export interface VerifiedTest {
  /** The same for each try of the test. */
  key: string;
  kind: Run['kind'];
  /** Its headline, if it failed. */
  failure?: string;
  /** Whether there was a baseline to compare with. */
  compared: boolean;
  /** Each with the actions at which it shows. */
  differences: (Pick<Difference, 'title' | 'was' | 'now' | 'fields'> & { actions: string[] })[];
}

/** Tells `gametask verify` of a run, and says whether its test fails. A baseline's differences are for it to judge. */
export function noteForVerify(file: string, run: Run, { test }: Host, message: string): boolean {
  const fails = run.verdict !== 'passed' && !(run.kind === 'baseline' && run.verdict === 'stale');
  const verified: VerifiedTest = {
    key: JSON.stringify([test?.project, test?.file, test?.titles, test?.repeat]),
    kind: run.kind,
    failure: fails ? message.split('\n')[0] : undefined,
    compared: run.baseline !== undefined && run.baseline.status !== 'missing',
    differences: (run.differences ?? []).map(({ title, was, now, fields, steps, alsoAt = [] }) => ({
      title,
      was,
      now,
      fields,
      actions: [steps.at(-1)?.label ?? RESET.kind, ...alsoAt],
    })),
  };
  appendFileSync(file, `${JSON.stringify(verified)}\n`);
  return fails;
}
