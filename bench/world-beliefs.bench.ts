import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, play } from 'gametask';
import { intoTheCave } from '../examples/adventure/adventure.task.ts';
import { intoTheCaveByBeliefs } from '../examples/adventure/believed.task.ts';
import { ACTIONS, openSession, playAtRandom, SEEDS } from './players.ts';
import { printTable } from './table.ts';

/** Beliefs may be wrong, so a route is played again under the parser that asks the game for its inventory. */
async function reallyWins(route: Action[], seed: number): Promise<boolean> {
  const session = await openSession({ ...intoTheCave, seed });
  try {
    await session.reset();
    for (const action of route) await session.step(action, { by: 'script' });
    return intoTheCave.done(session.current.state, session.current);
  } finally {
    await session.close();
  }
}

export default async function beliefs(): Promise<void> {
  const rows = [];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const outputDir = await mkdtemp(join(tmpdir(), 'gametask-beliefs-'));
    const run = await play({ ...intoTheCaveByBeliefs, seed, explore: 0, budget: { actions: ACTIONS }, outputDir });
    await rm(outputDir, { recursive: true });
    const random = await playAtRandom({ ...intoTheCaveByBeliefs, seed });
    rows.push({
      seed,
      verdict: run.verdict,
      actions: run.usage.actions,
      route: run.route.length,
      'true of the game': run.completed ? ((await reallyWins(run.route, seed)) ? 'yes' : 'NO') : '-',
      findings: run.findings.map(({ kind, status }) => `${status} ${kind}`).join(', ') || 'none',
      'random player': random.completed ? random.actions : 'gave up',
    });
  }
  console.log(`Adventure by beliefs alone, played by the planner with ${ACTIONS} actions.\n`);
  printTable(rows);
}
