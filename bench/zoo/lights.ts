// Lights-out on a 3 by 3 board, scrambled by the seed. The state uses PascalCase, as a C# game would send it.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

type Puzzle = { Grid: boolean[][]; Presses: number; IsSolved: boolean };

const INDEXES = [0, 1, 2];
const SCRAMBLE = 5;

function press(grid: boolean[][], row: number, column: number): boolean[][] {
  return grid.map((cells, r) => cells.map((lit, c) => (Math.abs(r - row) + Math.abs(c - column) <= 1 ? !lit : lit)));
}

function scrambled(seed: number): boolean[][] {
  const order = (cell: number): number => Math.sin(seed * 97 + cell * 31);
  const cells = [...Array(9).keys()].sort((a, b) => order(a) - order(b)).slice(0, SCRAMBLE);
  const dark = INDEXES.map(() => INDEXES.map(() => false));
  return cells.reduce((grid, cell) => press(grid, Math.floor(cell / 3), cell % 3), dark);
}

function lightsOut(): Game<Puzzle> {
  let puzzle: Puzzle;
  const observe = (): Observation<Puzzle> => ({ state: puzzle, over: puzzle.IsSolved });
  return {
    reset({ seed }) {
      puzzle = { Grid: scrambled(seed), Presses: 0, IsSolved: false };
      return observe();
    },
    act({ Row, Column }) {
      const Grid = press(puzzle.Grid, Number(Row), Number(Column));
      puzzle = { Grid, Presses: puzzle.Presses + 1, IsSolved: !Grid.flat().includes(true) };
      return observe();
    },
    save: () => puzzle,
    load(saved) {
      puzzle = saved as Puzzle;
      return observe();
    },
  };
}

export const task: Task<Puzzle> = {
  game: defineGame({
    name: 'lights',
    connect: lightsOut,
    actions: [{ kind: 'Press', params: { Row: INDEXES, Column: INDEXES } }],
  }),
  goal: 'turn all the lights off',
  done: (puzzle) => puzzle.IsSolved,
};
