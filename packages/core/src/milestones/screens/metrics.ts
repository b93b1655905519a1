import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import sharp from 'sharp';
import { ssim } from 'ssim.js';
import { messageOf, TaskError } from '../../lib/errors.ts';

/** A screenshot, at the one size at which all are compared. */
export interface Screen {
  path: string;
  /** Of its bytes, so that a stored answer outlives the file's name. */
  digest: string;
  pixels: Uint8ClampedArray;
  hash: boolean[];
}

const WIDTH = 320;
const HEIGHT = 240;
const HASH_SIDE = 32;
const HASH_FREQUENCIES = 8;

export async function loadScreen(path: string): Promise<Screen> {
  try {
    const image = sharp(readFileSync(path)).flatten().toColourspace('srgb');
    const pixels = await image.clone().resize(WIDTH, HEIGHT, { fit: 'fill' }).ensureAlpha().raw().toBuffer();
    const small = await sharp(pixels, { raw: { width: WIDTH, height: HEIGHT, channels: 4 } })
      .resize(HASH_SIDE, HASH_SIDE, { fit: 'fill' })
      .removeAlpha()
      .greyscale()
      .raw()
      .toBuffer();
    const digest = createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 16);
    return { path, digest, pixels: new Uint8ClampedArray(pixels), hash: perceptualHash(small) };
  } catch (cause) {
    throw new TaskError('store', `${path} cannot be read as an image: ${messageOf(cause)}`, { cause });
  }
}

export function asPng({ path }: Screen): Promise<Buffer> {
  return sharp(path).resize(1024, 1024, { fit: 'inside', withoutEnlargement: true }).png().toBuffer();
}

/** How many of the perceptual hash's 63 bits differ. */
export function hashDistance(one: Screen, other: Screen): number {
  return one.hash.filter((bit, index) => bit !== other.hash[index]).length;
}

export function changedShare(one: Screen, other: Screen): number {
  return pixelmatch(one.pixels, other.pixels, undefined, WIDTH, HEIGHT, { includeAA: true }) / (WIDTH * HEIGHT);
}

export function structuralSimilarity(one: Screen, other: Screen): number {
  const image = ({ pixels }: Screen): Parameters<typeof ssim>[0] => ({ data: pixels, width: WIDTH, height: HEIGHT });
  return ssim(image(one), image(other)).mssim;
}

/** Which of the lowest frequencies of the image's cosine transform are above their median. */
function perceptualHash(grey: Uint8Array): boolean[] {
  const waves = Array.from({ length: HASH_FREQUENCIES }, (_, frequency) =>
    Array.from({ length: HASH_SIDE }, (_, at) => Math.cos((Math.PI * frequency * (2 * at + 1)) / (2 * HASH_SIDE))),
  );
  const strength = (across: number[], down: number[]): number =>
    grey.reduce(
      (sum, value, at) =>
        sum + value * (across[at % HASH_SIDE] as number) * (down[Math.floor(at / HASH_SIDE)] as number),
      0,
    );
  // The first is only the brightness.
  const strengths = waves.flatMap((down) => waves.map((across) => strength(across, down))).slice(1);
  const median = strengths.toSorted((one, other) => one - other)[strengths.length >> 1] as number;
  // A plain or symmetric screen has many strengths near zero, which the least speck would tip either way.
  return strengths.map((value) => value > median + HASH_SIDE * 4);
}
