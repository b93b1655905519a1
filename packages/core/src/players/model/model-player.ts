import { BudgetSpent } from '../../contract/budget.ts';
import type { Step } from '../../contract/step.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { bucket } from '../../perception/body.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { Planner } from '../planner/planner.ts';
import type { Decision, Policy } from '../player.ts';
import { PlanRequester } from './plan-requester.ts';
import { Rules } from './rules.ts';
import { StallDetector } from './stall-detector.ts';
import { Turn } from './turn.ts';
import { wordingOf } from './wording.ts';

/** Answers in a row that did nothing at all. */
const USELESS_ANSWERS = 2;
/** The model may spend this share of the actions with no progress to show, or this many stalls' worth if that is more. */
const WASTE = { share: 0.2, stalls: 10 };
const KEPT_SETBACKS = 6;

/**
 * Decides who moves. The model leads while it makes progress. On a stall it reflects; if that does not help, the planner
 * takes over, and when the planner stalls in turn the model may reflect again, until it has failed `agent.escalations` times.
 */
export class ModelPlayer<State> implements Policy<State> {
  private readonly session: Session<State>;
  private readonly planner: Planner<State>;
  private readonly requester: PlanRequester<State>;
  private readonly rules: Rules<State>;
  private readonly stalls: StallDetector<State>;
  private leader: 'model' | 'planner' | 'planner for good' = 'model';
  private turn: Turn<State> | undefined;
  private news: { 'Why you are asked'?: string; 'Rest of your last plan'?: string; 'Your last thought'?: string } = {};
  /** Failed plans, repeated in each prompt since the history leaves out steps that were undone or never taken. */
  private readonly setbacks = new Set<string>();
  private seen: Step<State> | undefined;
  private useless = 0;
  private losses = 0;
  private wasted = 0;
  /** Whether the model has reflected, and made no progress since. */
  private awaitingProgress = false;
  private hasAdvised = false;
  private readonly warnedOf = new Set<string>();

  constructor(session: Session<State>, goal: Goal<State>, planner: Planner<State>) {
    this.session = session;
    this.planner = planner;
    this.requester = new PlanRequester(session, goal, planner);
    this.rules = new Rules(session);
    this.stalls = new StallDetector(session);
    this.seen = session.current;
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    if (this.leader === 'planner for good') return this.planner.next(step);
    this.noteProgress(step);
    const move = this.session.offered(step).length > 0 ? await this.modelMove(step) : this.deadEnd(step);
    return move ?? this.planner.next(step);
  }

  /** Whether the model has spent actions in vain and lost the lead, and the planner is not getting on either. */
  get hasWastedActions(): boolean {
    const { stallActions } = this.session.settings.agent;
    return this.leader !== 'model' && this.wasted >= stallActions / 2 && this.planner.sinceProgress >= stallActions;
  }

  private noteProgress(step: Step<State>): void {
    const isNews = step.before === this.seen && step.by !== 'return';
    this.seen = step;
    if (!isNews || !step.before) return;
    const { turn } = this;
    const told = step.text !== '' && step.text !== step.before.text;
    if (turn && !step.rejected) turn.hadEffect ||= told || !this.session.perception.sameState(step, step.before);
    this.stalls.count(step);
    if (this.planner.sinceProgress > 0) {
      if (step.by === 'model') this.wasted++;
      return;
    }
    this.stalls.reset();
    if (!turn) return;
    this.awaitingProgress = false;
    turn.madeProgress = true;
    // Advice steers the planner too, but only from a model that has shown that it can play.
    if (!this.hasAdvised) this.planner.recommend(this.rules.list());
    this.hasAdvised = true;
  }

  private async modelMove(step: Step<State>): Promise<Decision<State> | undefined> {
    const { agent, budget } = this.session.settings;
    if (this.wasted >= Math.max(budget.actions * WASTE.share, agent.stallActions * WASTE.stalls))
      return this.loseLead(`${this.wasted} of its actions brought no progress`, true);
    const planned = this.turn && this.follow(this.turn, step);
    if (planned) return planned;
    const stalled = this.isStalled;
    if (this.leader === 'planner' && !(stalled && agent.reflection)) return undefined;
    if (this.leader === 'model') {
      if (this.useless >= USELESS_ANSWERS) return this.loseLead(`its answers were of no use (${this.lastNews})`);
      if (stalled && (this.awaitingProgress || !agent.reflection)) return this.loseLead('it made no progress');
    }
    this.turn = await this.ask(step, stalled);
    return this.turn && this.follow(this.turn, step);
  }

