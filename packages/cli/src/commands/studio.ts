import { Command, Option } from 'commander';
import { wholeNumber } from '../definitions.ts';
import type { MakeFlags } from '../studio/make.ts';
import type { ServeFlags } from '../studio/serve.ts';

export function studio(): Command {
  const serve = new Command('serve')
    .description('serve a generated game over the wire protocol, with a web page')
    .argument('<folder>', "the game's folder")
    .option('--clean', 'the twin with no bugs')
    .option('--port <number>', 'on 127.0.0.1 (default: a free one)', wholeNumber)
    .addOption(new Option('--stdio', 'speak on standard input and output instead').conflicts('port'))
    .action(async (folder: string, flags: ServeFlags) => (await import('../studio/serve.ts')).serveGame(folder, flags));
  return new Command('studio')
    .description('generate games with known bugs')
    .option('--seed <number>', 'with no model, one seed always gives the same games', wholeNumber, 1)
    .option('--games <number>', 'how many (default: 30)', wholeNumber)
    .option('--genre <name>', 'action, adventure, role-playing, strategy, simulation or puzzle (default: all)')
    .option('--concept <text>', 'what the games should be about')
    .option(
      '--threshold <number>',
      'grow each game until a trial hunt runs into this many bugs (default: 2)',
      wholeNumber,
    )
    .option('--no-model', 'use the seeded generators even if a model is named')
    .option('-o, --out <folder>', 'an empty folder (default: .gametask/studio/seed-<seed>)')
    .action(async (flags: MakeFlags) => (await import('../studio/make.ts')).makeGames(flags))
    .addCommand(serve);
}
