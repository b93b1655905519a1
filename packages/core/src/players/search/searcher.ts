import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import { leaningFor } from '../advice.ts';
import { type Decision, type Policy, stopAt } from '../player.ts';
import { LearntModel, type News } from '../world/learnt-model.ts';
import type { Operator } from '../world/operator.ts';
import type { StepSample } from '../world/sample.ts';
import { LOCATION } from '../world/variables.ts';
import { Appraiser } from './appraiser.ts';
import { Curiosity } from './curiosity.ts';
import { Execution } from './execution.ts';
import { GoalConditions } from './goal-conditions.ts';
import { Interest } from './interest.ts';
import { lessonsOf } from './lessons.ts';
import { CurrentLine } from './line.ts';
import { Lookahead } from './lookahead.ts';
import { Returns } from './returns.ts';
import { Roles } from './roles.ts';

/** Each action earns the lookahead this many states, which keeps the time for a step bounded. */
const EXPANSIONS_A_STEP = 40;
const MOST_EXPANSIONS = 2500;
const MOST_CONSIDERED = 150;
const IDLE_LIMIT = 30;
const FRESH_START_SHARE = 0.25;
const AVOIDED = 1000;
const LATELY = 25;

/** Plays towards a goal by what play has shown: it learns what each action does, and looks ahead in that. */
export class Searcher<State> implements Policy<State> {
  /** The actions since play showed something new. */
  sinceProgress = 0;
  readonly model: LearntModel<State>;

  private readonly session: Session<State>;
  private readonly start: StepSample<State>;
  private readonly forwardOnly: boolean;
  private readonly random: Random;
  private readonly interest = new Interest();
  private readonly goal: GoalConditions<State>;
  private readonly roles: Roles<State>;
  private readonly appraiser: Appraiser<State>;
  private readonly curiosity: Curiosity<State>;
  private readonly returns: Returns<State>;
  private readonly line: CurrentLine<State>;
  private readonly execution: Execution<State>;
  private credit = 300;
  private returningTo: StepSample<State> | undefined;
  /** No action has been taken since the last return. */
  private hasJustReturned = false;

  constructor(session: Session<State>, goal: Goal<State>, start: Step<State>, forwardOnly: boolean, seed: number) {
    this.session = session;
    this.forwardOnly = forwardOnly || !session.canReset;
    this.random = seededRandom(seed);
    this.model = new LearntModel(session, start, (step) => goal.progressAt(step) ?? 0);
    this.start = this.model.current;
    this.goal = new GoalConditions(goal, this.model);
    this.roles = new Roles(this.model, this.goal, this.interest);
    this.appraiser = new Appraiser(this.model, this.roles, this.interest);
    this.curiosity = new Curiosity(this.model, this.roles, this.interest);
    this.returns = new Returns(this.model, this.appraiser, session.checkpoints, this.random);
    this.line = new CurrentLine(this.model, this.appraiser);
    this.execution = new Execution(this.model, this.roles);
    this.interest.add(goal.text, 1);
    this.line.resume();
  }

  async readDocs(goal: string): Promise<void> {
    const docs = await readDocs(this.session);
    if (docs.length === 0) return;
    const { DocIndex } = await import('../../perception/doc-index.ts');
    const passages = new DocIndex(docs).search(goal, 4);
    this.interest.addPassages(passages);
    this.goal.readWords([...passages, ...docs].map(({ text }) => text).join(' '));
  }

  /** The step that came nearest to the goal. */
  get furthest(): Step<State> {
    return (this.returns.best() ?? this.start).step;
  }

  /** What it has learnt that may explain why the goal was not reached. */
  lessons(): string[] {
    const samples = [this.returns.best() ?? this.start, ...this.model.samples];
    const nearest = samples.reduce((best, each) => (this.nearnessOf(each) > this.nearnessOf(best) ? each : best));
    return lessonsOf(this.model, this.goal, nearest);
  }

  /** Whether the last steps that it learnt from brought play nearer to what `done` wants. */
  hasLatelyNeared(): boolean {
    this.refresh();
    const { current, samples } = this.model;
    return this.nearnessOf(current) > this.nearnessOf(samples.at(-LATELY) ?? this.start);
  }