  private follow(turn: Turn<State>, step: Step<State>): Decision<State> | undefined {
    const advances = turn.follower.advances;
    const danger = turn.actions > 0 ? this.newDanger(step) : undefined;
    const move = turn.next(step);
    // A long wait is no stall while what it waits for keeps moving.
    if (turn.follower.advances > advances) this.stalls.reset();
    if ('news' in move) return this.endTurn(move.news, move.isSetback ? step : undefined);
    if (danger && !move.byRule) return this.endTurn(danger);
    if (this.isStalled && turn.actions > 1) return this.endTurn('Your plan is making no progress.');
    return { action: move.action, reason: move.reason, by: 'model' };
  }

  private async ask(step: Step<State>, stalled: boolean): Promise<Turn<State> | undefined> {
    const earlier = [...this.setbacks].filter((setback) => !setback.endsWith(this.lastNews)).slice(-KEPT_SETBACKS);
    const { 'Your last thought': thought, ...latest } = this.news;
    const remembers = this.session.settings.agent.runMemory;
    const news = {
      ...latest,
      'Your rules': this.rules.list().join(' | '),
      ...(remembers && { 'Earlier setbacks': earlier.join('\n'), 'Your last thought': thought }),
    };
    if (stalled) {
      this.leader = 'model';
      this.awaitingProgress = true;
      this.stalls.reset();
    }
    this.stalls.countAnswer();
    try {
      const { value, problem } = await (stalled ? this.requester.reflect(step, news) : this.requester.plan(step, news));
      if (value) {
        this.rules.add(value.rules);
        return new Turn(this.session, value, this.rules);
      }
      this.useless++;
      this.news = { 'Why you are asked': `Your last answer was invalid: ${problem}.` };
      this.session.notes.add('model: an answer was invalid, and the planner moved instead');
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      this.loseLead(error.message, true);
    }
    return undefined;
  }

  private endTurn(why: string, setbackAt?: Step<State>): undefined {
    const turn = this.turn as Turn<State>;
    this.turn = undefined;
    this.useless = turn.hadEffect ? 0 : this.useless + 1;
    this.news = {
      'Why you are asked': why,
      'Rest of your last plan': turn.describeRest(),
      'Your last thought': turn.thought,
    };
    const place = setbackAt && this.session.perception.place(setbackAt);
    if (setbackAt) this.setbacks.add(`${place ? `At ${oneLine(place, 60)}: ` : ''}${why}`);
    if (turn.actions === 0)
      this.session.notes.add('model: a plan began with nothing on offer, and the planner moved instead');
    return undefined;
  }

  /** The planner knows where to go back to. */
  private deadEnd(step: Step<State>): undefined {
    if (!this.turn) return undefined;
    const last = wordingOf(this.session.perception.meaning(step.action, step.before ?? step));
    this.turn.hadEffect = this.turn.madeProgress;
    return this.endTurn(
      `"${last}" ended the game (${oneLine(step.fault?.kind ?? step.text)}), so it was put back.`,
      step,
    );
  }

  /** Each vital interrupts a plan once. After that the model can be trusted to have a rule for it, or not to care. */
  private newDanger(step: Step<State>): string | undefined {
    const lowAt = (at: Step<State>): string[] =>
      this.session.perception.vitals(at).flatMap(({ path, value, max }) => (bucket(value, max) === 'low' ? path : []));
    const before = lowAt(step.before ?? step);
    const fallen = lowAt(step).find((path) => !before.includes(path) && !this.warnedOf.has(path));
    if (fallen) this.warnedOf.add(fallen);
    return fallen && `${fallen} has fallen low.`;
  }

  private loseLead(cause: string, forGood = false): undefined {
    const { session } = this;
    session.model.leadLost++;
    this.leader = forGood || ++this.losses >= session.settings.agent.escalations ? 'planner for good' : 'planner';
    const when = `${this.leader === 'planner' ? '' : 'for good '}after ${counted(session.usage.actions, 'action')}`;
    session.notes.add(`model: the planner took over ${when}: ${oneLine(cause)}`);
    this.news = { 'Why you are asked': 'Your plans led nowhere, and a search since then has stalled too.' };
    this.rules.clear();
    this.turn = undefined;
    this.useless = 0;
    this.stalls.reset();
    return undefined;
  }

  private get isStalled(): boolean {
    // The planner's search needs longer spells than a plan does, and more so the more often the model has failed.
    const patience = this.leader === 'planner' ? 2 ** this.losses : 1;
    return this.stalls.hasStalled(patience) || (!this.turn && this.stalls.hasIdleAnswers);
  }

  private get lastNews(): string {
    return this.news['Why you are asked'] ?? '';
  }
}
