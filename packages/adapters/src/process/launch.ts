import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import type { GameContext } from '@gametask/core/base';
import { sleep, TaskError } from '@gametask/core/base';
import spawn from 'cross-spawn';
import { type Exit, exitOf } from '../crash.ts';
import { VirtualClock } from '../virtual/clock.ts';
import type { Origin } from '../virtual/inside.ts';
import { type Command, cannotStart, gameEnvironment, workingFolder } from './command.ts';
import { type Family, watchFamily } from './family.ts';
import { readLines } from './lines.ts';

const LAST_OUTPUT_MS = 1000;

export interface Launched {
  child: ChildProcessWithoutNullStreams;
  family: Family;
  /** Says how the program ended, once all its output has been read. */
  exited: Promise<Exit>;
  clock?: VirtualClock;
}

/** With an `origin`, the program is Node, and runs on a virtual clock from there. */
export async function launch(given: Command, context: GameContext, origin?: Origin): Promise<Launched> {
  const cwd = workingFolder(given, context.root);
  const options = origin ? preloaded(given, origin) : given;
  const child = spawn(options.command, options.args ?? [], {
    cwd,
    env: gameEnvironment(options.env, context),
    detached: process.platform !== 'win32',
    windowsHide: true,
    stdio: Array(origin ? 4 : 3).fill('pipe'),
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
    for (const stream of child.stdio) stream?.destroy();
    return exit;
  });
  return { child, family, exited, clock: origin && clockOn(child.stdio[3] as Duplex, exited) };
}

/** An argument and not NODE_OPTIONS, which would stop the clock of a wrapper such as npm. */
function preloaded(options: Command, origin: Origin): Command {
  const { command, args = [], env } = options;
  if (!/(?:^|[\\/])node(?:js)?(?:\.exe)?$/.test(command))
    throw new TaskError('settings', `deterministic needs the command to be node itself, not "${command}"`);
  const preload = new URL('./preload.entry.js', import.meta.url).href;
  return { ...options, args: ['--import', preload, ...args], env: { ...env, GAMETASK_ORIGIN: JSON.stringify(origin) } };
}

function clockOn(pipe: Duplex, exited: Promise<Exit>): VirtualClock {
  const clock = new VirtualClock((order) => pipe.write(`${JSON.stringify(order)}\n`));
  readLines(
    pipe.on('error', () => {}),
    100,
    (line) => clock.answer(line === 'true'),
  );
  void exited.then(() => clock.end());
  return clock;
}
