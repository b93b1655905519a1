import { type Step, stepsTo } from '../contract/step.ts';
import { labelOf } from '../routes/route.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { shrink } from './delta-debugging.ts';
import { guesses } from './guesses.ts';
import { type Bounds, type Deed, deedsIn, Trials } from './trials.ts';

export interface ShortenOptions<State> extends Bounds<State> {
  actions: number;
}

const PATIENCE = 12;

/**
 * Finds a shorter way to the goal than the one that ends at `last`, and resolves with the end of the best one.
 * Each way that it accepts has been played from a fresh game.
 */
export async function shorten<State>(
  session: Session<State>,
  goal: Pick<Goal<State>, 'reached'> & Partial<Pick<Goal<State>, 'hints'>>,
  last: Step<State>,
  options: ShortenOptions<State>,
): Promise<Step<State>> {
  const { actions, keep = 0, keepLast = 0 } = options;
  if (last.number - keep < 2 && keepLast === 0) return last;
  const inMiddle = ({ number }: Step<State>): boolean => number <= last.number - keepLast;
  const trials = new Trials(session, goal, last, options);
  let deeds = deedsIn(session, stepsTo(last, keep).filter(inMiddle));
  // Proving that nothing more can go would cost more than all the rest.
  const shouldStop = (): boolean => trials.faulted || trials.fruitless > 2 * deeds.length + PATIENCE;
  const adopt = async (candidate: Deed[], onlyIfBetter = false): Promise<Deed[] | undefined> => {
    const used = shouldStop() ? undefined : await trials.test(candidate);
    if (used && !(onlyIfBetter && trials.fruitless > 0)) deeds = used;
    return used;
  };

  const limit = { actions, seconds: session.settings.routes.shortenSeconds, setting: 'routes' };
  await session.budgets.within(limit, async () => {
    for (const guess of guesses(session, stepsTo(last, keep), goal.hints?.pathsRead(last) ?? [])) {
      if (await adopt(deedsIn(session, guess.filter(inMiddle)))) break;
    }
    // Wandering repeats itself, so whole groups take out the most for the least.
    for (const groupOf of [kindOf, nameOf]) {
      for (const group of repeatedIn(deeds, groupOf)) {
        const without = deeds.filter((deed) => groupOf(deed) !== group || deed === deeds.at(-1));
        if (without.length < deeds.length) await adopt(without);
      }
    }
    // What was done in several places can perhaps be done anywhere.
    for (const kind of repeatedIn(deeds, kindOf)) {
      if (new Set(deeds.filter((deed) => kindOf(deed) === kind).map(({ place }) => place)).size < 2) continue;
      await adopt(
        deeds.map((deed) => (kindOf(deed) === kind ? { ...deed, place: undefined } : deed)),
        true,
      );
    }
    for (const name of repeatedIn(deeds, nameOf)) {
      for (const candidate of inOneGo(deeds, name)) if (await adopt(candidate)) break;
    }
    trials.fruitless = 0;
    await shrink(deeds, adopt, { shouldStop });
  });
  return trials.best;
}

const kindOf = ({ step }: Deed): string => step.do.kind;
const nameOf = ({ step }: Deed): string => labelOf(step);

/** The groups with more than one deed, largest first. */
function repeatedIn(deeds: Deed[], groupOf: (deed: Deed) => string): string[] {
  const sizes = new Map<string, number>();
  for (const deed of deeds) sizes.set(groupOf(deed), (sizes.get(groupOf(deed)) ?? 0) + 1);
  return [...sizes]
    .filter(([, size]) => size > 1)
    .sort(([, one], [, other]) => other - one)
    .map(([group]) => group);
}

/** The list with all deeds of one name done together, at the first one's turn or the last one's. It saves the walks. */
function inOneGo(deeds: Deed[], name: string): Deed[][] {
  const isOne = (deed: Deed): boolean => nameOf(deed) === name;
  const [together, others] = [deeds.filter(isOne), deeds.filter((deed) => !isOne(deed))];
  const turns = [deeds.findIndex(isOne), deeds.findLastIndex(isOne) + 1 - together.length];
  return turns[0] === turns[1] || together.length < 2
    ? []
    : turns.map((turn) => others.toSpliced(turn, 0, ...together));
}
