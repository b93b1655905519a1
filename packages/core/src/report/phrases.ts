import { resolve } from 'node:path';
import type { Finding, KnownFinding } from '../contract/finding.ts';
import { TOGETHER } from '../contract/party.ts';
import type { MilestoneResult, RouteDiffLine, RouteFacts, RouteReport, Run } from '../contract/run.ts';
import { confirmedIn, suspectedIn } from '../contract/run.ts';
import { counted, duration, grouped, money, oneLine, printable, shellWord } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { baselineAdvice, baselineHeadline } from './differences.ts';
import { lineSentences } from './lines.ts';
import { sweepHeadline } from './sweep.ts';

// The sentences that the terminal, the diagnosis and the HTML report have in common.

export function headline(run: Run): string {
  const goal = `"${oneLine(run.goal, 100)}"`;
  const [bug] = confirmedIn(run);
  if (bug) return findingHeadline(run, bug);
  if (run.error) return `Error in ${goal}: ${oneLine(run.error.message.split('\n')[0] ?? '', 400)} (${run.error.kind})`;
  if (run.baseline) return baselineHeadline(run, goal);
  if (run.sweep) return sweepHeadline(run.sweep, goal);
  if (run.verdict === 'stale') return `Stale route in ${goal}: it no longer fits the game`;
  if (run.verdict === 'gave-up')
    return `Gave up on ${goal}: ${oneLine(run.stop?.message ?? 'the goal was not reached')}`;
  return run.completed ? `Completed ${goal} in ${counted(run.route.length, 'step')}` : `No bug in ${goal}`;
}

export function findingHeadline(run: Run, finding: Finding): string {
  return `${finding.status === 'confirmed' ? 'Bug' : 'Suspicion'} in "${oneLine(run.goal, 100)}": ${findingTitle(finding)}`;
}

/** The step is the last of those that are listed with it. */
export function findingTitle({ title, kind, steps, repro }: Finding): string {
  return `${oneLine(title)} (${oneLine(kind)}, step ${steps.at(-1)?.number ?? repro.length})`;
}

export function proofSentence({ proof, seenAt, repro }: Finding): string {
  if (!proof) return 'Seen once; not replayed.';
  const shrunk = repro.length < seenAt ? `; shrunk from ${counted(seenAt, 'step')} to ${repro.length}` : '';
  const isRace = proof.recurred < proof.attempts && repro.some(({ kind }) => kind === TOGETHER);
  const rate = isRace ? ` (a race that shows in ${Math.round((100 * proof.recurred) / proof.attempts)}% of tries)` : '';
  return `Reproduced ${proof.recurred} of ${counted(proof.attempts, 'time')} from a fresh game${rate}${shrunk}.`;
}

/** Who chose the actions, leaving out our own returns and proofs. */
export function playersOf(run: Run): string[] {
  const { actionsBy, model, kind } = run;
  // A route that was only just found is also replayed, to check it.
  const stored = playsOf(run).some(
    ({ storedRoute }) => storedRoute && !['recorded', 'missing'].includes(storedRoute.status),
  );
  const players = [
    actionsBy.script && 'the script',
    stored && 'a stored route',
    actionsBy.model && `the model ${oneLine(model ?? '', 60)}`,
    actionsBy.planner && 'the planner',
    kind === 'baseline' && actionsBy.route && 'a baseline',
    kind === 'hunt' && actionsBy.probe && 'the probes',
  ];
  return players.filter((player) => typeof player === 'string');
}

export function playedSentence(run: Run, seed = run.sweep ? undefined : run.seed): string {
  const players = playersOf(run);
  const played = players.length > 0 ? `played by ${players.join(' and ')}` : 'nothing was played';
  const seeds = seed === undefined ? counted(run.sweep?.plays.length ?? 0, 'play') : `seed ${seed}`;
  return `${seeds}, ${played}, ${counted(run.usage.modelCalls, 'model call')}`;
}

