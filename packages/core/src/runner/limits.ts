import type { SettingsInput } from '../contract/settings/schema.ts';

/** The task, the game's definition and the config file. They are not checked yet, so any may be wrong. */
export type Layers = (SettingsInput<never> | undefined)[];

/** For a test with the `agent` fixture, whose budgets are not known until it runs. */
export const SCRIPT_TIMEOUT_MS = 30 * 60_000;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function numberIn(layers: Layers, read: (layer: SettingsInput<never>) => unknown): number | undefined {
  const values = layers.map((layer) => layer && read(layer));
  return values.find((value): value is number => typeof value === 'number' && value >= 0 && value <= 2 ** 31);
}

/**
 * A task's whole time: its start, its budget for the goal, as much again for probes and again for proofs, and a few
 * hangs. Probes are counted in actions, so a small budget of seconds must not squeeze them.
 */
export function timeoutFor(layers: Layers, defaults: { seconds: number; start: number; action: number }): number {
  const goal = 1000 * (numberIn(layers, ({ budget }) => budget?.seconds) ?? defaults.seconds);
  const start = numberIn(layers, ({ startTimeout }) => startTimeout) ?? defaults.start;
  const action = numberIn(layers, ({ actionTimeout }) => actionTimeout) ?? defaults.action;
  return Math.min(LONGEST_TIMER_MS, start + goal + 2 * Math.max(goal, 1000 * defaults.seconds) + 6 * action);
}

/** When to stop taking actions, and when to stop waiting for one, so that a Run is made before the runner gives up. */
export function stopsWithin(timeout: number): { deadline: number; abort: number } {
  return { deadline: timeout - Math.min(timeout * 0.3, 30_000), abort: timeout - Math.min(timeout * 0.2, 15_000) };
}
