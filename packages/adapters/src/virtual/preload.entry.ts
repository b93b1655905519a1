import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { takeOver } from './inside.ts';

const origin = process.env.GAMETASK_ORIGIN;
// The game's own children and threads inherit this preload, but not the pipe.
delete process.env.GAMETASK_ORIGIN;

if (origin) {
  const move = takeOver(JSON.parse(origin));
  const pipe = new Socket({ fd: 3 }).on('error', () => {});
  // The pipe stands in for the timers, which would have kept the process alive, until the game's input ends.
  process.stdin.once('end', () => pipe.unref());
  createInterface({ input: pipe }).on('line', async (line) => pipe.write(`${await move(JSON.parse(line))}\n`));
}
