// A grid maze with coloured keys and doors. Actions are bare directions, and walls refuse them.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

interface MazeState {
  player: { x: number; y: number };
  keys: string[];
  tiles: string[];
  steps: number;
  escaped: boolean;
}

const LEVEL = [
  '#############',
  '#...#...#..b#',
  '#.#.#.#.R.#.#',
  '#.#...#.###.#',
  '#.###.#...#.#',
  '#..r#.###B###',
  '###.#...#...#',
  '#...###.###E#',
  '#############',
];
const KEYS: Record<string, string> = { r: 'red', b: 'blue' };
const DIRECTIONS: Record<string, [number, number]> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

function maze(): Game<MazeState> {
  let s: MazeState;
  const show = (text = '', rejected = false): Observation<MazeState> => ({ state: s, text, rejected, over: s.escaped });
  return {
    reset() {
      s = { player: { x: 1, y: 1 }, keys: [], tiles: [...LEVEL], steps: 0, escaped: false };
      return show('Find the exit.');
    },
    act({ kind }) {
      const [dx, dy] = DIRECTIONS[kind] ?? [0, 0];
      const [x, y] = [s.player.x + dx, s.player.y + dy];
      const row = s.tiles[y] ?? '';
      const tile = row[x] ?? '#';
      const [key, door] = [KEYS[tile], /[RB]/.test(tile) && KEYS[tile.toLowerCase()]];
      if (tile === '#') return show('You bump into a wall.', true);
      if (door && !s.keys.includes(door)) return show(`The ${door} door is locked.`, true);
      s.player = { x, y };
      s.steps++;
      s.escaped = tile === 'E';
      if (key) s.keys.push(key);
      if (key || door) s.tiles[y] = `${row.slice(0, x)}.${row.slice(x + 1)}`;
      return show(key ? `You pick up the ${key} key.` : door ? `The ${door} door opens.` : '');
    },
  };
}

export const task: Task<MazeState> = {
  game: defineGame({ name: 'maze', connect: maze, actions: Object.keys(DIRECTIONS) }),
  goal: 'escape the maze',
  done: (s) => s.escaped,
};
