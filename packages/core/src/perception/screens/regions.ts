// Where two screenshots differ to the eye. Letters that are smoothed or spaced otherwise keep their colours and stay
// near their places, so a pixel counts only if nothing like it is near in the other picture.
import { changedShare, type Pixels } from './metrics.ts';

export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Pictures are judged in squares of this many pixels, which are numbered row by row. */
const CELL = 8;
/** Of one channel's 255. */
const TOLERANCE = 32;
/** A thin line's colour changes much with how it falls on the pixels. */
const STROKE_TOLERANCE = 64;
const BLUR = 2;
/** How far a shape may have moved. Lines of text grow longer and shorter, and keep their height. */
const REACH = { x: 6, y: 3 };
/** A thin stroke may be this much stronger than the strongest one near it. */
const OVERSHOOT = 1;
const LEAST_PIXELS = 10;
const FLAT_SHARE = 0.98;

const columnsOf = ({ width }: Pixels): number => Math.ceil(width / CELL);

/** By cell, how many of its pixels differ. The pictures have one size. */
export function changedCells(one: Pixels, other: Pixels): Map<number, number> {
  const cells = new Map<number, number>();
  if (changedShare(one, other) === 0) return cells;
  const [softOne, softOther] = [blurred(one), blurred(other)];
  for (let y = 0; y < one.height; y++) {
    for (let x = 0; x < one.width; x++) {
      const differs =
        isNewShape(softOne, softOther, x, y) ||
        isNewShape(softOther, softOne, x, y) ||
        isNewStroke(one, other, x, y) ||
        isNewStroke(other, one, x, y);
      const cell = Math.floor(y / CELL) * columnsOf(one) + Math.floor(x / CELL);
      if (differs) cells.set(cell, (cells.get(cell) ?? 0) + 1);
    }
  }
  return cells;
}

/** Some cells, and those that touch them. */
export function widened(cells: Iterable<number>, picture: Pixels): Set<number> {
  const columns = columnsOf(picture);
  const around = (cell: number): number[] =>
    [-1, 0, 1]
      .filter((across) => (cell % columns) + across >= 0 && (cell % columns) + across < columns)
      .flatMap((across) => [cell - columns + across, cell + across, cell + columns + across]);
  return new Set([...cells].flatMap(around).filter((cell) => cell >= 0));
}

export const cellShare = (cells: Set<number>, { width, height }: Pixels): number =>
  (cells.size * CELL * CELL) / (width * height);

/** The boxes round cells that touch, the most changed first, and without specks. */
export function regionsOf(cells: Map<number, number>, picture: Pixels): Region[] {
  const columns = columnsOf(picture);
  const left = new Map(cells);
  const found: { region: Region; pixels: number }[] = [];
  for (const [first, count] of left) {
    const group = [first];
    let pixels = count;
    left.delete(first);
    for (const cell of group) {
      for (const next of widened([cell], picture)) {
        pixels += left.get(next) ?? 0;
        if (left.delete(next)) group.push(next);
      }
    }
    const boxes = group.map((cell) => ({
      left: (cell % columns) * CELL,
      top: Math.floor(cell / columns) * CELL,
      width: CELL,
      height: CELL,
    }));
    if (pixels >= LEAST_PIXELS) found.push({ region: boxAround(boxes, picture), pixels });
  }
  return found.sort((a, b) => b.pixels - a.pixels).map(({ region }) => region);
}

export function boxAround(regions: Region[], picture: Pixels): Region {
  const left = Math.min(...regions.map((region) => region.left));
  const top = Math.min(...regions.map((region) => region.top));
  const right = Math.min(picture.width, Math.max(...regions.map((region) => region.left + region.width)));
  const bottom = Math.min(picture.height, Math.max(...regions.map((region) => region.top + region.height)));
  return { left, top, width: right - left, height: bottom - top };
}

