import { byId } from '../content/types.ts';
import type { Scene, Slot, Turn, World } from './world.ts';

export const MAX_LEVEL = 10;
export const MAX_STACK = 20;
const MIGHT_BONUS = 4;

export const maxHp = ({ level }: Pick<World, 'level'>): number => 22 + 8 * level;

export const xpToLevelUp = ({ level }: World): number => 40 * level;

function gearBonus({ world, content }: Scene, slot: Slot, stat: 'attack' | 'defence'): number {
  const worn = world.equipment[slot];
  return worn ? (byId(content.items, worn)[stat] ?? 0) : 0;
}

export const attackPower = (scene: Scene): number =>
  3 + scene.world.level + gearBonus(scene, 'weapon', 'attack') + (scene.world.effects.might > 0 ? MIGHT_BONUS : 0);

export const defence = (scene: Scene): number => gearBonus(scene, 'armour', 'defence');

export function gainXp({ world, say, bug }: Turn, xp: number): void {
  world.xp += xp;
  while (world.level < MAX_LEVEL && world.xp >= xpToLevelUp(world)) {
    world.xp -= xpToLevelUp(world);
    if (world.xp > 0 && world.level + 1 < MAX_LEVEL && bug('spare-xp-lost')) world.xp = 0;
    world.level += 1;
    world.hp = maxHp(world);
    say(`You reach level ${world.level}!`);
  }
  if (world.level === MAX_LEVEL) world.xp = 0;
}

export const inBag = ({ bag }: World, item: string): number => (Object.hasOwn(bag, item) ? (bag[item] ?? 0) : 0);

export const owned = (world: World, item: string): number =>
  inBag(world, item) + Object.values(world.equipment).filter((worn) => worn === item).length;

export const hasRoom = (world: World, item: string): boolean => inBag(world, item) < MAX_STACK;

export const itemName = ({ content }: Scene, item: string): string => byId(content.items, item).name;

export function addItem(world: World, item: string): void {
  world.bag[item] = inBag(world, item) + 1;
}

export function removeItem(world: World, item: string, count = 1): void {
  const left = inBag(world, item) - count;
  if (left > 0) world.bag[item] = left;
  else delete world.bag[item];
}

/** For loot and rewards, which cannot be refused. */
export function receive(turn: Turn, item: string): void {
  const fits = hasRoom(turn.world, item);
  if (fits) addItem(turn.world, item);
  turn.say(fits ? `You receive ${itemName(turn, item)}.` : `You have no room for ${itemName(turn, item)}.`);
}
