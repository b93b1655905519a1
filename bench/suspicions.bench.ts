// How often a healthy game draws a report, and how true the reports on games with one planted bug are.
import type { Finding, Run, Task } from 'gametask';
import { median, printTable } from './table.ts';
import { firstDifference } from './yardstick/answers.ts';
import { BUILDS, type Build, definitionOf, loadBuilds, type Settings } from './yardstick/builds.ts';
import type { PlantedBug, YardstickTask } from './yardstick/entry.ts';
import { measureGames } from './yardstick/jobs.ts';
import { loadGame, type YardstickGame } from './yardstick/load.ts';
import { type Options, readOptions } from './yardstick/options.ts';
import { OTHER_GAMES, type Subject } from './yardstick/other-games.ts';
import { groupBy, isShort, shareOf, sum } from './yardstick/totals.ts';

const HEALTHY_ONLY = process.env.BUGS === 'none';
const HUNT_ACTIONS = 500;
/** As by default, but a number that is given has no time limit. */
const PROBE_ACTIONS = 1000;

interface Report extends Pick<Finding, 'kind' | 'status' | 'title'> {
  isTrue: boolean;
  length: number;
}

interface Row {
  player: string;
  group: string;
  game: string;
  /** Absent for the healthy build. */
  bug?: { name: string; length: number };
  runs: number;
  falseFailures: number;
  errors: string[];
  byDefault: Report[];
  ofEveryKind: Report[];
}

interface Runs {
  byDefault: Run[];
  ofEveryKind: Run[];
}

export async function measure(name: string, options: Options): Promise<Row[]> {
  const other = OTHER_GAMES[name];
  const game = other ? undefined : await loadGame(options.half, name);
  const subject = game ? { game: definitionOf(game, () => game.create()), tasks: game.tasks } : await other?.load();
  const rows: Row[] = [];
  for (const build of await loadBuilds(options)) {
    const labels = { player: build.name, group: other?.group ?? `the ${options.half} half`, game: name };
    for (const seed of options.seeds) {
      const healthy = await runsOn(build, subject as Subject, { seed });
      rows.push({ ...labels, ...tally(healthy, () => false) });
      if (!game || HEALTHY_ONLY) continue;
      for (const bug of game.bugs) {
        const planted = { name: bug.name, length: bug.repro.length };
        rows.push({ ...labels, bug: planted, ...(await measureBug(build, game, bug, seed, healthy)) });
      }
    }
  }
  return rows;
}

async function measureBug(
  build: Build,
  game: YardstickGame,
  bug: PlantedBug,
  seed: number,
  healthy: Runs,
): Promise<ReturnType<typeof tally>> {
  const task = game.tasks[bug.task] as YardstickTask<unknown>;
  const create = (): ReturnType<typeof game.create> => game.create(new Set([bug.name]));
  const { setup } = task;
  const runs = await runsOn(build, { game: definitionOf(game, create), tasks: [task] }, { seed, setup });
  const healthyIds = new Set(healthy.ofEveryKind.flatMap(({ findings }) => findings.map(({ id }) => id)));
  return tally(
    runs,
    ({ id, repro }) =>
      !healthyIds.has(id) && firstDifference(game.create(), create(), { seed, setup, actions: repro }) !== undefined,
  );
}

/** Each task and one hunt. */
async function runsOn(build: Build, { game, tasks }: Subject, start: Settings): Promise<Runs> {
  async function runsWith(settings: Settings): Promise<Run[]> {
    const runs: Run[] = [];
    for (const { goal, done, setup } of tasks) {
      const task: Task<unknown> = { game, goal, done, ...settings, setup, explore: PROBE_ACTIONS };
      runs.push(await build.play(task));
    }
    return [...runs, await build.hunt({ game, ...settings, budget: { actions: HUNT_ACTIONS } })];
  }
  const byDefault = await runsWith(start);
  return { byDefault, ofEveryKind: build.everyKind ? await runsWith({ ...start, ...build.everyKind }) : byDefault };
}

function tally(
  { byDefault, ofEveryKind }: Runs,
  isTrue: (finding: Finding) => boolean,
): Omit<Row, 'player' | 'group' | 'game' | 'bug'> {
  const reportsIn = ({ findings }: Run): Report[] =>
    findings.map((finding) => {
      const { kind, status, title, repro } = finding;
      return { kind, status, title, isTrue: isTrue(finding), length: repro.length };
    });
  const isFalseFailure = (run: Run): boolean => run.verdict === 'bug' && !run.findings.some(isTrue);
  return {
    runs: byDefault.length,
    falseFailures: byDefault.filter(isFalseFailure).length,
    errors: [...new Set([...byDefault, ...ofEveryKind])].flatMap(({ error }) => error?.message ?? []),
    byDefault: byDefault.flatMap(reportsIn),
    ofEveryKind: ofEveryKind.flatMap(reportsIn),
  };
}

