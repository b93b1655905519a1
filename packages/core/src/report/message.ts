import { resolve } from 'node:path';
import type { Finding } from '../contract/finding.ts';
import type { RouteDiffLine, Run } from '../contract/run.ts';
import { confirmedIn, suspectedIn } from '../contract/run.ts';
import { aligned, counted, oneLine, printable } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { addedSentence, differenceBlocks } from './differences.ts';
import {
  caveat,
  diffLines,
  findingHeadline,
  findingTitle,
  headline,
  knownTitle,
  milestoneSentence,
  nextStep,
  playedSentence,
  proofSentence,
  repairsIn,
  replayCommand,
  routeSentence,
  triageCommand,
  unfixedIn,
} from './phrases.ts';
import { HERE, stepLines } from './steps.ts';
import { sweepBlocks } from './sweep.ts';

export interface MessageOptions {
  /** The project's folder. Paths are shown from the current one, so that they can be pasted. */
  root?: string;
  /** The default is the first confirmed finding. */
  finding?: Finding;
}

const MAX_LISTED = 4;
const MAX_DIFF_LINES = 14;
const MAX_DETAIL_LINES = 10;

/** A Run on one screen: what happened, the evidence, the way there, whether to trust it, and what to do next. */
export function describeRun(run: Run, { root = '.', finding = confirmedIn(run)[0] }: MessageOptions = {}): string {
  const shown = (file: string | undefined): string | undefined =>
    file && printable(pathFrom(process.cwd(), resolve(root, file)));
  const repro = finding?.reproFile;
  const blocks = [
    ...(finding ? [] : sweepBlocks(run, root)),
    ...(finding ? findingBlocks(run, finding) : verdictBlocks(run)),
    aligned([
      ['Replay', repro && replayCommand(repro, root)],
      ['Triage', repro && triageCommand('accept', finding.id)],
      ['Finding', repro ? undefined : finding && printable(finding.id)],
      ['Next', finding ? undefined : nextStep(run)],
      ['Baseline', shown(run.baseline?.file)],
      ['Diagnosis', shown(run.diagnosis)],
    ]),
  ];
  const body = blocks.filter((lines) => lines.length > 0).map((lines) => lines.map((line) => `  ${line}`).join('\n'));
  return [finding ? findingHeadline(run, finding) : headline(run), ...body].join('\n\n');
}

function findingBlocks(run: Run, finding: Finding): string[][] {
  const { expected, observed, claim, steps, paths } = finding;
  return [
    aligned([
      ['expected', expected && oneLine(expected, 300)],
      ['observed', observed && oneLine(observed, 300)],
      ['model claims', claim && oneLine(claim)],
      ['as a rule', finding.status === 'suspected' ? finding.rule && printable(finding.rule) : undefined],
    ]),
    steps.length > 0 ? stepLines(steps, HERE, paths) : [`0   (a fresh game)         ${HERE}`],
    [proofSentence(finding), playedSentence(run, finding.seed), ...asides(run, finding)],
  ];
}

function verdictBlocks(run: Run): string[][] {
  if (run.baseline && !run.error) return [...differenceBlocks(run), [addedSentence(run) ?? [], asides(run)].flat()];
  const mark = run.verdict === 'gave-up' ? '<- furthest' : undefined;
  const trust = [caveat(run), playedSentence(run), ...asides(run)];
  const { storedRoute, milestones, modelUse } = run;
  const evidence = [
    storedRoute?.repair && routeSentence(storedRoute),
    milestones && !milestones.passed && milestoneSentence(milestones),
    modelUse?.analysis && `The model claims: ${oneLine(modelUse.analysis)}`,
  ];
  const gaveUpAt =
    mark && !run.player
      ? run.plays?.find(({ goal, completed }) => goal === run.goal && !completed)?.lastStep
      : undefined;
  const diff = storedRoute?.repair?.diff ?? [];
  return [
    [...errorDetail(run), ...evidence.filter((line) => typeof line === 'string')],
    diff.length > 0 ? changedLines(diff) : stepLines(run.trace?.slice(0, gaveUpAt) ?? [], mark),
    trust.filter((line) => line !== undefined),
  ];
}

/** The old and new steps, each with a line of what stayed around it. */
export function changedLines(diff: RouteDiffLine[]): string[] {
  const near = (index: number): boolean =>
    diff.slice(Math.max(0, index - 1), index + 2).some(({ change }) => change !== 'same');
  const lines = diffLines(diff).flatMap((line, index) =>
    near(index) ? [line] : index > 0 && !near(index - 1) ? [] : ['  ...'],
  );
  return lines.length > MAX_DIFF_LINES ? [...lines.slice(0, MAX_DIFF_LINES - 1), '  ...'] : lines;
}

/** The bar keeps a runner from taking a line of the game's log for a frame of the error's stack. */
function errorDetail({ error }: Run): string[] {
  const lines = (error?.message ?? '').split('\n').slice(1);
  return lines.slice(-MAX_DETAIL_LINES).map((line) => `| ${oneLine(line)}`.trimEnd());
}

function asides(run: Run, shown?: Finding): string[] {
  const others = confirmedIn(run).filter(({ id }) => id !== shown?.id);
  const suspicions = suspectedIn(run).filter(({ id }) => id !== shown?.id).length;
  return [
    ...others.slice(0, MAX_LISTED).map((other) => `Also: ${findingTitle(other)}`),
    ...(others.length > MAX_LISTED ? [`Also: ${counted(others.length - MAX_LISTED, 'more bug')}`] : []),
    ...(shown && run.error ? [`Also an error: ${oneLine(run.error.message)}`] : []),
    ...(shown ? repairsIn(run).map((route) => `Also: ${routeSentence(route)}`) : []),
    ...(shown
      ? (run.differences ?? []).slice(0, MAX_LISTED).map(({ title }) => `Also differs: ${oneLine(title)}`)
      : []),
    ...(suspicions > 0 ? [`Also: ${counted(suspicions, 'suspicion')}`] : []),
    ...unfixedIn(run)
      .slice(0, MAX_LISTED)
      .map((known) => `Known bug still happens: ${knownTitle(known)}`),
    ...run.notes.slice(0, MAX_LISTED).map((note) => `Note: ${oneLine(note, 300)}`),
  ];
}
