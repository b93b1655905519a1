import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { GameContext } from '@gametask/core/base';
import { noteSources, TaskError } from '@gametask/core/base';

const KEY_VARIABLES = ['OPENAI_API_KEY', 'AZURE_OPENAI_API_KEY'];

export interface Command {
  /** A program on the PATH, or a path from `cwd`. No shell reads it. */
  command: string;
  args?: string[];
  /** By default, the project's folder. */
  cwd?: string | URL;
  /** Added to this process's environment, from which the model's key is left out. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

export function pathFrom(root: string, path: string | URL): string {
  return path instanceof URL || path.startsWith('file:') ? fileURLToPath(path) : resolve(root, path);
}

export function gameEnvironment(added: Command['env'], { withheld = [] }: GameContext): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name, value = '']) => !KEY_VARIABLES.includes(name) && !(value && withheld.includes(value)),
  );
  // Python holds its output back on a pipe, which would look like a hang.
  const merged = { PYTHONUNBUFFERED: '1', ...Object.fromEntries(inherited), ...added };
  return Object.fromEntries(Object.entries(merged).filter((entry) => entry[1] !== undefined)) as Record<string, string>;
}

export function checkCommand(adapter: string, options: Command): void {
  if (typeof options?.command !== 'string' || options.command === '') {
    throw new TaskError('settings', `${adapter}: command must name the game's program`);
  }
  if (options.args !== undefined && !Array.isArray(options.args)) {
    throw new TaskError('settings', `${adapter}: args must be an array of strings`);
  }
}

export function workingFolder({ command, args = [], cwd = '.' }: Command, root: string): string {
  const folder = pathFrom(root, cwd);
  noteSources(folder, [command, ...args]);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new TaskError('adapter', `cannot start "${command}": its cwd, ${folder}, is not a folder`);
}

export function cannotStart({ command }: Command, cwd: string, cause: NodeJS.ErrnoException): TaskError {
  const where = /[\\/]/.test(command) ? `from ${cwd}` : 'on the PATH';
  const hint = command.includes(' ') ? '; arguments go in args, not in command' : '';
  const reasons: Record<string, string> = {
    ENOENT: `the command was not found ${where}${hint}`,
    EACCES: 'the command is not executable',
  };
  return new TaskError('adapter', `cannot start "${command}": ${reasons[cause.code ?? ''] ?? cause.message}`, {
    cause,
  });
}
