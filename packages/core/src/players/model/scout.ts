import type { Action } from '../../contract/game.ts';
import { seededRandom } from '../../lib/random.ts';
import type { Investigation } from './investigation.ts';

const SCOUTING = { actions: 200, shareOfBudget: 0.1, seconds: 5 };
const MOST_WEIGHED = 200;

/** Walks about before the first call, so that the model need not guess how later actions are worded, and comes back. */
export async function scout<State>(investigation: Investigation<State>, seconds = SCOUTING.seconds): Promise<void> {
  const { session, catalog } = investigation;
  const { explore = Number.POSITIVE_INFINITY, budget, seed } = session.settings;
  const actions = Math.min(SCOUTING.actions, explore, budget.actions * SCOUTING.shareOfBudget);
  if (!investigation.canGoBack || actions < 1) return;
  const start = session.current;
  const random = seededRandom(seed);
  const kinds = new Map<string, number>();
  await session.checkpoints.mark();
  await session.budgets.within({ actions, seconds, setting: 'explore' }, async () => {
    while (!session.current.fault) {
      const at = session.current;
      const offers = session.offered();
      if (offers.length === 0 && at.number <= start.number) return;
      // What has just been walked up to or picked up is what opens new actions.
      const targets = at.rejected ? [] : Object.values(at.action).slice(1);
      const staleness = (action: Action): number =>
        (catalog.triesOf(action, at) + (kinds.get(action.kind) ?? 0) / 4 + random()) *
        (action.kind !== at.action.kind && Object.values(action).some((value) => targets.includes(value)) ? 0.2 : 1);
      const [best] = offers
        .filter(() => random() < MOST_WEIGHED / offers.length)
        .map((action) => ({ action, staleness: staleness(action) }))
        .sort((a, b) => a.staleness - b.staleness);
      if (!best) await session.checkpoints.returnTo(start);
      else {
        kinds.set(best.action.kind, (kinds.get(best.action.kind) ?? 0) + 1);
        await session.step(best.action, { by: 'probe', reason: 'to learn how actions are worded' });
      }
    }
  });
  await investigation.returnTo(start);
}
