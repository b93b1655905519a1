export interface Room {
  title: string;
  prose: string;
  exits: Record<string, number>;
  dark?: boolean;
}

export const PORCH = 100;
export const HALL = 101;
export const KITCHEN = 102;
export const LIBRARY = 103;
export const CELLAR = 110;
export const GARDEN = 120;
export const ORCHARD = 121;
export const SHED = 122;
export const LANDING = 200;
export const STUDY = 201;
export const DOME = 300;

export const ROOMS: Record<number, Room> = {
  [PORCH]: { title: 'Porch', prose: 'Ivy has all but swallowed the bell pull.', exits: { north: HALL } },
  [HALL]: {
    title: 'Hall',
    prose: 'Star charts curl on the walls.',
    exits: { south: PORCH, west: KITCHEN, east: LIBRARY, north: GARDEN, up: LANDING },
  },
  [KITCHEN]: { title: 'Kitchen', prose: 'The range has been cold for years.', exits: { east: HALL, down: CELLAR } },
  [LIBRARY]: { title: 'Library', prose: 'Almanacs lean on one another.', exits: { west: HALL } },
  [CELLAR]: { title: 'Cellar', prose: 'Water ticks on the flagstones.', exits: { up: KITCHEN }, dark: true },
  [GARDEN]: {
    title: 'Garden',
    prose: 'A sundial stands among nettles.',
    exits: { south: HALL, north: ORCHARD, east: SHED },
  },
  [ORCHARD]: { title: 'Orchard', prose: 'The boughs hang low.', exits: { south: GARDEN } },
  [SHED]: { title: 'Shed', prose: 'It smells of creosote.', exits: { west: GARDEN } },
  [LANDING]: { title: 'Landing', prose: 'A ladder climbs to the dome.', exits: { down: HALL, east: STUDY, up: DOME } },
  [STUDY]: { title: 'Study', prose: 'The astronomer left in a hurry.', exits: { west: LANDING } },
  [DOME]: { title: 'Dome', prose: 'A great orrery fills the room.', exits: { down: LANDING } },
};

export interface Thing {
  prose: string;
  /** A room's number, a container's name, or "hands". */
  place: number | string;
  fixed?: boolean;
  holds?: number;
  lid?: 'open' | 'closed' | 'locked';
}

export const THINGS: Record<string, Thing> = {
  letterbox: { prose: 'Rust holds it together.', place: PORCH, fixed: true, holds: 2, lid: 'closed' },
  note: { prose: 'It reads: "Bring the sun, the moon and the comet to the dome, all together."', place: 'letterbox' },
  satchel: { prose: 'A roomy leather bag.', place: HALL, holds: 3, lid: 'open' },
  umbrella: { prose: 'More ribs than cloth.', place: HALL },
  pantry: { prose: 'A tall cupboard.', place: KITCHEN, fixed: true, holds: 4, lid: 'closed' },
  biscuit: { prose: 'Only a bird could love it.', place: 'pantry' },
  spoon: { prose: 'Pewter, and bent.', place: KITCHEN },
  desk: { prose: 'It has a roll top.', place: LIBRARY, fixed: true, holds: 3, lid: 'closed' },
  key: { prose: 'Its label says "strongbox".', place: 'desk' },
  almanac: { prose: 'A margin says: "That bird will do anything for a biscuit."', place: LIBRARY },
  crate: { prose: 'It is packed with damp straw.', place: CELLAR, fixed: true, holds: 3, lid: 'closed' },
  moon: { prose: 'A silver ball on a pin.', place: 'crate' },
  lantern: { prose: 'A storm lantern with a flint wheel.', place: SHED },
  apple: { prose: 'A wormy windfall.', place: ORCHARD },
  strongbox: { prose: 'It is bolted to the floor.', place: STUDY, fixed: true, holds: 2, lid: 'locked' },
  sun: { prose: 'A gilded ball with a socket.', place: 'strongbox' },
  comet: { prose: 'A glass bead with a wire tail.', place: 'magpie' },
};

export const PARTS = ['sun', 'moon', 'comet'];

export const CREATURES = [
  { name: 'magpie', room: ORCHARD, haunts: [GARDEN, ORCHARD, SHED] },
  { name: 'cat', room: LIBRARY, haunts: [PORCH, HALL, KITCHEN, LIBRARY, LANDING, STUDY] },
  { name: 'tortoise', room: GARDEN, haunts: [HALL, GARDEN, ORCHARD] },
];
