import type { Finding } from '../contract/finding.ts';
import type { Difference, MilestoneResult, RouteReport, Run } from '../contract/run.ts';
import { confirmedIn, suspectedIn } from '../contract/run.ts';
import type { TraceStep } from '../contract/trace.ts';
import { byInterest } from '../contract/trace.ts';
import { clip, counted } from '../lib/text.ts';
import { addedSentence, baselineSentence, reachSentence } from './differences.ts';
import { bullets, code, fenced, headed, paragraphs, prose, table } from './markdown.ts';
import {
  caveat,
  diffLines,
  documentedRules,
  effortLines,
  findingTitle,
  headline,
  knownLines,
  milestoneSentence,
  nextStep,
  playedSentence,
  playsOf,
  proofSentence,
  replayCommand,
  routeSentence,
} from './phrases.ts';
import { changeText, fold, laneLabels, netChanges, type Stretch, seatsIn, stepLabel } from './steps.ts';
import { sweepBlocks } from './sweep.ts';

/** Which test a Run belongs to. `file` is from the project's folder. */
export interface TestPlace {
  project?: string;
  file: string;
  titles: string[];
  line?: number;
}

const FIRST_ROWS = 15;
const LAST_ROWS = 35;
const MAX_FINDINGS = 20;

/**
 * A Run as a ticket in markdown, which makes sense with no other file beside it. `failedWith` is the test's own error,
 * and `root` the project's folder.
 */
export function diagnose(run: Run, test?: TestPlace, failedWith?: string, root = '.'): string {
  const [bug, ...otherBugs] = confirmedIn(run);
  const listed = (findings: Finding[]): string[] =>
    findings
      .slice(0, MAX_FINDINGS)
      .map((finding) => findingSection(finding, `### ${prose(findingTitle(finding))}`, '####', root));
  const ownFailure = run.verdict === 'passed' ? failedWith : undefined;
  const { error, trace = [] } = run;
  const routes = playsOf(run).flatMap(({ storedRoute }) =>
    storedRoute?.repair || storedRoute?.absorbed.length ? [storedRoute] : [],
  );
  return `${paragraphs(
    `# ${prose(ownFailure ? `"${run.goal}" failed: ${ownFailure.split('\n')[0]}` : headline(run))}`,
    headed('## Task', taskFacts(run, test)),
    headed('## Analysis', analysis(run, bug)),
    bug && findingSection(bug, '## Evidence', '##', root),
    ownFailure &&
      headed('## Evidence', 'No oracle confirmed a bug. The test failed by itself:', fenced(clip(ownFailure, 8000))),
    error &&
      headed(
        bug ? '## Error' : '## Evidence',
        fenced(clip([error.message, error.stack].filter(Boolean).join('\n\n'), 8000)),
      ),
    headed('## Sweep', ...sweepBlocks(run, root).map((lines) => lines.length > 0 && fenced(lines.join('\n')))),
    headed('## Differences', ...(run.differences ?? []).map((difference) => differenceSection(difference, run))),
    headed('## Route', ...routes.map(routeSection)),
    headed('## Milestones', ...playsOf(run).map(({ milestones }) => milestones && milestoneSection(milestones))),
    headed('## Other bugs', ...listed(otherBugs)),
    headed('## Suspicions', ...listed(suspectedIn(run))),
    headed(
      '## What was tried',
      bullets(effortLines(run).map((line) => prose(line, 1200))),
      trace.length > 0 &&
        paragraphs(
          `<details${bug ? '' : ' open'}><summary>${traceCaption(run)}</summary>`,
          stepTable(trace),
          '</details>',
        ),
    ),
    headed(
      '## Documented rules',
      bullets(
        documentedRules(run).map(
          ({ result, sentence, file }) => `**${result}:** ${prose(sentence, 300)} (${code(file)})`,
        ),
      ),
    ),
    headed(
      '## Notes',
      bullets([...knownLines(run), addedSentence(run) ?? [], ...run.notes].flat().map((note) => prose(note))),
    ),
  )}\n`;
}

function taskFacts(run: Run, test: TestPlace | undefined): string {
  const place = test && code(test.line ? `${test.file}:${test.line}` : test.file);
  const reached = run.completed ? `reached in ${counted(run.route.length, 'step')}` : 'not reached';
  return bullets([
    `**Verdict:** ${run.verdict}`,
    run.kind === 'task' && `**Goal:** ${prose(run.goal)} (${reached})`,
    ...(run.plays ?? []).map(
      ({ goal, completed }) => `**Goal:** ${prose(goal)} (${completed ? 'reached' : 'not reached'})`,
    ),
    test && `**Test:** ${prose([test.project, ...test.titles].filter(Boolean).join(' > '))}, in ${place}`,
    `**Game:** ${prose(run.game)}, ${prose(playedSentence(run))}`,
    run.baseline && `**Baseline:** ${code(run.baseline.file)}, ${baselineSentence(run)}`,
    run.setup !== undefined && `**Setup:** ${code(JSON.stringify(run.setup), 2000)}`,
  ]);
}

function analysis(run: Run, bug: Finding | undefined): string {
  if (bug) {
    const last = bug.steps.at(-1);
    const when = last
      ? `It shows on ${code(stepLabel(last))}, step ${last.number} of the steps below.`
      : 'It shows in a fresh game.';
    return paragraphs(
      `The ${code(bug.kind)} oracle confirmed that ${prose(bug.title)}. ${when} ${proofSentence(bug)}`,
      run.kind === 'task' && (run.completed ? 'The goal was reached all the same.' : 'The goal was not reached.'),
      bug.claim && `A model's claim, which nothing has checked: ${prose(bug.claim)}`,
    );
  }
  const next = nextStep(run);
  const moved = run.verdict === 'gave-up' ? byInterest(netChanges(run.trace ?? [])).slice(0, 15) : [];
  return paragraphs(
    run.modelUse?.analysis && `The model's claim, which nothing has checked: ${prose(run.modelUse.analysis, 2000)}`,
    run.verdict === 'gave-up' && run.stop && `Play stopped: ${prose(run.stop.message)}.`,
    caveat(run),
    headed('From the start to the furthest point:', bullets(moved.map((change) => code(changeText(change))))),
    next && `Next: ${prose(next)}.`,
  );
}

