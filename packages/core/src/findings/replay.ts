import { idOf, type Violation } from '../contract/oracle.ts';
import type { Step } from '../contract/step.ts';
import { revealJson } from '../lib/secrets.ts';
import { replay } from '../replay/replay.ts';

import type { Move } from '../session/move.ts';
import type { Session } from '../session/session.ts';
import { hasOutcome } from './outcome.ts';
import type { Repro } from './repro-file.ts';

export function violationAt(step: Step<unknown>, id: string): Violation | undefined {
  return step.violations.find((violation) => idOf(violation) === id);
}

/**
 * Plays a repro in a session that was made for it, with the repro's seed and setup.
 * Resolves with its finding if that showed again, at the session's current step.
 */
export async function replayRepro<State>(
  session: Session<State>,
  repro: Repro,
  { onStep, beforeMove }: { onStep?: (step: Step<State>) => void; beforeMove?: () => Promise<void> } = {},
): Promise<Violation | undefined> {
  const { finding, moves, outcome, expect } = revealJson(repro);
  const expected = expect && (await session.rules.open()).compile(expect);
  const found = (step: Step<State>): Violation | undefined => {
    if (!outcome) return violationAt(step, finding.id);
    if (step.number !== moves.length) return undefined;
    // A patch that makes the step wrong in another way is no fix, but a step that is now refused says nothing.
    const verdict = expected && String(step.rejected) === outcome.$refused ? expected.judge(step) : undefined;
    if (verdict?.outcome === 'broken') return { ...finding, observed: verdict.observed || finding.observed };
    return verdict?.outcome !== 'held' && hasOutcome(step, outcome) ? finding : undefined;
  };
  const shows = (step: Step<State>): boolean => found(step) !== undefined;
  // The run that wrote the repro has already ruled out the innocent explanations, from far more play than this.
  session.referee.doubting = false;
  if (repro.rule) await session.rules.adopt([repro.rule]);
  if (repro.witness) {
    await session.reset('proof', repro.witnessSeed);
    await replay(session, liveMoves(repro.witness), { by: 'proof' });
  }
  const stop = onStep && session.onStep(onStep);
  const shown =
    shows(await session.reset('proof')) ||
    (await replay(session, liveMoves(repro.moves), { by: 'proof', until: shows, beforeMove }));
  stop?.();
  return shown ? found(session.current) : undefined;
}

function liveMoves(stored: Repro['moves']): Move[] {
  return revealJson(stored).map(({ action, meaning = action, forced }) => ({ action, meaning, forced }));
}
