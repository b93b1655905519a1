import { join, relative } from 'node:path';
import { counted, oneLine, shellWord } from '@gametask/core/base';
import { resolveSettings } from '@gametask/core/engine';
import { checkIsFree, writeGames } from '@gametask/world/studio/files';
import { generateGames, type StudioOptions } from '@gametask/world/studio/studio';

export interface MakeFlags extends Omit<StudioOptions, 'model'> {
  model: boolean;
  out?: string;
}

export async function makeGames({ model: useModel, out, ...options }: MakeFlags): Promise<void> {
  const { model, outputDir } = await resolveSettings(undefined, {}, {});
  const dir = out ?? relative('.', join(outputDir, 'studio', `seed-${options.seed}`));
  checkIsFree(dir);
  const games = await generateGames({ ...options, model: useModel ? model : undefined });
  writeGames(dir, games);
  for (const { blueprint, bugs, routes } of games) {
    const facts = `${counted(blueprint.rules.length, 'rule')}, ${counted(bugs.length, 'bug')}, won in ${routes.buggy.length}`;
    console.log(`${blueprint.name.padEnd(16)} ${facts.padEnd(30)} ${oneLine(blueprint.title)}`);
  }
  const credits = games.flatMap((game) => game.credits);
  const byModel = credits.filter(({ by }) => by === 'model').length;
  const authors =
    useModel && model.name
      ? `${oneLine(model.name)} did ${byModel} of ${credits.length} assignments`
      : 'made with no model';
  console.log(`
${counted(games.length, 'game')} with ${counted(games.flatMap(({ bugs }) => bugs).length, 'bug')} in ${dir}; ${authors}.
Play one   npx gametask studio serve ${shellWord(join(dir, games[0]?.blueprint.name ?? ''))}
Measure    npx gametask bench --set ${shellWord(dir)}`);
}
