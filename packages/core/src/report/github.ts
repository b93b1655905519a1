import { resolve } from 'node:path';
import { clip, counted, printable } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { bullets, code, fenced, headed, paragraphs, prose } from './markdown.ts';
import { warningsIn } from './phrases.ts';
import { reportedTests, type Suite, standingOf, type TestRecord } from './suite.ts';
import type { SummaryRow } from './summary.ts';

// GitHub drops a step's summary that is over 1 MB.
const MAX_FAILURES = 50;
const MAX_MESSAGE = 4000;

export function jobSummary(suite: Suite, rows: SummaryRow[]): string {
  const failed = reportedTests(suite).filter(({ outcome }) => outcome === 'failed');
  const shard = suite.shard ? `, shard ${suite.shard.index} of ${suite.shard.count}` : '';
  return `${paragraphs(
    `## gametask (${suite.runner}${shard})`,
    bullets(rows.flatMap(({ label, lines }) => lines.map((entry) => summaryItem(label, entry)))),
    ...failed.slice(0, MAX_FAILURES).map((test) => {
      const place = code(test.line ? `${test.file}:${test.line}` : test.file);
      return headed(`### ${standingOf(test)}: ${prose(test.titles.join(' > '))}`, place, fenced(failureText(test)));
    }),
    failed.length > MAX_FAILURES && `And ${counted(failed.length - MAX_FAILURES, 'more failure')}.`,
  )}\n`;
}

function summaryItem(label: string, entry: string): string {
  const [line = '', ...diff] = entry.split('\n  ');
  const block = diff.length > 0 ? `\n${fenced(diff.join('\n'), 'diff').replace(/^/gm, '  ')}` : '';
  return `**${label}:** ${prose(line)}${block}`;
}

/** Workflow commands that put each failure, suspicion and repair at its test's line. */
export function annotations(suite: Suite, root: string, workspace: string, withFailures: boolean): string[] {
  return reportedTests(suite).flatMap((test) => {
    const file = pathFrom(workspace, resolve(root, test.file));
    const where = `file=${property(file)},line=${test.line ?? 1},title=${property(test.titles.join(' > '))}`;
    const warnings = test.runs.flatMap(warningsIn);
    return [
      ...(withFailures && test.outcome === 'failed' ? [`::error ${where}::${data(failureText(test))}`] : []),
      ...warnings.map((warning) => `::warning ${where}::${data(warning)}`),
    ];
  });
}

function failureText({ errors }: TestRecord): string {
  return clip(errors.map(({ message }) => message).join('\n\n'), MAX_MESSAGE);
}

const data = (text: string): string => printable(text).replace(/[%\n]/g, encodeURIComponent);

const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