function findingSection(finding: Finding, heading: string, level: string, root: string): string {
  const { id, expected, observed, stack, steps, reproFile, spec } = finding;
  const last = steps.at(-1);
  return paragraphs(
    heading,
    bullets([
      expected && `**Expected:** ${prose(expected, 2000)}`,
      observed && `**Observed:** ${prose(observed, 2000)}`,
      last?.text && `**The game said:** ${prose(last.text)}`,
      level !== '##' && `**Proof:** ${proofSentence(finding)}`,
      level !== '##' && finding.claim && `**A model's claim:** ${prose(finding.claim)}`,
      `**Finding:** ${code(id)}`,
    ]),
    finding.rule && `To fail on it, add this to \`always\` in the game or the task:\n\n${fenced(finding.rule)}`,
    stack && fenced(clip(stack, 8000)),
    headed(
      `${level} Steps to reproduce`,
      steps.length > 0 && stepTable(steps, finding.paths),
      reproFile && fenced(replayCommand(reproFile, root), 'sh'),
      spec && paragraphs('As a test to keep:', fenced(spec, 'ts')),
    ),
  );
}

function differenceSection(difference: Difference, run: Run): string {
  const { title, was, now, id, steps } = difference;
  return paragraphs(
    `### ${prose(title)}`,
    bullets([`**Was:** ${prose(was, 2000)}`, `**Now:** ${prose(now, 2000)}`, `**Difference:** ${code(id)}`]),
    prose(reachSentence(difference, run), 600),
    steps.length > 0 ? stepTable(steps) : 'It shows in a fresh game.',
  );
}

function traceCaption({ kind, completed }: Run): string {
  if (kind === 'script') return "The test's steps";
  if (kind === 'hunt') return 'The longest line of play';
  return completed ? 'The way to the goal' : 'The way to the furthest point reached';
}

function routeSection(route: RouteReport): string {
  const diff = route.repair?.diff ?? [];
  return paragraphs(
    `${prose(routeSentence(route))} Its file is ${code(route.file)}.`,
    diff.length > 0 && fenced(diffLines(diff).join('\n'), 'diff'),
    bullets(route.absorbed.map((line) => `Held through ${prose(line)}`)),
  );
}

function milestoneSection(result: MilestoneResult): string {
  const items = result.milestones.map(({ name, step }) =>
    step === undefined ? `[ ] ${prose(name)}` : `[x] ${prose(name)} (step ${step})`,
  );
  return paragraphs(prose(milestoneSentence(result)), bullets(items));
}

function stepTable(steps: TraceStep[], paths?: string[]): string {
  const seats = seatsIn(steps);
  const row = ({ first, last, times, changes }: Stretch): string[] => [
    times > 1 ? `${first.number}-${last.number}` : String(first.number),
    ...laneLabels(first, seats).map(
      (label) =>
        label &&
        code(label, 100) +
          (times > 1 ? ` x${times}` : '') +
          (first.by === 'model' && first.reason ? `<br>${prose(first.reason, 160)}` : ''),
    ),
    prose(last.text ?? '', 160),
    [
      ...byInterest(changes, paths)
        .slice(0, 4)
        .map((change) => code(changeText(change, 40))),
      ...(changes.length > 4 ? [`and ${changes.length - 4} more`] : []),
    ].join('<br>'),
  ];
  const head = [
    'Step',
    ...(seats.length > 0 ? seats.map((seat) => prose(seat)) : ['Action']),
    'The game said',
    'What changed',
  ];
  const rows = fold(steps).map(row);
  if (rows.length > FIRST_ROWS + LAST_ROWS)
    rows.splice(
      FIRST_ROWS,
      rows.length - FIRST_ROWS - LAST_ROWS,
      head.map((_, column) => (column === 0 ? '...' : '')),
    );
  return table(head, rows);
}
