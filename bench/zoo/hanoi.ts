// The tower of Hanoi with five discs, as a reducer. The state is a bare array of arrays.
import { type Action, defineGame, type Game, type Task } from 'gametask';

type Pegs = number[][];

const DISCS = 5;
const PEGS = [0, 1, 2];

function initial(): Pegs {
  return [Array.from({ length: DISCS }, (_, index) => DISCS - index), [], []];
}

/** Returns the same array for a move that is not allowed. */
function reduce(pegs: Pegs, action: Action): Pegs {
  const disc = pegs[Number(action.from)]?.at(-1);
  const target = pegs[Number(action.to)];
  if (disc === undefined || !target || (target.at(-1) ?? Number.POSITIVE_INFINITY) <= disc) return pegs;
  return pegs.map((peg, index) => {
    if (index === action.from) return peg.slice(0, -1);
    return index === action.to ? [...peg, disc] : peg;
  });
}

function store(): Game<Pegs> {
  let pegs = initial();
  return {
    reset() {
      pegs = initial();
      return { state: pegs };
    },
    act(action) {
      const previous = pegs;
      pegs = reduce(pegs, action);
      return { state: pegs, rejected: pegs === previous };
    },
  };
}

export const task: Task<Pegs> = {
  game: defineGame<Pegs>({
    name: 'hanoi',
    connect: store,
    actions: [{ kind: 'MOVE_DISC', params: { from: PEGS, to: PEGS }, when: (_, { from, to }) => from !== to }],
    always: { 'no disc is lost': (pegs) => pegs.flat().length === DISCS },
  }),
  goal: 'move the tower to the last peg',
  done: (pegs) => pegs[2]?.length === DISCS,
};
