import { type Step, stepsTo } from '../contract/step.ts';
import { reachGoal } from '../players/reach.ts';
import { isMeant } from '../replay/identity.ts';
import { labelOf, type RouteStep } from '../replay/route.ts';
import { shortenRoute } from '../replay/shorten.ts';
import type { Attempt } from '../session/attempt.ts';
import { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { editsFor } from './edits.ts';
import { showsWork } from './follower.ts';
import { record } from './record.ts';
import { type Break, walk } from './walk.ts';

const MOST_STRETCHES = 12;
const ACTIONS_A_STRETCH = 300;
/** Where there is no way back, the planner's wandering would spoil the game for a model. */
const ACTIONS_BEFORE_A_MODEL = { forwardOnly: 40, resettable: 400 };

/** Finds a way on from where a route broke: by small edits, then the planner, and only then the model. */
export class Repair<State> {
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly forwardOnly: boolean;
  private steps: readonly RouteStep[];
  /** Undefined once the goal is reached. */
  private broke: Break<State> | undefined;

  constructor(
    session: Session<State>,
    goal: Goal<State>,
    forwardOnly: boolean,
    steps: readonly RouteStep[],
    broke: Break<State>,
  ) {
    this.session = session;
    this.goal = goal;
    this.forwardOnly = forwardOnly;
    this.steps = steps;
    this.broke = broke;
  }

  async run(): Promise<Attempt<State>> {
    const { session, forwardOnly } = this;
    const { budget, model } = session.settings;
    if (this.goal.reached(session.current)) return { completed: true, last: session.current };
    await session.budgets.within({ ...budget, setting: 'budget' }, async () => {
      const share = (part: number): number => Math.ceil(session.budgets.actionsLeft * part);
      if (model.name && forwardOnly) await this.mend(ACTIONS_BEFORE_A_MODEL.forwardOnly, false);
      else await this.mend(share(0.5), false);
      if (model.name) {
        if (!forwardOnly) await this.playOn(Math.min(share(0.5), ACTIONS_BEFORE_A_MODEL.resettable), false);
        await this.mend(share(0.8), true);
      } else if (!forwardOnly) await this.playOn(share(0.5), false);
    });
    if (!this.broke) return { completed: true, last: session.current };
    // What went wrong may lie well before the step that showed it. This has a whole budget, as a first run would.
    if (!forwardOnly) await session.reset();
    return reachGoal(session, this.goal, { forwardOnly });
  }

  /** Mends one broken stretch after another, and follows the old route between them. */
  private async mend(actions: number, useModel: boolean): Promise<void> {
    await this.within(actions, async () => {
      for (let stretch = 0; this.broke && stretch < MOST_STRETCHES; stretch++) {
        const edited = !useModel && !this.forwardOnly && !this.broke.byChance && (await this.edit(this.broke));
        if (!edited && !(await this.bridge(this.broke, useModel))) return;
      }
    });
  }

  private async edit(broke: Break<State>): Promise<boolean> {
    const { session } = this;
    for (const { steps, mustPass } of editsFor(session, this.steps, broke, this.travelTest(broke))) {
      const next = await this.followAfresh(steps);
      if (session.current.fault) return false;
      if (next && next.index <= mustPass) continue;
      [this.steps, this.broke] = [steps, next];
      return true;
    }
    return false;
  }

  /** Plays live until the route's next deed is done, wherever that now is, and takes the route up again from there. */
  private async bridge(broke: Break<State>, useModel: boolean): Promise<boolean> {
    const { session, goal, forwardOnly, steps } = this;
    const from = broke.index === steps.length ? (broke.doubt ?? broke) : broke;
    const isWalk = this.travelTest(broke);
    const ahead = steps.slice(from.index).filter((step) => !step.optional && !step.loose && !isWalk(step));
    // A model may see that the next deed is not needed, or is done another way.
    const deeds = useModel ? ahead : ahead.slice(0, 1);
    const [next] = deeds;
    if (!next) return false;
    const deedAt = (step: Step<State>): RouteStep | undefined =>
      step.number > from.at.number && !step.rejected ? deeds.find((deed) => this.does(deed, step)) : undefined;
    const done = (state: State, step: Step<State>): boolean => deedAt(step) !== undefined || goal.done(state, step);
    // The planner reads the source of `done` for clues, and this one's would mislead it.
    done.toString = () => '';
    const text = useModel ? `${goal.text} (the way that used to work went on with: ${labelOf(next)})` : labelOf(next);
    const stretch = new Goal({ goal: text, done }, goal.start);
    let last: Step<State> | undefined;
    await this.returnTo(from.at);
    await this.within(ACTIONS_A_STRETCH, async () => {
      const attempt = await reachGoal(session, stretch, { forwardOnly, useModel });
      if (attempt.completed) last = attempt.last;
    });
    if (!last) return false;
    const deed = deedAt(last);
    if (!deed || goal.reached(last)) {
      this.broke = undefined;
      return true;
    }
    const rest = steps.slice(steps.indexOf(deed, from.index) + 1);
    if (forwardOnly) {
      this.steps = deed.times ? [{ ...deed, optional: true }, ...rest] : rest;
      this.broke = await this.follow(this.steps);
      return true;
    }
    // Wandering uses up health and time that the rest of the route needs.
    const reached = (step: Step<State>): boolean => deedAt(step) === deed;
    const actions = Math.min(ACTIONS_A_STRETCH, session.budgets.actionsLeft / 3);
    last = await shortenRoute(session, { reached }, last, { actions, keep: from.at.number });
    this.steps = [...record(session, stepsTo(last).slice(0, -1)), deed, ...rest];
    this.broke = await this.followAfresh(this.steps);
    return true;
  }

  private async playOn(actions: number, useModel: boolean): Promise<void> {
    const at = this.broke?.at;
    if (!at || at.over || at.fault) return;
    await this.within(actions, async () => {
      await this.returnTo(at);
      if ((await reachGoal(this.session, this.goal, { forwardOnly: false, useModel })).completed)
        this.broke = undefined;
    });
  }

  private does(deed: RouteStep, step: Step<State>): boolean {
    if (!isMeant(deed, step.action, step.before ?? step)) return false;
    // A game that only prints text refuses nothing, so there only the effect shows that a deed was done.
    return step.actions !== undefined || deed.times !== undefined || showsWork(deed, [step]);
  }

  private travelTest({ at }: Break<State>): (step: RouteStep) => boolean {
    const steps = stepsTo(at).filter(({ rejected }) => !rejected);
    const kinds = (travel: boolean): Set<string> =>
      new Set(
        steps.filter((step) => this.session.perception.effects(step).moved === travel).map(({ action }) => action.kind),
      );
    const [walks, others] = [kinds(true), kinds(false)];
    return (step) => walks.has(step.do.kind) && !others.has(step.do.kind);
  }

  private async followAfresh(steps: readonly RouteStep[]): Promise<Break<State> | undefined> {
    this.session.budgets.check();
    await this.session.reset('route');
    return this.follow(steps);
  }

  private async follow(steps: readonly RouteStep[]): Promise<Break<State> | undefined> {
    const { broke } = await walk(this.session, this.goal, steps, { forwardOnly: this.forwardOnly });
    return this.goal.reached(this.session.current) ? undefined : broke;
  }

  private async returnTo(step: Step<State>): Promise<void> {
    if (!this.forwardOnly) await this.session.checkpoints.returnTo(step);
  }

  private within(actions: number, work: () => Promise<void>): Promise<unknown> {
    return this.session.budgets.within({ actions, setting: 'budget' }, work);
  }
}
