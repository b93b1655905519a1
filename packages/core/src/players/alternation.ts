import { type Step, stepsTo } from '../contract/step.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { Planner } from './planner/planner.ts';
import type { Decision, Policy } from './player.ts';
import type { Searcher } from './search/searcher.ts';

/** In actions: a turn lasts at least `least`, and then until its player has made no progress for `stall`, up to `most`. */
const TURNS = { planner: { least: 150, stall: 110, most: 1000 }, searcher: { least: 900, stall: 25, most: 2500 } };
/** The searcher's model grows with play, so a very long task starts it afresh. */
const SEARCHER_LIFE = 6000;
const MOST_RECALLED = 1000;

/**
 * Plays for a goal with no model. The planner starts, since names and habits win most short tasks at once. When it
 * stalls, the searcher takes over with all that play has shown, and from then on they take turns.
 */
export class Alternation<State> implements Policy<State> {
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly forwardOnly: boolean;
  private readonly start: Step<State>;
  private readonly planner: Planner<State>;
  private readonly stopListening: () => void;
  private searcher: Searcher<State> | undefined;
  /** The steps that the searcher has yet to learn from. */
  private unread: Step<State>[];
  private turn: { player: keyof typeof TURNS; began: number; most: number };
  /** Where the planner's last turn ended. */
  private left: Step<State>;

  constructor(session: Session<State>, goal: Goal<State>, forwardOnly: boolean) {
    const { current, usage, budgets, settings } = session;
    this.session = session;
    this.goal = goal;
    this.forwardOnly = forwardOnly || !session.canReset;
    [this.start, this.left] = [current, current];
    this.planner = new Planner(session, goal, forwardOnly);
    // The planner may think that it is doing well when it is not, so the searcher gets some of the budget.
    const half = Math.min(budgets.actionsLeft, settings.budget.actions) / 2;
    this.turn = { player: 'planner', began: usage.actions, most: Math.min(TURNS.planner.most, half) };
    const earlier = this.forwardOnly ? stepsTo(current, Math.max(0, current.number - MOST_RECALLED)) : [];
    this.unread = earlier.filter(({ passive }) => !passive);
    this.stopListening = session.onStep((step) => {
      if (step.by === 'proof' || step.by === 'return' || step.passive) return;
      if (this.turn.player === 'searcher') this.searcher?.learn(step);
      else if (this.unread.length < MOST_RECALLED * 2) this.unread.push(step);
    });
  }

  /** The step that came nearest to the goal. */
  get furthest(): Step<State> {
    return this.searcher?.isNearerThan(this.planner.furthest) ? this.searcher.furthest : this.planner.furthest;
  }

  lessons(): string[] {
    this.searcher?.takeOver(this.unread);
    return this.searcher?.lessons() ?? [];
  }

  stop(): void {
    this.planner.stop();
    this.stopListening();
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    const { session, planner, turn } = this;
    const player = turn.player === 'searcher' ? (this.searcher as Searcher<State>) : planner;
    const keepsTurn = !session.settings.agent.reflection || step.fault;
    if (keepsTurn || !(await this.isTurnOver(step, player.sinceProgress))) return player.next(step);

    const next = player === planner ? 'searcher' : 'planner';
    this.turn = { player: next, began: session.usage.actions, most: TURNS[next].most };
    planner.isPaused = next === 'searcher';
    if (next === 'searcher') {
      this.left = step;
      return (await this.readySearcher()).next(step);
    }
    const isNear = session.checkpoints.actionsTo(this.left) < session.budgets.actionsLeft / 4;
    return this.forwardOnly ? planner.next(step) : { returnTo: isNear ? this.left : this.start };
  }

  private async isTurnOver(step: Step<State>, sinceProgress: number): Promise<boolean> {
    const { session, turn } = this;
    const spent = session.usage.actions - turn.began;
    const { least, stall } = TURNS[turn.player];
    const isSpent = spent >= turn.most;
    if (spent < least || !(isSpent || sinceProgress >= stall)) return false;
    const isUnbroken = turn.player === 'planner' && !this.forwardOnly && step.number - this.start.number >= spent;
    if (!isUnbroken) return true;
    // The searcher would leave this line, which is too long to play again, so it is kept while it may lead somewhere.
    if (session.offered(step).length === 1 || (!isSpent && this.planner.isInCorridor)) return false;
    if (!isSpent || !(await this.readySearcher()).hasLatelyNeared()) return true;
    turn.most = spent + least;
    return false;
  }

  private async readySearcher(): Promise<Searcher<State>> {
    const { session, goal } = this;
    if (!this.searcher || this.searcher.model.samples.length > SEARCHER_LIFE) {
      const { Searcher } = await import('./search/searcher.ts');
      const start = this.forwardOnly ? (this.unread[0]?.before ?? session.current) : this.start;
      this.searcher = new Searcher(
        session,
        goal,
        start,
        this.forwardOnly,
        session.settings.seed + session.usage.actions,
      );
      await this.searcher.readDocs(goal.text);
    }
    this.searcher.takeOver(this.unread);
    this.unread = [];
    return this.searcher;
  }
}
