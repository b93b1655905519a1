import { Command } from 'commander';
import { type GameChoice, openSession, withGameChoice } from '../definitions.ts';

export function play(): Command {
  return withGameChoice(new Command('play'))
    .description('play a game yourself in the terminal, under its oracles, and keep the play as a route')
    .option('-o, --out <file>', 'the route to write (default: a new file under routes/)')
    .action(async (file: string | undefined, options: GameChoice & { out?: string }) => {
      const { playInTerminal } = await import('../play/terminal.ts');
      if (!(await playInTerminal(await openSession(file, options), options.out))) process.exitCode = 1;
    });
}
