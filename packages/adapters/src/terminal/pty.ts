import { constants } from 'node:os';
import type { GameContext } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { IPty } from '@lydell/node-pty';
import crossSpawn from 'cross-spawn';
import { deathOf, exitOf } from '../crash.ts';
import { type Command, cannotStart, gameEnvironment, workingFolder } from '../process/command.ts';
import { watchFamily } from '../process/family.ts';
import type { Line } from './line.ts';
import { Replies, type ReplyOptions } from './replies.ts';

/** How cross-spawn would start a command. On Windows, that is through cmd.exe for a `.cmd` or `.bat`. */
const { _parse: resolveCommand } = crossSpawn as unknown as {
  _parse(
    command: string,
    args: string[],
    options: object,
  ): { command: string; args: string[]; options: { windowsVerbatimArguments?: boolean } };
};

/** A program on a pseudo-terminal. */
export async function startPty(options: Command & ReplyOptions, context: GameContext): Promise<Line> {
  const pty = await spawnPty(options, context);
  const family = watchFamily(pty.pid);
  const replies = new Replies(options, { echoes: true });
  let ended: Line['ended'];
  pty.onData((data) => replies.add(data));
  pty.onExit(({ exitCode, signal }) => {
    const exit = exitOf(exitCode, Object.entries(constants.signals).find(([, number]) => number === signal)?.[0]);
    ended = { how: exit.how, fault: exit.clean ? undefined : (shown) => deathOf(exit, shown) };
    replies.end();
  });
  return {
    name: `"${options.command}"`,
    replies,
    get ended() {
      return ended;
    },
    exchange(line) {
      const reply = replies.next(line);
      if (line !== undefined && !ended) pty.write(`${line}\r`);
      return reply;
    },
    ready: family.look,
    errors: () => [],
    close: () => family.end(),
  };
}

async function spawnPty(options: Command, context: GameContext): Promise<IPty> {
  const cwd = workingFolder(options, context.root);
  const { spawn } = await import('@lydell/node-pty').catch((cause) => {
    throw new TaskError('adapter', `terminal needs the package @lydell/node-pty: ${messageOf(cause)}`, { cause });
  });
  try {
    // A wide, dumb terminal keeps programs from wrapping and redrawing lines.
    const settings = { name: 'dumb', cols: 2000, rows: 1000, cwd, env: gameEnvironment(options.env, context) };
    const { command, args, options: how } = resolveCommand(options.command, options.args ?? [], settings);
    return spawn(command, how.windowsVerbatimArguments ? args.join(' ') : args, settings);
  } catch (error) {
    throw cannotStart(options, cwd, error as Error);
  }
}

/** A pty forks before it looks for the program, so a missing one shows only as this line. */
export function execFailure(options: Command, root: string, output: string): TaskError | undefined {
  const reason = /^execvp\(3\) failed\.: (.*)/.exec(output)?.[1];
  if (reason === undefined) return undefined;
  const code = { 'No such file or directory': 'ENOENT', 'Permission denied': 'EACCES' }[reason];
  return cannotStart(options, workingFolder(options, root), Object.assign(new Error(reason), { code }));
}
