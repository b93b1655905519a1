import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import type { Session } from '../../session/session.ts';
import { conditionHolds, parseConditions, resolveConditions } from './condition.ts';
import { actionMeant } from './match.ts';
import type { StandingRule } from './plan.ts';

const MOST_RULES_KEPT = 8;
const USES_IN_A_ROW = 10;

/** The model's standing advice, such as healing when low, which cuts into a plan without another call. */
export class Rules<State> {
  private readonly session: Session<State>;
  /** By action, so that a later rule corrects an earlier one. */
  private readonly rules = new Map<string, StandingRule>();
  private last: { rule: StandingRule; at: Step<State>; uses: number } | undefined;

  constructor(session: Session<State>) {
    this.session = session;
  }

  add(rules: readonly StandingRule[]): void {
    for (const rule of rules) this.rules.set(rule.action, rule);
    for (const oldest of [...this.rules.keys()].slice(0, -MOST_RULES_KEPT)) this.rules.delete(oldest);
  }

  clear(): void {
    this.rules.clear();
  }

  list(): string[] {
    return [...this.rules.values()].map(({ when, action }) => `${action} when ${when}`);
  }

  /** The action of the first rule that applies. A rule that does nothing, or never stops applying, is dropped. */
  apply(step: Step<State>): { action: Action; reason: string } | undefined {
    const { perception } = this.session;
    const last = this.last?.at === step.before ? this.last : undefined;
    if (last && (last.uses >= USES_IN_A_ROW || perception.sameState(step, last.at)))
      this.rules.delete(last.rule.action);
    const span = { from: step.before ?? step, to: step };
    for (const rule of this.rules.values()) {
      const written = parseConditions(rule.when);
      const when = resolveConditions(perception, written, span);
      if (when.length < Math.max(1, written.length) || !when.every((part) => conditionHolds(perception, part, span)))
        continue;
      const action = actionMeant(this.session, rule.action, step);
      if (!action) continue;
      this.last = { rule, at: step, uses: last?.rule === rule ? last.uses + 1 : 1 };
      return { action, reason: `its rule for ${rule.when}` };
    }
    return undefined;
  }
}
