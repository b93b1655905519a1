import { existsSync } from 'node:fs';
import { TaskError } from '@gametask/core/base';
import { Command } from 'commander';
import { type GameChoice, openSession, withGameChoice } from '../definitions.ts';

export function play(): Command {
  return withGameChoice(new Command('play'))
    .description('play a game yourself in the terminal, under its oracles, and keep the play as a route')
    .option('-o, --out <file>', 'the route to write (default: a new file under routes/)')
    .option('--force', 'overwrite the file that --out names')
    .action(async (file: string | undefined, options: GameChoice & { out?: string; force?: boolean }) => {
      if (options.out && !options.force && existsSync(options.out))
        throw new TaskError('store', `${options.out} is already there; --force overwrites it`);
      const { playInTerminal } = await import('../play/terminal.ts');
      if (!(await playInTerminal(await openSession(file, options), options))) process.exitCode = 1;
    });
}
