import type { Step } from '../../contract/step.ts';
import { counted } from '../../lib/text.ts';
import type { Session } from '../../session/session.ts';
import type { Planner } from '../planner/planner.ts';
import type { Decision, Policy } from '../player.ts';
import type { ModelPlayer } from './model-player.ts';

/** The shares of the actions between which starting again is worth it. */
const WINDOW = { from: 0.15, to: 0.5 };
const LEAST_STALLS = 5;

/**
 * A poor model leaves the planner a bad position and wrong lessons, such as which move is to blame for a death. So if
 * the planner is stalled long after taking over, a new one plays from the start, as it would have done with no model.
 */
export class RestartFallback<State> implements Policy<State> {
  private readonly session: Session<State>;
  private readonly model: ModelPlayer<State>;
  private readonly newPlanner: () => Planner<State>;
  private readonly start: Step<State>;
  private readonly actionsAtStart: number;
  private hasReturned = false;
  private planner: Planner<State> | undefined;

  constructor(session: Session<State>, model: ModelPlayer<State>, newPlanner: () => Planner<State>) {
    this.session = session;
    this.model = model;
    this.newPlanner = newPlanner;
    this.start = session.current;
    this.actionsAtStart = session.usage.actions;
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    if (this.hasReturned) {
      if (!this.planner) {
        this.session.perception.unlearn();
        this.planner = this.newPlanner();
      }
      return this.planner.next(step);
    }
    const { usage, settings, notes } = this.session;
    const spent = usage.actions - this.actionsAtStart;
    const earliest = Math.max(settings.budget.actions * WINDOW.from, settings.agent.stallActions * LEAST_STALLS);
    if (spent < earliest || spent > settings.budget.actions * WINDOW.to || !this.model.hasWastedActions)
      return this.model.next(step);
    this.hasReturned = true;
    notes.add(`model: the planner started afresh, for good, after ${counted(usage.actions, 'action')}`);
    return { returnTo: this.start };
  }
}
