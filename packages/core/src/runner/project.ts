import { dirname, resolve } from 'node:path';
import type { Host } from '../contract/host.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import { findConfig } from '../run/settings/config-file.ts';

/** What a runner must know before a task has checked its settings, and even if they turn out to be wrong. */
export interface Project {
  /** The config file's folder, or else the runner's. Paths in a Run start here. */
  root: string;
  outputDir: string;
  /** Not checked. */
  config: SettingsInput<unknown>;
}

export async function projectOf({ root: folder = process.cwd(), configPath }: Host): Promise<Project> {
  // Each task reports a broken config file as its own error.
  const file = await findConfig(folder, configPath).catch(() => undefined);
  const root = file ? dirname(file.path) : folder;
  const config: SettingsInput<unknown> = file?.config ?? {};
  const outputDir = typeof config.outputDir === 'string' && config.outputDir ? config.outputDir : '.gametask';
  return { root, outputDir: resolve(root, outputDir), config };
}
