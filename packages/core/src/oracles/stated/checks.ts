import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { actionText, type Step, stepsTo } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { oneLine } from '../../lib/text.ts';
import { bucket } from '../../perception/body.ts';
import {
  type CheckComparison,
  checkText,
  comparedPath,
  migratedComparison,
  type StoredCheck,
} from '../../rules/checks.ts';
import type { Session } from '../../session/session.ts';

/** The accepted checks of the first release. Each is judged in the language of rules, where its own moves end. */
export const checkOracle = <State>(session: Session<State>): Oracle<State> => ({
  name: 'accepted checks',
  watch() {
    const { rules, settings } = session;
    const checks = [...rules.checks.keys()].filter(
      (check) => startsAlike(check, settings) && rules.isDocumented(check.rule.sentence),
    );
    if (checks.length === 0) return undefined;
    return (step, report) => {
      for (const check of checks) {
        const from = startOfSpan(session, check, step);
        if (!from || !fitsState(session, check, step, from)) continue;
        const judged = check.expect.map((comparison) => {
          const code = migratedComparison(comparison, perceived(session, comparison, step));
          return { comparison, ...rules.language.compile(code).judge(step, from) };
        });
        const broken = judged.filter(({ outcome }) => outcome === 'broken');
        if (rules.checks.get(check) !== 'broken') rules.checks.set(check, broken.length > 0 ? 'broken' : 'held');
        if (broken.length === 0) continue;
        report({
          kind: 'design',
          status: 'confirmed',
          title: `the game breaks "${oneLine(check.rule.sentence, 120)}"`,
          cause: check.id,
          expected: `${checkText(broken.map(({ comparison }) => comparison))}, by accepted check ${check.id} on ${check.rule.file}`,
          observed: broken
            .map(
              ({ comparison, observed }) =>
                observed || oneLine(JSON.stringify(perceived(session, comparison, step)) ?? 'nothing'),
            )
            .join(', '),
          paths: broken.flatMap(({ paths }) => paths),
        });
      }
    };
  },
});

export function startsAlike(check: StoredCheck, { seed, setup }: Pick<StoredCheck, 'seed' | 'setup'>): boolean {
  return (check.seed ?? seed) === seed && canonical(check.setup) === canonical(setup);
}

/** Undefined unless the game has come to this step by exactly the check's moves. */
function startOfSpan<State>(
  { perception }: Session<State>,
  { moves, over }: StoredCheck,
  to: Step<State>,
): Step<State> | undefined {
  if (to.number !== moves.length || to.fault) return undefined;
  const steps = stepsTo(to);
  const followed = steps.every((step, index) => {
    const { action, meaning = action, refused = false } = moves[index] as StoredCheck['moves'][number];
    const same = canonical(perception.meaning(step.action, step.before ?? step)) === canonical(meaning);
    return same && (step === to || step.rejected === refused);
  });
  return followed ? steps[steps.length - over]?.before : undefined;
}

/** A count may be absent at zero, but a whole branch that is missing means that the state has a new shape. */
function fitsState<State>({ rules }: Session<State>, check: StoredCheck, to: Step<State>, from: Step<State>): boolean {
  const exists = (side: string, path: string): boolean =>
    rules.language.compile(`at(${side}, ${JSON.stringify(path)}) !== undefined`).holds(to, from);
  return check.expect.every(({ path, value }) => {
    const branch = path.replace(/\.?[^.[]*$|\[[^[]*$/, '');
    const other = comparedPath(value);
    return (exists('after', branch) || exists('before', branch)) && (other === undefined || exists('after', other));
  });
}

/** The left side of a comparison, where it is not a value of the state. */
function perceived<State>(
  { perception }: Session<State>,
  { path, value }: CheckComparison,
  step: Step<State>,
): Json | undefined {
  if (path === '$text') return step.text;
  if (path === '$refused') return step.rejected;
  if (path === '$place') return perception.place(step) ?? null;
  if (path === '$offers') {
    const worded = step.actions?.map((action) => {
      const { kind, ...params } = perception.meaning(action, step);
      const isOneWord = Object.keys(params).length === 1 && typeof Object.values(params)[0] === 'string';
      const named = Object.entries(params).map(([name, own]) =>
        actionText({ kind: `${name}=`, own }).replace('= ', '='),
      );
      return isOneWord ? actionText({ kind, ...params }) : [kind, ...named].join(' ');
    });
    return worded?.join(' | ') ?? null;
  }
  const isLevel = value === 'low' || value === 'medium' || value === 'high';
  const vital = isLevel && perception.vitals(step).find((own) => own.path.startsWith(path) || path.endsWith(own.path));
  return vital ? bucket(vital.value, vital.max) : undefined;
}
