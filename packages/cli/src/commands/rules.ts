import { testRules } from '@gametask/core/engine';
import { Command } from 'commander';
import { chosenGame, type GameChoice, wholeNumber, withGameChoice } from '../definitions.ts';
import { ruleReportText } from '../rules/report.ts';
import { acceptRules, listRules, removeRules } from '../rules/store.ts';

export function rules(): Command {
  const command = withGameChoice(new Command('rules'))
    .description("try the game's rules and say which of the docs they test; a named model first writes what is missing")
    .option('--actions <count>', 'in place of budget.actions', wholeNumber)
    .action(async (file: string | undefined, options: GameChoice & { actions?: number }) => {
      const { text, error, exitCode } = await tryRules(file, options);
      console.log(text);
      if (error) console.error(`gametask: ${error}`);
      process.exitCode = exitCode;
    });
  command.command('list').description('show the accepted and the proposed rules').action(listRules);
  return withRulings(command);
}

export async function tryRules(
  file: string | undefined,
  options: GameChoice & { actions?: number },
): Promise<{ text: string; error?: string; exitCode: number }> {
  const { game, settings } = await chosenGame(file, options);
  const budget = { ...settings.budget, actions: options.actions ?? settings.budget?.actions };
  const report = await testRules({ ...settings, game, budget }, { fixtures: { headed: options.headed } });
  const { error, verdict } = report.run;
  return { text: ruleReportText(report), error: error?.message, exitCode: verdict === 'bug' ? 1 : error ? 2 : 0 };
}

/** The first release's name for `rules list`, `rules accept` and `rules remove`. */
export function checks(): Command {
  return withRulings(new Command('checks').description('the same as "rules list"').action(listRules));
}

function withRulings(command: Command): Command {
  command
    .command('accept')
    .description('copy proposed rules into the committed file, where they fail tests with no model')
    .argument('[ids...]')
    .option('--held', 'all that applied and were never broken')
    .option('--all', 'all, even those that the game breaks or that never applied')
    .action(async (ids, options) => console.log(await acceptRules(ids, options)));
  command
    .command('remove')
    .description('delete accepted or proposed rules')
    .argument('<ids...>')
    .action(async (ids) => console.log(await removeRules(ids)));
  return command;
}
