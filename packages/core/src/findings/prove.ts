import type { Finding } from '../contract/finding.ts';
import type { Action } from '../contract/game.ts';
import { idOf, type Violation } from '../contract/oracle.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { now } from '../lib/clock.ts';
import { isTaskError } from '../lib/errors.ts';
import { canonical } from '../lib/hash.ts';
import { pathFrom } from '../lib/text-file.ts';
import { minimize, type Target } from '../replay/minimize.ts';
import { replay } from '../replay/replay.ts';
import { movesTo } from '../session/move.ts';
import type { ObservedViolation } from '../session/oracle-runner.ts';
import type { Session } from '../session/session.ts';
import { describeFinding, describeRepro } from './describe.ts';
import { violationAt } from './replay.ts';
import type { Repro } from './repro-file.ts';
import { saveRepros } from './saved.ts';
import { scriptedSpec } from './spec.ts';
import { Triage } from './triage.ts';

/** All of a run's proofs together get this many times `proof.seconds`. */
const PROOFS_IN_FULL = 3;
/** A test that is going to pass should not wait long for a slow game's suspicions. */
const SUSPICION_SHARE = 0.25;
/** Suspicions share one `proof.actions` between them, and each has at least this much of it. */
const LEAST_SHARE = 0.1;
const SHORTEST_HANG_MS = 100;
const HANG_MARGIN = 10;

/** The findings as they stand, without touching the game. */
export function findingsSoFar<State>(session: Session<State>): Finding[] {
  const docket = Triage.of(session);
  return unsettled(session).map(({ violation, step }) => docket.ruled(describeFinding(session, violation, step)));
}

/** Replays and shrinks each finding, and writes its repro. The confirmed come first. */
export async function proveFindings<State>(session: Session<State>): Promise<Finding[]> {
  const docket = Triage.of(session);
  const sightings = unsettled(session);
  const end = now() + session.settings.proof.seconds * 1000 * PROOFS_IN_FULL;
  session.referee.end();
  const cases: { finding: Finding; repro: Repro }[] = [];
  const accepted = docket.rulings.filter(({ decision }) => decision === 'accepted').map(({ id }) => id);
  const { actions } = session.settings.proof;
  let onSuspicions = 0;
  for (const sighting of sightings) {
    const known = new Set([...cases.map(({ finding }) => finding.id), ...accepted]);
    // A person who has dismissed a finding need not be asked about another reading of it.
    const explains = (other: Violation): boolean =>
      known.has(idOf(other)) || (other.kind === sighting.violation.kind && docket.settles(idOf(other)));
    const knownAt = (step: Step<State>): Violation[] =>
      sighting.violation.status === 'suspected' && !docket.rulingOn(sighting.id)?.fail
        ? step.violations.filter((other) => idOf(other) !== sighting.id && explains(other) && !isWording(other))
        : [];
    if (knownAt(sighting.step).length > 0) continue;
    const suspected = sighting.violation.status === 'suspected';
    const began = session.usage.actions;
    const allowance = suspected ? Math.max(actions - onSuspicions, actions * LEAST_SHARE) : actions;
    const { step, proof } = await prove(session, sighting, Math.ceil(allowance), end);
    if (suspected) onSuspicions += session.usage.actions - began;
    const onTheWay = proof?.recurred ? stepsTo(step).flatMap(knownAt) : [];
    if (onTheWay.some((cause) => knownAt(step).includes(cause) || leadsTo(cause, sighting.violation))) continue;
    if (sighting.mustRecur && (!proof || proof.recurred < proof.attempts)) continue;
    const reread = sighting.like?.(step);
    // A shrunk hang was given a shorter deadline than the one that its report should name.
    const violation = {
      ...sighting.violation,
      ...(typeof reread === 'object' ? reread : violationAt(step, sighting.id)),
      ...(step.fault?.kind === 'hang' && { observed: sighting.violation.observed }),
    };
    const seen = { seenAt: sighting.step.number, foundAfter: sighting.spent };
    const finding = { ...describeFinding(session, violation, step), ...seen, proof };
    cases.push({ finding, repro: describeRepro(session, finding, { ...sighting, step }) });
  }
  for (const { finding, repro, committed } of docket.replayed.values()) {
    if (docket.settles(finding.id) || sightings.some(({ id }) => id === finding.id)) continue;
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
      ...docket.ruled(finding),
      reproFile: files[index] && pathFrom(session.settings.root, files[index]),
      spec: repro.judged && !repro.witness ? scriptedSpec(session, repro, finding.steps) : undefined,
    }))
    .sort((a, b) => Number(a.status === 'suspected') - Number(b.status === 'suspected'));
}

