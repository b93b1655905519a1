import type { Finding, Run } from 'gametask';
import { median, percent, printTable } from '../table.ts';
import { type Case, isOfBug, PROBE_ACTIONS, playCase } from './cases.ts';
import type { Showing } from './contest.ts';
import { Reach } from './reach.ts';

export interface Result extends Showing {
  run: Run;
  /** The reports of the bug, shortest repro first. */
  hits: Finding[];
  /** The probe actions spent before the first of them: 0 if it lay on the way to the goal. */
  probes: number;
}

const BUDGETS = [0, 100, 250, 500, 1000, 1500, PROBE_ACTIONS];

export async function resultOf(one: Case): Promise<Result> {
  /** The actions spent before the first probe, on reaching the goal and on shortening the route. */
  let before = Number.POSITIVE_INFINITY;
  const reach = new Reach();
  const run = await playCase(one, {
    onStep({ by, action, rejected }, { actions }) {
      if (!rejected) reach.add(action);
      if (by === 'probe') before = Math.min(before, actions - 1);
    },
  });
  const hits = run.findings.filter((finding) => isOfBug(one, finding)).sort((a, b) => a.repro.length - b.repro.length);
  const first = Math.min(...hits.map(({ foundAfter = 0 }) => foundAfter));
  const showing = { reports: run.findings, completed: run.completed, coverage: reach.size, actions: run.usage.actions };
  console.error(`${one.game.name} ${one.bug.name}: ${hits[0] ? 'found' : 'missed'}`);
  return { ...one, ...showing, run, hits, probes: hits[0] ? Math.max(0, first - before) : Number.POSITIVE_INFINITY };
}

function recall(results: Result[], within = PROBE_ACTIONS): string {
  const found = results.filter(({ probes }) => probes <= within).length;
  return results.length > 0 ? `${found}/${results.length} (${percent(found, results.length)})` : '-';
}

function printBy(results: Result[], key: 'kind' | 'difficulty'): void {
  const values = [...new Set(results.map(({ bug }) => bug[key]))].sort();
  printTable(values.map((value) => ({ [key]: value, found: recall(results.filter(({ bug }) => bug[key] === value)) })));
}

function printRepros(results: Result[]): void {
  // The shortest known repros are for seed 1.
  const pairs = results.flatMap(({ hits: [hit], bug, seed }) =>
    hit && seed === 1 ? [{ ours: hit.repro.length, known: bug.repro.length }] : [],
  );
  const total = (key: 'ours' | 'known'): number => pairs.reduce((sum, pair) => sum + pair[key], 0);
  const ratios = pairs.map(({ ours, known }) => ours / known);
  printTable([
    {
      'repro steps': total('ours'),
      'shortest known': total('known'),
      ratio: (total('ours') / total('known')).toFixed(2),
      'median ratio': median(ratios).toFixed(2),
      'within 1.25 times': `${ratios.filter((ratio) => ratio <= 1.25).length}/${pairs.length}`,
    },
  ]);
}

export function printRecall(results: Result[]): void {
  const reports = results.flatMap(({ run }) => run.findings).length;
  const ofBugs = results.flatMap(({ hits }) => hits).length;
  const found = results.filter(({ hits }) => hits.length > 0).length;

  console.log(`The planner and ${PROBE_ACTIONS} probe actions a task, with no model.\n`);
  printTable([
    { found: recall(results), reports, false: reports - ofBugs, 'of a bug already reported': ofBugs - found },
  ]);
  printBy(results, 'difficulty');
  printBy(results, 'kind');
  printTable(BUDGETS.map((explore) => ({ 'probe actions': explore, found: recall(results, explore) })));
  printRepros(results);
  printTable(
    results.map(({ game, bug, seed, run, hits, probes }) => ({
      bug: `${game.name} ${bug.name}`,
      seed,
      'probe actions': hits[0] ? probes : 'missed',
      repro: hits[0] ? `${hits[0].repro.length} of ${bug.repro.length}` : '',
      reports: run.findings
        .map((finding) => `${hits.includes(finding) ? finding.status : 'FALSE'} ${finding.kind}: ${finding.title}`)
        .join('; '),
    })),
  );
}
