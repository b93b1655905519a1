import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import { Memory } from '../../session/memory.ts';
import type { Session } from '../../session/session.ts';
import type { Move, Player } from '../player.ts';
import { ActionRanker, type RankedAction } from './action-ranker.ts';
import { Archive, type Cell } from './archive.ts';
import { Pursuit } from './pursuit.ts';
import { WorldModel } from './world-model.ts';

const WORTH_PURSUING = 0.04;
const URGENT = 1;

/**
 * The player that needs no model. It follows the most valuable prospect on its map; when that stalls it searches
 * exact states, and when a life leads nowhere it returns to a promising one. It learns from every step, whoever took it.
 */
export class Planner<State> implements Player<State> {
  /** Resolves once the docs are read. */
  readonly ready: Promise<void>;
  /** Stops learning from the session. */
  readonly stop: () => void;
  private readonly session: Session<State>;
  private readonly start: Step<State>;
  private readonly forwardOnly: boolean;
  private readonly random: Random;
  private readonly experience: WorldModel<State>;
  private readonly appraisal: ActionRanker<State>;
  private readonly archive: Archive<State>;
  private readonly pursuit: Pursuit;
  private returningTo: Cell<State> | undefined;
  private restartAfter: number;
  private lastRestart = 0;
  private spell = { searching: false, left: 0 };
  /** The share of recent steps that reached a state not seen before. */
  private newStates = 0;
  private expanding: Cell<State> | undefined;

  constructor(
    session: Session<State>,
    goal: Goal<State> | undefined,
    forwardOnly: boolean,
    remembers = Memory.of(session).steers,
    seed = session.settings.seed + session.usage.actions,
  ) {
    this.session = session;
    this.start = session.current;
    this.forwardOnly = forwardOnly || !session.canReset;
    this.random = seededRandom(seed);
    this.experience = new WorldModel(session, goal);
    this.appraisal = new ActionRanker(session, this.experience, remembers);
    this.archive = new Archive(session, this.experience);
    this.pursuit = new Pursuit(this.experience);
    this.restartAfter = session.settings.agent.stallActions * 8;
    if (goal?.start === session.current) this.experience.recall(session.current);
    this.archive.record(session.current, this.experience.resume(session.current));
    this.stop = session.onStep((step) => this.learn(step));
    this.ready = this.readDocs(goal);
    // Whoever awaits it still gets the error.
    this.ready.catch(() => {});
  }

  /** Actions since the last sign of progress: a nearer goal, or something not seen before. */
  get sinceProgress(): number {
    return this.experience.sinceProgress;
  }

  /** The step that came nearest to the goal. */
  get furthest(): Step<State> {
    return this.archive.furthest();
  }

  /** Sentences, such as a model draws from the docs, whose words make actions more relevant. */
  recommend(texts: readonly string[]): void {
    for (const text of texts) this.experience.relevance.advise(text);
  }

  /** The actions on offer, best first. Its head is the shortlist. */
  rank(step: Step<State>): Action[] {
    this.catchUp(step);
    return this.prospects().map(({ option }) => option.action);
  }

  async next(step: Step<State>): Promise<Move<State>> {
    await this.ready;
    this.catchUp(step);
    const { archive, experience, session } = this;
    const { stallActions, reflection } = session.settings.agent;
    if (experience.offered.length === 0) {
      // After a loss in a small game, the best thing is to try the next most promising branch.
      const branch = this.forwardOnly || this.compactness < 0.2 ? undefined : archive.choose(true, this.random)?.cell;
      if (!branch) return this.startOver();
      this.expanding = branch;
      return this.returnTo(branch);
    }
    const cell = archive.current;
    if (!this.forwardOnly && !cell.saved && (await session.checkpoints.mark()))
      Object.assign(cell, { step, saved: true });
    const prospects = this.prospects();
    const best = prospects[0] as RankedAction;
    if (!reflection) return this.pursue(best);
    const stalledFor = Math.min(experience.sinceProgress, experience.now - this.lastRestart);
    const underWay = best.distance > 0 && best.worth > 5 * WORTH_PURSUING && !this.spell.searching;
    const urgent =
      (best.value > URGENT || underWay || ('habit' in best.target && best.target.habit.tries === 0)) &&
      experience.sinceProgress < 4 * stallActions;
    if (
      !this.forwardOnly &&
      stalledFor > this.restartAfter / (best.worth < WORTH_PURSUING / 2 && this.compactness < 0.2 ? 5 : 1) &&
      !urgent &&
      this.newStates * this.compactness < 0.1
    ) {
      this.restartAfter *= 1.3;
      return this.startOver();
    }
    // The two ways of playing take turns in spells, and the search's grow for as long as neither helps.
    if (this.expanding === archive.current) return this.search(prospects) ?? this.pursue(best);
    if (experience.sinceProgress === 0 && best.worth > WORTH_PURSUING)
      this.spell = { searching: false, left: 2 * stallActions };
    const exhausted = !this.spell.searching && this.compactness > 0.2 && best.worth < WORTH_PURSUING / 4;
    if ((--this.spell.left < 0 && !urgent) || exhausted) {
      const searching = !this.spell.searching;
      this.spell = {
        searching,
        left: searching ? Math.max(stallActions, experience.sinceProgress) * this.compactness : 2 * stallActions,
      };
    }
    const mustHeal = best.reason.startsWith('a vital') && best.value > URGENT;
    return (this.spell.searching && !mustHeal ? this.search(prospects) : undefined) ?? this.pursue(best);
  }

