import type { Json } from '../game/contract.ts';
import { isRecord } from '../game/paths.ts';
import type { Session } from '../game/session.ts';
import type { Change } from '../game/snapshot.ts';
import { type Step, stepsTo } from '../game/step.ts';
import { CHARACTERS_A_TOKEN } from '../perception/describe.ts';
import { nameOf } from '../perception/meaning.ts';

const WHOLE_STEPS = 4;
const LOOK_BACK = 400;
const CHANGES_A_LINE = 4;
const LONGEST_TEXT = 300;

/**
 * The run so far, for a prompt: the last steps whole, and older ones as "cause -> effect", with repeats folded and
 * steps that did nothing left out. When the limit bites, the oldest go first.
 */
export function historyOf<State>(session: Session<State>, last: Step<State>, tokenLimit: number): string {
  const { perception, settings } = session;
  const steps = stepsTo(last, Math.max(0, last.number - (settings.agent.runMemory ? LOOK_BACK : 1)));
  const labelOf = (step: Step<State>): string => perception.label(step.action, step.before ?? step);
  const effects = (run: Step<State>[]): string =>
    netChanges(run.flatMap((step) => perception.meaningful(step)).filter(({ path }) => !perception.hidden(path)))
      .slice(0, CHANGES_A_LINE)
      .join(', ');

  const runs: Step<State>[][] = [];
  for (const step of steps.slice(0, -WHOLE_STEPS)) {
    const run = runs.at(-1);
    if (run?.[0] && labelOf(run[0]) === labelOf(step)) run.push(step);
    else runs.push([step]);
  }
  const summaries = runs.flatMap((run) => {
    const [first] = run as [Step<State>];
    const effect = effects(run);
    return effect ? [`${labelOf(first)}${run.length > 1 ? ` x${run.length}` : ''} -> ${effect}`] : [];
  });
  const whole = steps.slice(-WHOLE_STEPS).map((step) => {
    const said = step.text && JSON.stringify(step.text.replace(/\s+/g, ' ').slice(0, LONGEST_TEXT));
    return `${labelOf(step)} -> ${[step.rejected ? 'refused' : effects([step]) || 'no change', said].filter(Boolean).join('; ')}`;
  });

  let room = tokenLimit * CHARACTERS_A_TOKEN;
  const kept: string[] = [];
  for (const line of [...new Set(summaries.reverse())].reverse().concat(whole).reverse()) {
    if (room <= line.length && kept.length > 0) break;
    kept.unshift(line.slice(0, room));
    room -= line.length + 1;
  }
  return kept.join('\n');
}

function netChanges(changes: Change[]): string[] {
  const net = new Map<string, Pick<Change, 'before' | 'after'>>();
  for (const { path, before, after } of changes) net.set(path, { before: (net.get(path) ?? { before }).before, after });
  // Things come and go with every change of place, so values that moved say more.
  const moved = ({ before, after }: Pick<Change, 'before' | 'after'>): number => Number(!isRecord(before ?? after));
  return [...net]
    .filter(([, { before, after }]) => before !== after)
    .sort(([, a], [, b]) => moved(b) - moved(a))
    .map(([path, { before, after }]) => {
      if (after === undefined) return `-${path}`;
      return before === undefined && typeof after !== 'number' ? `+${path}` : `${path}=${brief(after)}`;
    });
}

function brief(value: Json): string {
  return ((isRecord(value) && nameOf(value)) || (typeof value === 'string' ? value : JSON.stringify(value))).slice(
    0,
    60,
  );
}
