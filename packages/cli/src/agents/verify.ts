import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import {
  actionText,
  aligned,
  counted,
  oneLine,
  printable,
  RESET,
  readText,
  redact,
  slug,
  TaskError,
  writeStored,
} from '@gametask/core/base';
import type { Repro, VerifiedTest } from '@gametask/core/engine';
import {
  mayHaveLostOracle,
  REPRO_SUFFIX,
  readRepro,
  reproText,
  resolveSettings,
  savedRepros,
} from '@gametask/core/engine';
import * as z from 'zod';
import { openReplay, replayOutcome } from '../commands/replay.ts';
import { loadCases } from '../commands/triage.ts';
import { findRunner } from '../init/scaffold.ts';
import { startRunner } from '../start-runner.ts';
import type { Answer } from './requests.ts';

export const verifyShape = {
  finding: z.string().describe("a finding's id, or its *.repro.json file"),
  specs: z.array(z.string()).optional().describe('the test files to run (default: all)'),
  runner: z.enum(['vitest', 'playwright']).optional().describe('(default: the one that the project has)'),
};

const MOST_LISTED = 8;
const OUTPUT_TAIL = 1500;

/** From a report to a verified patch: is the repro gone, do the tests still pass, and what else plays differently? */
export async function verifyPatch({
  finding,
  specs = [],
  runner = findRunner(),
}: z.output<z.ZodObject<typeof verifyShape>>): Promise<Answer> {
  const { repro, file, originals } = await reproOf(finding);
  const session = await openReplay(repro, file);
  const { again, other } = await replayOutcome(session, repro).finally(() => session.close());
  const isJudged = repro.judged && !mayHaveLostOracle(repro);
  const { tests, passed, output } = await runTests(runner, specs);

  const baselines = tests.filter(({ kind }) => kind === 'baseline');
  const compared = baselines.filter(({ compared }) => compared);
  const differences = compared.flatMap((test) => test.differences);
  const last = repro.moves.at(-1);
  const action = actionText(last?.meaning ?? last?.action ?? RESET);
  const elsewhere = differences.filter(({ actions }) => actions.some((own) => own !== action));
  const played = tests.filter(({ kind }) => kind !== 'baseline');
  const failed = tests.filter(({ failure }) => failure);
  const listed = (lines: string[]): string[] =>
    [...lines.slice(0, MOST_LISTED), ...(lines.length > MOST_LISTED ? ['...'] : [])].map((line) => `  ${line}`);
  const doubts = [
    (again || other) && 'the repro still fails',
    !isJudged && 'nothing can judge the repro',
    !passed && 'a test fails',
    passed && played.length === 0 && 'no task was played',
    elsewhere.length > 0 && 'the game also plays differently elsewhere',
  ].filter(Boolean);
  // Otherwise `triage` would go on listing it.
  for (const stale of doubts.length === 0 ? originals : []) rmSync(stale, { force: true });
  const [ofRepro, ofTests, ofBaseline] = aligned([
    [
      'Repro',
      again
        ? `STILL THERE: ${oneLine(again.observed ?? again.title, 300)}`
        : other
          ? `ANOTHER BUG: ${oneLine(other.title)}`
          : isJudged
            ? 'gone'
            : 'played, but not judged',
    ],
    [
      'Tests',
      passed
        ? `${counted(played.length, 'game test')} passed`
        : failed.length > 0
          ? `${failed.length} FAILED`
          : `${runner} FAILED`,
    ],
    [
      'Baseline',
      compared.length > 0
        ? counted(differences.length, 'difference')
        : 'none is recorded, so other changes would go unseen',
    ],
  ]);
  const lines = [
    `${repro.finding.id}: ${oneLine(repro.finding.title)}\n`,
    ofRepro,
    ofTests,
    ...listed(failed.map(({ failure = '' }) => oneLine(failure, 300))),
    !passed && failed.length === 0 && printable(redact(output)).slice(-OUTPUT_TAIL).trim(),
    ofBaseline,
    ...listed(
      differences.map(
        (own) => `${elsewhere.includes(own) ? 'ELSEWHERE' : "at the repro's action"}: ${oneLine(own.title, 300)}`,
      ),
    ),
    `\n${doubts.length > 0 ? `Not verified: ${doubts.join('; ')}.` : 'Verified.'}`,
    // With a failure left, -u would only store a wrong patch as the standard.
    differences.length > 0 &&
      doubts.length === Number(elsewhere.length > 0) &&
      `Read each difference: a side effect may also be at the repro's action. If all are meant, run the tests with -u${elsewhere.length > 0 ? ', verify again,' : ''} and commit the baseline.`,
  ];
  return { text: lines.filter(Boolean).join('\n'), exitCode: Number(doubts.length > 0) };
}

/** Keeps a copy, since a test that passes again deletes its repros. */
async function reproOf(finding: string): Promise<{ repro: Repro; file: string; originals: string[] }> {
  const { outputDir } = await resolveSettings(undefined, {}, {});
  const copyOf = (id: string): string => join(outputDir, 'verified', slug(id) + REPRO_SUFFIX);
  const { cases, rulings } = await loadCases();
  const repro = finding.endsWith('.json')
    ? readRepro(finding)
    : ([...cases, ...rulings].find(({ id, repro: own }) => id === finding && own)?.repro ??
      (existsSync(copyOf(finding)) ? readRepro(copyOf(finding)) : undefined));
  if (!repro) throw new TaskError('settings', `there is no finding "${finding}"; "gametask triage" lists them`);
  writeStored(copyOf(repro.finding.id), reproText(repro));
  const originals = savedRepros(outputDir).flatMap(({ repro: { finding, game }, file }) =>
    finding.id === repro.finding.id && game.name === repro.game.name ? file : [],
  );
  return { repro, file: copyOf(repro.finding.id), originals };
}

async function runTests(
  runner: 'vitest' | 'playwright',
  specs: string[],
): Promise<{ tests: VerifiedTest[]; passed: boolean; output: string }> {
  const folder = mkdtempSync(join(tmpdir(), 'gametask-verify-'));
  const results = join(folder, 'results');
  try {
    writeFileSync(results, '');
    const { child, passed } = startRunner(runner, specs, { GAMETASK_VERIFY: results }, 'pipe');
    const output = await Promise.all([child.stdout, child.stderr].map((stream) => stream && textOf(stream)));
    await passed;
    const lines = readText(results).split('\n').filter(Boolean);
    // Of a test that was retried, the last try counts.
    const tests = new Map(lines.map((line): VerifiedTest => JSON.parse(line)).map((test) => [test.key, test]));
    return { tests: [...tests.values()], passed: await passed, output: output.join('\n') };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
