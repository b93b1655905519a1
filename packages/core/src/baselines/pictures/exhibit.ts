import { join } from 'node:path';
import sharp from 'sharp';
import type { Difference } from '../../contract/run.ts';
import { messageOf } from '../../lib/errors.ts';
import { writeStored } from '../../lib/stored-file.ts';
import { pathFrom } from '../../lib/text-file.ts';
import type { Pixels } from '../../perception/screens/metrics.ts';
import type { Region } from '../../perception/screens/regions.ts';
import type { Session } from '../../session/session.ts';

const FRAME_WIDTH = 3;
const FRAME_COLOUR = [255, 0, 80];

/** Before, after and where, for the reports, and as one file for whoever has only a terminal. */
export async function beforeAndAfter<State>(
  { reportFolder, settings, notes }: Session<State>,
  id: string,
  before: Pixels,
  after: Pixels,
  regions: Region[],
): Promise<Difference['pictures']> {
  const where = withFrames(after, regions);
  const pixels = new Uint8ClampedArray(Buffer.concat([before, after, where].map((one) => Buffer.from(one.pixels))));
  let file: string | undefined = join(reportFolder, `${id}.png`);
  try {
    writeStored(file, await pngOf({ ...before, height: before.height * 3, pixels }), { fsync: false });
  } catch (error) {
    notes.add(`The pictures of a difference could not be written: ${messageOf(error)}`);
    file = undefined;
  }
  const base64 = async (picture: Pixels): Promise<string> => (await pngOf(picture)).toString('base64');
  return {
    before: await base64(before),
    after: await base64(after),
    where: await base64(where),
    file: file && pathFrom(settings.root, file),
  };
}

const pngOf = ({ pixels, width, height }: Pixels): Promise<Buffer> =>
  sharp(pixels, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();

/** The regions in frames, and the rest faded. */
function withFrames(picture: Pixels, regions: Region[]): Pixels {
  if (regions.length === 0) return picture;
  const pixels = picture.pixels.map((value) => (value + 2 * 255) / 3);
  for (const { left, top, width, height } of regions) {
    for (let y = Math.max(0, top - FRAME_WIDTH); y < Math.min(picture.height, top + height + FRAME_WIDTH); y++) {
      for (let x = Math.max(0, left - FRAME_WIDTH); x < Math.min(picture.width, left + width + FRAME_WIDTH); x++) {
        const at = (y * picture.width + x) * 4;
        const isInside = x >= left && x < left + width && y >= top && y < top + height;
        pixels.set(isInside ? picture.pixels.subarray(at, at + 3) : FRAME_COLOUR, at);
      }
    }
  }
  return { ...picture, pixels };
}
