// gametask beside players that have only the game's stated rules to go by, each with the same number of actions.
import { mean, percent, printTable } from '../table.ts';
import { BareGame } from './bare-game.ts';
import { type Baseline, randomPlay } from './baselines.ts';
import { type Case, isOfBug, PROBE_ACTIONS, type Report } from './cases.ts';
import { evolvedPolicies } from './evolution.ts';
import { BudgetSpent, fastCheck } from './fast-check.ts';

/** What a task may spend on its goal by default, and on probes here. */
export const ACTIONS = 2000 + PROBE_ACTIONS;

export interface Showing extends Case {
  reports: Report[];
  completed: boolean;
  coverage: number;
  actions: number;
}

const BASELINES = { 'fast-check': fastCheck, 'random play': randomPlay, 'evolved policies': evolvedPolicies };

function showingOf(baseline: Baseline, one: Case): Showing {
  // No baseline keeps time, so the stall would only cost it.
  const game = new BareGame(one, one.bug.kind === 'slow' ? [] : [one.bug.name], ACTIONS);
  try {
    baseline(game, one.seed);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
  }
  const { reports, completed, reach, actions } = game;
  return { ...one, reports: [...reports.values()], completed, coverage: reach.size, actions };
}

/** The actions to the first report of the bug, or Infinity if none came within the budget. */
function actionsToFind(showing: Showing): number {
  const spent = showing.reports.filter((report) => isOfBug(showing, report)).map(({ foundAfter = 0 }) => foundAfter);
  return Math.min(...spent.filter((actions) => actions <= ACTIONS));
}

const finds = (showing: Showing): boolean => Number.isFinite(actionsToFind(showing));

export function printContest(ours: Showing[]): void {
  const players: [string, Showing[]][] = [
    ['gametask', ours],
    ...Object.entries(BASELINES).map(([name, baseline]): [string, Showing[]] => [
      name,
      ours.map((one) => showingOf(baseline, one)),
    ]),
  ];
  const share = (all: Showing[], test: (showing: Showing) => boolean): string =>
    `${all.filter(test).length}/${all.length}`;
  console.log(`Each player with ${ACTIONS} actions for each bug.\n`);
  printTable(
    players.map(([player, showings]) => {
      const both = showings.flatMap((theirs, at) => {
        const pair = [actionsToFind(theirs), actionsToFind(ours[at] as Showing)] as const;
        return pair.every(Number.isFinite) ? [pair] : [];
      });
      const typical = (side: 0 | 1): number => Math.exp(mean(both.map((pair) => Math.log(pair[side]))));
      return {
        player,
        'bugs found': `${share(showings, finds)} (${percent(showings.filter(finds).length, showings.length)})`,
        'false reports': showings.flatMap((showing) => showing.reports.filter((report) => !isOfBug(showing, report)))
          .length,
        'tasks completed': share(showings, ({ completed }) => completed),
        'different actions': mean(showings.map(({ coverage }) => coverage)).toFixed(0),
        'actions spent': mean(showings.map(({ actions }) => actions)).toFixed(0),
        'actions to first report': typical(0).toFixed(0),
        'gametask, on the same bugs': typical(1).toFixed(0),
      };
    }),
  );
  const kinds = [...new Set(ours.map(({ bug }) => bug.kind))].sort();
  printTable(
    kinds.map((kind) => ({
      kind,
      ...Object.fromEntries(
        players.map(([player, all]) => [
          player,
          share(
            all.filter(({ bug }) => bug.kind === kind),
            finds,
          ),
        ]),
      ),
    })),
  );
}
