import type { Stop } from '../../contract/run.ts';
import type { Step } from '../../contract/step.ts';
import { now } from '../../lib/clock.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Attempt } from '../../session/attempt.ts';
import type { Goal } from '../../session/goal.ts';
import { modelOf } from '../../session/model-client.ts';
import type { Session } from '../../session/session.ts';
import { requestPlan } from './answer.ts';
import { Investigation } from './investigation.ts';
import { CLICK_AT } from './match.ts';
import type { OperationName } from './operations.ts';
import { PromptDocs } from './prompt-docs.ts';
import { scout } from './scout.ts';
import { taskPrompt } from './task-prompt.ts';

const TASK_OPERATIONS: readonly OperationName[] = ['back', 'reach', 'inspect', 'search', 'screenshot'];
/** The rest is kept for the planner, so that a slow or wasteful model cannot cost the task. */
const MODEL_SHARE = { time: 0.8, actions: 0.6 };
/** Of the actions that are left, what the planner gets before the model is asked again, or before it starts over. */
const PLANNER_SHARE = 0.3;
/** Answers in a row that reached no new state. */
const IDLE_ANSWERS = 3;

/** The model leads. On a stall it reflects, and if that does not help the planner takes over, for a while or for good. */
export async function playWithModel<State>(
  session: Session<State>,
  goal: Goal<State>,
  forwardOnly: boolean,
): Promise<Attempt<State>> {
  const docs = new PromptDocs(await readDocs(session));
  const investigation = await Investigation.open(session, { docs, goal, forwardOnly });
  const task = new ModelTask(investigation, goal);
  try {
    return await task.play();
  } finally {
    task.close();
    investigation.close();
  }
}

class ModelTask<State> {
  readonly close: () => void;
  private readonly investigation: Investigation<State>;
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly start: Step<State>;
  private readonly began = now();
  private readonly lastAction: number;
  private readonly notes: string[] = [];
  private readonly states = new Set<number>();
  /** Since the model last reached a new state. The time is the game's own, without the model's thinking. */
  private quiet = { actions: 0, ms: 0, answers: 0 };
  private hasMoved = false;

  constructor(investigation: Investigation<State>, goal: Goal<State>) {
    const { session } = investigation;
    this.investigation = investigation;
    this.session = session;
    this.goal = goal;
    this.start = session.current;
    this.lastAction = session.usage.actions + session.settings.budget.actions;
    investigation.transcript.showsOffers = false;
    investigation.transcript.numberOf(this.start);
    this.states.add(session.perception.key(this.start));
    this.close = session.onStep((step) => {
      if (step.by !== 'model') return;
      this.hasMoved = true;
      const isNew = this.states.size < this.states.add(session.perception.key(step)).size;
      const { actions, ms, answers } = this.quiet;
      this.quiet = isNew ? { actions: 0, ms: 0, answers: 0 } : { actions: actions + 1, ms: ms + step.ms, answers };
    });
  }

  async play(): Promise<Attempt<State>> {
    const { session, investigation } = this;
    const { agent, budget } = session.settings;
    await scout(investigation);
    for (let losses = 1; ; losses++) {
      let cause = '';
      const actions = this.actionsLeft - budget.actions * (1 - MODEL_SHARE.actions) * Number(budget.actions >= 200);
      const limit = { actions, seconds: this.secondsLeft - budget.seconds * (1 - MODEL_SHARE.time), setting: 'budget' };
      const spent = await session.budgets.within(limit, async () => {
        cause = await this.lead(losses > 1);
      });
      if (investigation.isDone) return { completed: true, last: session.current };
      const forGood = !!spent || !this.hasMoved || !agent.reflection || losses >= agent.escalations;
      const when = `${forGood ? 'for good ' : ''}after ${counted(session.usage.actions, 'action')}`;
      const why = spent?.reason === 'actions' ? 'it spent its share of the actions' : (spent?.message ?? cause);
      session.model.leadLost++;
      session.notes.add(`model: the planner took over ${when}: ${oneLine(why)}`);
      const from = session.current;
      const mayStartOver = investigation.canGoBack && this.hasMoved;
      const attempt = await this.plan(forGood && !mayStartOver ? 1 : PLANNER_SHARE);
      if (attempt.completed || (forGood && !mayStartOver) || this.actionsLeft <= attempt.last.number) return attempt;
      if (investigation.canGoBack) await investigation.returnTo(forGood ? this.start : attempt.last);
      // A poor model may have left a position from which there is no way to the goal.
      if (forGood) return this.plan(1);
      investigation.say('Your plans led nowhere, and a search since then has stalled too:');
      investigation.showWayFrom(from);
    }
  }

