import type { Step } from '../../contract/step.ts';
import { now } from '../../lib/clock.ts';
import { oneLine } from '../../lib/text.ts';
import type { Answer } from '../../llm/question.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import { modelOf } from '../../session/model-client.ts';
import type { Session } from '../../session/session.ts';
import type { Planner } from '../planner/planner.ts';
import { PromptDocs } from './briefing.ts';
import { CLICK_AT } from './match.ts';
import { type Plan, planSchema, reflectionSchema, tidyPlan } from './plan.ts';
import { type PlanContext, planPrompt } from './plan-prompt.ts';

// The rest of the time is kept for the planner, so that a slow model cannot cost the task.
const SHARE_OF_TIME = 0.8;

/** Puts a task's questions to the model: for a plan, or for a reflection on a stall. */
export class PlanRequester<State> {
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly planner: Planner<State>;
  private promptDocs: PromptDocs | undefined;
  private deadline: number | undefined;
  private hasSuspected = false;

  constructor(session: Session<State>, goal: Goal<State>, planner: Planner<State>) {
    this.session = session;
    this.goal = goal;
    this.planner = planner;
  }

  async plan(step: Step<State>, news: PlanContext<State>['news']): Promise<Answer<Plan>> {
    return modelOf(this.session).ask({ name: 'plan', schema: planSchema, ...(await this.common(step, news, false)) });
  }

  async reflect(step: Step<State>, news: PlanContext<State>['news']): Promise<Answer<Plan>> {
    const common = await this.common(step, news, true);
    const answer = await modelOf(this.session).ask({ name: 'reflection', schema: reflectionSchema, ...common });
    if (!answer.value) return answer;
    const { thought, bug, confidence } = answer.value;
    this.session.model.analysis = thought || undefined;
    if (bug && confidence >= this.session.settings.model.confidence) this.suspect(bug, thought, step);
    return answer;
  }

  /** Only reported while the goal stays unreached, since reaching it refutes the suspicion. */
  private suspect(bug: string, analysis: string, step: Step<State>): void {
    const { session, goal } = this;
    if (this.hasSuspected) return;
    this.hasSuspected = true;
    const note = `Suspected, for "${oneLine(goal.text, 80)}": ${oneLine(bug)}`;
    const { notes } = session.memory;
    notes.add(note);
    let refuted = false;
    const stop = session.onStep((later) => {
      if (later.by === 'proof' || later.passive || !goal.reached(later)) return;
      refuted = true;
      notes.delete(note);
      stop();
    });
    const title = `the model suspects that "${oneLine(goal.text, 80)}" cannot be finished`;
    const claim = oneLine(`${bug} ${analysis}`, 600);
    session.referee.report({ kind: 'stuck', status: 'suspected', title, claim }, step, { unless: () => refuted });
  }

  private async common(step: Step<State>, news: PlanContext<State>['news'], reflecting: boolean) {
    const { session } = this;
    this.deadline ??= now() + session.budgets.msLeft * SHARE_OF_TIME;
    this.promptDocs ??= new PromptDocs(await readDocs(session));
    const { promptDocs, deadline } = this;
    const ranked = this.planner.rank(step);
    const needsSight = reflecting || ranked.some(({ kind }) => kind === CLICK_AT);
    const screenshot = needsSight && modelOf(session).takesImages ? await session.screenshot() : undefined;
    const situation = { goal: this.goal.text, step, ranked, news, reflecting, screenshot };
    // An invalid answer is put right in the next question, after a move of the planner's.
    return {
      prompt: (room: number) => planPrompt(session, promptDocs, situation, room),
      tidy: tidyPlan,
      takesAStart: true,
      repairs: 0,
      deadline,
    };
  }
}
