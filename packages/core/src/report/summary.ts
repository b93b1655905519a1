import type { Run } from '../contract/run.ts';
import { suspectedIn } from '../contract/run.ts';
import { counted, grouped, oneLine, printable } from '../lib/text.ts';
import { addedSentence, baselineSentence } from './differences.ts';
import { lineSentences, linesIn } from './lines.ts';
import { changedLines } from './message.ts';
import {
  documentedSentence,
  findingTitle,
  fixedIn,
  headline,
  knownTitle,
  playersOf,
  playsOf,
  repairsIn,
  routeSentence,
  triageCommand,
  unfixedIn,
} from './phrases.ts';
import {
  allRuns,
  costOf,
  gameTests,
  otherFailures,
  STANDINGS,
  type Standing,
  type Suite,
  standingOf,
  totalUsage,
} from './suite.ts';
import { sweepBlocks } from './sweep.ts';

export interface SummaryRow {
  label: string;
  /** An entry's further lines, if it has any, are a diff or code. */
  lines: string[];
}

const MAX_IN_SUMMARY = 5;

const WORDS: Record<Standing, (count: number) => string> = {
  bug: (count) => `${count} with a bug`,
  error: (count) => counted(count, 'error'),
  stale: (count) => `${count} stale`,
  'gave-up': (count) => `${count} gave up`,
  missed: (count) => `${count} missed a bound`,
  failed: (count) => `${count} failed otherwise`,
  passed: (count) => `${count} passed`,
};

/** The closing summary, for the terminal and for CI's own pages. It leaves out passing tests that played no game. */
export function summarise(suite: Suite, obsolete: string[] = [], root = '.'): SummaryRow[] {
  const tests = gameTests(suite);
  const failures = otherFailures(suite).map(({ file, titles, errors }) =>
    oneLine(`${[file, ...titles].join(' > ')}: ${errors[0]?.message.trim().split('\n')[0] ?? 'failed'}`, 300),
  );
  const failed = { label: 'Failed', lines: shortened(failures) };
  const unused = { label: 'Obsolete', lines: shortened(obsolete) };
  if (tests.length === 0) return [failed, unused].filter(({ lines }) => lines.length > 0);
  const verdicts = STANDINGS.flatMap((standing) => {
    const count = tests.filter((test) => standingOf(test) === standing).length;
    return count > 0 ? [WORDS[standing](count)] : [];
  });
  const players = tests.flatMap(({ runs }) => [...new Set(runs.flatMap(playersOf))]);
  const played = [...new Set(players)].map((name) => `${name} (${players.filter((other) => other === name).length})`);
  const listed = (label: string, linesOf: (run: Run) => string[]): SummaryRow => ({
    label,
    lines: shortened(
      tests.flatMap(({ titles, runs }) =>
        runs.flatMap(linesOf).map((line) => `${oneLine(titles.at(-1) ?? '', 50)}: ${line}`),
      ),
    ),
  });
  const flaky = tests.filter(({ outcome, retries }) => outcome === 'passed' && retries);
  const rows = [
    { label: 'Game tests', lines: [`${verdicts.join(' | ')} (${tests.length})`] },
    failed,
    { label: 'Played by', lines: played.length > 0 ? [played.join(', ')] : [] },
    { label: 'Spent', lines: [spent(tests.flatMap(allRuns))] },
    { label: 'Routes', lines: routeCounts(tests.flatMap(({ runs }) => runs)) },
    listed('Baselines', (run) => [baselineSentence(run) ?? [], addedSentence(run) ?? []].flat()),
    { label: 'Sweeps', lines: [...new Set(tests.flatMap(({ runs }) => runs.flatMap((run) => sweepEntry(run, root))))] },
    listed('Differences', ({ differences = [] }) =>
      differences.map(({ title, was, now }) => `${oneLine(title)}\n  - ${oneLine(was)}\n  + ${oneLine(now)}`),
    ),
    listed('Accepted', ({ baseline }) => baseline?.accepted?.map((title) => oneLine(title)) ?? []),
    listed('Repairs', (run) =>
      repairsIn(run).flatMap((route) =>
        route.repair?.by ? [[routeSentence(route), ...changedLines(route.repair.diff)].join('\n  ')] : [],
      ),
    ),
    unused,
    listed('Known', (run) => unfixedIn(run).map((known) => `known bug still happens: ${knownTitle(known)}`)),
    listed('Fixed', (run) =>
      fixedIn(run).map(
        ({ title, id }) =>
          `known bug no longer happens: ${oneLine(title)} (${id})\n  To close it, run  ${triageCommand('reopen', id)}`,
      ),
    ),
    listed('Docs', (run) => [documentedSentence(run) ?? []].flat()),
    { label: 'Lines', lines: shortened(lineSentences(linesIn(suite))) },
    listed('Suspicions', (run) =>
      suspectedIn(run).map(
        (finding) =>
          `${findingTitle(finding)}  ${oneLine(finding.id)}` +
          (finding.rule ? `\n  To fail on it, add to "always":  ${printable(finding.rule)}` : ''),
      ),
    ),
    { label: 'Retried', lines: shortened(flaky.map(({ titles }) => oneLine(titles.join(' > ')))) },
    {
      label: 'Notes',
      lines: shortened(
        [...new Set(tests.flatMap(({ runs }) => runs.flatMap(({ notes }) => notes)))].map((note) => oneLine(note, 300)),
      ),
    },
  ];
  return rows.filter(({ lines }) => lines.length > 0);
}

function sweepEntry(run: Run, root: string): string[] {
  return run.sweep?.plays.length ? [[headline(run), ...sweepBlocks(run, root).flat()].join('\n  ')] : [];
}

function routeCounts(runs: Run[]): string[] {
  const states = runs.flatMap(playsOf).flatMap(({ storedRoute: route }) => {
    if (!route || route.status === 'missing') return [];
    if (route.status === 'hint') return ['used as a hint'];
    const unsaved = !route.saved && (route.status === 'recorded' || route.status === 'repaired');
    return [unsaved ? `${route.status === 'recorded' ? 'found' : 'repaired'} but not saved` : route.status];
  });
  const counts = [...new Set(states)]
    .sort()
    .map((state) => `${states.filter((other) => other === state).length} ${state}`);
  return counts.length > 0 ? [counts.join(' | ')] : [];
}

function spent(runs: Run[]): string {
  const { actions, modelCalls, inputTokens, outputTokens } = totalUsage(runs);
  const cost = costOf(runs);
  const split = modelCalls > 0 ? ` (${grouped(inputTokens)} in, ${grouped(outputTokens)} out)` : '';
  return `${counted(actions, 'action')}, ${counted(modelCalls, 'model call')}, ${counted(inputTokens + outputTokens, 'token')}${split}${cost ? `, cost ${cost}` : ''}`;
}

function shortened(lines: string[]): string[] {
  return lines.length > MAX_IN_SUMMARY + 1
    ? [...lines.slice(0, MAX_IN_SUMMARY), `and ${lines.length - MAX_IN_SUMMARY} more`]
    : lines;
}
