import type { Finding } from '@gametask/core/base';
import { aligned, counted, oneLine } from '@gametask/core/base';

/** A finding in a few lines, with what it takes to act on it. */
export function findingText({
  id,
  status,
  title,
  expected,
  observed,
  stack,
  steps,
  proof,
  reproFile,
}: Finding): string {
  const way =
    steps.length > 12 ? ['...', ...steps.slice(-12).map(({ label }) => label)] : steps.map(({ label }) => label);
  const recurs = proof ? `, seen again in ${proof.recurred} of ${counted(proof.attempts, 'replay')}` : '';
  const rows = aligned([
    ['expected', expected && oneLine(expected, 300)],
    ['observed', observed && oneLine(observed, 300)],
    ['at', stack && oneLine(stack.split('\n').slice(1, 3).join(' '), 300)],
    ['repro', `${oneLine(way.join(', '), 400) || 'a fresh game'} (${counted(steps.length, 'step')}${recurs})`],
    ['file', reproFile && oneLine(reproFile, 300)],
  ]);
  return [`${status === 'confirmed' ? 'Bug' : 'Suspicion'} ${id}: ${oneLine(title)}`, ...rows].join('\n  ');
}
