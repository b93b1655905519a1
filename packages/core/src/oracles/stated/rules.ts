import type { Oracle, Report } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import { ruleName, sentencesOf } from '../../rules/file.ts';
import type { RuleEvent, WatchedRule } from '../../rules/group.ts';
import type { Session } from '../../session/session.ts';
import { changesText } from '../evidence.ts';
import { triggerOf } from './trigger.ts';

/** The rules of the committed file, which fail a test, and those proposed in this run, which raise suspicions. */
export const ruleOracle = <State>(session: Session<State>): Oracle<State> => ({
  name: 'rules',
  watch: () => (step, report) => {
    // A rule that is proposed later is tried on earlier steps, and reports those too.
    session.rules.listener = (rule, at, event) => reportRule(session, rule, at, event, report);
    session.rules.hear(step);
  },
});

function reportRule<State>(
  { perception, settings }: Session<State>,
  rule: WatchedRule<State>,
  at: Step<State>,
  { step, verdict }: RuleEvent<State>,
  report: Report<State>,
): void {
  const { id, stored, standing } = rule;
  const name = ruleName(stored);
  const sentences = oneLine(sentencesOf(stored).join(' '), 300);
  const source = stored.doc ? `"${sentences}" in ${stored.doc}` : `"${sentences}"`;
  if (verdict.outcome === 'error') {
    if (standing === 'proposed') return;
    // One renamed field may put many rules out of action, so they share a finding.
    const title = `the rule "${name}" cannot be judged`;
    const expected = `rule ${id} in ${settings.rulesFile} to give true or false`;
    report({
      kind: 'design',
      status: 'suspected',
      title,
      cause: 'a rule cannot be judged',
      expected,
      observed: verdict.problem,
    });
    return;
  }
  const kinds = { accepted: 'rule', outdated: 'outdated rule', proposed: 'proposed rule' };
  const said = /\btext\b/.test(stored.expect) && step.text ? `the game said "${oneLine(step.text)}"` : '';
  const observed = [step.rejected ? 'refused' : '', verdict.observed, said].filter(Boolean).join('; ');
  report(
    {
      kind: 'design',
      status: standing === 'accepted' ? 'confirmed' : 'suspected',
      title: `the game breaks "${name}"`,
      cause: id,
      trigger: triggerOf(perception, step),
      expected: `${source}, by ${kinds[standing]} ${id}: ${oneLine(stored.expect, 200)}`,
      observed: observed || changesText(perception.meaningful(step)),
      paths: verdict.paths,
    },
    { at },
  );
}
