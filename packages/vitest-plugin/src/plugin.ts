import { resolve } from 'node:path';
import type { Plugin } from 'vitest/config';
import { GameReporter } from './reporter.ts';

export interface PluginOptions {
  /** The settings file, from Vitest's root. The default is the nearest `gametask.config.*`. */
  config?: string;
}

/** Adds the closing summary, JUnit and the HTML report to whatever reporters are set. */
export function gametask({ config }: PluginOptions = {}): Plugin {
  return {
    name: 'gametask',
    config: ({ test }) => ({
      test: { includeTaskLocation: test?.includeTaskLocation ?? true },
      server: { watch: { ignored: ['**/.gametask/**', '**/__routes__/**'] } },
    }),
    configureVitest({ vitest, project }) {
      const configPath = config && resolve(project.config.root, config);
      project.provide('gametask', { configPath });
      // This runs once for each project, and setting reporters in `config` would drop the user's.
      const { reporters } = vitest.config;
      if (!reporters.some((reporter) => 'isGameReporter' in Object(reporter)))
        reporters.push(new GameReporter(configPath));
    },
  };
}
