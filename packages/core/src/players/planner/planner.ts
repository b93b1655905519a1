import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import { type Decision, type Policy, stopAt } from '../player.ts';
import { ActionRanker, type RankedAction } from './action-ranker.ts';
import { Pursuit } from './pursuit.ts';
import { REASONS } from './score.ts';
import { type StateNode, StateSearch } from './state-graph.ts';
import { WorldModel } from './world-model.ts';

const WORTH_PURSUING = 0.04;
const URGENT = 1;

/**
 * The player that needs no model. It follows the most valuable candidate on its map; when that stalls it searches
 * exact states, and when a life leads nowhere it returns to a promising one. It learns from every step, whoever took it.
 */
export class Planner<State> implements Policy<State> {
  /** Resolves once the docs are read. */
  readonly ready: Promise<void>;
  /** Stops learning from the session. */
  readonly stop: () => void;
  /** It learns nothing while another player has the game. */
  isPaused = false;
  private readonly session: Session<State>;
  private readonly start: Step<State>;
  private readonly forwardOnly: boolean;
  private readonly random: Random;
  private readonly world: WorldModel<State>;
  private readonly ranker: ActionRanker<State>;
  private readonly graph: StateSearch<State>;
  private readonly pursuit: Pursuit;
  private returningTo: StateNode<State> | undefined;
  private restartAfter: number;
  private lastRestart = 0;
  private phase = { searching: false, left: 0 };
  /** The share of recent steps that reached a state not seen before. */
  private newStates = 0;
  private expanding: StateNode<State> | undefined;

  constructor(
    session: Session<State>,
    goal: Goal<State> | undefined,
    forwardOnly: boolean,
    remembers = session.memory.steers,
  ) {
    this.session = session;
    this.start = session.current;
    this.forwardOnly = forwardOnly || !session.canReset;
    this.random = seededRandom(session.settings.seed + session.usage.actions);
    this.world = new WorldModel(session, goal);
    this.ranker = new ActionRanker(session, this.world, remembers);
    this.graph = new StateSearch(session, this.world);
    this.pursuit = new Pursuit(this.world);
    this.restartAfter = session.settings.agent.stallActions * 8;
    if (goal?.start === session.current) this.world.recall(session.current);
    this.graph.record(session.current, this.world.resume(session.current));
    this.stop = session.onStep((step) => this.learn(step));
    this.ready = this.readDocs(goal);
    // Whoever awaits it still gets the error.
    this.ready.catch(() => {});
  }

  /** Actions since the last sign of progress: a nearer goal, or something not seen before. */
  get sinceProgress(): number {
    return this.world.sinceProgress;
  }

  /** There are few things to do, and nearly every step leads to a new state, as on the way to a quota that is not shown. */
  get isInCorridor(): boolean {
    return this.newStates > 0.9 && this.compactness > 4;
  }

  /** The step that came nearest to the goal. */
  get furthest(): Step<State> {
    return this.graph.furthest();
  }

  /** The actions on offer, best first. Its head is the shortlist. */
  rank(step: Step<State>): Action[] {
    this.catchUp(step);
    return this.rankOptions().map(({ option }) => option.action);
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    await this.ready;
    this.catchUp(step);
    const { graph, world, session } = this;
    const { stallActions, reflection } = session.settings.agent;
    if (world.offered.length === 0) {
      // After a loss in a small game, the best thing is to try the next most promising branch.
      const branch = this.forwardOnly || this.compactness < 0.2 ? undefined : graph.choose(true, this.random)?.node;
      if (!branch) return this.startOver();
      this.expanding = branch;
      return this.returnTo(branch);
    }
    const node = graph.current;
    if (!this.forwardOnly && !node.saved && (await session.checkpoints.mark()))
      Object.assign(node, { step, saved: true });
    const ranked = this.rankOptions();
    const best = ranked[0] as RankedAction;
    if (!reflection) return this.pursue(best);
    const stalledFor = Math.min(world.sinceProgress, world.now - this.lastRestart);
    const underWay = best.distance > 0 && best.worth > 5 * WORTH_PURSUING && !this.phase.searching;
    const urgent =
      (best.value > URGENT || underWay || ('stats' in best.target && best.target.stats.tries === 0)) &&
      world.sinceProgress < 4 * stallActions;
    if (
      !this.forwardOnly &&
      stalledFor > this.restartAfter / (best.worth < WORTH_PURSUING / 2 && this.compactness < 0.2 ? 5 : 1) &&
      !urgent &&
      this.newStates * this.compactness < 0.1
    ) {
      this.restartAfter *= 1.3;
      return this.startOver();
    }
    // Ranked play and state search alternate. Search phases grow longer while there is no progress.
    if (this.expanding === graph.current) return this.search(ranked) ?? this.pursue(best);
    if (world.sinceProgress === 0 && best.worth > WORTH_PURSUING)
      this.phase = { searching: false, left: 2 * stallActions };
    const exhausted = !this.phase.searching && this.compactness > 0.2 && best.worth < WORTH_PURSUING / 4;
    if ((--this.phase.left < 0 && !urgent) || exhausted) {
      const searching = !this.phase.searching;
      this.phase = {
        searching,
        left: searching ? Math.max(stallActions, world.sinceProgress) * this.compactness : 2 * stallActions,
      };
    }
    const mustHeal = best.reason === 'heals' && best.value > URGENT;
    return (this.phase.searching && !mustHeal ? this.search(ranked) : undefined) ?? this.pursue(best);
  }

