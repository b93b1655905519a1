// Three missionaries and three cannibals cross a river. Most moves lose at once. The state is flat and snake_case.
import { type Action, defineGame, type Game, type Observation, type Task } from 'gametask';

interface river_state {
  left_missionaries: number;
  left_cannibals: number;
  right_missionaries: number;
  right_cannibals: number;
  boat_side: 'left' | 'right';
  result: 'playing' | 'won' | 'lost';
}

const LOADS = ['1,0', '2,0', '0,1', '0,2', '1,1'].map((load) => load.split(',').map(Number) as [number, number]);

function legal_moves(s: river_state): Action[] {
  if (s.result !== 'playing') return [];
  const fits = LOADS.filter(([m, c]) => m <= s[`${s.boat_side}_missionaries`] && c <= s[`${s.boat_side}_cannibals`]);
  return fits.map(([missionaries, cannibals]) => ({ kind: 'row_boat', missionaries, cannibals }));
}

function new_game(): Game<river_state> {
  let s: river_state;
  const view = (text: string): Observation<river_state> => ({
    state: { ...s },
    text,
    actions: legal_moves(s),
    over: s.result !== 'playing',
  });
  return {
    reset() {
      s = {
        left_missionaries: 3,
        left_cannibals: 3,
        right_missionaries: 0,
        right_cannibals: 0,
        boat_side: 'left',
        result: 'playing',
      };
      return view('The boat holds two.');
    },
    act({ missionaries, cannibals }) {
      if (!legal_moves(s).some((move) => move.missionaries === missionaries && move.cannibals === cannibals)) {
        return { ...view('Illegal move.'), rejected: true };
      }
      const [from, to] = s.boat_side === 'left' ? (['left', 'right'] as const) : (['right', 'left'] as const);
      for (const [who, n] of [
        ['missionaries', Number(missionaries)],
        ['cannibals', Number(cannibals)],
      ] as const) {
        s[`${from}_${who}`] -= n;
        s[`${to}_${who}`] += n;
      }
      s.boat_side = to;
      const eaten = [from, to].some(
        (side) => s[`${side}_missionaries`] > 0 && s[`${side}_cannibals`] > s[`${side}_missionaries`],
      );
      if (eaten) s.result = 'lost';
      else if (s.left_missionaries + s.left_cannibals === 0) s.result = 'won';
      return view(eaten ? 'The missionaries are outnumbered. Game over.' : `The boat reaches the ${to} bank.`);
    },
  };
}

export const task: Task<river_state> = {
  game: defineGame({ name: 'river', connect: new_game }),
  goal: 'get everyone across the river',
  done: (s) => s.result === 'won',
};
