import type { Finding } from '../contract/finding.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { now } from '../lib/clock.ts';
import { pathFrom } from '../lib/text-file.ts';
import type { ObservedViolation } from '../session/oracle-runner.ts';
import type { Session } from '../session/session.ts';
import { describeFinding, describeRepro } from './describe.ts';
import { outcomeOf } from './outcome.ts';
import { type Proof, prove } from './prove.ts';
import { violationAt } from './replay.ts';
import type { Repro } from './repro-file.ts';
import { saveRepros } from './saved.ts';
import { scriptedSpec } from './spec.ts';
import type { Triage } from './triage.ts';

/** The end of a finding's repro, and whether every replay showed it. */
interface ReproEnd<State> {
  id: string;
  last: Step<State>;
  recurs: boolean;
}

interface Case {
  finding: Finding;
  repro: Repro;
}

/** All of a run's proofs together get this many times `proof.seconds`. */
const PROOFS_IN_FULL = 3;
/** Suspicions share one `proof.actions` between them, and each has at least this much of it. */
const LEAST_SHARE = 0.1;

/** The findings as they stand, without touching the game. */
export function findingsSoFar<State>(session: Session<State>, triage: Triage): Finding[] {
  return unsettled(session, triage).map(({ violation, step }) =>
    triage.ruled(describeFinding(session, violation, step)),
  );
}

/** Shrinks and replays each finding, and writes its repro, which `film` may take pictures of. The confirmed come first. */
export async function proveFindings<State>(
  session: Session<State>,
  triage: Triage,
  film?: (repros: ReproEnd<State>[]) => Promise<void>,
): Promise<Finding[]> {
  const { actions, seconds } = session.settings.proof;
  const sightings = unsettled(session, triage);
  const end = now() + seconds * 1000 * PROOFS_IN_FULL;
  session.referee.end();
  const cases: Case[] = [];
  const ends: ReproEnd<State>[] = [];
  let onSuspicions = 0;
  for (const sighting of sightings) {
    const causesAt = knownBugs(sighting, cases, triage);
    if (causesAt(sighting.step).length > 0) continue;
    const suspected = sighting.violation.status === 'suspected';
    const began = session.usage.actions;
    const allowance = suspected ? Math.max(actions - onSuspicions, actions * LEAST_SHARE) : actions;
    const proof = await prove(session, sighting, { actions: Math.ceil(allowance), end });
    const { step, count } = proof;
    if (suspected) onSuspicions += session.usage.actions - began;
    const onTheWay = count?.recurred ? stepsTo(step).flatMap(causesAt) : [];
    if (onTheWay.some((cause) => causesAt(step).includes(cause) || leadsTo(cause, sighting.violation))) continue;
    if (sighting.mustRecur && (!count || count.recurred < count.attempts)) continue;
    if (suspected && mayBeLateUpdate(session, sighting.violation, proof)) continue;
    cases.push(caseOf(session, sighting, proof));
    ends.push({ id: sighting.id, last: step, recurs: !!count && count.recurred === count.attempts });
  }
  await film?.(ends);
  for (const { finding, repro, committed } of triage.replayed.values()) {
    if (triage.settles(finding.id) || sightings.some(({ id }) => id === finding.id)) continue;
    if (committed || !session.goal || finding.status === 'suspected') cases.push({ finding, repro });
    else {
      session.notes.add(`Only a repro saved on this machine shows "${finding.title}", so it does not fail the task.`);
      cases.push({ finding: { ...finding, status: 'suspected' }, repro });
    }
  }
  const files = await saveRepros(
    session,
    cases.map(({ repro }) => repro),
  );
  return cases
    .map(({ finding, repro }, index) => ({
      ...triage.ruled(finding),
      reproFile: files[index] && pathFrom(session.settings.root, files[index]),
      spec:
        repro.judged && !repro.outcome && !repro.witness && !repro.rule
          ? scriptedSpec(session, repro, finding.steps)
          : undefined,
    }))
    .sort((a, b) => Number(a.status === 'suspected') - Number(b.status === 'suspected'));
}