function printHealthy(rows: Row[], labelOf: (row: Row) => string): void {
  printTable(
    groupBy(rows, (row) => `${labelOf(row)}, ${row.player}`).map(([games, own]) => {
      const runs = sum(own.map((row) => row.runs));
      const suspicions = own.flatMap(({ byDefault }) => byDefault).filter(({ status }) => status === 'suspected');
      return {
        games,
        runs,
        'false failures': sum(own.map(({ falseFailures }) => falseFailures)),
        suspicions: suspicions.length,
        'suspicions a run': (suspicions.length / runs).toFixed(2),
        errors: own.flatMap(({ errors }) => errors).length,
      };
    }),
  );
}

function printBugs(rows: Row[], labelOf: (row: Row) => string): void {
  printTable(
    groupBy(rows, labelOf).map(([label, own]) => {
      const repros = own.flatMap(({ ofEveryKind, bug }) =>
        ofEveryKind.filter(({ isTrue }) => isTrue).map(({ length }) => ({ length, reference: bug?.length ?? 0 })),
      );
      const ratios = repros.map(({ length, reference }) => length / reference);
      return {
        player: label,
        'bugs found by default': shareOf(own, ({ byDefault }) => byDefault.some(({ isTrue }) => isTrue)),
        'with every kind': shareOf(own, ({ ofEveryKind }) => ofEveryKind.some(({ isTrue }) => isTrue)),
        'repros within 1.5 times': shareOf(repros, ({ length, reference }) => isShort(length, reference)),
        'median ratio': ratios.length > 0 ? median(ratios).toFixed(2) : '-',
        errors: own.flatMap(({ errors }) => errors).length,
      };
    }),
  );
}

function printKinds(rows: Row[]): void {
  const reports = rows.flatMap(({ player, bug, ofEveryKind }) => ofEveryKind.map((one) => ({ ...one, player, bug })));
  const byKind = groupBy(reports, ({ kind, player }) => `${kind}, ${player}`).sort(([a], [b]) => (a < b ? -1 : 1));
  printTable(
    byKind.map(([kind, own]) => ({
      kind,
      true: own.filter(({ isTrue }) => isTrue).length,
      false: own.filter(({ isTrue, bug }) => bug && !isTrue).length,
      'on healthy builds': own.filter(({ bug }) => !bug).length,
    })),
  );
}

/** Shows what games say, so it is never for the sealed half. */
function printDetails(rows: Row[]): void {
  const lines = rows.flatMap(({ game, player, bug, byDefault, ofEveryKind, errors }) => {
    const falseReports = ofEveryKind
      .filter(({ isTrue }) => !bug || !isTrue)
      .map(({ status, kind, title }) => {
        const isShown = byDefault.some((shown) => shown.title === title);
        return `${status} ${kind}${isShown ? '' : ', on request'}: ${title}`;
      });
    return [...falseReports, ...errors.map((error) => `error: ${error}`)].map(
      (text) => `- ${game}, ${player}: ${text}`,
    );
  });
  console.log([...new Set(lines), ''].join('\n'));
}

export default async function suspicions(): Promise<void> {
  const options = await readOptions(BUILDS, Object.keys(OTHER_GAMES));
  const isOpen = options.half === 'open';
  const { rows, cpuSeconds } = await measureGames<Row>(import.meta.url, options);
  const healthy = rows.filter(({ bug }) => !bug);
  const buggy = rows.filter(({ bug }) => bug);
  console.log(`Healthy builds with default settings: each task, and a hunt of ${HUNT_ACTIONS} actions.\n`);
  if (isOpen) printDetails(rows);
  if (isOpen) printHealthy(healthy, ({ game }) => game);
  printHealthy(healthy, ({ group }) => group);
  if (buggy.length > 0) {
    console.log('Each planted bug on alone: its task, and a hunt.\n');
    if (isOpen) printBugs(buggy, ({ game, player }) => `${player}, ${game}`);
    printBugs(buggy, ({ player }) => player);
  }
  console.log('Reports with every kind asked for.\n');
  printKinds(rows);
  console.log(`${options.seeds.length} seed(s), ${cpuSeconds} s of processor time.`);
}
