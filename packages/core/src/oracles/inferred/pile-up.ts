import type { Oracle, OracleContext } from '../../contract/oracle.ts';
import { DRAWS } from '../../contract/rendered.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { grouped } from '../../lib/text.ts';
import { isAccepted, suspicion } from './common.ts';

const RESTARTS = 3;
const LONGEST_LOOK_BACK = 300;
const HEAVY_FRAME = { draws: 5000, factor: 20, steps: 3 };

/** Loops, timers, listeners or things on the screen, of which each restart within the game leaves more. */
export const pileUp: Oracle = {
  name: 'pile-up',
  review(steps, context) {
    const counting = steps.filter((step) => step.rendered?.counts && isAccepted(step));
    const restarts = restartsIn(counting, context);
    if (restarts.size === 0) return undefined;
    /** A step and the restarts of its kind before it, the latest first. */
    const seriesTo = (last: Step<unknown>, length: number): Step<unknown>[] => {
      const series: Step<unknown>[] = [];
      const { label } = context.effects(last);
      for (let step = last; step.before && series.length < length; step = step.before) {
        if (last.number - step.number > LONGEST_LOOK_BACK) break;
        if (isAccepted(step) && context.effects(step).label === label) series.push(step);
      }
      return series;
    };
    const countOf = (step: Step<unknown>, name: string): number => step.rendered?.counts[name] ?? 0;
    const grows = (series: Step<unknown>[], name: string): boolean =>
      series.slice(1).every((earlier, index) => countOf(earlier, name) < countOf(series[index] as Step<unknown>, name));
    // A level that is drawn anew has more in it at one time and less at another.
    const alwaysGrows = (label: string, name: string): boolean =>
      !!restarts.get(label)?.every((step) => grows(seriesTo(step, 2), name));
    return (step, report) => {
      const { label } = context.effects(step);
      const series = isAccepted(step) && restarts.has(label) ? seriesTo(step, RESTARTS) : [];
      if (series.length < RESTARTS) return;
      let start = step;
      while (start.before) start = start.before;
      const name = Object.keys(step.rendered?.counts ?? {}).find(
        (name) => grows([...series, start], name) && alwaysGrows(label, name),
      );
      if (!name) return;
      const counts = [start, ...series.toReversed()].map((at) => grouped(countOf(at, name)));
      const violation = {
        title: `${name} pile up with each "${label}"`,
        cause: `pile-up ${label}`,
        expected: `about ${counts[0]}, as in a fresh game, since "${label}" starts it again`,
        observed: `${counts.join(', then ')} ${name}`,
      };
      report(suspicion('slow', violation), { mustRecur: true });
    };
  },
};

/** By label, the uses of each action that puts numbers back, and always leaves them as they were at first. */
function restartsIn(steps: Step<unknown>[], { effects }: OracleContext<unknown>): Map<string, Step<unknown>[]> {
  const uses = new Map<string, Step<unknown>[]>();
  for (const step of steps) uses.get(effects(step).label)?.push(step) ?? uses.set(effects(step).label, [step]);
  const isAsAtFirst = (step: Step<unknown>, { keys }: Change): boolean =>
    valueAt(step.state, keys) === valueAt(step.first, keys);
  const restarts = ([, same]: [string, Step<unknown>[]]): boolean => {
    const putBack = same.flatMap((step) =>
      step.changes.filter((change) => typeof change.after === 'number' && isAsAtFirst(step, change)),
    );
    const kept = [...new Map(putBack.map((change) => [change.path, change])).values()].filter((change) =>
      same.every((step) => isAsAtFirst(step, change)),
    );
    // Selling all the ore also puts one number back, but pays for it.
    const trades = (step: Step<unknown>): boolean =>
      step.changes.some((change) => !isAsAtFirst(step, change) && Number(change.after) - Number(change.before) > 1);
    return kept.length > 1 || (kept.length === 1 && !same.some(trades));
  };
  return new Map([...uses].filter(restarts));
}

/** Frames that go on doing many times the work of those before them. Counted, since a busy machine slows any frame. */
export const heavyFrames: Oracle = {
  name: 'heavy frames',
  watch({ effects }) {
    const lines = new Trail<{ usual: number; heavy: number }>();
    return (step, report) => {
      const draws = step.rendered?.counts[DRAWS];
      if (!draws) return;
      const { usual, heavy } = lines.at(step.before) ?? { usual: draws, heavy: 0 };
      // Another screen or level may well have more on it.
      const isHeavy =
        draws >= HEAVY_FRAME.draws && draws >= usual * HEAVY_FRAME.factor && !(heavy === 0 && isNewScene(step));
      const next = isNewScene(step) && heavy === 0 ? draws : Math.min(usual, draws);
      lines.set(step, isHeavy ? { usual, heavy: heavy + 1 } : { usual: next, heavy: 0 });
      if (!isHeavy || heavy + 1 !== HEAVY_FRAME.steps) return;
      const violation = {
        title: 'frames do far more work than they did',
        expected: `about ${grouped(usual)} ${DRAWS}, as earlier in this game`,
        observed: `${grouped(draws)}, for ${HEAVY_FRAME.steps} steps`,
      };
      report(suspicion('slow', violation), { mustRecur: true });
    };
    function isNewScene(step: Step<unknown>): boolean {
      const { moved, changes, offered, withdrawn } = effects(step);
      return moved || offered.length + withdrawn.length > 0 || changes.some(({ after }) => typeof after === 'string');
    }
  },
};
