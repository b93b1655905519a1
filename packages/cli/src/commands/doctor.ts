import { Command } from 'commander';
import { type GameChoice, openSession, wholeNumber, withGameChoice } from '../definitions.ts';

const DOCTOR_ACTIONS = 20;

export function doctor(): Command {
  return withGameChoice(new Command('doctor'))
    .description("check a game's definition by playing a few actions, and check the model's endpoint")
    .option('--actions <count>', 'how many actions to try', wholeNumber, DOCTOR_ACTIONS)
    .action(async (file: string | undefined, options: GameChoice & { actions: number }) => {
      if (!(await checkGame(file, options, console.log))) process.exitCode = 1;
    });
}

export async function checkGame(
  file: string | undefined,
  { actions = DOCTOR_ACTIONS, ...choice }: GameChoice & { actions?: number },
  print: (line: string) => void,
): Promise<boolean> {
  const { examine } = await import('../doctor/examine.ts');
  return examine((onWire) => openSession(file, choice, onWire), actions, print);
}
