// Both need the packages in requirements.txt. PYTHON names the interpreter that has them.
import { defineGame } from 'gametask';
import { stdio } from 'gametask/adapters';

const serving = (game: string) => ({
  command: process.env.PYTHON ?? 'python3',
  args: ['-c', `from gametask_bridge import *; serve(${game})`],
  cwd: new URL('.', import.meta.url),
  env: { PYTHONPATH: '../../bridges' },
});

export const apples = defineGame<{ caught: number; missed: number }>({
  name: 'apples',
  connect: stdio(serving('Pygame("catch.py", keys=["left", "right"])')),
});

export const lake = defineGame<{ observation: number; score: number }>({
  name: 'lake',
  connect: stdio(serving('Gym("FrozenLake-v1", actions=["left", "down", "right", "up"], is_slippery=False)')),
});
