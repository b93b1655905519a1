import * as z from 'zod';
import { readDocs } from '../actions/docs.ts';
import { Planner } from '../agent/planner.ts';
import type { GameDefinition } from '../game/definition.ts';
import type { SettingsInput } from '../settings/schema.ts';
import { section } from '../settings/section.ts';
import type { Host } from '../task/host.ts';
import type { Run } from '../task/run.ts';
import { Trial } from '../task/trial.ts';

export interface Hunt<State> extends SettingsInput<NoInfer<State>> {
  game: GameDefinition<State>;
  /** What the hunt is called. Actions that share its words are tried sooner. */
  title?: string;
  /** `player` sees observations alone. `qa`, the default, also reads the game's `docs` and `sources`. */
  mode?: 'player' | 'qa';
  /** Source files or globs for QA mode. */
  sources?: string[];
  /** This machine's part of the hunt, counted from 1. Each part has a seed of its own and a share of the budget. */
  shard?: { index: number; count: number };
}

const huntShape = {
  game: z.unknown(),
  title: z.string().optional(),
  mode: z.enum(['player', 'qa']).optional(),
  sources: z.array(z.string()).optional(),
  shard: section({ index: z.int().positive(), count: z.int().positive() })
    .refine(({ index, count }) => index <= count, 'index must be from 1 to count')
    .optional(),
};

/** Looks for bugs with no goal, until the budget is spent. It resolves for every verdict. */
export async function hunt<State>(options: Hunt<State>, host: Host = {}): Promise<Run> {
  const trial = new Trial('hunt', options?.title ?? 'hunt', options?.game);
  await trial.guard(async () => {
    const session = await trial.open(options, host, huntShape);
    if (options.mode !== 'player') session.referee.docs = await readDocs(session);
    const planner = new Planner(session, undefined, !session.canReset);
    await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      for (;;) {
        const move = await planner.next(session.current);
        if ('action' in move) await session.step(move.action, move);
        else if ('returnTo' in move) await session.checkpoints.returnTo(move.returnTo);
        else if (session.canReset && session.current.number > 0) await session.reset();
        else return;
      }
    });
  });
  return trial.finish();
}