/** Whose fault a verdict is, where it is not the game's. */
export function caveat({ verdict, baseline, error, coverage, usage, actionsBy, sweep }: Run): string | undefined {
  if (!error && sweep?.plays.some(({ won }) => !won))
    return "A lost seed may be the agent's fault, and not the game's.";
  if (verdict === 'gave-up') {
    const effort = `${counted(coverage.states, 'state')} in ${counted(usage.actions - (actionsBy.proof ?? 0), 'action')}`;
    return `Saw ${effort}${actionsBy.probe ? ', probes included' : ''}. This does not show that the game is broken.`;
  }
  if (verdict === 'stale' && !baseline) return 'No bug was confirmed, but this run may not change the route.';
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

export function nextStep(run: Run): string | undefined {
  const { verdict, stop, model, storedRoute, coverage } = run;
  if (verdict === 'stale' && run.baseline) return baselineAdvice(run);
  if (verdict === 'stale')
    return oneLine(storedRoute?.advice ?? 'run with -u, then review and commit the route', 300).replace(/\.$/, '');
  if (verdict !== 'gave-up') return undefined;
  if (coverage.states === 1 && coverage.transitions > 0) return 'no action changed the state: run npx gametask doctor';
  const limited = stop && ['actions', 'seconds', 'modelCalls', 'tokens'].includes(stop.reason);
  return `check done, ${limited ? 'raise the limit, ' : ''}${model ? 'add docs or progress' : 'add progress, name a model'}, or play it into a route`;
}

/** To paste in the current folder, where the tests were run. `file` is from `root`. */
export function replayCommand(file: string, root: string): string {
  return `npx gametask replay ${shellWord(printable(pathFrom(process.cwd(), resolve(root, file))))}`;
}

export function triageCommand(ruling: 'accept' | 'dismiss' | 'reopen', id: string): string {
  return `npx gametask triage ${ruling} ${shellWord(printable(id))}${ruling === 'reopen' ? '' : ' --reason "..."'}`;
}

/** Each goal's route and milestones: a task has one goal, and a script may have several. */
export const playsOf = (run: Run): RouteFacts[] => run.plays ?? [run];

/** The stored routes that broke, whether or not another way was found. */
export function repairsIn(run: Run): RouteReport[] {
  return playsOf(run).flatMap(({ storedRoute }) => (storedRoute?.repair ? [storedRoute] : []));
}

export function routeSentence({ status, saved, repair }: RouteReport): string {
  const kept = saved ? 'saved' : 'not saved';
  if (repair) {
    const outcome = repair.by ? `Repaired by the ${repair.by}, and ${kept}.` : 'No other way was found.';
    return `The route broke: ${oneLine(repair.reason, 300).replace(/[^.!?]$/, '$&.')} ${outcome}`;
  }
  if (status === 'recorded') return `A new route was found, and ${kept}.`;
  if (status === 'missing') return 'There is no stored route.';
  return status === 'hint' ? 'The stored route served as a hint.' : 'The stored route was followed.';
}

export function diffLines(diff: RouteDiffLine[]): string[] {
  return diff.map(({ change, text }) => `${{ same: ' ', removed: '-', added: '+' }[change]} ${oneLine(text, 100)}`);
}

/** What a person should look at even if the test passed. */
export function warningsIn(run: Run): string[] {
  return [
    ...suspectedIn(run).map((finding) => `Suspicion: ${findingTitle(finding)}`),
    ...repairsIn(run).map((route) => [routeSentence(route), ...diffLines(route.repair?.diff ?? [])].join('\n')),
  ];
}

export function milestoneSentence({ milestones, missing, endMatches, blame }: MilestoneResult): string {
  const reached = `Reached ${milestones.length - missing.length} of ${counted(milestones.length, 'milestone')}`;
  const short = missing.length > 0 ? `; missed ${oneLine(missing.join('; '))}` : endMatches ? '' : '; the end differs';
  const fault = blame?.on === 'unknown' ? 'Whose fault is not known' : `The ${blame?.on} is at fault`;
  return `${reached}${short}.${blame ? ` ${fault}: ${oneLine(blame.evidence, 300)}` : ''}`;
}

export const fixedIn = ({ known = [] }: Run): KnownFinding[] =>
  known.filter(({ decision, recurred }) => decision === 'accepted' && !recurred);

export const unfixedIn = ({ known = [] }: Run): KnownFinding[] =>
  known.filter(({ decision, recurred }) => decision === 'accepted' && recurred);

export const knownTitle = ({ title, id, reason }: KnownFinding): string =>
  `${oneLine(title)} (${oneLine(id)}: ${oneLine(reason)})`;

export function knownLines(run: Run): string[] {
  const fixed = fixedIn(run);
  return (run.known ?? []).map((known) =>
    fixed.includes(known)
      ? `Known bug no longer happens: ${oneLine(known.title)} (${known.id}). To close it: ${triageCommand('reopen', known.id)}`
      : known.decision === 'accepted'
        ? `Known bug still happens: ${knownTitle(known)}`
        : `Already dismissed: ${oneLine(known.title)} (${oneLine(known.reason)})`,
  );
}

export function documentedSentence({ documentedRules: rules }: Run): string | undefined {
  const tested = rules?.filter(({ result }) => result !== 'untested').length;
  return rules?.length ? `${tested} of ${counted(rules.length, 'documented rule')} tested` : undefined;
}

const RESULTS = ['broken', 'suspected', 'held', 'untested'] as const;
const MAX_RULES = 300;

/** The sentences of the game's docs that state a rule, worst result first. */
export function documentedRules({ documentedRules: rules = [] }: Run): NonNullable<Run['documentedRules']> {
  return rules.toSorted((a, b) => RESULTS.indexOf(a.result) - RESULTS.indexOf(b.result)).slice(0, MAX_RULES);
}

const SPENT_ON: Record<string, string> = {
  probe: 'looking for bugs',
  return: 'getting back to earlier states',
  proof: 'shrinking and replaying',
};

export function effortLines(run: Run): string[] {
  const { usage, coverage, modelUse } = run;
  const shares = Object.entries(run.actionsBy).map(
    ([player, count]) => `${SPENT_ON[player] ?? player} ${grouped(count)}`,
  );
  const probes = Object.entries(run.probes ?? {}).map(
    ([name, { tries }]) => `${SPENT_ON[name] ?? name} (${grouped(tries)})`,
  );
  const untried = Object.keys(coverage.actionKinds).filter((kind) => coverage.actionKinds[kind] === 0);
  const model = [
    counted(usage.modelCalls, 'model call'),
    counted(usage.inputTokens + usage.outputTokens, 'token'),
    modelUse?.cost !== undefined && `cost ${money(modelUse.cost)}`,
    modelUse?.invalidAnswers && counted(modelUse.invalidAnswers, 'invalid answer'),
    modelUse?.retries && counted(modelUse.retries, 'retry', 'retries'),
  ];
  const lines = [
    `${counted(usage.actions, 'action')} in ${duration(run.ms)}${shares.length > 0 ? ` (${shares.join(', ')})` : ''}`,
    usage.modelCalls > 0 && model.filter(Boolean).join(', '),
    !run.sweep && `${counted(coverage.states, 'state')} and ${counted(coverage.transitions, 'transition')} seen`,
    coverage.places.length > 0 && `Places: ${oneLine(coverage.places.join(', '), 600)}`,
    probes.length > 0 && `Ways of looking for bugs, with their tries: ${probes.join(', ')}`,
    untried.length > 0 && `Offered but never taken: ${oneLine(untried.join(', '), 600)}`,
    documentedSentence(run),
    ...lineSentences(run.lines),
    !!run.rules?.length && `Rules checked: ${oneLine(run.rules.join('; '), 1000)}`,
  ];
  return lines.filter((line) => typeof line === 'string');
}
