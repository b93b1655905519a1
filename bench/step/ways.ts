import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, createAgent, defineGame, type Game, type Host, hunt, play, type Run } from 'gametask';

const UNHURRIED = 3600;

type Way = (connect: () => Game<unknown>, actions: number, host: Host) => Promise<Run | undefined>;

const define = (connect: () => Game<unknown>): ReturnType<typeof defineGame> => defineGame({ name: 'bench', connect });

/** The ways in which steps are taken. The oracles are the same for all; what differs is who chooses. */
export const ways = {
  async script(connect, actions, host) {
    const agent = createAgent(host);
    const player = await agent.start(define(connect));
    for (let index = 1; index <= actions; index++) {
      const offered = player.actions;
      if (offered.length === 0) break;
      await player.act(offered[(Math.imul(index, 0x9e3779b1) >>> 8) % offered.length] as Action);
    }
    return (await agent.end())[0];
  },
  planner: (connect, actions, host) =>
    play(
      {
        game: define(connect),
        goal: 'become the mayor',
        done: () => false,
        budget: { actions, seconds: UNHURRIED },
        explore: 0,
      },
      host,
    ),
  hunt: (connect, actions, host) => hunt({ game: define(connect), budget: { actions, seconds: UNHURRIED } }, host),
} satisfies Record<string, Way>;

/** Plays in a folder of its own, so that no run starts with another's memory. */
export async function playAfresh(
  way: Way,
  connect: () => Game<unknown>,
  actions: number,
  host: Host = {},
): Promise<Run> {
  const root = mkdtempSync(join(tmpdir(), 'gametask-bench-'));
  try {
    // As in `gameTask`, the oracles that are on request do not run.
    const run = await way(connect, actions, { noMatchers: true, ...host, root });
    if (!run || run.error) throw new Error(run?.error?.message ?? 'there was no run');
    return run;
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** This process's CPU time in µs, with its collector's and compiler's threads. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}