  isNearerThan(other: Step<State>): boolean {
    const [own, theirs] = [this.returns.best(), this.model.sampleAt(other)];
    return own !== undefined && theirs !== undefined && this.goal.unmet(own).length < this.goal.unmet(theirs).length;
  }

  /** Learns from another player's steps, and has its next move leave the line on which that player stalled. */
  takeOver(steps: readonly Step<State>[]): void {
    this.execution.plan = undefined;
    for (const step of steps) this.learn(step, false);
    this.line.idle = this.forwardOnly ? 0 : Infinity;
    this.sinceProgress = 0;
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    const { model, line, execution } = this;
    if (model.current.step !== step) this.jumpTo(step);
    const { menu } = model.current;
    if (menu.size === 0) return this.goBack();
    if (!this.forwardOnly) {
      await this.session.checkpoints.mark();
      const isOver = line.idle > IDLE_LIMIT || (this.goal.isSpoilt(model.current) && this.random() < 0.3);
      if (isOver && !this.hasJustReturned) return this.goBack();
    }
    const preferred = line.idle < IDLE_LIMIT / 2 && [...menu.values()].find((each) => this.leaning(each) === 'prefer');
    if (preferred) return { action: preferred, by: 'planner', reason: 'your advice prefers it' };
    if (!execution.due()) this.plan();
    const steps = execution.plan?.steps ?? [];
    const operator = steps[0]?.operator ?? ([...menu.keys()][Math.floor(this.random() * menu.size)] as Operator);
    const reason = steps.length > 1 ? `on the way to "${steps.at(-1)?.operator.label}"` : 'looking for something new';
    return { action: menu.get(operator) as Action, by: 'planner', reason };
  }

  /** Only its own tries show what curiosity pays, since another player's come with no plan. */
  learn(step: Step<State>, isOwn = true): void {
    const { model, line, execution, curiosity } = this;
    if (!step.before) return;
    if (!isOwn && model.samples.length % 20 === 0) model.refit();
    if (model.current.step !== step.before) this.jumpTo(step.before);
    const parent = model.current;
    const operator = model.operatorOf(step.action);
    const reasons = curiosity.keysFor(operator, parent.values);
    const isFirstHere = !operator.triedIn.has(parent.values[LOCATION] as number);
    const news = model.learn(step, operator);
    const sample = model.current;
    const found = this.worthOf(news);
    const regained = line.extend(sample);

    const [planned, ...later] = execution.plan?.steps ?? [];
    const isTry = planned !== undefined && !planned.outcome;
    if (isOwn && (isTry || isFirstHere || step.rejected)) curiosity.learn(reasons, found);
    if (planned && !isTry && later.length === 0 && sample.values[LOCATION] !== parent.values[LOCATION])
      curiosity.learnVisit(sample.values, found);
    if (step.rejected && operator.works.chance === 0) this.interest.addRefusal(operator, step.text);
    if (sample.menu.size === 0) this.roles.learnEnding(sample);
    const isNewThing = news.facts.some(
      ([{ leaf, isView, isIgnored }]) => leaf?.type === 'count' && !isView && !isIgnored,
    );
    if ((isNewThing && found > 0.4) || (regained > 0.3 && this.goal.isAdvancedBy(sample))) line.forgetVisits();

    this.returns.note(sample);
    this.sinceProgress = found > 0.1 ? 0 : this.sinceProgress + 1;
    line.idle = Math.max(0, line.idle + this.effortOf(sample) - 30 * found - 10 * regained);
    this.credit = Math.min(this.credit + EXPANSIONS_A_STEP, MOST_EXPANSIONS * 3);
    this.hasJustReturned = false;
    execution.follow(sample, found + regained, news.isFirstEffect || news.offers > 0.3);
  }

  private nearnessOf({ values }: StepSample<State>): number {
    return this.appraiser.total(values, (variable, value) => this.appraiser.nearness(variable, value));
  }

