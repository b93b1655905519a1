// Sokoban with two crates, as a class. Crates can be pushed into corners for good. It can save and load.
import { type Action, defineGame, type Game, type Json, type Observation, type Task } from 'gametask';

type Cell = [row: number, col: number];
type Board = { worker: Cell; crates: Cell[]; targets: Cell[]; moveCount: number };

const WALLS = ['#######', '#     #', '#  #  #', '#     #', '##   ##', '#######'];
const DELTAS: Record<string, Cell> = { N: [-1, 0], S: [1, 0], W: [0, -1], E: [0, 1] };
const same = (a: Cell, b: Cell): boolean => a[0] === b[0] && a[1] === b[1];
const solved = (board: Board): boolean =>
  board.targets.every((target) => board.crates.some((crate) => same(crate, target)));

class Sokoban implements Game<Board> {
  private board!: Board;

  reset(): Observation<Board> {
    return this.load(JSON.parse('{"worker":[4,3],"crates":[[2,2],[3,4]],"targets":[[1,3],[1,4]],"moveCount":0}'));
  }

  act(action: Action): Observation<Board> {
    const [dr, dc] = DELTAS[String(action.dir)] ?? [0, 0];
    const beyond = ([row, col]: Cell): Cell => [row + dr, col + dc];
    const isWall = ([row, col]: Cell): boolean => WALLS[row]?.[col] !== ' ';
    const crateAt = (cell: Cell): number => this.board.crates.findIndex((crate) => same(crate, cell));
    const next = beyond(this.board.worker);
    const pushed = crateAt(next);
    if (isWall(next) || (pushed >= 0 && (isWall(beyond(next)) || crateAt(beyond(next)) >= 0))) {
      return { ...this.observation(), rejected: true };
    }
    if (pushed >= 0) this.board.crates[pushed] = beyond(next);
    this.board.worker = next;
    this.board.moveCount += 1;
    return this.observation();
  }

  save(): Json {
    return structuredClone(this.board);
  }

  load(saved: Json): Observation<Board> {
    this.board = saved as Board;
    return this.observation();
  }

  private observation(): Observation<Board> {
    const actions = Object.keys(DELTAS).map((dir) => ({ kind: 'step', dir }));
    return { state: structuredClone(this.board), actions, over: solved(this.board) };
  }
}

export const task: Task<Board> = {
  game: defineGame({ name: 'sokoban', connect: () => new Sokoban() }),
  goal: 'push every crate onto a target',
  done: solved,
};
