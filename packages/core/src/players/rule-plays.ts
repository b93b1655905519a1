import { canonical } from '../lib/hash.ts';
import { revealJson } from '../lib/secrets.ts';
import { replay } from '../replay/replay.ts';
import type { Session } from '../session/session.ts';

/**
 * Replays the lines of play that once broke the rules, since a search may never come that way. It leaves a fresh game.
 * Call it outside the budget of actions, which is the search's.
 */
export async function replayRulePlays<State>(session: Session<State>): Promise<void> {
  const all = session.canReset ? session.rules.results().flatMap(({ stored }) => stored.plays ?? []) : [];
  const byText = new Map(all.map((play) => [`${play.seed} ${play.moves.map((move) => canonical(move))},`, play]));
  const texts = [...byText.keys()];
  const plays = [...byText]
    .flatMap(([text, play]) => (texts.some((other) => other !== text && other.startsWith(text)) ? [] : play))
    .sort((a, b) => a.moves.length - b.moves.length);
  if (plays.length === 0) return;
  const stop = await session.budgets.within(
    { seconds: session.settings.budget.seconds, setting: 'budget' },
    async () => {
      for (const { seed, moves } of revealJson(plays)) {
        await session.reset('route', seed);
        const live = moves.map(({ action, meaning = action, forced }) => ({
          action,
          meaning,
          forced,
          offered: !forced,
        }));
        await replay(session, live, { by: 'route', reason: 'it once broke a rule' });
      }
    },
  );
  if (stop) session.notes.add(`Not all of the rules' plays were replayed: the run ${stop.message}.`);
  await session.reset();
}
