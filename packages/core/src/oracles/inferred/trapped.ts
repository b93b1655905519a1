import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isTally } from '../../perception/english/lexicon.ts';
import { hasEnded } from './frozen.ts';
import { Deeds } from './reading/deed.ts';

const MOST_PLACES = 5000;
const MOST_OPTIONS = 60;
const FEWEST_TRIES = 3;

interface Visits {
  /** It has been left, or the game was won there, or what may be the way out crashed. */
  open: boolean;
  tried: Set<string>;
  tries: number;
  /** Something was done there that changed more than the passing of time and the player's own things. */
  lively: boolean;
}

/** A place with a way in and none out, where nothing happens and the game does not end: a pit, a room with no exits. */
export const trapped: Oracle = {
  name: 'trapped',
  watch(context) {
    const { perception } = context;
    const deeds = Deeds.of(context);
    const places = new Map<string, Visits>();
    /** Moves to a place that had been left before. In a game that only goes forward, the last place is no trap. */
    let returns = 0;
    return (step, report) => {
      const place = step.before && perception.place(step.before);
      if (place === undefined || step.passive || step.unoffered) return;
      const visits = places.get(place) ?? { open: false, tried: new Set(), tries: 0, lively: false };
      if (places.size < MOST_PLACES) places.set(place, visits);
      const { label, moved, changes, entries, words } = deeds.at(step);
      if (moved && places.has(perception.place(step) ?? '')) returns++;
      if (visits.open) return;
      visits.open = moved || step.fault !== undefined || context.reached(step) || (step.over && !isSpent(step));
      visits.tried.add(label);
      visits.tries++;
      const carried = entries.some(({ role }) => role === 'item') && words.length > 0;
      visits.lively ||=
        !carried &&
        changes.some(({ field }) => !deeds.isAmbient(field) && !isTally(field) && !/last|text|message/i.test(field));
      if (visits.open || visits.lively || step.over || visits.tries < FEWEST_TRIES) return;
      const offered = context.offered(step);
      if (offered.length > MOST_OPTIONS || offered.some((action) => !visits.tried.has(perception.label(action, step))))
        return;
      // A menu or a dialogue that cannot be closed is for the `frozen` oracle.
      const isScreen = perception.body(step).paths.some((path) => /screen|view|page/i.test(path));
      if (isScreen || place === perception.place(firstOf(step)) || hasEnded(step)) return;
      report(
        {
          kind: 'stuck',
          status: 'suspected',
          title: `there is no way out of ${place}`,
          cause: `trapped ${place}`,
          expected: 'a way out, or "over" in the observation',
          observed: `all ${offered.length} actions on offer there were tried`,
        },
        { unless: () => visits.open || visits.lively || returns === 0 },
      );
    };

    function isSpent(step: Step<unknown>): boolean {
      return perception.vitals(step).some(({ value }) => value <= 0);
    }
  },
};

function firstOf(last: Step<unknown>): Step<unknown> {
  let step = last;
  while (step.before) step = step.before;
  return step;
}
