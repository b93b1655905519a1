import { resolve } from 'node:path';
import { beginSuite } from '@gametask/core/base';
import type { Plugin } from 'vitest/config';
import type { Vitest } from 'vitest/node';
import { GameReporter } from './reporter.ts';
import { secretFilter } from './secret-filter.ts';
import { shareSweeps } from './shards.ts';
import { gameWatcher } from './watch.ts';

export interface PluginOptions {
  /** The settings file, from Vitest's root. The default is the nearest `gametask.config.*`. */
  config?: string;
}

const STAND_IN = 'gametask-root';

/** Adds the closing summary, JUnit and the HTML report to whatever reporters are set. */
export function gametask({ config }: PluginOptions = {}): Plugin {
  // Vitest calls `configureVitest` on the plugins of projects only. So a root config that has projects gets an empty
  // one more, which stands in for it and then leaves.
  const standIn: Plugin = {
    name: STAND_IN,
    async configureVitest({ vitest, project }) {
      vitest.projects = vitest.projects.filter((other) => other !== project);
      vitest.config.project = vitest.config.project.filter((name) => name !== STAND_IN);
      for (const other of vitest.projects) other.config.includeTaskLocation ??= true;
      // Every project gets what the root provides.
      if (config) vitest.config.provide = { ...vitest.config.provide, gametask: provided(vitest.config.root, config) };
      addReporters(vitest);
      await project.close();
    },
  };
  return {
    name: 'gametask',
    config: ({ test }) => ({
      test: {
        includeTaskLocation: test?.includeTaskLocation ?? true,
        ...(test?.projects && { projects: [{ plugins: [standIn], test: { name: STAND_IN, include: [] } }] }),
      },
      server: { watch: { ignored: ['**/.gametask/**', '**/__routes__/**'] } },
    }),
    configResolved(resolved) {
      // `--project` must not filter the stand-in out, and only here can a plugin see that option.
      const { _vitest: options } = resolved as { _vitest?: { projects?: unknown; project?: string | string[] } };
      if (options?.projects && options.project?.length) options.project = [options.project, STAND_IN].flat();
    },
    configureVitest({ vitest, project }) {
      // A project that extends the root config has a copy of its plugin, whose path is from the root.
      const { configFile } = project.vite.config;
      const inherited = configFile !== undefined && configFile === vitest.vite.config.configFile;
      if (config) project.provide('gametask', provided((inherited ? vitest : project).config.root, config));
      addReporters(vitest);
    },
  };
}

function provided(root: string, config: string): { configPath: string } {
  return { configPath: resolve(root, config) };
}

function addReporters(vitest: Vitest): void {
  // Setting reporters in `config` would drop the user's.
  const { reporters, watch } = vitest.config;
  if (reporters.some((reporter) => 'isGameReporter' in Object(reporter))) return;
  shareSweeps(vitest);
  const run = beginSuite();
  reporters.unshift(secretFilter(run));
  reporters.push(new GameReporter(run), ...(watch ? [gameWatcher(vitest)] : []));
}
