import { BudgetSpent, type Limit } from '../contract/budget.ts';
import type { Stop } from '../contract/run.ts';
import { now } from '../lib/clock.ts';

/** The limits in force, which nest: a probe's own sits inside that of all probes. */
export class Budgets {
  private readonly open: { limit: Limit; lastAction: number; deadline: number }[] = [];
  private readonly usage: { actions: number };
  private readonly deadline: number;

  constructor(usage: { actions: number }, deadline = Number.POSITIVE_INFINITY) {
    this.usage = usage;
    this.deadline = deadline;
  }

  /** Runs `work` under a limit. Resolves with the stop if the limit ended it. */
  async within(limit: Limit, work: () => Promise<unknown>): Promise<Stop | undefined> {
    const { actions = Number.POSITIVE_INFINITY, seconds = Number.POSITIVE_INFINITY } = limit;
    this.open.push({ limit, lastAction: this.usage.actions + actions, deadline: now() + seconds * 1000 });
    try {
      await work();
      return undefined;
    } catch (error) {
      if (error instanceof BudgetSpent && (error.limit ?? limit) === limit) return error.stop;
      throw error;
    } finally {
      this.open.pop();
    }
  }

  get actionsLeft(): number {
    return Math.min(...this.open.map(({ lastAction }) => lastAction - this.usage.actions));
  }

  get msLeft(): number {
    return Math.min(this.deadline, ...this.open.map(({ deadline }) => deadline)) - now();
  }

  /** Throws `BudgetSpent` unless one more action is allowed. */
  check(): void {
    const time = now();
    for (const { limit, lastAction, deadline } of this.open) {
      const reason = this.usage.actions >= lastAction ? 'actions' : time >= deadline ? 'seconds' : undefined;
      if (!reason) continue;
      throw new BudgetSpent(
        { reason, message: `spent all ${limit[reason]} ${reason} (${limit.setting}.${reason})` },
        limit,
      );
    }
    if (time >= this.deadline && this.open.length > 0) {
      throw new BudgetSpent(
        { reason: 'seconds', message: "ran out of the test's time (timeout)" },
        this.open[0]?.limit,
      );
    }
  }
}