  /** Above 1 where there are few things to do, as in a puzzle, and a search of exact states can get somewhere. */
  private get compactness(): number {
    return Math.min(5, (20 / this.experience.atlas.habits.size) ** 2);
  }

  private prospects(): RankedAction[] {
    return this.appraisal.prospects((option) => this.archive.uses(option), this.pursuit);
  }

  private pursue({ option, target, distance, reason }: RankedAction): Move<State> {
    this.pursuit.aimAt(target, distance);
    const aim = 'habit' in target ? target.habit.label : target.name;
    return {
      action: option.action,
      by: 'planner',
      reason: distance === 0 ? reason : `on the way to "${aim}": ${reason}`,
    };
  }

  private search(prospects: RankedAction[]): Move<State> | undefined {
    const { archive } = this;
    this.pursuit.drop();
    const arrived = this.expanding === archive.current && archive.untried(archive.current).length > 0;
    const choice: ReturnType<typeof archive.choose> = arrived
      ? { cell: archive.current }
      : archive.choose(!this.forwardOnly, this.random);
    // A walk that did not end where it should shows that the states are not as exact as they seem.
    if (this.expanding && this.expanding !== archive.current && choice?.cell !== this.expanding)
      this.expanding.misses++;
    this.expanding = choice?.cell === archive.current ? undefined : choice?.cell;
    if (!choice) return undefined;
    if (choice.cell !== archive.current && !choice.first) return this.returnTo(choice.cell);
    const untried = archive.untried(archive.current);
    const found = prospects.find(({ option }) =>
      choice.first ? option.habit === choice.first : untried.some(({ habit }) => habit === option.habit),
    );
    if (!found) archive.current.options = [];
    return found && { action: found.option.action, by: 'planner', reason: 'searching for a state not seen yet' };
  }

  private startOver(): Move<State> {
    const { session, experience } = this;
    const { fault, over } = session.current;
    if (
      this.forwardOnly ||
      this.start.over ||
      (this.archive.current.step === this.start && experience.offered.length === 0)
    ) {
      const message = fault
        ? `the game could not go on after a ${fault.kind}`
        : over
          ? 'the game ended'
          : 'no action is on offer';
      return { stop: { reason: fault ? 'fault' : 'over', message } };
    }
    this.lastRestart = experience.now;
    const cell = this.archive.fallback(
      Math.max(this.start.number, Math.min(150, session.budgets.actionsLeft / 6)),
      this.random,
    );
    return cell ? this.returnTo(cell) : { returnTo: this.start };
  }

  private returnTo(cell: Cell<State>): Move<State> {
    cell.returns++;
    this.pursuit.drop();
    this.returningTo = cell;
    return { returnTo: cell.step };
  }

  private learn(step: Step<State>): void {
    if (step.by === 'proof') return;
    this.catchUp(step.before ?? step);
    if (!step.before) return;
    this.archive.record(step, this.experience.learn(step));
    if (step.by !== 'return') this.newStates += (Number(this.archive.isNew) - this.newStates) / 50;
    this.pursuit.review();
  }

  private catchUp(step: Step<State>): void {
    if (this.experience.step === step) return;
    // A loaded game is a copy of the step at which it was saved.
    const original = this.returningTo?.step;
    this.archive.record(
      step,
      this.experience.resume(step, original && original.before === step.before ? original : step),
    );
  }

  private async readDocs(goal: Goal<State> | undefined): Promise<void> {
    const docs = await readDocs(this.session);
    if (docs.length === 0 || !goal) return;
    const { DocIndex } = await import('../../perception/doc-index.ts');
    this.experience.relevance.useDocs(new DocIndex(docs), goal.text);
  }
}
