import type { Oracle } from '../../contract/oracle.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { askRule, askUser } from '../../lib/user-code.ts';
import { triggerOf } from './trigger.ts';

/** One rule over time, as a run follows it. */
export interface Wait<State> {
  name: string;
  holds: (state: State, step: Step<State>) => boolean;
  /** Actions taken since the wait began, at each step where it is open. */
  waited: Trail<number>;
  /** While set, it is told how each wait ends, in place of a report: with the way to make one, if it ran out. */
  onEnd?: (report?: () => void) => void;
}

const OPEN_WAITS = new Trail<Wait<unknown>[]>();

/** The rules that are still waiting at a step. */
export function openWaits<State>(step: Step<State>): Wait<State>[] {
  return (OPEN_WAITS.at(step) ?? []) as Wait<State>[];
}

/** The user's rules over time: once `when` holds, `holds` must within so many accepted actions. */
export const eventually: Oracle = {
  name: 'eventually',
  watch({ settings, perception, reopens }) {
    const rules = Object.entries(settings.eventually ?? {}).map(([name, { when, holds, within }]) => ({
      wait: { name, holds, waited: new Trail<number>() } as Wait<unknown>,
      when,
      within,
      /** The step that began the wait. One that begins again as soon as it has run out keeps it. */
      began: new Trail<Step<unknown>>(),
    }));
    if (rules.length === 0) return undefined;
    return (step, report) => {
      // A game that is opened again may have forgotten, with good right, whatever began a wait.
      if (step.fault || (step.action.kind === RELOAD.kind && !step.rejected && reopens())) return;
      for (const { wait, when, within, began } of rules) {
        const { name, holds, waited } = wait;
        const setting = `eventually "${name}"`;
        const earlier = waited.at(step.before);
        if (earlier === undefined && !(when ? askUser(setting, when, step.state, step) : !step.before)) continue;
        if (askRule(setting, holds, step.state, step)) {
          if (earlier !== undefined) wait.onEnd?.();
          continue;
        }
        const start = began.at(step.before) ?? step;
        began.set(step, start);
        const actions = earlier === undefined ? 0 : earlier + (step.passive || step.rejected ? 0 : 1);
        if (actions < within) {
          waited.set(step, actions);
          OPEN_WAITS.set(step, [...openWaits(step), wait]);
        }
        if (actions < within || step.over) continue;
        const fail = (): void =>
          report(
            {
              kind: 'rule',
              status: 'confirmed',
              title: `"${name}" did not come true within ${within} actions`,
              cause: `eventually ${name}`,
              trigger: triggerOf(perception, start),
              expected: name,
              observed: `still false ${actions} actions later`,
            },
            { delay: within },
          );
        if (wait.onEnd) wait.onEnd(fail);
        else fail();
      }
    };
  },
};
