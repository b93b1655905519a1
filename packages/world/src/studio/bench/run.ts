import type { Finding, GameDefinition, Settings } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import type { ModelUsage } from '@gametask/core/engine';
import { hunt, ModelClient } from '@gametask/core/engine';
import { type Mode, type ModeResult, type Recall, type ScoredReport, summarise } from './result.ts';
import { type Agreement, agreementOf, criticise, scoreExactly } from './score.ts';
import type { Subject } from './subject.ts';

export interface BenchOptions {
  subjects: Subject[];
  steps: number;
  modes: readonly Mode[];
  /** The user's. */
  settings: Settings<unknown>;
  /** An empty folder, so that no hunt is helped by the memory or the repros of another. */
  scratch: string;
  /** The games are not the user's own, so the project's rules about its own game do not apply. */
  foreign: boolean;
  critic: boolean;
  onHunt?(done: number, total: number): void;
}

export interface BenchResult {
  version: 1;
  games: number;
  bugs: number;
  twins: number;
  steps: number;
  /** The model's name, or `planner`. */
  player: string;
  /** In QA mode, if that was run. */
  recall: Recall;
  /** Over all modes. */
  falseFailures: number;
  modes: Partial<Record<Mode, ModeResult>>;
  critic?: { agreement?: Agreement; usage: ModelUsage };
}

/** Hunts every game and every twin once in each mode, and scores the reports. */
export async function runBench(options: BenchOptions): Promise<BenchResult> {
  const { subjects, steps, settings } = options;
  const critic = criticFor(options);
  const twins = [...new Set(subjects.flatMap(({ twin }) => twin ?? []))];
  const known = subjects.flatMap(({ bugs }) => bugs);
  const modes: BenchResult['modes'] = {};
  let hunts = 0;
  for (const mode of options.modes) {
    const cost: ModeResult['cost'] = { actions: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0, seconds: 0 };
    const search = async (game: GameDefinition<unknown>): Promise<Finding[]> => {
      const findings = await huntOnce(game, mode, options, cost);
      options.onHunt?.(++hunts, (subjects.length + twins.length) * options.modes.length);
      return findings;
    };
    const noise = new Map<Subject['twin'], Finding[]>();
    for (const twin of twins) noise.set(twin, await search(twin));
    const reports: ScoredReport[] = [];
    for (const subject of subjects) {
      for (const finding of await search(subject.game)) {
        const report = reportOf(subject.game, finding);
        const told = { text: report.text, repro: finding.repro };
        // What is also said of the clean twin is no sign of a bug, whatever its repro happens to pass through.
        const isNoise = noise.get(subject.twin)?.some(({ id }) => id === finding.id);
        const exact = isNoise ? { exact: null } : await scoreExactly(subject, told);
        const judged = critic && (options.critic || !subject.trips) ? await criticise(critic, subject, told) : {};
        reports.push({ ...report, ...exact, ...judged });
      }
    }
    const twinReports = twins.flatMap((twin) => (noise.get(twin) ?? []).map((finding) => reportOf(twin, finding)));
    modes[mode] = summarise(known, steps, { reports, twinReports, cost });
  }
  const results = Object.values(modes);
  return {
    version: 1,
    games: subjects.length,
    bugs: known.length,
    twins: twins.length,
    steps,
    player: settings.model.name ?? 'planner',
    recall: (modes.qa ?? modes.player)?.recall ?? {},
    falseFailures: results.reduce((sum, { falseFailures }) => sum + falseFailures, 0),
    modes,
    critic: critic && { agreement: agreementOf(results.flatMap(({ reports }) => reports)), usage: critic.meter.usage },
  };
}

function criticFor({ subjects, critic, settings, scratch }: BenchOptions): ModelClient | undefined {
  const unscored = subjects.find(({ trips }) => !trips);
  if (unscored && !settings.model.name) {
    throw new TaskError('settings', 'give every bug a "setup" or a "triggered", or name a model to judge the reports');
  }
  return critic || unscored ? new ModelClient(settings.model, { outputDir: scratch }) : undefined;
}

async function huntOnce(
  game: GameDefinition<unknown>,
  mode: Mode,
  { steps, settings: { model, agent, budget, proof, mute, suspect }, scratch, foreign }: BenchOptions,
  cost: ModeResult['cost'],
): Promise<Finding[]> {
  const run = await hunt(
    {
      // Memory and saved repros go by the game's name.
      game: { ...game, name: `${game.name}, ${mode} mode` },
      mode,
      outputDir: scratch,
      ...(foreign && { model, agent, proof, mute, suspect }),
      budget: { ...(foreign && budget), actions: steps },
    },
    foreign ? { root: scratch } : {},
  );
  // A hunt that broke off would pass for one that found nothing.
  if (run.error) throw new TaskError(run.error.kind, `the hunt in ${game.name} failed: ${run.error.message}`);
  for (const key of ['actions', 'modelCalls', 'inputTokens', 'outputTokens'] as const) cost[key] += run.usage[key];
  cost.seconds += run.ms / 1000;
  if (run.modelUse?.cost !== undefined) cost.money = (cost.money ?? 0) + run.modelUse.cost;
  return run.findings;
}

function reportOf(game: GameDefinition<unknown>, finding: Finding): ScoredReport {
  const { kind, title, expected, observed, status, foundAfter, seenAt } = finding;
  const text = [`${kind}: ${title}`, expected && `Expected: ${expected}`, observed && `Observed: ${observed}`];
  return {
    game: game.name,
    text: text.filter(Boolean).join('. '),
    confirmed: status === 'confirmed',
    after: foundAfter ?? seenAt,
  };
}
