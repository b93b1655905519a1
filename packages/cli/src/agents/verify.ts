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
  splitPath,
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

const MOST_LISTED = 12;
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
  const subjects = subjectsOf(repro);
  const sideEffectsOf = ({ fields = [] }: (typeof differences)[number]): string[] =>
    fields
      .filter(({ path }) => subjects && !subjects.some((subject) => overlaps(subject, path)))
      .map(({ was, now }) => oneLine(`${was}, now ${now}`, 300));
  const hasSideEffect = differences.some((own) => !elsewhere.includes(own) && sideEffectsOf(own).length > 0);
  const surprises = Number(elsewhere.length > 0) + Number(hasSideEffect);
  const played = tests.filter(({ kind }) => kind !== 'baseline');
  const failed = tests.filter(({ failure }) => failure);
  const listed = (lines: string[]): string[] =>
    [...lines.slice(0, MOST_LISTED), ...(lines.length > MOST_LISTED ? ['...'] : [])].map((line) => `  ${line}`);
  const doubts = [
    (again || other) && 'the repro still fails',
    !isJudged && 'nothing can judge the repro',
    !passed && 'a test fails',
    passed && played.length === 0 && 'no task was played',
    hasSideEffect && "the repro's action also changes what the finding is not about",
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
      differences.flatMap((own) => {
        if (elsewhere.includes(own)) return `ELSEWHERE: ${oneLine(own.title, 300)}`;
        // Its title tells only the first thing that differs.
        const whole = `${action}: was ${oneLine(own.was, 300)}; now ${oneLine(own.now, 300)}`;
        return [`at the repro's action: ${whole}`, ...sideEffectsOf(own).map((text) => `  SIDE EFFECT: ${text}`)];
      }),
    ),
    !subjects &&
      differences.some((own) => !elsewhere.includes(own) && own.fields) &&
      '  The finding names no field, so a side effect at its action cannot be told from the fix.',
    `\n${doubts.length > 0 ? `Not verified: ${doubts.join('; ')}.` : 'Verified.'}`,
    // With a failure left, -u would only store a wrong patch as the standard.
    differences.length > 0 &&
      doubts.length === surprises &&
      `If each difference is meant, run the tests with -u${surprises > 0 ? ', verify again,' : ''} and commit the baseline.`,
  ];
  return { text: lines.filter(Boolean).join('\n'), exitCode: Number(doubts.length > 0) };
}

/** The fields that a finding is about. Undefined if its repro does not say, when any change may be the fix. */
function subjectsOf({ finding: { kind, paths }, outcome = {} }: Repro): string[] | undefined {
  if (kind === 'crash' || kind === 'hang') return [];
  const named = paths?.length ? paths : Object.keys(outcome).filter((key) => !key.startsWith('$'));
  // An `always` rule names no field where the bug is that none changed.
  return named.length > 0 || (paths && kind !== 'rule') ? named : undefined;
}

/** Whether one path is the other or lies in it. A list's items go by ids in one and by names in the other, so any two match. */
function overlaps(one: string, other: string): boolean {
  const [short = [], long = []] = [one, other]
    .map((path) => splitPath(path.replace(/\.length$/, '').replace(/\[[^\]]*\]/g, '[]')))
    .sort((a, b) => a.length - b.length);
  return short.every((key, index) => key === long[index] || key === '*' || long[index] === '*');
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
