import type { Violation } from '../contract/oracle.ts';
import { actionText, type Step } from '../contract/step.ts';
import { canonical, hashText } from '../lib/hash.ts';
import type { Perception } from '../perception/perception.ts';
import { valueNamed } from '../players/model/lookup.ts';

/**
 * What the last step of a repro did, such as `{ "player.gold": "10 -> 15" }`. It judges a finding that no oracle can
 * see in one replay: the finding is still there while the step does the same. The keys are paths in the state,
 * `$refused`, `$text`, `$offers`, `$shown` and `$counts`.
 */
export type StepOutcome = Record<string, string>;

const MOST_OUTCOME_CHANGES = 8;
const LONGEST_OUTCOME_VALUE = 200;

/** The parts of a step that a finding is about, without those that came out differently in one of its `replays`. */
export function outcomeOf<State>(
  perception: Perception<State>,
  { kind, paths = [] }: Violation,
  step: Step<State>,
  replays: readonly Step<State>[],
): StepOutcome {
  const changed = perception.effects(step).changes.map(({ path }) => path);
  const keys = [
    '$refused',
    ...paths,
    ...(paths.length === 0 ? [...changed.slice(0, MOST_OUTCOME_CHANGES), '$offers'] : []),
    ...(paths.length === 0 || kind === 'text' ? ['$text'] : []),
    ...(kind === 'display' ? ['$shown'] : []),
    ...(kind === 'slow' && step.rendered ? ['$counts'] : []),
  ];
  const steady = keys.filter((key) => replays.every((again) => readOutcome(again, key) === readOutcome(step, key)));
  return Object.fromEntries(steady.map((key) => [key, readOutcome(step, key)]));
}

export function hasOutcome(step: Step<unknown>, outcome: StepOutcome): boolean {
  return !step.fault && Object.entries(outcome).every(([key, value]) => readOutcome(step, key) === value);
}

function readOutcome(step: Step<unknown>, key: string): string {
  if (key === '$refused') return String(step.rejected);
  if (key === '$text') return abridged(step.text);
  if (key === '$shown') return abridged(step.rendered?.numbers.map(({ text }) => text).join(', ') ?? '');
  if (key === '$counts') return abridged(canonical(step.rendered?.counts));
  if (key === '$offers') return abridged(step.actions?.map(actionText).join(', ') ?? '');
  const values = [step.previous, step.state].map((state) => valueNamed(state, key));
  return values.map((value) => (value === undefined ? 'nothing' : abridged(canonical(value)))).join(' -> ');
}

/** A digest, not a cut: a text that was cut could end in half a secret. */
function abridged(text: string): string {
  return text.length > LONGEST_OUTCOME_VALUE ? `#${hashText(text).toString(36)}` : text;
}
