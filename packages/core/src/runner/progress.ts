import type { Host } from '../contract/host.ts';
import type { Usage } from '../contract/run.ts';
import { actionText, LOOK_AGAIN, OBSERVE, type Step } from '../contract/step.ts';
import { clearTimeout, now, setInterval } from '../lib/clock.ts';
import { redact } from '../lib/secrets.ts';
import { counted, duration, oneLine } from '../lib/text.ts';

const PROGRESS_SECONDS = 10;

const DOING: Record<Step<unknown>['by'], string> = {
  script: 'the script',
  route: 'replaying',
  planner: 'the planner',
  model: 'the model',
  probe: 'probing',
  return: 'going back',
  proof: 'proving',
};

export interface ProgressLine {
  host: Host;
  /** Says how far the work has come, in place of the last step. */
  tell(describe: () => string): void;
  stop(): void;
}

/** Prints a line now and then, on a timer, so that a slow model or a silent game also shows. */
export function showProgress(title: string, host: Host, seconds = PROGRESS_SECONDS): ProgressLine {
  if (seconds === 0) return { host, tell() {}, stop() {} };
  let told: (() => string) | undefined;
  const began = now();
  let latest: [Step<unknown>, Usage] | undefined;
  const timer = setInterval(() => {
    const parts = [duration(now() - began), ...(told ? [told()] : latest ? doing(...latest) : ['starting the game'])];
    process.stderr.write(`  ... ${oneLine(redact(title), 60)}: ${parts.join(', ')}\n`);
  }, seconds * 1000);
  const onStep = (step: Step<unknown>, usage: Usage): void => {
    latest = [step, usage];
    host.onStep?.(step, usage);
  };
  return {
    host: { ...host, onStep },
    tell: (describe) => {
      told = describe;
    },
    stop: () => clearTimeout(timer),
  };
}

function doing(step: Step<unknown>, { actions, modelCalls }: Usage): string[] {
  const label = step.action.kind === OBSERVE ? LOOK_AGAIN : actionText(step.action);
  const last = step.number > 0 ? `${DOING[step.by]}: ${oneLine(redact(label), 50)}` : 'a fresh game';
  return [counted(actions, 'action'), ...(modelCalls > 0 ? [counted(modelCalls, 'model call')] : []), last];
}