/** How much of a region is unlike its usual colour, from 0 to 1. `inset` leaves its rim out. */
export function busyShare(picture: Pixels, { left, top, width, height }: Region, inset = 0): number {
  const places: number[] = [];
  for (let y = top + inset; y < top + height - inset; y++)
    for (let x = left + inset; x < left + width - inset; x++) places.push((y * picture.width + x) * 4);
  const { pixels } = picture;
  const usual = Uint8ClampedArray.from(
    [0, 1, 2],
    (channel) => Uint8Array.from(places, (at) => pixels[at + channel] as number).sort()[places.length >> 1] ?? 0,
  );
  return places.filter((at) => gap(pixels, at, usual, 0) > TOLERANCE).length / Math.max(1, places.length);
}

export const isFlat = (picture: Pixels, region: Region): boolean => busyShare(picture, region, CELL) < 1 - FLAT_SHARE;

function gap(one: Uint8ClampedArray, at: number, other: Uint8ClampedArray, otherAt: number): number {
  let most = 0;
  for (let channel = 0; channel < 3; channel++)
    most = Math.max(most, Math.abs((one[at + channel] as number) - (other[otherAt + channel] as number)));
  return most;
}

/** Whether `test` holds for the offset of some pixel within reach. */
function someNear({ width, height }: Pixels, x: number, y: number, test: (at: number) => boolean): boolean {
  for (let row = Math.max(0, y - REACH.y); row <= Math.min(height - 1, y + REACH.y); row++)
    for (let column = Math.max(0, x - REACH.x); column <= Math.min(width - 1, x + REACH.x); column++)
      if (test((row * width + column) * 4)) return true;
  return false;
}

function isNewShape(one: Pixels, other: Pixels, x: number, y: number, tolerance = TOLERANCE): boolean {
  const at = (y * one.width + x) * 4;
  const isAlike = (near: number): boolean => gap(one.pixels, at, other.pixels, near) <= tolerance;
  return !isAlike(at) && !someNear(other, x, y, isAlike);
}

/** Smoothing mixes the ink and the paper, so its colours lie on the line between the darkest and the lightest. */
function isNewStroke(one: Pixels, other: Pixels, x: number, y: number): boolean {
  if (!isNewShape(one, other, x, y, STROKE_TOLERANCE)) return false;
  const colourAt = ({ pixels }: Pixels, at: number): number[] => [...pixels.subarray(at, at + 3)];
  const light = (at: number): number => colourAt(other, at).reduce((sum, value) => sum + value);
  const at = (y * one.width + x) * 4;
  let [darkest, lightest] = [at, at];
  someNear(other, x, y, (near) => {
    if (light(near) < light(darkest)) darkest = near;
    if (light(near) > light(lightest)) lightest = near;
    return false;
  });
  const ink = colourAt(other, darkest);
  const span = colourAt(other, lightest).map((value, channel) => value - (ink[channel] as number));
  const own = colourAt(one, at).map((value, channel) => value - (ink[channel] as number));
  const dot = (a: number[]): number => a.reduce((sum, value, channel) => sum + value * (span[channel] as number), 0);
  const mix = Math.min(1 + OVERSHOOT, Math.max(-OVERSHOOT, dot(own) / (dot(span) || 1)));
  return own.some((value, channel) => Math.abs(value - mix * (span[channel] as number)) > STROKE_TOLERANCE);
}

function blurred(picture: Pixels): Pixels {
  const { width, height } = picture;
  const along = (from: Uint8ClampedArray, stride: number, length: number): Uint8ClampedArray =>
    from.map((_, at) => {
      const place = Math.floor(at / stride) % length;
      let sum = 0;
      for (let by = -BLUR; by <= BLUR; by++)
        sum += from[place + by >= 0 && place + by < length ? at + by * stride : at] as number;
      return sum / (2 * BLUR + 1);
    });
  return { width, height, pixels: along(along(picture.pixels, 4, width), 4 * width, height) };
}
