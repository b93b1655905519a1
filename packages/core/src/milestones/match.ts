import type { MilestoneResult } from '../contract/run.ts';
import type { Milestone } from './file.ts';

interface PartialMatch {
  /** The earliest step for the milestones of the current stage, and the latest that one of them has taken. */
  floor: number;
  ceiling: number;
  count: number;
  steps: (number | undefined)[];
}

/**
 * Finds as many milestones as possible in order, given the steps at which each was reached.
 * Other steps may lie between them.
 */
export function matchInOrder(
  file: string,
  milestones: readonly Milestone[],
  hits: readonly (readonly number[])[],
  endMatches: boolean,
): MilestoneResult {
  let readings: PartialMatch[] = [{ floor: 0, ceiling: 0, count: 0, steps: [] }];
  milestones.forEach(({ anyOrder }, index) => {
    // Taking a milestone that came late may cost several after it, so leaving it out is tried as well.
    const next = readings.flatMap(({ ceiling, count, steps, ...reading }): PartialMatch[] => {
      const floor = anyOrder ? reading.floor : ceiling;
      const step = hits[index]?.find((hit) => hit >= floor);
      const without = { floor, ceiling, count, steps: [...steps, undefined] };
      if (step === undefined) return [without];
      return [{ floor, ceiling: Math.max(ceiling, step), count: count + 1, steps: [...steps, step] }, without];
    });
    readings = [];
    for (const reading of next.sort((one, other) => other.count - one.count)) {
      if (!readings.some(({ floor, ceiling }) => floor <= reading.floor && ceiling <= reading.ceiling))
        readings.push(reading);
    }
  });
  const { count, steps } = readings[0] as PartialMatch;
  const missing = milestones.filter((_, index) => steps[index] === undefined).map(({ name }) => name);
  return {
    file,
    passed: missing.length === 0 && endMatches,
    coverage: count / milestones.length,
    milestones: milestones.map(({ name }, index) => ({ name, step: steps[index] })),
    missing,
    endMatches,
  };
}
