import type { Finding } from '../proof/finding.ts';
import type { Run } from '../task/run.ts';
import { bullets, code, fenced, headed, paragraphs, prose, table } from './markdown.ts';
import {
  caveat,
  confirmedIn,
  findingTitle,
  headline,
  nextStep,
  playedSentence,
  proofSentence,
  suspectedIn,
} from './phrases.ts';
import { changeText, fold, netChanges, type Stretch, stepLabel } from './steps.ts';
import { clip, counted, duration, grouped, shellWord } from './text.ts';
import type { TraceStep } from './trace.ts';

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

/** A Run as a ticket in markdown, which makes sense with no other file beside it. */
export function diagnose(run: Run, test?: TestPlace): string {
  const [bug, ...otherBugs] = confirmedIn(run);
  const listed = (findings: Finding[]): string[] =>
    findings
      .slice(0, MAX_FINDINGS)
      .map((finding) => findingSection(finding, `### ${prose(findingTitle(finding))}`, '####'));
  return `${paragraphs(
    `# ${prose(headline(run))}`,
    headed('## Task', taskFacts(run, test)),
    headed('## Analysis', analysis(run, bug)),
    bug && findingSection(bug, '## Evidence', '##'),
    run.error && headed(bug ? '## Error' : '## Evidence', fenced(clip(run.error.stack ?? run.error.message, 8000))),
    headed('## Other bugs', ...listed(otherBugs)),
    headed('## Suspicions', ...listed(suspectedIn(run))),
    headed('## What was tried', effort(run), run.trace?.length ? stepTable(run.trace) : undefined),
    headed('## Notes', bullets(run.notes.map((note) => prose(note)))),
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
    run.setup !== undefined && `**Setup:** ${code(JSON.stringify(run.setup), 2000)}`,
    !!run.rules?.length && `**Rules checked:** ${run.rules.map((rule) => prose(rule)).join('; ')}`,
  ]);
}

function analysis(run: Run, bug: Finding | undefined): string {
  if (bug) {
    const last = bug.steps.at(-1);
    const when = last
      ? `It shows on ${code(stepLabel(last))}, step ${last.number} of the steps below.`
      : 'It shows in a fresh game.';
    return paragraphs(
      `The ${code(bug.kind)} oracle confirmed this: ${prose(bug.title)}. ${when} ${proofSentence(bug)}`,
      bug.claim && `A model's claim, which nothing has checked: ${prose(bug.claim)}`,
    );
  }
  const next = nextStep(run);
  const moved = run.verdict === 'gave-up' ? netChanges(run.trace ?? []).slice(0, 15) : [];
  return paragraphs(
    run.error && prose(run.error.message, 2000),
    run.verdict === 'gave-up' && run.stop && `Play stopped: ${prose(run.stop.message)}.`,
    caveat(run),
    headed('From the start to the furthest point:', bullets(moved.map((change) => code(changeText(change))))),
    next && `Next: ${next}.`,
  );
}

function findingSection(finding: Finding, heading: string, level: string): string {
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
    stack && fenced(clip(stack, 8000)),
    headed(
      `${level} Steps to reproduce`,
      steps.length > 0 && stepTable(steps),
      reproFile && fenced(`npx gametask replay ${shellWord(reproFile)}`, 'sh'),
      spec && paragraphs('As a test to keep:', fenced(spec, 'ts')),
    ),
  );
}

function effort({ usage, actionsBy, coverage, ms }: Run): string {
  const shares = Object.entries(actionsBy).map(([player, count]) => `${player} ${grouped(count)}`);
  const kinds = Object.entries(coverage.actionKinds);
  const untried = kinds.filter(([, count]) => count === 0).map(([kind]) => code(kind));
  const tokens = counted(usage.inputTokens + usage.outputTokens, 'token');
  return bullets([
    `${counted(usage.actions, 'action')} in ${duration(ms)}${shares.length > 0 ? ` (${shares.join(', ')})` : ''}`,
    usage.modelCalls > 0 && `${counted(usage.modelCalls, 'model call')}, ${tokens}`,
    `${counted(coverage.states, 'state')} and ${counted(coverage.transitions, 'transition')} seen`,
    coverage.places.length > 0 && `Places: ${prose(coverage.places.join(', '))}`,
    untried.length > 0 && `Offered but never taken: ${untried.slice(0, 30).join(', ')}`,
  ]);
}

function stepTable(steps: TraceStep[]): string {
  const row = ({ first, last, times, changes }: Stretch): string[] => [
    times > 1 ? `${first.number}-${last.number}` : String(first.number),
    code(stepLabel(first), 100) +
      (times > 1 ? ` x${times}` : '') +
      (first.by === 'model' && first.reason ? `<br>${prose(first.reason, 160)}` : ''),
    prose(last.text ?? '', 160),
    [
      ...changes.slice(0, 5).map((change) => code(changeText(change, 40))),
      ...(changes.length > 5 ? [`and ${changes.length - 5} more`] : []),
    ].join('<br>'),
  ];
  const rows = fold(steps).map(row);
  if (rows.length > FIRST_ROWS + LAST_ROWS)
    rows.splice(FIRST_ROWS, rows.length - FIRST_ROWS - LAST_ROWS, ['...', '', '', '']);
  return table(['Step', 'Action', 'The game said', 'What changed'], rows);
}
