import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import type { Session } from '../../session/session.ts';
import { describeBroken, PlanFollower } from './follow.ts';
import type { Plan } from './plan.ts';
import type { Rules } from './rules.ts';

/** One answer of the model's being carried out, until it ends or meets a surprise. */
export class Turn<State> {
  actions = 0;
  /** Whether any of its actions changed or showed anything. */
  hadEffect = false;
  madeProgress = false;
  readonly thought: string;
  readonly follower: PlanFollower<State>;
  private readonly session: Session<State>;
  private readonly rules: Rules<State>;

  constructor(session: Session<State>, { plan, thought }: Plan, rules: Rules<State>) {
    this.session = session;
    this.follower = new PlanFollower(session, plan);
    this.rules = rules;
    this.thought = oneLine(thought, 800);
  }

  /** The next action, or why the model must be asked again. */
  next(
    step: Step<State>,
  ): { action: Action; reason?: string; byRule?: boolean } | { news: string; isSetback?: boolean } {
    let directive = this.follower.next(step);
    for (; 'outcome' in directive; directive = this.follower.next(step)) {
      const { outcome } = directive;
      if (outcome.broken.length === 0) continue;
      const mismatch = describeBroken(this.session, outcome);
      this.session.model.surprises.push({ step: outcome.to, mismatch });
      return { news: `At the last action you ${mismatch}.` };
    }
    if ('end' in directive) return { news: this.actions > 0 ? 'Your plan is finished.' : 'Your plan took no action.' };
    if ('surprise' in directive) return { news: directive.surprise, isSetback: true };
    const ruled = this.rules.apply(step);
    if (ruled) return { ...ruled, byRule: true };
    this.follower.taking(directive.action);
    return { action: directive.action, reason: (this.actions++ === 0 && oneLine(this.thought)) || undefined };
  }

  /** For the next question, so that the model can keep what still holds. */
  describeRest(): string {
    return this.follower.rest.map(({ action, until }) => (until ? `${action} until ${until}` : action)).join(' | ');
  }
}
