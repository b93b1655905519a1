import type { Finding } from '../../contract/finding.ts';
import type { Run } from '../../contract/run.ts';
import type { Step } from '../../contract/step.ts';
import { plain } from '../../lib/secrets.ts';
import { withoutOwnFrames } from '../../lib/stack.ts';
import { pathFrom } from '../../lib/text-file.ts';
import type { Session } from '../../session/session.ts';
import { traceOf } from '../../session/trace.ts';
import { Camera } from './camera.ts';
import { slim } from './slim.ts';

export interface Recorder<State> {
  film: Camera<State>['film'];
  /** The last word on a Run, which leaves as plain JSON. */
  complete(run: Run, reached: Step<State> | undefined, scriptEnd?: Step<State>): Run;
}

/** Called before the session's first reset. */
export function startRecording<State>(session: Session<State>): Recorder<State> {
  const camera = new Camera(session);
  let longest: Step<State> | undefined;
  let latest: Step<State> | undefined;
  session.onStep((step) => {
    if (step.by === 'proof' || step.by === 'return') return;
    // Only a runner's report shows a hunt's timeline.
    if (session.host.test && step.number > (longest?.number ?? 0)) longest = step;
    latest = step;
  });
  return {
    film: (repros) => camera.film(repros),
    complete(run, reached, scriptEnd) {
      // Play that came no nearer to its goal, or ended in an error, is shown as far as it went.
      const furthest = reached?.number || run.kind === 'baseline' ? reached : latest;
      const last = scriptEnd ?? (run.kind === 'hunt' ? longest : furthest);
      const trace = last && traceOf(session, last);
      const facts = plain({
        ...run,
        findings: run.findings.map((finding) => ({
          ...finding,
          steps: slim(finding.steps, findingPaths(finding)),
          stack: withoutOwnFrames(finding.stack),
        })),
        error:
          run.error?.kind === 'internal'
            ? run.error
            : run.error && { ...run.error, stack: withoutOwnFrames(run.error.stack) },
        // Milestones are checked against a completed trace, so that one stays whole.
        trace: trace && !run.completed ? slim(trace) : trace,
      });
      // A short secret may also be a word in a path, and these must still lead to their files.
      const folder = pathFrom(session.settings.root, session.reportFolder);
      for (const [index, finding] of facts.findings.entries()) finding.reproFile &&= run.findings[index]?.reproFile;
      if (facts.storedRoute && run.storedRoute) facts.storedRoute.file = run.storedRoute.file;
      if (run.kind === 'script' || (run.kind === 'task' && !run.completed)) stopperFirst(session, facts.findings, run);
      const frames = camera.frames(last);
      return frames.length > 0 ? { ...facts, folder, frames } : { ...facts, folder };
    },
  };
}

/** Reports lead with the first confirmed finding, which should be the one that ended play. */
function stopperFirst<State>({ referee }: Session<State>, findings: Finding[], run: Run): void {
  const rank = ({ id, status, kind }: Finding): number => {
    const { step, violation } = referee.sightings.get(id) ?? {};
    if (status !== 'confirmed') return 4;
    // A logged error is of the same kind as a crash, and is reported after it.
    const isFault = step?.fault?.kind === kind && step.violations.find((other) => other.kind === kind) === violation;
    if (isFault && step.by !== 'probe') return 0;
    if (kind === 'stuck') return 1;
    return isFault && run.stop?.reason === 'fault' ? 2 : 3;
  };
  const ranks = new Map(findings.map((finding, index) => [finding, rank(run.findings[index] as Finding)]));
  findings.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** The paths that a finding is about, and those that its evidence names. */
function findingPaths({ paths = [], observed = '', steps }: Finding): string[] {
  return [
    ...paths,
    ...(steps.at(-1)?.changes ?? []).map(({ path }) => path).filter((path) => observed.includes(`${path} `)),
  ];
}
