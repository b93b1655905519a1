import type { Spot } from '../content/types.ts';
import { noise, pick } from '../engine/random.ts';
import type { RealmState } from '../engine/state.ts';
import { sprite } from './sprites.ts';

export const TILE = 32;

type Zone = RealmState['zone'];
export type Pen = CanvasRenderingContext2D;

// biome-ignore format: a table
const TERRAIN: Record<Zone['terrain'], { ground: string[]; road: string[]; border: string[]; gloom: number }> = {
  town: { ground: ['#5d8f48', '#598a45', '#62954c'], road: ['#b3a68c', '#a89b82', '#bcb096'], border: ['pine'], gloom: 0.3 },
  indoors: { ground: ['#5a4636', '#544132', '#604b3a'], road: ['#6d6660', '#655e58'], border: ['rock', 'timber', 'rock', 'fire'], gloom: 0.6 },
  shore: { ground: ['#d9c590', '#d3bf89', '#dfcb98'], road: ['#9a7348', '#8f6a42'], border: ['rock'], gloom: 0.2 },
  grass: { ground: ['#6f8f45', '#6a8942', '#75964a'], road: ['#9b7f54', '#93784f'], border: ['pine', 'pine', 'rock'], gloom: 0.4 },
  woods: { ground: ['#3d6b39', '#396536', '#42723d'], road: ['#75603f', '#6d593a'], border: ['pine'], gloom: 0.5 },
  rock: { ground: ['#7f8672', '#79806d', '#868d78'], road: ['#a39880', '#9a9078'], border: ['rock', 'rock', 'pine'], gloom: 0.3 },
  cave: { ground: ['#3b3640', '#37323c', '#403b46'], road: ['#524a52', '#4c454c'], border: ['rock'], gloom: 0.7 },
  swamp: { ground: ['#45573c', '#405238', '#34504a'], road: ['#635a3e', '#5b5238'], border: ['willow', 'reed'], gloom: 0.55 },
};
const WATER = ['#3a7ca8', '#3777a2', '#4185b2'];
const HUB = { x: 16, y: 10 };

/** Draws a sprite with its feet at a place in the zone, and gives the y of its top. */
export function stamp(pen: Pen, name: string, { x, y }: Spot, scale: number): number {
  const image = sprite(name);
  const [width, height] = [image.width * scale, image.height * scale];
  pen.fillStyle = '#0003';
  pen.beginPath();
  pen.ellipse(x * TILE, y * TILE, width / 2, 6, 0, 0, 7);
  pen.fill();
  pen.drawImage(image, Math.round(x * TILE - width / 2), Math.round(y * TILE - height), width, height);
  return y * TILE - height;
}

function onRoad({ exits }: Zone, x: number, y: number): boolean {
  const between = (value: number, a: number, b: number): boolean =>
    value >= Math.min(a, b) - 1 && value <= Math.max(a, b) + 1;
  const outward = (gate: number, size: number): number => (gate <= 3 ? 0 : gate >= size - 3 ? size : gate);
  return exits.some(({ position: gate }) => {
    const along = between(x, HUB.x, outward(gate.x, 32)) && Math.abs(y - HUB.y) < 1;
    const across = between(y, HUB.y, outward(gate.y, 18)) && Math.abs(x - gate.x) < 1;
    return along || across;
  });
}

function paint(zone: Zone): HTMLCanvasElement {
  const { x: columns, y: rows } = zone.bounds.max;
  const canvas = Object.assign(document.createElement('canvas'), { width: columns * TILE, height: rows * TILE });
  const pen = canvas.getContext('2d') as Pen;
  pen.imageSmoothingEnabled = false;
  const { ground, road, border, gloom } = TERRAIN[zone.terrain];
  const grain = (x: number, y: number, layer: number): number => noise(zone.name.length, layer, x * 131 + y * 7919);
  const isWater = (x: number, y: number): boolean =>
    zone.terrain === 'shore' &&
    (x < 8 + Math.sin(y / 2) || (zone.id === 'island' && Math.hypot(x - 16, (y - 9) * 1.3) > 10));
  const isRoad = (x: number, y: number): boolean =>
    onRoad(zone, x, y) || (zone.terrain === 'town' && Math.hypot(x - HUB.x, (y - HUB.y) * 1.6) < 7);

  for (let y = 0; y < rows; y += 0.5) {
    for (let x = 0; x < columns; x += 0.5) {
      pen.fillStyle = pick(isRoad(x + 0.25, y + 0.25) ? road : isWater(x, y) ? WATER : ground, grain(x * 2, y * 2, 0));
      pen.fillRect(x * TILE, y * TILE, TILE / 2, TILE / 2);
      pen.fillStyle = isWater(x, y) ? '#fff4' : '#0002';
      if (grain(x * 2, y * 2, 1) < 0.1) pen.fillRect(x * TILE + 4, y * TILE + 4, 8, 3);
    }
  }
  const placed = [...zone.exits, ...zone.entities.filter(({ kind }) => kind !== 'foe')].map(({ position }) => position);
  for (let y = 1; y <= rows; y++) {
    for (let x = 0; x <= columns; x++) {
      const atEdge = x < 2 || x > columns - 2 || y < 3 || y >= rows;
      const taken =
        isRoad(x, y) ||
        isRoad(x, y - 1) ||
        isWater(x, y) ||
        placed.some((spot) => Math.hypot(spot.x - x, spot.y - y) < 3);
      if (atEdge && !taken && grain(x, y, 2) < 0.5) stamp(pen, pick(border, grain(x, y, 3)), { x, y }, 5);
    }
  }
  if (zone.terrain === 'grass') {
    for (const spot of [
      { x: 17, y: 5 },
      { x: 26, y: 6 },
      { x: 7, y: 15 },
      { x: 27, y: 15 },
    ])
      stamp(pen, 'tent', spot, 8);
    stamp(pen, 'fire', { x: 17.5, y: 13 }, 5);
  }
  const shade = pen.createRadialGradient(512, 300, 200, 512, 300, 640);
  shade.addColorStop(0, 'transparent');
  shade.addColorStop(1, `rgb(8 6 16 / ${gloom})`);
  pen.fillStyle = shade;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}

const painted = new Map<string, HTMLCanvasElement>();

/** The ground and all that never moves, painted once for each zone. */
export function scenery(zone: Zone): HTMLCanvasElement {
  const canvas = painted.get(zone.id) ?? paint(zone);
  painted.set(zone.id, canvas);
  return canvas;
}
