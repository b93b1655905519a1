import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord } from '../../lib/paths.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { completes } from './count.ts';
import { Deeds } from './reading/deed.ts';

const ENDING =
  /\b(?:the end|game over|you (?:have )?(?:win|won|lose|lost|die|died|escaped?|are dead)|victory|defeat|congratulations|well done|solved|thanks for playing)\b/i;
const ENDED =
  /^(?:is_?)?(?:won|lost|dead|ended|ending|over|game_?over|finished|done|victory|escaped|solved|completed?|winner|result|outcome)$/i;
const isMode = anyOf('menu dialog dialogue screen mode modal paused busy ui popup');
const MOST_OPTIONS = 40;
const RECENT_CHANGES = 4;
const ENOUGH_VERBS = 3;
const FEWEST_TRIES = 3;

/** The game is not over, and nothing that it offers does anything: a frozen menu, a dialogue with no way out. */
export const frozen: Oracle = {
  name: 'frozen',
  watch(context) {
    const { perception } = context;
    const deeds = Deeds.of(context);
    /** What each action has answered since the state last changed. */
    const idle = new Trail<{ answers: ReadonlyMap<string, string>; tries: number }>();
    /** States that were left after all, once a hidden timer ran out. */
    const thawed = new Set<number>();
    const lively = new Set<string>();

    /** A game may simply have run out of things to do. A frozen one was switched into a mode that it cannot leave. */
    function wasShutIn(last: Step<unknown>): boolean {
      const labels = (step: Step<unknown>): string[] =>
        (step.actions ?? []).map((action) => perception.label(action, step));
      const now = new Set(labels(last));
      let recent = 0;
      for (let step = last; step.before && recent < RECENT_CHANGES; step = step.before) {
        const { changes, gains, losses } = deeds.at(step);
        if (changes.length === 0 && step.actions === step.before.actions) continue;
        if (changes.some(completes)) return false;
        if (!labels(step.before).some((label) => now.has(label))) return now.size > 0 || losses.length === 0;
        const modal = gains.length + losses.length === 0 && changes.some(({ field }) => isMode(field));
        if (recent++ === 0 && modal && lively.size >= ENOUGH_VERBS) return true;
      }
      return false;
    }

    return (step, report) => {
      if (!step.before || step.passive || step.fault || !step.actions || step.actions.length > MOST_OPTIONS) return;
      const { label, verb, changes } = deeds.at(step);
      if (changes.length > 0) lively.add(verb);
      const earlier = idle.at(step.before);
      const sameMenu = step.actions === step.before.actions;
      if (earlier && earlier.tries >= FEWEST_TRIES && (changes.length > 0 || !sameMenu || step.over))
        thawed.add(perception.key(step.before));
      if (step.over) return;
      if (step.actions.length > 0) {
        if (changes.length > 0 || !sameMenu) return;
        // Text that moves on shows a state that we cannot see.
        const fresh = earlier?.answers.has(label) && earlier.answers.get(label) !== step.text;
        const answers = new Map(fresh ? [] : earlier?.answers).set(label, step.text);
        const tries = fresh ? 1 : (earlier?.tries ?? 0) + 1;
        idle.set(step, { answers, tries });
        if (tries < FEWEST_TRIES || step.actions.some((action) => !answers.has(perception.label(action, step)))) return;
      }
      if (!wasShutIn(step) || hasEnded(step)) return;
      const key = perception.key(step);
      const options = step.actions.map((action) => `"${perception.label(action, step)}"`).join(', ');
      report(
        {
          kind: 'stuck',
          status: 'suspected',
          title: options
            ? 'the game is frozen: nothing on offer does anything'
            : 'the game is not over, and offers no action',
          cause: `frozen ${[...new Set(step.actions.map(({ kind }) => kind))].sort()}`,
          expected: 'a way to go on, or "over" in the observation',
          observed: options ? `${options} changed nothing` : `no action after "${label}"`,
        },
        {
          unless: () =>
            thawed.has(key) || perception.vitals(step).some(({ value }) => value <= 0) || context.reached(step),
        },
      );
    };
  },
};

/** Not every game that has ended says `over`. */
export function hasEnded(last: Step<unknown>): boolean {
  const says = (value: unknown, depth: number): boolean =>
    isRecord(value) &&
    Object.entries(value).some(([key, inner]) =>
      isRecord(inner)
        ? depth < 1 && says(inner, depth + 1)
        : (ENDED.test(key) && Boolean(inner)) ||
          (/status|phase|state/i.test(key) && ENDED.test(String(inner))) ||
          (key === 'alive' && !inner),
    );
  for (let step: Step<unknown> | undefined = last; step && last.number - step.number < 30; step = step.before)
    if (ENDING.test(step.text)) return true;
  return says(last.state, 0);
}
