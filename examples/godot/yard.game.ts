import { defineGame } from 'gametask';
import { godot } from 'gametask/adapters';

export const yard = defineGame<{ Yard: { collected: number } }>({
  name: 'coin-yard',
  connect: godot({ project: new URL('project', import.meta.url) }),
  always: { 'no coin counts twice': (s) => s.Yard.collected <= 3 },
});
