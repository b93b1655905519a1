#!/usr/bin/env node
import { isTaskError } from '@gametask/core/base';
import { Command } from 'commander';
import { commands } from './commands.ts';

const program = new Command('gametask').description(
  'Tools around game tasks, which themselves run in Vitest or Playwright.',
);
for (const command of commands) program.addCommand(command());

/** Commander would exit with 1 on a wrong command line, which here means a bug in the game. */
function exitWithTwoOnMisuse(command: Command): void {
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
  command.commands.forEach(exitWithTwoOnMisuse);
}
exitWithTwoOnMisuse(program);

// A reader that has had enough, such as `head`, must not stop a command before it has closed its game.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  console.error(isTaskError(error) ? `gametask: ${error.message}` : error);
  process.exitCode = 2;
});
