import type { Game } from 'boardgame.io';

export interface Pig {
  scores: Record<string, number>;
  pot: number;
}

const TARGET = 30;

/** The dice game Pig: roll into the pot and bank it, but a 1 loses the pot and the turn. */
export const rules: Game<Pig> = {
  setup: ({ ctx }) => ({ scores: Object.fromEntries(ctx.playOrder.map((seat) => [seat, 0])), pot: 0 }),
  moves: {
    roll({ G, random, events }) {
      const die = random.D6();
      G.pot = die === 1 ? 0 : G.pot + die;
      if (die === 1) events.endTurn();
    },
    bank({ G, playerID, events }) {
      if (G.pot === 0) return 'INVALID_MOVE';
      G.scores[playerID] = (G.scores[playerID] ?? 0) + G.pot;
      G.pot = 0;
      events.endTurn();
    },
  },
  endIf({ G }) {
    const winner = Object.keys(G.scores).find((seat) => (G.scores[seat] ?? 0) >= TARGET);
    return winner && { winner };
  },
  ai: { enumerate: (G) => (G.pot > 0 ? [{ move: 'roll' }, { move: 'bank' }] : [{ move: 'roll' }]) },
};
