// Golf solitaire with a short deck: play a column's top card if it is one rank from the waste. The stock is hidden.
import { type Action, defineGame, type Game, type Observation, type Task } from 'gametask';

type Table = { tableau: string[][]; waste: string; stockSize: number; phase: 'play' | 'cleared' | 'blocked' };

const RANKS = 'A2345678';
const rank = (card: string): number => RANKS.indexOf(card.charAt(0));

function shuffled(seed: number): string[] {
  const deck = [...'♠♥♦♣'].flatMap((suit) => [...RANKS].map((face) => face + suit));
  const weights = new Map(deck.map((card, index) => [card, (Math.sin(seed * 1000 + index) * 10000) % 1]));
  return deck.sort((a, b) => (weights.get(a) ?? 0) - (weights.get(b) ?? 0));
}

function golf(): Game<Table> {
  let [tableau, stock, waste] = [[] as string[][], [] as string[], ''];
  const moves = (): Action[] => {
    const tops = tableau.flatMap((column) => column.slice(-1));
    const playable = tops.filter((card) => [1, RANKS.length - 1].includes(Math.abs(rank(card) - rank(waste))));
    return [...playable.map((card) => ({ kind: 'playCard', card })), ...(stock.length > 0 ? [{ kind: 'draw' }] : [])];
  };
  const table = (): Observation<Table> => {
    const phase = tableau.flat().length === 0 ? 'cleared' : moves().length === 0 ? 'blocked' : 'play';
    const state: Table = { tableau: structuredClone(tableau), waste, stockSize: stock.length, phase };
    return { state, actions: phase === 'play' ? moves() : [], over: phase !== 'play' };
  };
  return {
    reset({ seed }) {
      stock = shuffled(seed);
      tableau = Array.from({ length: 5 }, () => stock.splice(0, 4));
      waste = stock.pop() as string;
      return table();
    },
    act({ kind, card }) {
      if (!moves().some((move) => move.kind === kind && move.card === card)) return { ...table(), rejected: true };
      const pile = tableau.find((column) => card && column.at(-1) === card) ?? stock;
      waste = pile.pop() as string;
      return table();
    },
  };
}

export const task: Task<Table> = {
  game: defineGame({ name: 'cards', connect: golf }),
  goal: 'clear the tableau',
  done: (table) => table.phase === 'cleared',
};
