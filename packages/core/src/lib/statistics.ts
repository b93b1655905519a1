export interface Interval {
  low: number;
  high: number;
}

/** With no values, each figure is NaN, so that no bound on it is met. */
export interface Distribution {
  /** From least to greatest. */
  values: number[];
  min: number;
  p10: number;
  median: number;
  p90: number;
  max: number;
  mean: number;
}

export interface Bin {
  /** The least and the greatest value that it may hold. */
  from: number;
  to: number;
  count: number;
}

const Z_95 = 1.959964;

/** The 95% interval of a proportion. Unlike the normal one, it holds at none and at all. */
export function wilsonInterval(hits: number, tries: number): Interval {
  if (tries === 0) return { low: 0, high: 1 };
  const square = Z_95 ** 2;
  const centre = (hits + square / 2) / (tries + square);
  const half = (Z_95 * Math.sqrt((hits * (tries - hits)) / tries + square / 4)) / (tries + square);
  return { low: hits === 0 ? 0 : centre - half, high: hits === tries ? 1 : centre + half };
}

export function distributionOf(unsorted: number[]): Distribution {
  const values = unsorted.toSorted((a, b) => a - b);
  const quantile = (share: number): number => {
    const place = share * (values.length - 1);
    const below = values[Math.floor(place)] ?? Number.NaN;
    return below + ((values[Math.ceil(place)] ?? below) - below) * (place % 1);
  };
  return {
    values,
    min: quantile(0),
    p10: quantile(0.1),
    median: quantile(0.5),
    p90: quantile(0.9),
    max: quantile(1),
    mean: values.reduce((sum, value) => sum + value, 0) / values.length,
  };
}

/** At most `most` bins of one width. Whole numbers get a whole width, or the bars would be of unlike reach. */
export function histogram({ values, min, max }: Distribution, most: number): Bin[] {
  if (values.length === 0) return [];
  const whole = values.every(Number.isInteger);
  const width = whole ? Math.ceil((max - min + 1) / most) : (max - min) / most;
  const place = (value: number): number => Math.min(most - 1, Math.floor((value - min) / width) || 0);
  const bins = Array.from({ length: place(max) + 1 }, (_, index) => ({
    from: min + index * width,
    to: min + (index + 1) * width - Number(whole),
    count: 0,
  }));
  for (const value of values) (bins[place(value)] as Bin).count++;
  return bins;
}