  /** Above 1 where there are few things to do, as in a puzzle, and a search of exact states can get somewhere. */
  private get compactness(): number {
    return Math.min(5, (20 / this.world.map.actionStats.size) ** 2);
  }

  private rankOptions(): RankedAction[] {
    return this.ranker.rank((option) => this.graph.uses(option), this.pursuit);
  }

  private pursue({ option, target, distance, reason }: RankedAction): Decision<State> {
    this.pursuit.aimAt(target, distance);
    const aim = 'stats' in target ? target.stats.label : target.name;
    return {
      action: option.action,
      by: 'planner',
      reason: distance === 0 ? REASONS[reason] : `on the way to "${aim}": ${REASONS[reason]}`,
    };
  }

  private search(ranked: RankedAction[]): Decision<State> | undefined {
    const { graph } = this;
    this.pursuit.drop();
    const arrived = this.expanding === graph.current && graph.untried(graph.current).length > 0;
    const choice: ReturnType<typeof graph.choose> = arrived
      ? { node: graph.current }
      : graph.choose(!this.forwardOnly, this.random);
    // The walk ended somewhere else, so that node is less reliable as a target.
    if (this.expanding && this.expanding !== graph.current && choice?.node !== this.expanding) this.expanding.misses++;
    this.expanding = choice?.node === graph.current ? undefined : choice?.node;
    if (!choice) return undefined;
    if (choice.node !== graph.current && !choice.first) return this.returnTo(choice.node);
    const untried = graph.untried(graph.current);
    const found = ranked.find(({ option }) =>
      choice.first ? option.stats === choice.first : untried.some(({ stats }) => stats === option.stats),
    );
    if (!found) graph.current.options = [];
    return found && { action: found.option.action, by: 'planner', reason: 'searching for a state not seen yet' };
  }

  private startOver(): Decision<State> {
    const { session, world } = this;
    if (this.forwardOnly || this.start.over || (this.graph.current.step === this.start && world.offered.length === 0))
      return stopAt(session.current);
    this.lastRestart = world.now;
    const node = this.graph.fallback(
      Math.max(this.start.number, Math.min(150, session.budgets.actionsLeft / 6)),
      this.random,
    );
    return node ? this.returnTo(node) : { returnTo: this.start };
  }

  private returnTo(node: StateNode<State>): Decision<State> {
    node.returns++;
    this.pursuit.drop();
    this.returningTo = node;
    return { returnTo: node.step };
  }

  private learn(step: Step<State>): void {
    if (step.by === 'proof' || this.isPaused) return;
    this.catchUp(step.before ?? step);
    if (!step.before) return;
    this.graph.record(step, this.world.learn(step));
    if (step.by !== 'return') this.newStates += (Number(this.graph.isNew) - this.newStates) / 50;
    this.pursuit.review();
  }

  private catchUp(step: Step<State>): void {
    if (this.world.step === step) return;
    // A loaded game is a copy of the step at which it was saved.
    const original = this.returningTo?.step;
    this.graph.record(step, this.world.resume(step, original && original.before === step.before ? original : step));
  }

  private async readDocs(goal: Goal<State> | undefined): Promise<void> {
    const docs = await readDocs(this.session);
    if (docs.length === 0 || !goal) return;
    const { DocIndex } = await import('../../perception/doc-index.ts');
    this.world.relevance.useDocs(new DocIndex(docs), goal.text);
  }
}
