import sharp from 'sharp';
import type { Step } from '../../contract/step.ts';
import { sleep } from '../../lib/clock.ts';
import { messageOf, TaskError } from '../../lib/errors.ts';
import { decodePixels, type Pixels } from '../../perception/screens/metrics.ts';
import type { StoredPlay } from '../baseline.ts';
import type { MoveOutcome, Performer } from '../perform.ts';

/** A screenshot as it is kept. */
export interface Take<State> {
  webp: Buffer;
  picture: Pixels;
  step: Step<State>;
  /** What each step up to this one did. */
  outcomes: MoveOutcome<State>[];
}

const LONGEST_SIDE = 640;
/** A second take comes this much later, so that what follows the wall clock, as a GIF or a late image does, shows as unsteady. */
const LINGER_MS = 270;

/** Plays a play as far as the last of some steps, and takes a picture after each of them that it gets to. */
export async function takesOf<State>(
  performer: Performer<State>,
  { setup, seed, steps }: StoredPlay,
  numbers: number[],
  { seedOffset = 0, linger = false } = {},
): Promise<Map<number, Take<State>>> {
  const session = await performer.sessionFor(setup);
  const { afterStep } = session;
  const shots = new Map<Step<State>, Uint8Array | undefined>();
  session.afterStep = async (step) => {
    await afterStep?.(step);
    if (!numbers.includes(step.number) || step.fault) return;
    if (linger) await sleep(LINGER_MS);
    shots.set(step, await session.screenshot());
  };
  const moves = steps.slice(1, Math.max(...numbers) + 1).map(({ move }) => ({ ...move, last: undefined }));
  const { literal } = await performer.perform({ setup, seed: seed + seedOffset }, moves, 'proof').finally(() => {
    session.afterStep = afterStep;
  });
  const takes = new Map<number, Take<State>>();
  for (const [step, png] of shots) {
    if (!png) continue;
    // Every picture goes through the same loss, so one screen always gives the same pixels.
    const webp = await sharp(png)
      .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
      .webp({ quality: 90, effort: 2, smartSubsample: true })
      .toBuffer()
      .catch((cause: unknown) => {
        throw new TaskError('observation', `screenshot returned no image: ${messageOf(cause)}`, { cause });
      });
    takes.set(step.number, {
      webp,
      picture: await decodePixels(webp),
      step,
      outcomes: literal.slice(0, step.number + 1),
    });
  }
  return takes;
}

export const sameSize = (one: Pixels, other: Pixels): boolean =>
  one.width === other.width && one.height === other.height;

/** Such as `3-5 9`. */
export function cellsText(cells: Set<number>): string {
  const firsts = [...cells].filter((cell) => !cells.has(cell - 1)).sort((a, b) => a - b);
  const lastFrom = (first: number): number => {
    let last = first;
    while (cells.has(last + 1)) last++;
    return last;
  };
  return firsts.map((first) => (cells.has(first + 1) ? `${first}-${lastFrom(first)}` : first)).join(' ');
}

export function cellsIn(text: string): number[] {
  return [...text.matchAll(/(\d{1,4})(?:-(\d{1,4}))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}
