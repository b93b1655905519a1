// What stored rules find with no model, and what rules cost a step.
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Action, createAgent, type GameDefinition, hunt, type Json, type Run } from 'gametask';
import { inScratch } from './scratch.ts';
import { createTown } from './step/town.ts';
import { printTable } from './table.ts';
import { NO_PROOFS } from './yardstick/builds.ts';
import { loadGame, type YardstickGame } from './yardstick/load.ts';

const STORED = fileURLToPath(new URL('rules', import.meta.url));
const ACTIONS = Number(process.env.ACTIONS ?? 2000);
const budget = { actions: ACTIONS, seconds: 100_000 };

export default async function rules(): Promise<void> {
  const rows = [];
  for (const file of readdirSync(STORED).sort())
    rows.push(await recall(await loadGame('open', basename(file, '.json'))));
  printTable(rows);
  const costs = [];
  for (const kilobytes of [1, 100, 1000]) costs.push(await cost(kilobytes));
  printTable(costs);
}

const isBug = ({ verdict }: Run): boolean => verdict === 'bug';

async function follow(
  game: GameDefinition<unknown>,
  actions: Action[],
  settings: { rulesFile: string; setup?: Json },
): Promise<Run> {
  return inScratch(async (root) => {
    const agent = createAgent({ root });
    const player = await agent.start(game, { ...NO_PROOFS, ...settings });
    for (const action of actions) await player.act(action).catch(() => {});
    const [run] = await agent.end();
    return run as Run;
  });
}

async function recall(entry: YardstickGame): Promise<Record<string, string | number>> {
  const rulesFile = join(STORED, `${entry.name}.json`);
  const gameWith = (...bugs: string[]): GameDefinition<unknown> => ({
    name: entry.name,
    docs: [entry.design],
    connect: () => entry.create(new Set(bugs)),
  });
  const huntIn = (game: GameDefinition<unknown>, settings: object): Promise<Run> =>
    inScratch((root) => hunt({ game, budget, rulesFile, ...NO_PROOFS, ...settings }, { root }));
  const counts = { seen: 0, hunted: 0, without: 0 };
  for (const { name, task, repro } of entry.bugs) {
    const { setup } = entry.tasks[task] ?? {};
    counts.seen += Number(isBug(await follow(gameWith(name), repro, { rulesFile, setup })));
    counts.hunted += Number(isBug(await huntIn(gameWith(name), { setup })));
    counts.without += Number(isBug(await huntIn(gameWith(name), { setup, rulesFile: 'none.json' })));
  }
  const healthy: Run[] = [];
  for (const [index, { setup, solution }] of entry.tasks.entries())
    healthy.push(
      await follow(gameWith(), solution, { rulesFile, setup }),
      await huntIn(gameWith(), { setup, seed: index + 1 }),
    );
  const wrong = new Set(
    healthy.flatMap(({ findings }) => findings.filter(({ kind }) => kind === 'design').map(({ title }) => title)),
  );
  for (const title of wrong) console.error(`${entry.name}, healthy: ${title}`);
  return {
    Game: entry.name,
    Bugs: entry.bugs.length,
    'Fail on their own repro': counts.seen,
    'Fail a hunt': counts.hunted,
    'Fail a hunt with no rules': counts.without,
    'Rules wrong in the healthy game': wrong.size,
  };
}

/** Of 150 rules, most are about one action, ten remember, and two read the whole crowd. */
async function cost(kilobytes: number): Promise<Record<string, string | number>> {
  const kinds = ['move', 'talk', 'work', 'buy', 'sell', 'attack', 'rest'];
  const stored = Array.from({ length: 150 }, (_, index) => ({
    sentence: `rule ${index}`,
    when: index < 2 ? undefined : `action.kind === '${kinds[index % kinds.length]}' && !refused`,
    expect:
      index < 2 ? `after.citizens.every(c => c.hp <= c.maxHp + ${index})` : `delta(s => s.player.gold) < ${index + 10}`,
    remember: index >= 140 ? 'memory.moves = (memory.moves ?? 0) + 1' : undefined,
  }));
  const steps = kilobytes > 100 ? 200 : 2000;
  const msAStep = (rules: object[]): Promise<number> =>
    inScratch(async (root) => {
      writeFileSync(join(root, 'gametask.rules.json'), JSON.stringify({ version: 1, rules }));
      const agent = createAgent({ root });
      const player = await agent.start(
        { name: 'town', connect: () => createTown(kilobytes * 1000) },
        { proof: NO_PROOFS.proof },
      );
      const began = process.cpuUsage();
      for (let step = 0; step < steps; step++) await player.act({ kind: 'work' });
      const { user, system } = process.cpuUsage(began);
      await agent.end();
      return (user + system) / 1000 / steps;
    });
  await msAStep(stored);
  const [without, withRules] = [await msAStep([]), await msAStep(stored)];
  return {
    State: `${kilobytes} KB`,
    'CPU ms a step, no rules': without.toFixed(2),
    'With 150 rules': withRules.toFixed(2),
  };
}