  /** Asks and plays until the goal is reached, or else says why the model lost the lead. */
  private async lead(startsStalled: boolean): Promise<string> {
    const { session, investigation, goal, notes } = this;
    const { agent } = session.settings;
    const client = modelOf(session);
    for (let reflecting = startsStalled; !investigation.isDone; ) {
      session.budgets.check();
      if (session.offered().length === 0 && !investigation.canGoBack) return 'the game has ended';
      const needsSight = reflecting || session.offered().some(({ kind }) => kind === CLICK_AT);
      const png = needsSight && client.takesImages ? await session.screenshot() : undefined;
      if (png) investigation.images.push(png);
      // A call that is made anyway judges them, so that none is needed for that after play.
      const isJudging = session.settings.explore !== 0 && session.model.surprises.length > 0;
      const situation = {
        isJudging,
        goal,
        notes,
        reflecting,
        callsLeft: client.meter.callsLeft,
        actionsLeft: Math.floor(session.budgets.actionsLeft),
      };
      const answer = await requestPlan(session, {
        name: reflecting ? 'reflection' : 'plan',
        operations: reflecting || isJudging ? [...TASK_OPERATIONS, 'report'] : TASK_OPERATIONS,
        prompt: (room) => taskPrompt(investigation, situation, room),
      });
      investigation.images.length = 0;
      if (isJudging) session.model.surprises.length = 0;
      if (answer.notes) notes.push(oneLine(answer.notes, 2000));
      if (reflecting) session.model.analysis = answer.notes || undefined;
      // Of steps that it has seen, it needs only where they ended, and what they said that the state does not hold.
      const { transcript } = investigation;
      const isKept = (line: Step<State> | string): boolean =>
        typeof line === 'string' || line === session.current || (line.changes.length === 0 && !line.rejected);
      transcript.lines = transcript.lines.filter(isKept);
      for (const problem of answer.problems) investigation.say(problem);
      const known = this.states.size;
      this.quiet.answers++;
      await investigation.run(answer.plan);
      if (reflecting && this.states.size === known) return 'it made no progress';
      const { actions, ms, answers } = this.quiet;
      reflecting = actions >= agent.stallActions || ms >= agent.stallSeconds * 1000 || answers >= IDLE_ANSWERS;
      if (reflecting && !this.hasMoved) return 'its answers named no action that was on offer';
      if (reflecting && !agent.reflection) return 'it made no progress';
    }
    return '';
  }

  private async plan(share: number): Promise<Attempt<State>> {
    const { budget } = this.session.settings;
    const attempt = await this.investigation.plan(this.goal, Math.ceil(this.actionsLeft * share), this.secondsLeft);
    const reason = attempt.stop?.reason;
    if (reason !== 'actions' && reason !== 'seconds') return attempt;
    const stop: Stop = { reason, message: `spent all ${budget[reason]} ${reason} (budget.${reason})` };
    return { ...attempt, stop };
  }

  private get actionsLeft(): number {
    return Math.max(0, this.lastAction - this.session.usage.actions);
  }

  private get secondsLeft(): number {
    return this.session.settings.budget.seconds - (now() - this.began) / 1000;
  }
}
