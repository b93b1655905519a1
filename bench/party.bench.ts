import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineGame, type Finding, hunt, type Run } from 'gametask';
import { type PartyOptions, party } from 'gametask/adapters';
import { seatCost } from './party/seat-cost.ts';
import { inScratch } from './scratch.ts';
import { median, printTable } from './table.ts';

type Rules = Record<string, (state: unknown) => boolean>;

/** See party/README.md. */
interface PartyGame {
  bugs: string[];
  always?: Rules;
  create(build: { bug?: string; triggered(): void }): Promise<PartyOptions & { close?(): unknown }>;
}

const { PARTY_GAMES, PARTY_ACTIONS = 2000, PARTY_SEEDS = 1, PARTY_DETAIL } = process.env;
const REPLAYS = 20;
const SHORT = 12;

function gameFiles(): string[] {
  const own = ['party/games', '../examples/realm/shard'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  return (PARTY_GAMES ? [resolve(PARTY_GAMES)] : own).flatMap((folder) =>
    readdirSync(folder).flatMap((file) => (/\.party\.[jt]s$/.test(file) ? [join(folder, file)] : [])),
  );
}

async function huntIn(module: PartyGame, bug: string | undefined, seed: number, always?: Rules) {
  let triggers = 0;
  const { close, ...options } = await module.create({ bug, triggered: () => void triggers++ });
  const connect = party(options);
  const budget = { actions: Number(PARTY_ACTIONS) };

  async function triggersBug({ repro, seed: own = seed }: Finding): Promise<boolean> {
    for (let tries = 0; tries < REPLAYS; tries++) {
      const game = await connect({ signal: AbortSignal.timeout(60_000), workerIndex: 0, fixtures: {}, root: '.' });
      await game.reset({ seed: own });
      const before = triggers;
      try {
        for (const action of repro) if (action.kind !== '$observe') await game.act(action);
      } catch {
        // The repro of a crash ends in one.
      }
      const triggered = triggers > before;
      await game.close?.();
      if (triggered) return true;
    }
    return false;
  }

  try {
    const game = defineGame({ name: 'party', connect });
    const run: Run = await inScratch((root) => hunt({ game, seed, always, budget }, { root }));
    const reached = triggers > 0;
    const genuine: Finding[] = [];
    for (const finding of bug ? run.findings : []) if (await triggersBug(finding)) genuine.push(finding);
    if (PARTY_DETAIL) {
      console.log(
        `${bug ?? 'healthy'}: ${run.verdict} ${run.error?.message ?? ''}${reached || !bug ? '' : '(not reached)'}`,
      );
      for (const { title, observed, steps } of run.findings)
        console.log(`    ${title}: ${observed}\n      ${steps.map(({ label }) => label).join('; ')}`);
    }
    return { run, reached, genuine };
  } finally {
    await close?.();
  }
}

export default async function (): Promise<void> {
  const modules: PartyGame[] = await Promise.all(gameFiles().map((file) => import(file)));
  const rows = [];
  for (const stated of [false, true]) {
    const totals = { bugs: 0, reached: 0, found: 0, shrunk: 0, 'healthy hunts': 0, 'false reports': 0, errors: 0 };
    const lengths: number[] = [];
    for (const module of modules.filter(({ always }) => always || !stated))
      for (let seed = 1; seed <= Number(PARTY_SEEDS); seed++) {
        const always = stated ? module.always : undefined;
        const healthy = (await huntIn(module, undefined, seed, always)).run;
        totals['healthy hunts']++;
        totals['false reports'] += healthy.findings.length;
        totals.errors += Number(healthy.verdict === 'error');
        for (const bug of module.bugs) {
          const { run, reached, genuine } = await huntIn(module, bug, seed, always);
          const news = genuine.filter(({ id }) => !healthy.findings.some((other) => other.id === id));
          const shortest = Math.min(...news.map(({ repro }) => repro.length));
          totals.bugs++;
          totals.reached += Number(reached);
          totals.found += Number(news.length > 0);
          totals.shrunk += Number(shortest <= SHORT);
          totals.errors += Number(run.verdict === 'error');
          if (news.length > 0) lengths.push(shortest);
        }
      }
    if (totals.bugs > 0) rows.push({ rules: stated ? 'stated' : 'none', ...totals, 'median repro': median(lengths) });
  }
  console.log(`${modules.length} games, ${PARTY_ACTIONS} actions a hunt, played by the planner and the probes.\n`);
  printTable(rows);
  if (!PARTY_GAMES) await seatCost();
}
