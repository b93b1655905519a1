import { type Step, stepsTo } from '../../../contract/step.ts';
import { oneLine } from '../../../lib/text.ts';
import { replay } from '../../../replay/replay.ts';
import type { Session } from '../../../session/session.ts';
import type { Rulebook } from '../testing/rulebook.ts';
import type { StoredCheck } from './check.ts';
import { acceptedFor, type CheckResult, isDocumented, resultAt, startsAlike } from './oracle.ts';

/** Replays a hunt's accepted checks, with no model. Their oracle reports those that are broken, and the rulebook has every result. */
export async function runAcceptedChecks<State>(session: Session<State>, title: string): Promise<Rulebook | undefined> {
  const checks = acceptedFor(session).filter(({ hunt }) => hunt === title);
  if (checks.length === 0) return undefined;
  const { readRulebook } = await import('../testing/rulebook.ts');
  const rulebook = await readRulebook(session);
  // The longest first, since they pass through the shorter ones of the same experiment.
  for (const check of checks.toSorted((a, b) => b.moves.length - a.moves.length)) {
    const obstacle = obstacleTo(session, check);
    const result = obstacle ? undefined : (alreadyPassed(session, check) ?? (await playCheck(session, check)));
    if (result) rulebook.record(check.rule, result.broken.length > 0 ? 'broken' : 'held');
    else {
      const title = `accepted check ${check.id} was not run: ${obstacle ?? 'it no longer fits the game'}`;
      const expected = oneLine(check.rule.sentence);
      session.referee.report({ kind: 'design', status: 'suspected', title, expected }, session.current);
    }
  }
  if (session.canReset) await session.reset();
  return rulebook;
}

export async function playCheck<State>(
  session: Session<State>,
  check: StoredCheck,
): Promise<CheckResult<State> | undefined> {
  await session.reset('probe');
  const moves = check.moves.map(({ action, meaning = action }) => ({ action, meaning, offered: true }));
  await replay(session, moves, { by: 'probe', reason: `check ${check.id}` });
  return resultAt(session.perception, check, session.current);
}

function alreadyPassed<State>(session: Session<State>, check: StoredCheck): CheckResult<State> | undefined {
  const step: Step<State> | undefined = stepsTo(session.current)[check.moves.length - 1];
  return step && resultAt(session.perception, check, step);
}

function obstacleTo<State>(session: Session<State>, check: StoredCheck): string | undefined {
  if (!session.canReset) return 'the game cannot be reset';
  if (!startsAlike(check, session.settings)) return 'the hunt has another seed or setup now';
  return isDocumented(check, session.referee.docs) ? undefined : 'its sentence is no longer in the docs';
}
