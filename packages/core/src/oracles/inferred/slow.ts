import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Oracle } from '../../contract/oracle.ts';
import { Trail } from '../../contract/trail.ts';
import { hashText } from '../../lib/hash.ts';
import { redact } from '../../lib/secrets.ts';
import { parseStored, writeStored } from '../../lib/stored-file.ts';
import { slug } from '../../lib/text.ts';

const MOST_LABELS = 2000;
const SAMPLES = 5;
/** A whole game must lose this many times `slow.ms`. */
const TASK_MARGIN = 10;
const baselineSchema = z.object({ version: z.literal(1), ms: z.array(z.tuple([z.string(), z.number()])) });

/**
 * An action, or a whole game, far slower than on the run that recorded its baseline. A busy machine raises the bar,
 * and a slow step counts only if every replay is slow there too.
 */
export const slow: Oracle = {
  name: 'slow',
  watch(context) {
    const { settings, game, update } = context;
    const file = join(
      settings.outputDir,
      'timings',
      `${slug(game.name)}-${hashText(game.name).toString(36).slice(0, 4)}.json`,
    );
    const baseline = update === 'all' ? new Map<string, number>() : readBaseline(file);
    const samples = new Map<string, number[]>();
    const totals = new Trail<{ ms: number; usual: number }>();
    context.onEnd(() => {
      if (samples.size === 0) return;
      const slowest = [...samples].map(([label, times]): [string, number] => [label, +Math.max(...times).toFixed(3)]);
      writeBaseline(file, [...new Map([...readBaseline(file), ...slowest])].slice(0, MOST_LABELS));
    });
    return (step, report) => {
      if (!step.before || step.passive || step.fault) return;
      const { label, verb } = context.effects(step);
      const usual = baseline.get(label);
      const earlier = totals.at(step.before) ?? { ms: 0, usual: 0 };
      if (usual === undefined) {
        totals.set(step, earlier);
        const times = samples.get(label) ?? [];
        const room = baseline.size + samples.size < MOST_LABELS;
        if (times.length < SAMPLES && room && !step.rejected && redact(label) === label)
          samples.set(label, [...times, step.ms]);
        return;
      }
      const { factor, ms } = settings.slow;
      const isSlow = (took: number, usually: number, margin: number): boolean =>
        took > usually * factor &&
        took - usually > margin &&
        took > usually * factor * crowding() &&
        took - usually > margin * crowding();
      const suspect = (title: string, cause: string, took: number, usually: number): void =>
        report(
          {
            kind: 'slow',
            status: 'suspected',
            title,
            cause,
            expected: `about ${usually.toFixed(1)} ms, from its baseline`,
            observed: `${Math.round(took)} ms (slow.factor is ${factor})`,
          },
          { mustRecur: true },
        );
      if (isSlow(step.ms, usual, ms)) {
        totals.set(step, earlier);
        suspect(`"${label}" is far slower than it was`, verb, step.ms, usual);
        return;
      }
      const total = { ms: earlier.ms + step.ms, usual: earlier.usual + usual };
      totals.set(step, total);
      if (isSlow(total.ms, total.usual, ms * TASK_MARGIN) && crowding() === 1)
        suspect('the whole game is far slower than it was', 'task', total.ms, total.usual);
    };
  },
};

/** How many processes want each core. */
function crowding(): number {
  return Math.max(1, (loadavg()[0] ?? 0) / availableParallelism());
}

// A baseline only adds suspicions, so one that cannot be read or written is simply recorded again next time.
function readBaseline(file: string): Map<string, number> {
  try {
    return new Map(parseStored(file, baselineSchema)?.ms);
  } catch {
    return new Map();
  }
}

function writeBaseline(file: string, ms: [string, number][]): void {
  try {
    writeStored(file, JSON.stringify({ version: 1, ms }), { fsync: false });
  } catch {}
}
