import { canonical } from '../lib/hash.ts';
import { revealJson } from '../lib/secrets.ts';
import { replay } from '../replay/replay.ts';
import type { Session } from '../session/session.ts';

/** A test's timeout covers the plays and the search, and a hunt with no time left to search is an error. */
const SHARE_OF_TIME = 0.5;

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
  const { budgets, settings } = session;
  const seconds = Math.min(settings.budget.seconds, budgets.msLeft / 1000) * SHARE_OF_TIME;
  const stop = await budgets.within({ seconds, setting: 'budget' }, async () => {
    for (const { seed, moves } of revealJson(plays)) {
      await session.reset('route', seed);
      const live = moves.map(({ action, meaning = action, forced }) => ({ action, meaning, forced, offered: !forced }));
      await replay(session, live, { by: 'route', reason: 'it once broke a rule' });
    }
  });
  if (stop)
    session.notes.add("Not all of the rules' plays were replayed: they may take half of the time (budget.seconds).");
  await session.reset();
}
