// The process that `measureGames` starts for one game.
import { getOneMessage, sendMessage } from 'execa';
import type { Job } from './jobs.ts';

const { module, game, options } = (await getOneMessage()) as Job;
const { measure } = await import(module);
const rows: unknown[] = await measure(game, options);
const { user, system } = process.cpuUsage();
await sendMessage({ rows, cpuSeconds: (user + system) / 1e6 });
