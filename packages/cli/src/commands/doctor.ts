import { Command } from 'commander';
import { type GameChoice, openSession, wholeNumber, withGameChoice } from '../definitions.ts';

export function doctor(): Command {
  return withGameChoice(new Command('doctor'))
    .description("check a game's definition by playing a few actions, and check the model's endpoint")
    .option('--actions <count>', 'how many actions to try', wholeNumber, 20)
    .action(async (file: string | undefined, options: GameChoice & { actions: number }) => {
      const { examine } = await import('../doctor/examine.ts');
      if (!(await examine((onWire) => openSession(file, options, onWire), options.actions))) process.exitCode = 1;
    });
}
