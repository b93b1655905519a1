// Bugs that show only on the screen, with no rules written. Each build gets a hunt and a comparison with the healthy
// build's baseline. SCREEN_GAMES names other modules like those in screen/, and HEALTHY_RUNS is for each game.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { baseline, defineGame, hunt, type Run } from 'gametask';
import { browser } from 'gametask/adapters';
import { withChromium } from '../packages/adapters/src/browser/chromium.ts';
import { inScratch } from './scratch.ts';
import type { Edit, ScreenGame } from './screen/screen-game.ts';
import { printTable } from './table.ts';

const OWN = ['cave', 'duel'].map((name) => fileURLToPath(new URL(`screen/${name}/game.ts`, import.meta.url)));
const HEALTHY_RUNS = Number(process.env.HEALTHY_RUNS ?? 10);
const SETTINGS = { proof: { replays: 1, actions: 30 }, report: { screenshots: 'off' as const } };

function build(source: ScreenGame['folder'], folder: string, edits: Edit[]): void {
  rmSync(folder, { recursive: true, force: true });
  cpSync(source, folder, { recursive: true, dereference: true });
  for (const [name, from, to = ''] of edits) {
    const file = join(folder, name);
    const text = readFileSync(file, 'utf8');
    if (from === undefined) rmSync(file);
    else if (text.includes(from)) writeFileSync(file, text.replace(from, to));
    else throw new Error(`${name} does not hold ${from}`);
  }
}

function reportsOf({ findings, differences = [], error }: Run): string[] {
  if (error) console.log(`A run ended early: ${error.message}\n`);
  return [...findings, ...differences].map(({ kind, title }) => `${kind}: ${title}`);
}

export default async function (): Promise<void> {
  const shared = await chromium.launch(withChromium(chromium, {}));
  const totals = { bugs: 0, reported: 0, healthy: 0, accused: 0 };
  for (const module of process.env.SCREEN_GAMES?.split(',') ?? OWN) {
    const subject: ScreenGame = (await import(pathToFileURL(resolve(module)).href)).default;
    const { actions = 300 } = subject;
    const page = await shared.newPage();
    await inScratch(async (root) => {
      const folder = join(root, 'build');
      const name = basename(resolve(module, '..'));
      const game = defineGame({ name, connect: browser({ ...subject.options, folder }), ...subject.definition });
      const host = { root, fixtures: { page } };
      const compare = (): Promise<Run> =>
        baseline({ ...SETTINGS, game, title: name, file: 'baseline.json', budget: { actions } }, host);
      const judge = async (edits: Edit[], seed: number): Promise<{ Hunt: string; Baseline: string }> => {
        build(subject.folder, folder, edits);
        rmSync(join(root, '.gametask'), { recursive: true, force: true });
        const Baseline = reportsOf(await compare()).join('; ');
        rmSync(join(root, '.gametask'), { recursive: true, force: true });
        const hunted = await hunt({ ...SETTINGS, game, seed, budget: { actions: Math.ceil(actions / 4) } }, host);
        const row = { Hunt: reportsOf(hunted).join('; '), Baseline };
        console.error(
          `${name}, seed ${seed}, ${edits[0]?.join(' ').slice(0, 60) ?? 'unchanged'}: ${JSON.stringify(row)}`,
        );
        return row;
      };
      build(subject.folder, folder, []);
      const recorded = reportsOf(await compare());
      if (recorded.length > 0) console.log(`Recording ${name} reported: ${recorded.join('; ')}\n`);
      const rows = [];
      for (const [Build, edits] of Object.entries(subject.bugs)) {
        const row = await judge(edits, 1);
        totals.bugs++;
        totals.reported += Number(!!(row.Hunt || row.Baseline));
        rows.push({ Build: `bug: ${Build}`, ...row });
      }
      const healthy = [['unchanged', []] as [string, Edit[]], ...Object.entries(subject.harmless ?? {})];
      for (let run = 0; run < HEALTHY_RUNS; run++) {
        const [Build, edits] = healthy[run % healthy.length] as [string, Edit[]];
        const row = await judge(edits, run + 1);
        totals.healthy++;
        totals.accused += Number(!!(row.Hunt || row.Baseline));
        rows.push({ Build: `healthy: ${Build}, seed ${run + 1}`, ...row });
      }
      console.log(
        `### ${name}, with a baseline of ${Math.round(readFileSync(join(root, 'baseline.json')).length / 1000)} KB\n`,
      );
      printTable(rows);
    });
    await page.close();
  }
  await shared.close();
  console.log(
    `${totals.reported} of ${totals.bugs} bugs reported; ${totals.accused} of ${totals.healthy} healthy runs reported something.`,
  );
}
