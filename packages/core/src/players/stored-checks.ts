import { oneLine } from '../lib/text.ts';
import { startsAlike } from '../oracles/stated/checks.ts';
import { replay } from '../replay/replay.ts';
import type { StoredCheck } from '../rules/checks.ts';
import type { Session } from '../session/session.ts';

/** Plays the moves of a hunt's accepted checks, whose oracle judges them. It leaves a fresh game. */
export async function runStoredChecks<State>(session: Session<State>, title: string): Promise<void> {
  const results = session.rules.checks;
  const checks = [...results.keys()].filter(({ hunt }) => hunt === title);
  // The longest first, since they pass through the shorter ones of the same experiment.
  for (const check of checks.toSorted((a, b) => b.moves.length - a.moves.length)) {
    const obstacle = obstacleTo(session, check);
    if (!obstacle && results.get(check) === 'untested') {
      await session.reset('probe');
      const moves = check.moves.map(({ action, meaning = action }) => ({ action, meaning, offered: true }));
      await replay(session, moves, { by: 'probe', reason: `check ${check.id}` });
    }
    if (results.get(check) !== 'untested') continue;
    const title = `accepted check ${check.id} was not run: ${obstacle ?? 'it no longer fits the game'}`;
    const expected = oneLine(check.rule.sentence);
    session.referee.report({ kind: 'design', status: 'suspected', title, expected }, session.current);
  }
  if (checks.length > 0 && session.canReset) await session.reset();
}

function obstacleTo<State>(session: Session<State>, check: StoredCheck): string | undefined {
  if (!session.canReset) return 'the game cannot be reset';
  if (!startsAlike(check, session.settings)) return 'the hunt has another seed or setup now';
  return session.rules.isDocumented(check.rule.sentence) ? undefined : 'its sentence is no longer in the docs';
}
