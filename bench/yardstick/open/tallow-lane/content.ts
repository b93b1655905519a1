export const SUPPLIES = ['tallow', 'beeswax', 'lavender'] as const;
export const CANDLES = ['dip', 'taper', 'pillar'] as const;
export type Supply = (typeof SUPPLIES)[number];
export type Candle = (typeof CANDLES)[number];
export type Good = Supply | Candle;

export const USUAL_PRICE: Record<Good, number> = { tallow: 3, beeswax: 7, lavender: 5, dip: 5, taper: 11, pillar: 24 };

export interface Recipe {
  uses: Partial<Record<Supply, number>>;
  energy: number;
  nights: number;
  makes: number;
}

export const RECIPES: Record<Candle, Recipe> = {
  dip: { uses: { tallow: 2 }, energy: 2, nights: 1, makes: 4 },
  taper: { uses: { beeswax: 2 }, energy: 3, nights: 1, makes: 3 },
  pillar: { uses: { beeswax: 2, lavender: 1 }, energy: 4, nights: 2, makes: 3 },
};

export const FITTINGS = { mould: 45, shelf: 25 };
export type Fitting = keyof typeof FITTINGS;

export interface Order {
  candle: Candle;
  count: number;
  pays: number;
  due: number;
  status: 'open' | 'filled' | 'missed';
}

export const ORDERS: Record<string, Order> = {
  inn: { candle: 'dip', count: 8, pays: 44, due: 4, status: 'open' },
  chapel: { candle: 'taper', count: 9, pays: 105, due: 7, status: 'open' },
  manor: { candle: 'pillar', count: 6, pays: 170, due: 11, status: 'open' },
};
