import type { Oracle, OracleContext } from '../../../contract/oracle.ts';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { canonical } from '../../../lib/hash.ts';
import { revealJson } from '../../../lib/secrets.ts';
import { oneLine } from '../../../lib/text.ts';
import type { Doc } from '../../../perception/docs.ts';
import type { Perception } from '../../../perception/perception.ts';
import {
  conditionHolds,
  formatCondition,
  observed,
  otherPath,
  type StateCondition,
  type StepSpan,
  statePaths,
} from '../condition.ts';
import { valueNamed } from '../lookup.ts';
import { acceptedFile, readChecks, type StoredCheck } from './check.ts';

export interface CheckResult<State> extends StepSpan<State> {
  broken: StateCondition[];
}

/** A person has accepted each of these checks, so a game that breaks one breaks a stated expectation. */
export const acceptedChecks = <State>(perception: Perception<State>): Oracle<State> => ({
  name: 'accepted checks',
  watch({ game, settings, docs }) {
    const checks = acceptedFor({ game, settings }).filter((check) => startsAlike(check, settings));
    if (checks.length === 0) return undefined;
    return (step, report) => {
      for (const check of checks) {
        const result = resultAt(perception, check, step);
        if (!result?.broken.length || !isDocumented(check, docs())) continue;
        report({
          kind: 'design',
          status: 'confirmed',
          title: `the game breaks "${oneLine(check.rule.sentence, 120)}"`,
          cause: check.id,
          expected: `${result.broken.map(formatCondition).join(' and ')}, by accepted check ${check.id} on ${check.rule.file}`,
          observed: result.broken.map((condition) => observed(perception, condition, result)).join(', '),
          paths: result.broken.flatMap(statePaths),
        });
      }
    };
  },
});

export function acceptedFor<State>({ game, settings }: Pick<OracleContext<State>, 'game' | 'settings'>): StoredCheck[] {
  return revealJson(readChecks(acceptedFile(settings)).filter((check) => check.game === game.name));
}

export function startsAlike(check: StoredCheck, { seed, setup }: Pick<StoredCheck, 'seed' | 'setup'>): boolean {
  return (check.seed ?? seed) === seed && canonical(check.setup) === canonical(setup);
}

/** A rule that has been taken out of the docs is no longer expected. With no docs at hand, it is taken on trust. */
export function isDocumented({ rule }: StoredCheck, docs: readonly Doc[]): boolean {
  const hasRule = ({ text, passages }: Doc): boolean =>
    text.replace(/\s+/g, ' ').includes(rule.sentence) || passages.some((own) => own.text === rule.sentence);
  return docs.length === 0 || docs.some(hasRule);
}

/** Undefined unless the game has come to this step by exactly the check's moves, and still has what it looks at. */
export function resultAt<State>(
  perception: Perception<State>,
  { moves, over, expect }: StoredCheck,
  to: Step<State>,
): CheckResult<State> | undefined {
  if (to.number !== moves.length || to.fault) return undefined;
  const steps = stepsTo(to);
  const followed = steps.every((step, index) => {
    const { action, meaning = action, refused = false } = moves[index] as StoredCheck['moves'][number];
    const same = canonical(perception.meaning(step.action, step.before ?? step)) === canonical(meaning);
    return same && (step === to || step.rejected === refused);
  });
  if (!followed) return undefined;
  const span = { from: steps[steps.length - over]?.before as Step<State>, to };
  // A count may be absent at zero, but a whole branch that is missing means that the state has a new shape.
  const hasMoved = ({ path }: StateCondition): boolean =>
    !path.startsWith('$') &&
    [span.from, to].every(({ state }) => valueNamed(state, path.replace(/\.?[^.[]*$|\[[^[]*$/, '')) === undefined);
  const lacksOther = expect.map(otherPath).some((path) => path && valueNamed(to.state, path) === undefined);
  if (lacksOther || expect.some(hasMoved)) return undefined;
  return { ...span, broken: expect.filter((condition) => !conditionHolds(perception, condition, span)) };
}
