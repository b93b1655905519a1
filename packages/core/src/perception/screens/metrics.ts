import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import sharp from 'sharp';
import { ssim } from 'ssim.js';
import { messageOf, TaskError } from '../../lib/errors.ts';

/** Red, green, blue and alpha, row by row. */
export interface Pixels {
  pixels: Uint8ClampedArray;
  width: number;
  height: number;
}

/** A screenshot, at the one size at which those of traces are compared. */
export interface Screen extends Pixels {
  path: string;
  /** Of its bytes, so that a stored answer outlives the file's name. */
  digest: string;
  hash: boolean[];
}

const WIDTH = 320;
const HEIGHT = 240;
const HASH_SIDE = 32;
const HASH_FREQUENCIES = 8;

/** At its own size, unless one is given. */
export async function decodePixels(image: Uint8Array, width?: number, height?: number): Promise<Pixels> {
  const flat = sharp(image).flatten().toColourspace('srgb').resize(width, height, { fit: 'fill' });
  const { data, info } = await flat.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { pixels: new Uint8ClampedArray(data), width: info.width, height: info.height };
}

export async function loadScreen(path: string): Promise<Screen> {
  try {
    const picture = await decodePixels(readFileSync(path), WIDTH, HEIGHT);
    const small = await sharp(picture.pixels, { raw: { width: WIDTH, height: HEIGHT, channels: 4 } })
      .resize(HASH_SIDE, HASH_SIDE, { fit: 'fill' })
      .removeAlpha()
      .greyscale()
      .raw()
      .toBuffer();
    const digest = createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 16);
    return { path, digest, ...picture, hash: perceptualHash(small) };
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

export function changedShare({ pixels, width, height }: Pixels, other: Pixels): number {
  return pixelmatch(pixels, other.pixels, undefined, width, height, { includeAA: true }) / (width * height);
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
