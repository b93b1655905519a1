import type { Action } from 'gametask';
import { entry, type Module, type StationState, type Stock, type World } from './world.ts';

/** What a command works with. */
export interface Turn {
  world: World;
  state: StationState;
  here: Module;
  cargo: Stock;
  /** Whether a planted fault is switched on. Ask only where it changes the outcome, since asking records it. */
  fault(name: string): boolean;
  logError(message: string): void;
}

export const HANG: unique symbol = Symbol('hang');

export type Outcome = string | { refused: string } | typeof HANG;
export type Command = (turn: Turn, action: Action) => Outcome;

export function refuse(why: string): Outcome {
  return { refused: why };
}

export function count(stock: Stock, item: unknown): number {
  return entry(stock, item) ?? 0;
}

export function add(stock: Stock, item: string, amount: number): void {
  stock[item] = count(stock, item) + amount;
  if (stock[item] === 0) delete stock[item];
}

export function addAll(stock: Stock, items: Stock, sign: 1 | -1): void {
  for (const [item, amount] of Object.entries(items)) add(stock, item, sign * amount);
}

export function holdsAll(stock: Stock, items: Stock): boolean {
  return Object.entries(items).every(([item, amount]) => count(stock, item) >= amount);
}

export function list(stock: Stock): string {
  const items = Object.entries(stock).map(([item, amount]) => `${amount} ${item}`);
  return items.join(', ') || 'nothing';
}
