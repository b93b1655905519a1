export const MAKERS = [
  { name: 'apprentice', price: 4, rate: 1 },
  { name: 'dipping rack', price: 90, rate: 6 },
  { name: 'moulding bench', price: 1000, rate: 40 },
  { name: 'steam works', price: 14000, rate: 300 },
];

/** `maker` is the slot whose output is doubled, or null for an upgrade to dipping by hand. */
export const UPGRADES = [
  { name: 'Long Ladle', price: 30, maker: null },
  { name: 'Leather Aprons', price: 150, maker: 0 },
  { name: 'Braided Wicks', price: 1200, maker: 1 },
  { name: 'Pewter Moulds', price: 9000, maker: 2 },
  { name: 'Twin Boilers', price: 90000, maker: 3 },
];

export const PERKS = [
  { name: 'Old Friends', price: 1 },
  { name: 'Guild Discount', price: 2 },
  { name: 'Moth Lamp', price: 3 },
];

export const BADGES = ['Waxy Fingers', 'Full House', 'Thousand Lights', 'Moth Catcher', 'Phoenix'] as const;
export type Badge = (typeof BADGES)[number];
