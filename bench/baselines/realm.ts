import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Action, baseline, createAgent, type Json } from 'gametask';
import { realmCatalogue } from '../../examples/realm/catalogue.ts';
import { unpackPlays } from '../../packages/core/src/baselines/packed-plays.ts';
import { inScratch } from '../scratch.ts';

type Play = { seed: number; setup?: Json; actions: Action[] };

const MOST_STEPS = 500;

/** The size and cost of Realm's baseline, and how it takes two of Realm's updates. Times are CPU seconds. */
export function realmCosts(): Promise<Record<string, string | number>> {
  return inScratch(async (root) => {
    const from = realmCatalogue.tasks.map(({ setup, done, next }) => {
      const engine = realmCatalogue.engine();
      const route: Action[] = [];
      for (let seen = engine.reset({ seed: 1, setup }); !done(seen.state) && route.length < MOST_STEPS; ) {
        route.push(next(seen));
        seen = engine.act(route.at(-1) as Action) as typeof seen;
      }
      return { setup, route };
    });
    const run = (updates: string[] = []): ReturnType<typeof baseline> =>
      baseline({ game: realmCatalogue.define({ updates }), title: 'realm', file: 'realm.json', from }, { root });
    const [recorded, recording] = await timed(run);
    if (recorded.verdict !== 'passed') throw new Error(`Recording ended as ${recorded.verdict}`);
    const file = join(root, 'realm.json');
    const [compared, comparing] = await timed(run);
    const [, scripted] = await timed(() => script(playsIn(file), root));
    const [newIds, swings] = [await run(['new-entity-ids']), await run(['swing-variants'])];
    return {
      'Realm: file': `${Math.round(statSync(file).size / 1000)} KB`,
      Recording: `${recording.toFixed(1)} s, ${recorded.usage.actions} actions`,
      Comparing: `${comparing.toFixed(2)} s, ${compared.usage.actions} actions, ${compared.verdict}`,
      'A script of the plays': `${scripted.toFixed(2)} s`,
      Ratio: (comparing / scripted).toFixed(2),
      'New ids': newIds.verdict,
      'A random verb for each blow': swings.differences?.map(({ kind }) => kind).join(', ') || swings.verdict,
    };
  });
}

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1e6];
}

function playsIn(file: string): Play[] {
  const { facts, starts, plays } = JSON.parse(readFileSync(file, 'utf8'));
  return unpackPlays(facts, plays, file).plays.map(({ start, steps }) => ({
    ...starts[start],
    actions: steps.slice(1).map(({ move }) => move.do),
  }));
}

/** The same steps in scripted tests, which the oracles judge and nothing compares. */
async function script(plays: Play[], root: string): Promise<void> {
  for (const { seed, setup, actions } of plays) {
    const agent = createAgent({ root });
    const player = await agent.start(realmCatalogue.define(), { seed, setup });
    for (const action of actions) await player.act(action);
    await agent.end();
  }
}
