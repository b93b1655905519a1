import type { GameDefinition } from '../contract/definition.ts';
import type { Action, Json } from '../contract/game.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';

export interface BaselineOptions<State> extends SettingsInput<NoInfer<State>> {
  game: GameDefinition<State>;
  title: string;
  /** From the project's folder. Under a test runner, the default is in `__baselines__/` beside the spec. */
  file?: string;
  /** Ways into the game to explore from, besides a reset and, under a test runner, the committed routes. */
  from?: { setup?: Json; seed?: number; route: Action[] }[];
  /** Accepts what differs. */
  update?: boolean;
  /** False lets text be reworded. Other numbers in it still count. */
  wording?: boolean;
  /** False keeps and compares no pictures of the screen. */
  pictures?: boolean;
  /** Compares only this share of the plays. The first share records and updates for all. */
  shard?: { index: number; count: number };
}

/** Records how the game plays if `file` is missing, and else compares with it. It resolves for every verdict. */
export async function baseline<State>(options: BaselineOptions<State>, host: Host = {}): Promise<Run> {
  // Every test file loads this module, and most have no baseline.
  const { runBaseline } = await import('./baseline-run.ts');
  return runBaseline(options, host);
}
