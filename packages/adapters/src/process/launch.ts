import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { GameContext } from '@gametask/core/base';
import { sleep } from '@gametask/core/base';
import spawn from 'cross-spawn';
import { type Exit, exitOf } from '../crash.ts';
import { type Command, cannotStart, gameEnvironment, workingFolder } from './command.ts';
import { type Family, watchFamily } from './family.ts';

const LAST_OUTPUT_MS = 1000;

export interface Launched {
  child: ChildProcessWithoutNullStreams;
  family: Family;
  /** Says how the program ended, once all its output has been read. */
  exited: Promise<Exit>;
}

export async function launch(options: Command, context: GameContext): Promise<Launched> {
  const cwd = workingFolder(options, context.root);
  const child = spawn(options.command, options.args ?? [], {
    cwd,
    env: gameEnvironment(options.env, context),
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  if (child.pid === undefined) throw cannotStart(options, cwd, (await once(child, 'error'))[0]);

  const family = watchFamily(child.pid);
  // Writing to a dead game fails, and its exit tells that better.
  child.stdin.on('error', () => {});
  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => resolve(exitOf(code, signal)));
    // On Windows, a missing program shows only once cmd.exe has looked for it.
    child.on('error', (error) => resolve({ clean: false, how: `could not be run (${error.message})` }));
  }).then(async (exit) => {
    // Its children may hold its pipes open.
    await family.end();
    await Promise.race([closed, sleep(LAST_OUTPUT_MS, { ref: false })]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    return exit;
  });
  return { child, family, exited };
}
