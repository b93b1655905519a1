import type { MilestoneResult } from '../contract/run.ts';
import { aligned, oneLine } from '../lib/text.ts';

const WHOSE = { game: 'the game', agent: 'the agent', unknown: 'not known' };

export function describeMilestones({
  file,
  passed,
  milestones,
  missing,
  coverage,
  endMatches,
  blame,
}: MilestoneResult): string {
  const reached = `${milestones.length - missing.length} of ${milestones.length} milestones (${Math.floor(coverage * 100)}%)`;
  const rows = aligned(
    milestones.map(({ name, step }) => [step === undefined ? 'missing' : `step ${step}`, oneLine(name)]),
  );
  const facts = aligned([
    ['End', endMatches ? 'matches' : 'does not match'],
    ['Fault', blame && `${WHOSE[blame.on]}: ${oneLine(blame.evidence, 300)}`],
    ['File', oneLine(file, 400)],
  ]);
  const indented = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');
  return [`${passed ? 'Passed' : 'Failed'}: reached ${reached} in order`, indented(rows), indented(facts)].join('\n\n');
}
