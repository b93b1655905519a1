import type { Finding } from '../contract/finding.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { actionsTo, type Step } from '../contract/step.ts';
import { pathFrom } from '../lib/text-file.ts';
import { movesTo, storedMoves } from '../session/move.ts';
import type { Session } from '../session/session.ts';
import { traceOf } from '../session/trace.ts';
import type { StepOutcome } from './outcome.ts';
import { ORACLE_SET, type Repro } from './repro-file.ts';

export function describeFinding<State>(session: Session<State>, violation: Violation, step: Step<State>): Finding {
  return {
    ...violation,
    id: idOf(violation),
    repro: actionsTo(step),
    seed: step.seed === session.settings.seed ? undefined : step.seed,
    steps: traceOf(session, step),
    seenAt: step.number,
  };
}

export function describeRepro<State>(
  session: Session<State>,
  finding: Finding,
  {
    step,
    witness,
    outcome,
    paths,
  }: { step: Step<State>; witness?: Step<State>; outcome?: StepOutcome; paths?: string[] },
): Repro {
  const { game, goal, host, settings } = session;
  const { id, kind, status, title, trigger, expected, observed } = finding;
  return {
    version: 1,
    game: { name: game.name, source: game.source && pathFrom(settings.root, game.source) },
    test: host.test && { file: pathFrom(settings.root, host.test.file), titles: host.test.titles },
    goal: goal?.text,
    seed: step.seed,
    setup: settings.setup,
    finding: { id, kind, status, title, trigger, expected, observed, paths },
    judged: true,
    oracleSet: status === 'suspected' ? ORACLE_SET : undefined,
    outcome,
    rule: session.rules.proposalBehind(finding),
    witnessSeed: witness?.seed === step.seed ? undefined : witness?.seed,
    witness: witness && storedMoves(movesTo(session, witness)),
    moves: storedMoves(movesTo(session, step)),
  };
}
