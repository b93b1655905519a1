import { counted, isTaskError, oneLine, printable, redact, type Wire } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import chalk from 'chalk';
import { type Check, gameChecks, type Patient, type Result } from './game-checks.ts';
import { checkModel } from './model-check.ts';
import { checkProtocol } from './protocol-checks.ts';

const MARKS = { ok: chalk.green('ok  '), note: chalk.yellow('note'), fail: chalk.red('FAIL') };
const INDENT = ' '.repeat(20);

/** Prints each check as it ends. False if one failed. */
export async function examine(
  open: (onWire: (wire: Wire) => void) => Promise<Session<unknown>>,
  actions: number,
  print: (line: string) => void,
): Promise<boolean> {
  const wires: Wire[] = [];
  const session = await open((wire) => wires.push(wire));
  const patient: Patient = { session, actions, played: [] };
  let failures = 0;
  const run = async (name: string, check: Check): Promise<Result> => {
    const result = await check(patient).catch((error: unknown): Result => {
      if (!isTaskError(error)) throw error;
      return { mark: 'fail', text: error.message, fatal: true };
    });
    if (result.mark === 'fail') failures++;
    print(
      `  ${MARKS[result.mark]}  ${name.padEnd(12)}${printable(redact(result.text)).replaceAll('\n', `\n${INDENT}`)}`,
    );
    return result;
  };

  print(`${chalk.bold(oneLine(session.game.name))}, seed ${session.settings.seed}\n`);
  try {
    for (const [name, check] of Object.entries(gameChecks)) if ((await run(name, check)).fatal) break;
    const wire = wires.at(-1);
    // Its requests are about a game in progress, which a failed reset has not given.
    if (wire && !wire.isBroken() && patient.played.length > 0)
      await run('protocol', () => checkProtocol(session, wire));
  } finally {
    await session.close();
  }
  await run('model', checkModel);
  for (const note of session.notes) await run('', async () => ({ mark: 'note', text: note }));
  print(`\n${failures > 0 ? `${counted(failures, 'check')} failed.` : 'Ready for tasks.'}`);
  return failures === 0;
}
