export const GOODS = ['tallow', 'herring', 'iron', 'silk'] as const;
export type Good = (typeof GOODS)[number];

export const PORTS = ['Aldmouth', 'Brine', 'Corvane', 'Dunmarrow'] as const;
export type Port = (typeof PORTS)[number];

export const TONS: Record<Good, number> = { tallow: 1, herring: 1, iron: 2, silk: 1 };

export const BASE_PRICES: Record<Port, Record<Good, number>> = {
  Aldmouth: { tallow: 10, herring: 16, iron: 44, silk: 90 },
  Brine: { tallow: 19, herring: 7, iron: 36, silk: 74 },
  Corvane: { tallow: 24, herring: 15, iron: 20, silk: 66 },
  Dunmarrow: { tallow: 15, herring: 22, iron: 48, silk: 50 },
};

export const SAILING_DAYS: Record<Port, Record<Port, number>> = {
  Aldmouth: { Aldmouth: 0, Brine: 1, Corvane: 2, Dunmarrow: 3 },
  Brine: { Aldmouth: 1, Brine: 0, Corvane: 1, Dunmarrow: 2 },
  Corvane: { Aldmouth: 2, Brine: 1, Corvane: 0, Dunmarrow: 1 },
  Dunmarrow: { Aldmouth: 3, Brine: 2, Corvane: 1, Dunmarrow: 0 },
};

export type Contract = {
  id: string;
  good: Good;
  crates: number;
  to: Port;
  due: number;
  reward: number;
};

export const CHARTERS: Record<Port, { good: Good; crates: number; to: Port; days: number; reward: number }> = {
  Aldmouth: { good: 'tallow', crates: 6, to: 'Corvane', days: 4, reward: 170 },
  Brine: { good: 'herring', crates: 5, to: 'Dunmarrow', days: 4, reward: 140 },
  Corvane: { good: 'iron', crates: 5, to: 'Aldmouth', days: 4, reward: 260 },
  Dunmarrow: { good: 'silk', crates: 2, to: 'Brine', days: 4, reward: 190 },
};
