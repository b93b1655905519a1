import { BudgetSpent } from '../../game/budget.ts';
import type { Session } from '../../game/session.ts';
import type { Step } from '../../game/step.ts';
import { recordOf } from '../../model/of-session.ts';
import { bucket } from '../../perception/body.ts';
import { counted, oneLine } from '../../report/text.ts';
import type { Goal } from '../../task/goal.ts';
import type { Planner } from '../planner.ts';
import type { Move, Player } from '../player.ts';
import { Adviser } from './adviser.ts';
import { Rules } from './rules.ts';
import { Turn } from './turn.ts';

/** Answers in a row that did nothing at all, and that did something but made no progress. */
const USELESS_ANSWERS = 2;
const BARREN_ANSWERS = 6;
/** Once it has lost the lead, the model gets it back only while it has used less of the actions than this. */
const SHARE_OF_ACTIONS = 0.25;

/** The named model as the player, with the planner to back it up. */
export function modelPlayer<State>(session: Session<State>, goal: Goal<State>, planner: Planner<State>): Player<State> {
  return new Lead(session, goal, planner);
}

/**
 * Decides who moves. The model leads while it makes progress. On a stall it reflects; if that helps nothing the planner
 * takes over, and when the planner stalls in turn the model may reflect again, until it has failed Y times.
 */
class Lead<State> implements Player<State> {
  private readonly session: Session<State>;
  private readonly planner: Planner<State>;
  private readonly adviser: Adviser<State>;
  private readonly rules: Rules<State>;
  private leader: 'model' | 'planner' | 'planner for good' = 'model';
  private turn: Turn<State> | undefined;
  private news: { 'Why you are asked'?: string; 'Rest of your last plan'?: string } = {};
  private seen: Step<State> | undefined;
  /** Since the last progress or change of leader. The time is the game's own, without the model's thinking. */
  private quiet = { actions: 0, ms: 0, answers: 0 };
  private useless = 0;
  private losses = 0;
  private modelActions = 0;
  /** Whether the model has reflected, and made no progress since. */
  private onTrial = false;
  private hasAdvised = false;
  private readonly warnedOf = new Set<string>();

  constructor(session: Session<State>, goal: Goal<State>, planner: Planner<State>) {
    this.session = session;
    this.planner = planner;
    this.adviser = new Adviser(session, goal, planner);
    this.rules = new Rules(session);
    this.seen = session.current;
  }

  async next(step: Step<State>): Promise<Move<State>> {
    if (this.leader === 'planner for good') return this.planner.next(step);
    this.takeStock(step);
    const move = this.session.offered(step).length > 0 ? await this.modelMove(step) : this.deadEnd(step);
    if (move) this.modelActions++;
    return move ?? this.planner.next(step);
  }

  private takeStock(step: Step<State>): void {
    const isNews = step.before === this.seen && step.by !== 'return';
    this.seen = step;
    if (!isNews || !step.before) return;
    const { turn } = this;
    const told = step.text !== '' && step.text !== step.before.text;
    if (turn && !step.rejected) turn.hadEffect ||= told || !this.session.perception.sameState(step, step.before);
    this.quiet.actions++;
    this.quiet.ms += step.ms;
    if (this.planner.sinceProgress > 0) return;
    this.startAfresh();
    if (turn) this.onTrial = false;
  }

  private async modelMove(step: Step<State>): Promise<Move<State> | undefined> {
    const planned = this.turn && this.follow(this.turn, step);
    if (planned) return planned;
    const stalled = this.isStalled;
    if (this.leader === 'planner' && !(stalled && this.mayRegain)) return undefined;
    if (this.leader === 'model') {
      if (this.useless >= USELESS_ANSWERS) return this.loseLead(`its answers were of no use (${this.lastNews})`);
      if (stalled && (this.onTrial || !this.session.settings.agent.reflection))
        return this.loseLead('it made no progress');
    }
    this.turn = await this.ask(step, stalled);
    return this.turn && this.follow(this.turn, step);
  }

  private follow(turn: Turn<State>, step: Step<State>): Move<State> | undefined {
    const advances = turn.follower.advances;
    const danger = turn.actions > 0 ? this.newDanger(step) : undefined;
    const move = turn.next(step);
    // A long wait is no stall while what it waits for keeps moving.
    if (turn.follower.advances > advances) this.startAfresh();
    if ('news' in move) return this.endTurn(move.news);
    if (danger && !move.byRule) return this.endTurn(danger);
    if (this.isStalled && turn.actions > 1) return this.endTurn('Your plan is making no progress.');
    return { action: move.action, reason: move.reason, by: 'model' };
  }

  private async ask(step: Step<State>, stalled: boolean): Promise<Turn<State> | undefined> {
    const news = { ...this.news, 'Your rules': this.rules.describe() };
    if (stalled) {
      this.leader = 'model';
      this.onTrial = true;
      this.startAfresh();
    }
    this.quiet.answers++;
    try {
      const { value, problem } = await (stalled ? this.adviser.reflect(step, news) : this.adviser.plan(step, news));
      if (value) {
        this.rules.add(value.rules);
        if (!this.hasAdvised) this.planner.recommend(value.rules.map(({ action, when }) => `${action} ${when}`));
        this.hasAdvised = true;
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

  private endTurn(why: string): undefined {
    const turn = this.turn as Turn<State>;
    this.turn = undefined;
    this.useless = turn.hadEffect ? 0 : this.useless + 1;
    this.news = { 'Why you are asked': why, 'Rest of your last plan': turn.describeRest() };
    if (turn.actions === 0)
      this.session.notes.add('model: a plan began with nothing on offer, and the planner moved instead');
    return undefined;
  }

  /** The planner knows where to go back to. */
  private deadEnd(step: Step<State>): undefined {
    if (!this.turn) return undefined;
    const last = this.session.perception.label(step.action, step.before ?? step);
    this.turn.hadEffect = false;
    return this.endTurn(`"${last}" ended the game (${oneLine(step.fault?.kind ?? step.text)}), so it was put back.`);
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
    recordOf(session).leadLost++;
    this.leader = forGood || ++this.losses >= session.settings.agent.escalations ? 'planner for good' : 'planner';
    const when = `${this.leader === 'planner' ? '' : 'for good '}after ${counted(session.usage.actions, 'action')}`;
    session.notes.add(`model: the planner took over ${when}: ${oneLine(cause)}`);
    this.news = { 'Why you are asked': 'Your plans led nowhere, and a search since then has stalled too.' };
    this.rules.clear();
    this.useless = 0;
    this.startAfresh();
    return undefined;
  }

  private startAfresh(): void {
    this.quiet = { actions: 0, ms: 0, answers: 0 };
  }

  private get isStalled(): boolean {
    const { stallActions, stallSeconds } = this.session.settings.agent;
    // The planner's search needs longer spells than a plan does, and more so the more often the model has failed.
    const patience = this.leader === 'planner' ? 2 ** this.losses : 1;
    const { actions, ms, answers } = this.quiet;
    return (
      actions >= stallActions * patience ||
      ms >= stallSeconds * 1000 * patience ||
      (!this.turn && answers >= BARREN_ANSWERS)
    );
  }

  private get mayRegain(): boolean {
    const { agent, budget } = this.session.settings;
    return agent.reflection && this.modelActions < budget.actions * SHARE_OF_ACTIONS;
  }

  private get lastNews(): string {
    return this.news['Why you are asked'] ?? '';
  }
}
