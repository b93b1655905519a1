import type { Action } from 'gametask';
import type { Spot } from '../content/types.ts';
import type { Entity, RealmState } from '../engine/state.ts';
import { type Pen, scenery, stamp, TILE } from './scenery.ts';

const WALK_MS = 160;
const LARGE: Record<string, number> = { inn: 9, bank: 9, beacon: 11, chief: 6, wight: 6, brute: 5, wolf: 5, spider: 5 };
const NAME_COLOUR: Record<Entity['kind'], string> = {
  foe: '#ffb0a0',
  npc: '#ffe28a',
  resource: '#c6f0b0',
  object: '#d8d0ff',
  service: '#f3eee0',
};

function label(pen: Pen, text: string, x: number, y: number, colour: string, size = 16): void {
  pen.font = `bold ${size}px system-ui, "Liberation Sans", sans-serif`;
  const half = pen.measureText(text).width / 2 + 6;
  const inside = Math.min(Math.max(x * TILE, half), pen.canvas.width - half);
  pen.strokeText(text, inside, y);
  pen.fillStyle = colour;
  pen.fillText(text, inside, y);
}

function spriteOf(entity: Entity): string {
  if (entity.kind === 'foe') return entity.type;
  if (entity.kind === 'resource') return entity.item;
  const name = entity.id.replace(/^\w+-/, '');
  return entity.kind === 'object' && entity.activated ? `${name}-lit` : name;
}

function healthBar(pen: Pen, x: number, top: number, share: number, colour: string): void {
  pen.fillStyle = '#1a1410';
  pen.fillRect(x * TILE - 22, top - 11, 44, 7);
  pen.fillStyle = colour;
  pen.fillRect(x * TILE - 21, top - 10, 42 * share, 5);
}

function drawEntity(pen: Pen, entity: Entity): void {
  const { position, kind, name } = entity;
  const look = spriteOf(entity);
  const top = stamp(pen, look, position, LARGE[look.replace('-lit', '')] ?? (kind === 'foe' || kind === 'npc' ? 4 : 5));
  if (kind === 'foe') healthBar(pen, position.x, top, entity.hp / entity.maxHp, '#e0463a');
  if (kind === 'npc' && entity.hasQuest) label(pen, '!', position.x, top - 6, '#ffd23c', 30);
  label(pen, name, position.x, position.y * TILE + 21, NAME_COLOUR[kind]);
}

function draw(pen: Pen, { zone, player, online }: RealmState, hero: Spot): void {
  Object.assign(pen, {
    imageSmoothingEnabled: false,
    textAlign: 'center',
    lineJoin: 'round',
    lineWidth: 4,
    strokeStyle: '#14100c',
  });
  pen.drawImage(scenery(zone), 0, 0);
  for (const { position, name } of zone.exits) {
    stamp(pen, 'sign', position, 5);
    label(pen, name, position.x, position.y * TILE + 21, '#b8dcff');
  }
  pen.globalAlpha = 0.6;
  for (const { position, name } of online.filter((other) => other.zone === zone.id)) {
    label(pen, name, position.x, stamp(pen, 'traveller', position, 4) - 5, '#b8dcff', 13);
  }
  pen.globalAlpha = 1;
  for (const entity of zone.entities.toSorted((a, b) => a.position.y - b.position.y)) drawEntity(pen, entity);
  const top = stamp(pen, 'hero', { x: hero.x, y: hero.y - player.position.z }, 4);
  healthBar(pen, hero.x, top, player.hp / player.maxHp, '#5fd05a');
}

let frame = 0;

/** Frames are drawn only while the character walks. */
export function showWorld(canvas: HTMLCanvasElement, state: RealmState, before: RealmState | undefined): void {
  const pen = canvas.getContext('2d') as Pen;
  const to = state.player.position;
  const from = before?.zone.id === state.zone.id ? before.player.position : to;
  const started = performance.now();
  const step = (): void => {
    const share = from.x === to.x && from.y === to.y ? 1 : Math.min(1, (performance.now() - started) / WALK_MS);
    draw(pen, state, { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
    if (share < 1) frame = requestAnimationFrame(step);
  };
  cancelAnimationFrame(frame);
  step();
}

function actionOn(entity: Entity): Action | undefined {
  if (entity.kind === 'foe') return { kind: 'attack', target: entity.id };
  if (entity.kind === 'npc') return { kind: 'talk', to: entity.id };
  if (entity.kind === 'resource') return { kind: 'gather', item: entity.item };
  if (entity.kind === 'object') return { kind: 'interact', object: entity.id };
}

/** What a click on the canvas means. */
export function actionAt(
  canvas: HTMLCanvasElement,
  { offsetX, offsetY }: MouseEvent,
  { zone }: RealmState,
): Action | undefined {
  const paces = zone.bounds.max.x / canvas.clientWidth;
  const hit = ({ position }: { position: Spot }): boolean =>
    Math.hypot(position.x - offsetX * paces, position.y - 0.7 - offsetY * paces) < 1.3;
  const entity = zone.entities.find(hit);
  const exit = zone.exits.find(hit);
  return entity ? actionOn(entity) : exit && { kind: 'move', to: exit.to };
}
