import type { Violation } from '../contract/oracle.ts';
import type { MilestoneResult } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { pathFrom } from '../lib/text-file.ts';
import type { Goal } from '../session/goal.ts';
import { reachedOffRoute } from '../session/oracle-runner.ts';
import type { Session } from '../session/session.ts';
import type { Accepted } from './accepted.ts';
import { checkTrace } from './check.ts';
import { requireMilestones } from './file.ts';
import { traceOfSteps } from './trace.ts';

export function judgeBy<State>(path: string, session: Session<State>, goal: Goal<State>): Accepted<State> {
  const file = pathFrom(session.settings.root, path);
  const accepted = requireMilestones(path, file);
  if (accepted.milestones.some(({ screen }) => screen)) {
    throw new TaskError('settings', `${file} is about screenshots; check a folder of them with toPassMilestones`);
  }
  const check = (last: Step<State>, completed: boolean): MilestoneResult =>
    checkTrace(accepted, { ...traceOfSteps(session, last, goal.start, true), completed }, file);
  return {
    passes: (last) => check(last, true).passed,
    judge({ last, completed }) {
      const result = check(last, completed);
      if (result.passed || !completed) return result;
      const [skipped] = result.missing;
      const title = skipped
        ? `the goal was reached without the milestone "${skipped}"`
        : 'the goal was reached with a different end';
      const expected = `${skipped ?? JSON.stringify(accepted.end)}, from ${file}`;
      const when = accepted.milestones.find(({ name }) => name === skipped)?.when ?? accepted.end ?? {};
      const paths = [...new Set([...Object.keys(when), ...goal.hints.pathsRead(last)])];
      const violation: Violation = { kind: 'milestone', status: 'confirmed', title, expected, paths };
      const like = (step: Step<State>): Violation | false => {
        const again = reachedOffRoute(session, step, goal) ? check(step, true) : undefined;
        return (
          again?.passed === false && again.missing[0] === skipped && { ...violation, observed: again.blame?.evidence }
        );
      };
      session.referee.report({ ...violation, observed: result.blame?.evidence }, last, { like });
      return result;
    },
  };
}
