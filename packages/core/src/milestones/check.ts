import type { MilestoneResult } from '../contract/run.ts';
import { blame } from './blame.ts';
import { isAmount, type Milestones, type Requirements } from './file.ts';
import { matchInOrder } from './match.ts';
import { heldIn, type Trace } from './trace.ts';

export function checkTrace(accepted: Milestones, trace: Trace, file: string): MilestoneResult {
  const hits = accepted.milestones.map(({ when = {} }) => stepsReaching(when, trace));
  const endMatches = trace.completed !== false && heldIn(trace, accepted.end ?? {}).at(-1) === true;
  const result = matchInOrder(file, accepted.milestones, hits, endMatches);
  return result.passed ? result : { ...result, blame: blame(accepted, trace, result, hits) };
}

/** A flag or a place must come about in its turn. An amount may have been gathered earlier. */
function stepsReaching(when: Requirements, trace: Trace): number[] {
  const onlyHeld = Object.values(when).every(isAmount);
  return heldIn(trace, when).flatMap((now, step, held) => (now && (onlyHeld || !held[step - 1]) ? step : []));
}
