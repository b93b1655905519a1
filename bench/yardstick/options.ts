import * as z from 'zod';
import { gameNames, type Half } from './load.ts';
import { releaseFolder } from './release.ts';

export interface Options {
  half: Half;
  games: string[];
  players: string[];
  seeds: number[];
  /** The budget for a goal, and again for play after it. */
  actions: number;
  /** How many games are measured at once. */
  jobs: number;
  /** A built checkout, if the release is among the players. */
  release?: string;
}

const count = z.coerce.number().int().positive();

const environment = z.object({
  HALF: z.enum(['open', 'sealed']).default('sealed'),
  SEEDS: count.default(1),
  JOBS: count.default(1),
  ACTIONS: count.default(2000),
  /** Patterns for names. */
  GAMES: z.string().default(''),
  PLAYERS: z.string().default(''),
  RELEASE: z.string().optional(),
});

/** `otherGames` are those that a benchmark plays beside the half. */
export async function readOptions(allPlayers: string[], otherGames: string[] = []): Promise<Options> {
  const parsed = environment.safeParse(process.env);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { HALF: half, SEEDS, JOBS: jobs, ACTIONS: actions, GAMES, PLAYERS, RELEASE } = parsed.data;
  if (half === 'sealed' && GAMES) throw new Error('GAMES needs HALF=open: the sealed half is only measured whole');
  const games = matching('GAMES', GAMES, [...gameNames(half), ...otherGames]);
  const players = matching('PLAYERS', PLAYERS, allPlayers);
  const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);
  const release = players.includes('release') ? await releaseFolder(RELEASE) : undefined;
  return { half, games, players, seeds, actions, jobs, release };
}

function matching(variable: string, pattern: string, names: string[]): string[] {
  const found = names.filter((name) => new RegExp(pattern).test(name));
  if (found.length === 0) throw new Error(`${variable} matches none of: ${names.join(', ')}`);
  return found;
}
