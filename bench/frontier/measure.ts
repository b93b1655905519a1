import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { type Host, hunt, play, type Run, type Task } from 'gametask';
import { wordingOf } from '../../packages/core/src/players/model/action-catalog.ts';
import { startModelServer } from '../../tests/support/model-server.ts';
import { react } from '../model/react.ts';
import { inScratch } from '../scratch.ts';
import { definitionOf, NO_PROOFS } from '../yardstick/builds.ts';
import { loadGame, type YardstickGame } from '../yardstick/load.ts';
import type { Options } from '../yardstick/options.ts';
import { type Attribution, attribute, bugsFoundBy } from './attribute.ts';

export const PLAYERS = {
  tasks: 'tasks',
  hunts: 'hunts',
  stepwise: 'one action a call',
  floor: "the author's route, one action a call",
};

export interface FrontierOptions extends Options {
  model: { name: string; baseURL: string; timeout: number };
  /** How many of each game's tasks are played, counted from its last. */
  tasks: number;
  huntCalls: number;
}

export interface Row {
  player: string;
  calls: number;
  inputTokens: number;
  /** Of a task. */
  finished?: boolean;
  finishedByModel?: boolean;
  /** Of a hunt, each counted in bugs or in reports. */
  bugs?: Record<
    'planted' | 'found' | 'reports' | 'falseReports' | 'again' | 'againWithRepros' | 'falseFailures',
    number
  >;
}

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
/** A person may be writing the answers. */
const SECONDS = 100_000;
const STEPWISE_CALLS = 150;

export async function measure(name: string, options: FrontierOptions): Promise<Row[]> {
  const game = await loadGame(options.half, name);
  const { model, players, actions } = options;
  const tasks = game.tasks.map(({ goal, done, setup, solution }) => ({
    task: { goal, done, setup, game: definitionOf(game, () => game.create()) },
    solution,
  }));
  const rows: Row[] = [];
  const stepwise = async (player: string, task: Task<unknown>, own: object): Promise<void> => {
    const budget = { actions, seconds: SECONDS, modelCalls: STEPWISE_CALLS, tokens: 100_000_000 };
    const { completed, calls, inputTokens } = await react({ docs: true })({ ...task, model: own, budget }, {});
    rows.push({ player, calls, inputTokens, finished: completed, finishedByModel: completed });
  };
  return inScratch(async (root) => {
    for (const { task, solution } of tasks.slice(-options.tasks)) {
      if (players.includes(PLAYERS.tasks)) {
        const settings = { ...NO_PROOFS, model, explore: 200, budget: { actions, seconds: SECONDS } };
        const run = await play({ ...task, ...settings, outputDir: `.task-${rows.length}` }, hostOf(root, task, 'new'));
        const finishedByModel = run.completed && run.modelUse?.leadLost === 0;
        rows.push({ player: PLAYERS.tasks, ...costOf(run), finished: run.completed, finishedByModel });
      }
      if (players.includes(PLAYERS.stepwise)) await stepwise(PLAYERS.stepwise, task, model);
      if (!players.includes(PLAYERS.floor)) continue;
      const server = await startModelServer((_, index) => ({
        thought: '',
        action: wordingOf(solution[index] ?? { kind: '' }),
      }));
      await stepwise(PLAYERS.floor, task, server.model).finally(server.close);
    }
    const routed = tasks.map(({ task }) => task);
    if (players.includes(PLAYERS.hunts)) rows.push(await huntAll(game, routed, root, options));
    return rows;
  });
}

async function huntAll(
  game: YardstickGame,
  tasks: Task<unknown>[],
  root: string,
  options: FrontierOptions,
): Promise<Row> {
  const { model, actions, huntCalls, half } = options;
  const all = game.bugs.map(({ name }) => name);
  const buildWith = (bugs: string[]) => definitionOf(game, () => game.create(new Set(bugs)));
  const budget = { actions, seconds: SECONDS, modelCalls: huntCalls };
  const run = await hunt({ game: buildWith(all), model, budget, mute: ['slow'] }, { root });
  const cost = costOf(run);
  const reports: Attribution[] = [];
  for (const finding of run.findings) {
    reports.push(await attribute(game, finding, root));
    if (half === 'open')
      console.log(`${game.name}: ${reports.at(-1)?.bugs.join(' and ') || 'FALSE'}: ${finding.claim ?? finding.title}`);
  }

  await execa(process.execPath, [CLI, 'rules', 'accept', '--all'], { cwd: root });
  let runs = 0;
  /** The ids of what fails with no model. Each run has an empty store, so that only the committed files help it. */
  async function* failuresOf(bugs: string[]): AsyncGenerator<string> {
    const settings = () => ({
      ...NO_PROOFS,
      game: buildWith(bugs),
      budget: { actions },
      outputDir: join(root, `.again-${runs++}`),
    });

    for (const start of [
      () => hunt(settings(), { root }),
      ...tasks.map((task) => () => play({ ...task, ...settings() }, hostOf(root, task, 'none'))),
    ])
      yield* (await start()).findings.flatMap(({ id, status }) => (status === 'confirmed' ? id : []));
  }
  const healthy = new Set<string>();
  for await (const id of failuresOf([])) healthy.add(id);
  const again = new Set<string>();
  for (const bug of all) {
    for await (const id of failuresOf([bug])) if (!healthy.has(id) && again.add(bug)) break;
  }
  const bugs = {
    planted: all.length,
    found: bugsFoundBy(reports).size,
    reports: reports.length,
    falseReports: reports.filter((report) => report.bugs.length === 0).length,
    again: again.size,
    againWithRepros: new Set([...again, ...bugsFoundBy(reports.filter(({ showsAlone }) => showsAlone))]).size,
    falseFailures: healthy.size,
  };
  return { player: PLAYERS.hunts, ...cost, bugs };
}

/** As under a test runner, so that routes are kept where a hunt looks for them. */
function hostOf(root: string, { goal }: Task<unknown>, update: Host['update']): Host {
  return { root, update, test: { file: join(root, 'tasks.test.ts'), titles: [goal] } };
}

function costOf({ usage, modelUse, error }: Run): Pick<Row, 'calls' | 'inputTokens'> {
  if (error) throw new Error(error.message);
  return { calls: usage.modelCalls - (modelUse?.retries ?? 0), inputTokens: usage.inputTokens };
}
