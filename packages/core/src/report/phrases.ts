import type { Finding } from '../proof/finding.ts';
import type { Run } from '../task/run.ts';
import { counted, oneLine } from './text.ts';

// The sentences that the terminal, the diagnosis and the HTML report have in common.

export const confirmedIn = (run: Run): Finding[] => run.findings.filter(({ status }) => status === 'confirmed');

export const suspectedIn = (run: Run): Finding[] => run.findings.filter(({ status }) => status === 'suspected');

export function headline(run: Run): string {
  const goal = `"${oneLine(run.goal, 100)}"`;
  const [bug] = confirmedIn(run);
  if (bug) return findingHeadline(run, bug);
  if (run.error) return `Error in ${goal}: ${oneLine(run.error.message.split('\n')[0] ?? '', 400)} (${run.error.kind})`;
  if (run.verdict === 'stale') return `Stale route in ${goal}: it no longer fits the game`;
  if (run.verdict === 'gave-up')
    return `Gave up on ${goal}: ${oneLine(run.stop?.message ?? 'the goal was not reached')}`;
  return run.completed ? `Completed ${goal} in ${counted(run.route.length, 'step')}` : `No bug in ${goal}`;
}

export function findingHeadline(run: Run, finding: Finding): string {
  return `${finding.status === 'confirmed' ? 'Bug' : 'Suspicion'} in "${oneLine(run.goal, 100)}": ${findingTitle(finding)}`;
}

export function findingTitle({ title, kind, seenAt }: Finding): string {
  return `${oneLine(title)} (${oneLine(kind)}, step ${seenAt})`;
}

export function proofSentence({ proof, seenAt, repro }: Finding): string {
  if (!proof) return 'Seen once; not replayed.';
  const shrunk = repro.length < seenAt ? `; shrunk from ${counted(seenAt, 'step')} to ${repro.length}` : '';
  return `Reproduced ${proof.recurred} of ${counted(proof.attempts, 'time')} from a fresh game${shrunk}.`;
}

/** Who chose the actions, leaving out our own returns and proofs. */
export function playersOf({ actionsBy, model, kind }: Run): string[] {
  const players = [
    actionsBy.script && 'the script',
    actionsBy.route && 'a stored route',
    actionsBy.model && `the model ${oneLine(model ?? '', 60)}`,
    actionsBy.planner && 'the planner',
    kind === 'hunt' && actionsBy.probe && 'the probes',
  ];
  return players.filter((player) => typeof player === 'string');
}

export function playedSentence(run: Run): string {
  const players = playersOf(run);
  const played = players.length > 0 ? `played by ${players.join(' and ')}` : 'nothing was played';
  return `seed ${run.seed}, ${played}, ${counted(run.usage.modelCalls, 'model call')}`;
}

/** Whose fault a verdict is, where it is not the game's. */
export function caveat({ verdict, error, coverage, usage }: Run): string | undefined {
  if (verdict === 'gave-up') {
    const effort = `${counted(coverage.states, 'state')} in ${counted(usage.actions, 'action')}`;
    return `Saw ${effort}. This does not show that the game is broken.`;
  }
  if (verdict === 'stale') return 'No bug was confirmed, but this run may not change the route.';
  return verdict === 'error' && error
    ? `This is not a bug in the game: ${CULPRITS[error.kind] ?? CULPRITS.internal}.`
    : undefined;
}

const CULPRITS: Partial<Record<NonNullable<Run['error']>['kind'], string>> = {
  settings: 'a setting is wrong',
  adapter: 'it could not be started or reached',
  observation: 'its adapter returned something that is not an observation',
  model: 'the model could not be used',
  predicate: "one of the test's own functions is at fault",
  forbidden: 'the test asked for an action that it forbids',
  unsupported: 'its adapter lacks a method that the test needs',
  store: 'a stored file could not be used',
  aborted: 'the run was stopped from outside',
  internal: 'gametask itself failed',
};

export function nextStep({ verdict, stop, model }: Run): string | undefined {
  if (verdict === 'stale') return 'run the test locally or with -u, then review and commit the route';
  if (verdict !== 'gave-up') return undefined;
  const limited = stop && ['actions', 'seconds', 'modelCalls', 'tokens'].includes(stop.reason);
  return `check done, ${limited ? 'raise the limit, ' : ''}${model ? 'or add docs or progress' : 'add progress, or name a model'}`;
}
