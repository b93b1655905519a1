import type { Run, Usage } from '../../contract/run.ts';

/** The tries and actions of each habit, for `run.probes`. */
export class ProbeTally {
  counts: Run['probes'];

  /** Counts `work` as one try, even if the budget ends it. */
  async count<Result>(habit: string, usage: Usage, work: () => Promise<Result>): Promise<Result> {
    const start = usage.actions;
    try {
      return await work();
    } finally {
      this.counts ??= {};
      const { tries = 0, actions = 0 } = this.counts[habit] ?? {};
      this.counts[habit] = { tries: tries + 1, actions: actions + usage.actions - start };
    }
  }

  actionsOf(habit: string): number {
    return this.counts?.[habit]?.actions ?? 0;
  }
}
