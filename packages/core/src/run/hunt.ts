import * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import { TaskError } from '../lib/errors.ts';
import { shardSchema } from '../lib/schema.ts';
import { readDocs } from '../perception/docs.ts';
import { MissingTrigger } from '../players/prober/missing-trigger.ts';
import { replayRulePlays } from '../players/rule-plays.ts';
import { runStoredChecks } from '../players/stored-checks.ts';
import { Effort } from './effort.ts';
import { RunBuilder } from './run-builder.ts';

export interface Hunt<State> extends SettingsInput<NoInfer<State>> {
  game: GameDefinition<State>;
  /** What the hunt is called. Actions that share its words are tried sooner. */
  title?: string;
  /** `player` sees observations alone. `qa`, the default, also reads the game's `docs` and `sources`. */
  mode?: 'player' | 'qa';
  /** Source files or globs for QA mode. */
  sources?: string[];
  /** Also watch the rules that earlier runs have proposed, along the project's routes too. What breaks one is a suspicion. */
  proposedRules?: boolean;
  /** This machine's part of the hunt, counted from 1. Each part has a seed of its own and a share of the budget. */
  shard?: { index: number; count: number };
}

const huntShape = {
  game: z.unknown(),
  title: z.string().optional(),
  mode: z.enum(['player', 'qa']).optional(),
  sources: z.array(z.string()).optional(),
  proposedRules: z.boolean().optional(),
  shard: shardSchema.optional(),
};

/** Looks for bugs with no goal, until the budget is spent. It resolves for every verdict. */
export async function hunt<State>(options: Hunt<State>, host: Host = {}): Promise<Run> {
  const trial = new RunBuilder('hunt', options?.title ?? 'hunt', options?.game);
  await trial.guard(async () => {
    const session = await trial.open(options, host, huntShape, Number(options?.shard?.index ?? 1) - 1);
    const { settings, referee } = session;
    const { title = '', mode = 'qa', sources = [], shard: { index, count } = { index: 1, count: 1 } } = options;
    if (mode === 'player' && sources.length > 0) {
      throw new TaskError('settings', 'the task: sources: a hunt in player mode reads no files');
    }
    const docs = mode === 'qa' ? await readDocs(session) : [];
    const code = await readDocs(session, sources, 'sources');
    referee.docs = [...docs, ...code];
    await trial.replaySavedRepros();
    if (options.proposedRules)
      await (await import('../players/model/rule-writing/write.ts')).adoptEarlierProposals(session);
    if (index === 1) await replayRulePlays(session);
    const { roam } = await import('../players/roam.ts');
    const { withPartyProbes } = await import('../players/prober/party/party-probes.ts');
    const triggers = new MissingTrigger(session);
    const effort = new Effort(session);
    const actions = Math.floor((settings.budget.actions + count - index) / count);
    const stop = await session.budgets.within({ ...settings.budget, actions, setting: 'budget' }, async () => {
      if (index === 1) await runStoredChecks(session, title);
      const search = (): Promise<void> =>
        withPartyProbes(session, session.current, trial.probes, () => roam(session, title, trial.probes));
      if (!settings.model.name) {
        if (options.proposedRules) await (await import('./rules.ts')).openWithRoutes(session);
        return search();
      }
      const followRoutes = async (): Promise<void> => (await import('./rules.ts')).playRoutes(session);
      const { huntWithModel } = await import('../players/model/hunt.ts');
      await huntWithModel(session, { title, docs, sources: code, search, followRoutes });
    });
    triggers.conclude();
    effort.judge(trial.goal, actions, stop);
  });
  return trial.finish();
}
