import type { Run } from '../task/run.ts';
import { findingTitle, playersOf, suspectedIn } from './phrases.ts';
import { allRuns, gameTests, STANDINGS, type Standing, type Suite, standingOf, totalUsage } from './suite.ts';
import { counted, grouped, oneLine } from './text.ts';

export interface SummaryRow {
  label: string;
  lines: string[];
}

const MAX_LISTED = 5;

const WORDS: Record<Standing, (count: number) => string> = {
  bug: (count) => `${count} with a bug`,
  error: (count) => counted(count, 'error'),
  stale: (count) => `${count} stale`,
  'gave-up': (count) => `${count} gave up`,
  failed: (count) => `${count} failed otherwise`,
  passed: (count) => `${count} passed`,
};

/** The closing summary, for the terminal and for CI's own pages. It is empty if no test played a game. */
export function summarise(suite: Suite): SummaryRow[] {
  const tests = gameTests(suite);
  if (tests.length === 0) return [];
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
    { label: 'Played by', lines: played.length > 0 ? [played.join(', ')] : [] },
    { label: 'Spent', lines: [spent(tests.flatMap(allRuns))] },
    listed('Suspicions', (run) => suspectedIn(run).map(findingTitle)),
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

export function spent(runs: Run[]): string {
  const { actions, modelCalls, inputTokens, outputTokens } = totalUsage(runs);
  const split = modelCalls > 0 ? ` (${grouped(inputTokens)} in, ${grouped(outputTokens)} out)` : '';
  return `${counted(actions, 'action')}, ${counted(modelCalls, 'model call')}, ${counted(inputTokens + outputTokens, 'token')}${split}`;
}

function shortened(lines: string[]): string[] {
  return lines.length > MAX_LISTED + 1
    ? [...lines.slice(0, MAX_LISTED), `and ${lines.length - MAX_LISTED} more`]
    : lines;
}
