import type { Stop } from './run.ts';

export interface Limit {
  actions?: number;
  seconds?: number;
  /** The setting that messages name, as in `budget.actions`. */
  setting: string;
}

/** Unwinds to the `Budgets.within` that set the limit, or to the nearest one if none is named. */
export class BudgetSpent extends Error {
  readonly stop: Stop;
  readonly limit: Limit | undefined;

  constructor(stop: Stop, limit?: Limit) {
    super(stop.message);
    this.stop = stop;
    this.limit = limit;
  }
}
