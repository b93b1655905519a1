import type { Oracle, OracleContext } from '../../contract/oracle.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { ownChanges, suspicion } from './common.ts';

/** The steps since anything last changed. */
interface Standstill {
  since: Step<unknown>;
  /** What each action has answered. */
  answers: ReadonlyMap<string, string>;
  tries: number;
}

const MAX_OPTIONS = 40;
const FEWEST_TRIES = 3;

/**
 * The game is not over, and an action led to where nothing on offer does anything: a frozen menu, a pit. A game that
 * has merely run out of things to do still offers what it offered before.
 */
export const deadEnd: Oracle = {
  name: 'dead end',
  watch(context) {
    const { perception, effects } = context;
    const standstills = new Trail<Standstill>();
    /** States that were left after all, as when a hidden timer ran out. */
    const left = new Set<number>();
    /** A game that never says `over` may offer nothing because it has ended. */
    let saysOver = false;
    return (step, report) => {
      saysOver ||= step.over;
      const { before, actions } = step;
      if (!before || step.passive || step.fault || step.unoffered || !actions || actions.length > MAX_OPTIONS) return;
      const earlier = standstills.at(before);
      const hasChanged = actions !== before.actions || step.over || ownChanges(context, step).length > 0;
      if (earlier && hasChanged && earlier.tries >= FEWEST_TRIES) left.add(perception.key(earlier.since));
      if (step.over || (hasChanged && actions.length > 0)) return;
      const since = hasChanged ? step : (earlier?.since ?? before);
      if (!hasChanged) {
        const sent = actionText(step.action);
        // Text that moves on shows a state that we cannot see.
        const movesOn = earlier?.answers.has(sent) && earlier.answers.get(sent) !== step.text;
        const answers = new Map(movesOn ? [] : earlier?.answers).set(sent, step.text);
        const tries = movesOn ? 1 : (earlier?.tries ?? 0) + 1;
        standstills.set(step, { since, answers, tries });
        if (tries < FEWEST_TRIES || actions.some((action) => !answers.has(actionText(action)))) return;
      }
      if (!isShutIn(context, since)) return;
      const options = actions.map((action) => `"${perception.label(action, step)}"`).join(', ');
      report(
        suspicion('stuck', {
          title: options
            ? 'the game is frozen: nothing on offer does anything'
            : 'the game is not over, and offers no action',
          cause: `frozen ${[...new Set(actions.map(({ kind }) => kind))].sort()}`,
          expected: 'a way to go on, or "over" in the observation',
          observed: options ? `${options} changed nothing` : `no action after "${effects(step).label}"`,
        }),
        { unless: () => left.has(perception.key(since)) || (!options && !saysOver) },
      );
    };
  },
};

/** The step replaced all that was on offer, and was neither the goal nor the player's death. */
function isShutIn({ effects, perception, reached }: OracleContext<unknown>, step: Step<unknown>): boolean {
  const isNewMenu = step.before?.actions !== undefined && effects(step).offered.length === step.actions?.length;
  return isNewMenu && !reached(step) && perception.vitals(step).every(({ value }) => value > 0);
}