  private worthOf({ facts, offers, isFirstEffect }: News): number {
    const novelties = facts.map(([variable, value]) =>
      variable.isIgnored ? 0 : this.appraiser.noveltyOf(variable, value),
    );
    return Math.max(0, ...novelties) + Math.min(0.6, offers * 0.3) + (isFirstEffect ? 0.15 : 0);
  }

  /** How much of the line's patience an action uses: more where the best plan promises next to nothing. */
  private effortOf(sample: StepSample<State>): number {
    const { graph, variables } = this.model;
    // In a small game, a state not seen before is progress enough.
    if (variables.active.length < 25 && graph.nodeOf(sample).edges.size === 0) return 0.2;
    return Math.min(6, Math.max(1, (0.01 * this.line.mood.inquisitiveness) / (this.execution.plan?.rate ?? 1e-9)));
  }

  private leaning(action: Action): 'prefer' | 'avoid' | undefined {
    const { advice } = this.session.game;
    return advice && leaningFor(advice, action, this.model.current.step.state);
  }

  private plan(): void {
    const { model, appraiser, curiosity, goal, line, execution } = this;
    this.refresh();
    const { edges } = model.graph.nodeOf(model.current);
    const reluctance = (operator: Operator): number =>
      (this.leaning(model.current.menu.get(operator) as Action) === 'avoid' ? AVOIDED : 0) +
      this.random() * (0.3 + 0.5 * (edges.get(operator)?.uses ?? 0));
    const fullNearness = goal.isWhole && goal.unmet(model.current).length > 0 ? goal.conditions.length : Infinity;
    const trustIn = (key: string): number => execution.trustIn(key);
    const operators = this.considered();
    const lookahead = new Lookahead({
      model,
      appraiser,
      curiosity,
      line,
      operators,
      fullNearness,
      reluctance,
      trustIn,
    });
    execution.begin(lookahead.search(Math.max(12, Math.min(MOST_EXPANSIONS, this.credit / 2))));
    // A state of many variables takes longer to expand.
    this.credit -= lookahead.expansions * Math.max(1, model.variables.active.length / 80);
  }

  private refresh(): void {
    const { model, goal, roles } = this;
    model.refit();
    if (goal.update(() => this.returns.best() ?? model.current))
      for (const { path } of goal.read) this.interest.add(path, 0.8);
    roles.refresh(this.session.perception.vitals(model.current.step));
  }

  /** In a game of very many actions: those that are known to do something, and the most interesting of the others. */
  private considered(): Operator[] {
    const { operators, current } = this.model;
    if (operators.size <= MOST_CONSIDERED) return [...operators.values()];
    const ranked = [...operators.values()].map((operator) => {
      const promise = (this.interest.inAction(operator) * (current.menu.has(operator) ? 1 : 0.4)) / (1 + operator.uses);
      return { operator, rank: (Number(operator.works.chance > 0) + promise) * (0.5 + this.random()) };
    });
    return ranked
      .sort((a, b) => b.rank - a.rank)
      .slice(0, MOST_CONSIDERED)
      .map(({ operator }) => operator);
  }

  private goBack(): Decision<State> {
    const { session, start, random } = this;
    const { current } = this.model;
    if (this.forwardOnly || (current.step.number === start.step.number && current.menu.size === 0))
      return stopAt(session.current);
    this.refresh();
    this.execution.forgive();
    this.line.changeMood(random);
    const isViable = (sample: StepSample<State>): boolean => sample.menu.size > 0 && !this.goal.isSpoilt(sample);
    const isAfresh = this.hasJustReturned || random() < FRESH_START_SHARE;
    const chosen = isAfresh ? undefined : this.returns.choose(isViable, session.budgets.actionsLeft / 4);
    this.returningTo = chosen && chosen.step.number > start.step.number ? chosen : start;
    this.hasJustReturned = true;
    return { returnTo: this.returningTo.step };
  }

  private jumpTo(step: Step<State>): void {
    const like = this.returningTo?.step.number === step.number ? this.returningTo : undefined;
    this.model.jumpTo(step, like);
    // The step that was played again is the one that the game may now save.
    if (like && like !== this.start) like.step = step;
    this.returningTo = undefined;
    this.execution.plan = undefined;
    this.line.resume();
  }
}
