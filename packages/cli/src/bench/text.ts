import { counted, duration, grouped, money, oneLine } from '@gametask/core/base';
import type { ModeResult } from '@gametask/world/studio/bench/result';
import type { BenchResult } from '@gametask/world/studio/bench/run';
import type { Agreement } from '@gametask/world/studio/bench/score';
import type { WrittenResult } from '@gametask/world/studio/bench/written';
import { bugsOf, MODE_NAMES, terminalCurves } from './curves.ts';

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function benchText(result: BenchResult): string {
  const player = result.player === 'planner' ? 'the planner, with no model' : oneLine(result.player);
  const { agreement, usage } = result.critic ?? {};
  return [
    `${counted(result.games, 'game')}, ${counted(result.bugs, 'bug')}, ${grouped(result.steps)} steps a game, played by ${player}`,
    ...Object.entries(result.modes).flatMap(([mode, one]) => ['', ...modeLines(mode, one, result.twins)]),
    '',
    ...terminalCurves(result),
    ...(usage ? ['', `${agreementText(agreement)} It made ${counted(usage.modelCalls, 'call')}.`] : []),
  ].join('\n');
}

function modeLines(mode: string, result: ModeResult, twins: number): string[] {
  const { recall, byDifficulty, reports, falseReports, falseFailures, falseSuspicions, criticRecall, cost } = result;
  const row = (label: string, cells: string[]): string =>
    label.padEnd(18) + cells.map((cell) => cell.padStart(7)).join('');
  const spent = [
    counted(cost.actions, 'action'),
    counted(cost.modelCalls, 'model call'),
    cost.modelCalls > 0 && counted(cost.inputTokens + cost.outputTokens, 'token'),
    cost.money !== undefined && money(cost.money),
    duration(cost.seconds * 1000),
  ];
  const onTwins = `${counted(falseFailures, 'false failure')}, ${counted(falseSuspicions, 'false suspicion')}`;
  return [
    row(MODE_NAMES[mode] ?? mode, Object.keys(recall)),
    ...Object.entries({ ...byDifficulty, all: recall }).map(([grade, marks]) =>
      row(`  ${grade} (${bugsOf(result, grade).length})`, Object.values(marks).map(percent)),
    ),
    `  Confirmed       ${percent(result.confirmedRecall)} of the bugs would fail a test; the others found are suspicions`,
    ...(criticRecall === undefined ? [] : [`  By the critic   ${percent(criticRecall)}`]),
    `  False reports   ${falseReports} of ${reports.length}`,
    `  Clean twins     ${twins > 0 ? onTwins : 'none to hunt'}`,
    `  Cost            ${spent.filter(Boolean).join(', ')}`,
  ];
}

function agreementText(agreement: Agreement | undefined): string {
  if (!agreement) return "No report has both an exact score and the critic's.";
  const kappa = agreement.kappa === null ? '' : ` (kappa ${agreement.kappa.toFixed(2)})`;
  return `The critic agreed with the exact score on ${percent(agreement.same)} of ${counted(agreement.reports, 'report')}${kappa}.`;
}

export function writtenText({ bugs, found, falseReports, agreement, reports }: WrittenResult): string {
  const summary = `${counted(reports.length, 'report')}: ${found} of ${counted(bugs, 'bug')} found (${percent(found / bugs)}), ${falseReports} false.`;
  return agreement ? `${summary}\n${agreementText(agreement)}` : summary;
}