/** What needs another finding on its way is a symptom of it, if that one spoiled what this is about. */
function leadsTo({ kind, paths = [] }: Violation, later: Violation): boolean {
  if (kind === 'text' || kind === 'slow' || kind === 'crash') return false;
  if (kind === 'value' && later.kind === 'effect') return true;
  return kind === 'position' || later.kind === 'stuck' || paths.some((path) => later.paths?.includes(path));
}

/** A slip in the text alone explains no other finding. */
const isWording = ({ kind, paths }: Violation): boolean => kind === 'text' && !paths?.length;

function unsettled<State>(session: Session<State>): ObservedViolation<State>[] {
  const docket = Triage.of(session);
  // A short count explains the other suspicions of its step, and must not be dropped as their symptom.
  const rank = ({ violation }: ObservedViolation<State>): number =>
    violation.status === 'confirmed' ? 0 : violation.kind === 'count' ? 1 : 2;
  return session.referee
    .standing()
    .filter(({ id }) => !docket.settles(id))
    .sort((a, b) => rank(a) - rank(b) || a.step.number - b.step.number);
}

async function prove<State>(
  session: Session<State>,
  { id, step: seen, byOracle, like, violation }: ObservedViolation<State>,
  actions: number,
  end: number,
): Promise<{ step: Step<State>; proof?: Finding['proof'] }> {
  const { replays } = session.settings.proof;
  const seconds = session.settings.proof.seconds * (violation.status === 'suspected' ? SUSPICION_SHARE : 1);
  if (!(byOracle || like) || !session.canReset || replays === 0) return { step: seen };
  // A shorter line may settle what was in doubt, and must not cast doubt on what was settled.
  const shows = (step: Step<State>): boolean =>
    like
      ? like(step) !== false
      : ['confirmed', violation.status].some((status) => violationAt(step, id)?.status === status);
  const timeout = violation.kind === 'hang' ? shortDeadline(session, seen) : undefined;
  const target: Target<State> = { best: seen, shows, timeout };
  const limited = async (limit: { actions?: number }, work: () => Promise<void>): Promise<void> => {
    const left = Math.min(seconds, (end - now()) / 1000);
    try {
      if (left > 0) await session.budgets.within({ ...limit, seconds: left, setting: 'proof' }, work);
    } catch (error) {
      // The finding was seen, whatever goes wrong now.
      if (!isTaskError(error) || error.kind === 'aborted') throw error;
      session.notes.add(`The proof of "${violation.title}" was cut short: ${error.message}`);
    }
  };
  const recurs = async (last: Step<State>, hurry: typeof timeout): Promise<boolean> => {
    session.budgets.check();
    const moves = movesTo(session, last);
    if (shows(await session.reset('proof'))) return true;
    return await replay(session, moves, { by: 'proof', until: shows, timeout: hurry });
  };
  const recurrence = async (last: Step<State>): Promise<NonNullable<Finding['proof']>> => {
    const proof = { attempts: 0, recurred: 0 };
    await limited({}, async () => {
      while (proof.attempts < replays) {
        // A hang that was shrunk under the short deadline must also outlast the real one.
        const again = await recurs(last, proof.attempts === 0 && last !== seen ? undefined : timeout);
        proof.attempts++;
        proof.recurred += Number(again);
        if (!again && timeout && last !== seen && proof.attempts === 1) return;
      }
    });
    return proof;
  };

  await limited({ actions }, async () => {
    if (seen.number > 1 && (await recurs(seen, timeout))) await minimize(session, target);
  });
  if (!byOracle) return { step: target.best };
  const shrunk = canonical(target.best.action) !== canonical(seen.action) || target.best.number < seen.number;
  let step = shrunk ? target.best : seen;
  let proof = await recurrence(step);
  if (shrunk && proof.attempts > 0 && proof.recurred === 0) [step, proof] = [seen, await recurrence(seen)];
  return { step, proof: proof.attempts > 0 ? proof : undefined };
}

/** Far longer than any answer on the way took, and only for the kind of action that hung. */
function shortDeadline<State>(session: Session<State>, hung: Step<State>): (action: Action) => number | undefined {
  const slowest = stepsTo(hung).reduce((most, { ms, fault }) => (fault ? most : Math.max(most, ms)), 0);
  const ms = Math.min(session.settings.actionTimeout, Math.max(SHORTEST_HANG_MS, slowest * HANG_MARGIN));
  return ({ kind }) => (kind === hung.action.kind ? ms : undefined);
}
