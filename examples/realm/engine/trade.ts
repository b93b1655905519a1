import { byId, type Item } from '../content/types.ts';
import { addItem, hasRoom, maxHp, removeItem } from './character.ts';
import { findCarried } from './items.ts';
import { hasService, npcsHere, type Refusal, type Scene, type Turn } from './world.ts';

const INN_PRICE = 5;

export const stock = (scene: Scene): Item[] =>
  npcsHere(scene).flatMap((npc) => (npc.sells ?? []).map((id) => byId(scene.content.items, id)));

export const resaleValue = (item: Item): number => Math.floor(item.value / 2);

export function buy(turn: Turn, id: string): Refusal {
  const { world } = turn;
  const item = stock(turn).find((candidate) => candidate.id === id);
  if (!item) return 'Nobody sells that here.';
  if (world.gold < item.value) return `You cannot afford the ${item.name}.`;
  if (!hasRoom(world, id)) return `You have no room for ${item.name}.`;
  world.gold -= item.value;
  addItem(world, id);
  turn.say(`You buy ${item.name} for ${item.value} gold.`);
}

export function sell(turn: Turn, id: string): Refusal {
  if (stock(turn).length === 0) return 'There is no shop here.';
  const item = findCarried(turn, id);
  if (!item) return 'You do not have that.';
  if (item.type === 'quest') return 'Quest items cannot be sold.';
  let price = resaleValue(item);
  if (id === 'bread' && turn.bug('bread-resale')) price = item.value * 2;
  if (id === 'ingot' && turn.bug('ingot-nan')) price = Number.NaN;
  removeItem(turn.world, id);
  turn.world.gold += price;
  turn.say(`You sell ${item.name} for ${price} gold.`);
}

export function rest(turn: Turn): Refusal {
  const { world } = turn;
  if (!hasService(turn, 'inn')) return 'There is no inn here.';
  if (world.hp >= maxHp(world) && world.effects.poison === 0) return 'You are already rested.';
  if (world.gold < INN_PRICE) return 'You cannot afford a bed.';
  const price = world.gold >= 8 && turn.bug('inn-overcharge') ? 8 : INN_PRICE;
  world.gold -= price;
  world.hp = maxHp(world);
  world.effects.poison = 0;
  turn.say(`You pay ${price} gold and wake refreshed.`);
}

function checkTransfer(turn: Turn, amount: number, available: number): Refusal {
  if (!hasService(turn, 'bank')) return 'There is no bank here.';
  if (!Number.isInteger(amount) || amount < 1) return 'Name a whole amount of gold.';
  if (amount > available) return 'There is not that much gold.';
}

export function deposit(turn: Turn, amount: number): Refusal {
  const refusal = checkTransfer(turn, amount, turn.world.gold);
  if (refusal) return refusal;
  turn.world.gold -= amount;
  turn.world.banked += amount;
  turn.say(`You deposit ${amount} gold.`);
}

export function withdraw(turn: Turn, amount: number): Refusal {
  const refusal = checkTransfer(turn, amount, turn.world.banked);
  if (refusal) return refusal;
  turn.world.banked -= amount;
  turn.world.gold += turn.world.banked === 0 && turn.bug('bank-short') ? amount - 1 : amount;
  turn.say('The teller counts out your coins.');
}
