import { Command, Option } from 'commander';
import type { Runner } from '../init/templates.ts';

export function init(): Command {
  return new Command('init')
    .description('write a config, a small game and a spec that passes, for the test runner in this project')
    .addOption(new Option('--runner <name>', '(default: the one that is installed)').choices(['vitest', 'playwright']))
    .option('--agents', 'instead, add the skill and the MCP entry for a coding agent')
    .action(async ({ runner, agents }: { runner?: Runner; agents?: boolean }) => {
      if (agents) (await import('../init/agents.ts')).addAgentFiles();
      else (await import('../init/scaffold.ts')).scaffold(runner);
    });
}
