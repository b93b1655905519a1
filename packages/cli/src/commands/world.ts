import { Command } from 'commander';

type Tools = typeof import('../world/inspect.ts');

/** Loads the engine only for the subcommand that is run. */
const run =
  (name: keyof Tools) =>
  async (...args: unknown[]): Promise<void> => {
    const tool = (await import('../world/inspect.ts'))[name] as (...args: unknown[]) => unknown;
    await tool(...args);
  };

const COMMIT = 'a branch, a hash or its first digits, or a turn such as main@3';

export function world(): Command {
  const command = new Command('world').description('inspect, branch, verify and replay a stored world');
  const add = (name: keyof Tools, description: string): Command =>
    command.command(name).description(description).argument('<dir>', "the world's folder").action(run(name));
  add('log', 'list the turns, with what was refused and what drifted').argument('[commit]', COMMIT, 'main');
  add('show', 'print the entities at a commit, as JSON').argument('[commit]', COMMIT, 'main');
  add('diff', 'list the values that differ between two commits')
    .argument('<from>', COMMIT)
    .argument('[to]', COMMIT, 'main');
  add('branch', 'list the branches, or start one').argument('[name]').argument('[from]', COMMIT, 'main');
  add('verify', 'check every file of every branch against its hash');
  add('replay', "take the recorded changes through today's schemas, permissions and rules, with no model")
    .argument('<file>', "the module that exports the world's definition")
    .argument('[commit]', COMMIT, 'main');
  return command;
}