/** Shrinks and replays one finding while play goes on. */
export async function proveOne<State>(session: Session<State>, sighting: ObservedViolation<State>): Promise<Case> {
  const { actions, seconds } = session.settings.proof;
  return caseOf(session, sighting, await prove(session, sighting, { actions, end: now() + seconds * 1000 }));
}

/** On a busy machine one seat's update can outlast the wait for it. A state that is wrong only once may be that. */
function mayBeLateUpdate<State>(
  { party, game }: Session<State>,
  { kind }: Violation,
  { count }: Proof<State>,
): boolean {
  const repeatable = party !== undefined && (game.reset ?? 'exact') === 'exact';
  return repeatable && count?.recurred === 0 && ['rule', 'may-change', 'total', 'desync'].includes(kind);
}

function caseOf<State>(session: Session<State>, sighting: ObservedViolation<State>, proof: Proof<State>): Case {
  const { step, count, replays } = proof;
  const reread = sighting.like?.(step);
  const violation = {
    ...sighting.violation,
    ...(typeof reread === 'object' ? reread : violationAt(step, sighting.id)),
    ...(sighting.claim && { claim: sighting.claim }),
    ...(mayBeLateUpdate(session, sighting.violation, proof) && { status: 'suspected' as const }),
    // A shrunk hang was given a shorter deadline than the one that its report should name.
    ...(step.fault?.kind === 'hang' && { observed: sighting.violation.observed }),
  };
  session.rules.keepWayTo(violation, [step, sighting.step]);
  const seen = { seenAt: sighting.step.number, foundAfter: sighting.spent };
  const finding = { ...describeFinding(session, violation, step), ...seen, proof: count };
  const needsMorePlay = session.referee.isReviewed(sighting.violation) && !sighting.witness;
  const oracleJudges = sighting.byOracle && !sighting.like && !needsMorePlay && !sighting.needsGoal;
  // With no paths named, all that the step changed counts, and the goal was reached by some of it.
  const about = sighting.needsGoal ? { ...violation, paths: [] } : violation;
  const outcome = oracleJudges ? undefined : outcomeOf(session.perception, about, step, replays);
  return {
    finding,
    repro: {
      ...describeRepro(session, finding, { step, witness: sighting.witness, outcome, paths: violation.paths }),
      expect: sighting.expect,
    },
  };
}

/**
 * The bugs at a step of which a suspicion may be a mere symptom: those that are confirmed, and those that a person has
 * ruled on. One suspicion never explains another, since the one that was kept could be the false one.
 */
function knownBugs<State>(
  { id, violation, expect, claim }: ObservedViolation<State>,
  cases: readonly Case[],
  triage: Triage,
): (step: Step<State>) => Violation[] {
  // A model has seen the other findings, and was told that its own stands.
  if (violation.status === 'confirmed' || triage.rulingOn(id)?.fail || expect || claim) return () => [];
  const explains = (other: Violation): boolean => {
    const otherId = idOf(other);
    // A slip in the text alone explains nothing else.
    if (otherId === id || (other.kind === 'text' && !other.paths?.length)) return false;
    const decision = triage.rulingOn(otherId)?.decision;
    // A person who has dismissed a finding need not be asked about another reading of it.
    if (decision) return decision === 'accepted' || other.kind === violation.kind;
    return cases.some(({ finding }) => finding.id === otherId && finding.status === 'confirmed');
  };
  return (step) => step.violations.filter(explains);
}

/** What needs another finding on its way is a symptom of it, if that one spoiled what this is about. */
function leadsTo({ kind, paths = [] }: Violation, later: Violation): boolean {
  if (kind === 'text' || kind === 'slow' || kind === 'crash') return false;
  if (kind === 'value' && later.kind === 'effect') return true;
  return kind === 'position' || later.kind === 'stuck' || paths.some((path) => later.paths?.includes(path));
}

function unsettled<State>(session: Session<State>, triage: Triage): ObservedViolation<State>[] {
  const rank = ({ violation }: ObservedViolation<State>): number => Number(violation.status === 'suspected');
  return session.referee
    .standing()
    .filter(({ id }) => !triage.settles(id))
    .sort((a, b) => rank(a) - rank(b) || a.step.number - b.step.number);
}
