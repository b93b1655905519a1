import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { openWorld } from 'gametask/world';
import { bank } from './bank.ts';

const VICTIM = fileURLToPath(new URL('victim.js', import.meta.url));

export interface Kills {
  kills: number;
  /** The turn under way was absent afterwards, or it was whole. */
  absent: number;
  whole: number;
  /** An acknowledged turn was gone, or the world was not the one that unbroken play gives. */
  lost: number;
}

/** Kills one process after another in the same folder, and compares what each leaves with a twin in memory. */
export async function killInCommits(dir: string, points: number[]): Promise<Kills> {
  const twin = openWorld(bank(100));
  const result = { kills: 0, absent: 0, whole: 0, lost: 0 };
  for (const point of points) {
    const { stdout, stderr, signal } = await execa(process.execPath, [VICTIM, dir, '1', String(point)], {
      reject: false,
    });
    if (signal !== 'SIGKILL') throw new Error(`the process ended by itself: ${stderr}`);
    const acknowledged = Number(stdout.split('\n').at(-1));
    // Read-only, so that the next process is the one that meets the dead owner's leavings.
    const world = openWorld(bank(100), { dir, readOnly: true });
    while (twin.head.turn < world.head.turn) await twin.turn({ kind: 'pay', n: twin.head.turn });
    const sound = world.head.hash === twin.head.hash && world.replay() === twin.head.tree;
    result.kills++;
    if (sound && world.head.turn === acknowledged) result.absent++;
    else if (sound && world.head.turn === acknowledged + 1) result.whole++;
    else result.lost++;
  }
  return result;
}
