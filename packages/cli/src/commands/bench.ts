import { Command, Option } from 'commander';
import type { BenchFlags } from '../bench/measure.ts';
import { wholeNumber } from '../definitions.ts';

const GENERATING = ['seed', 'games', 'genre'];

export function bench(): Command {
  return new Command('bench')
    .description('measure how many known bugs your model and settings find, in generated games or in your own')
    .argument('[file]', "with --bugs, the module that exports your game's definition")
    .option('--seed <number>', 'which generated set (default: 1)', wholeNumber)
    .option('--games <number>', 'how many of its games (default: 30)', wholeNumber)
    .option('--genre <name>', 'games of one genre only')
    .addOption(new Option('--set <folder>', 'games that "gametask studio" wrote').conflicts(GENERATING))
    .addOption(new Option('--bugs <file>', 'the list of bugs in your own game').conflicts([...GENERATING, 'set']))
    .option('--game <name>', 'which definition, if the file exports several')
    .option('--steps <number>', 'actions for each hunt', wholeNumber, 500)
    .addOption(new Option('--mode <mode>', 'one mode only').choices(['player', 'qa']))
    .option('--critic', 'also let the model judge each report, and print its agreement with the exact score')
    .option('--reports <file>', 'score these reports instead of hunting')
    .option('-o, --out <folder>', 'for the curves and the details (default: .gametask/bench)')
    .option('--force', 'overwrite the results that are in --out')
    .option('--json', 'print the result as JSON')
    .action(async (file: string | undefined, flags: BenchFlags) =>
      (await import('../bench/measure.ts')).measure(file, flags),
    );
}
