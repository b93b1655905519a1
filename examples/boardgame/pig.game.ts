import { defineGame } from 'gametask';
import { boardgame } from 'gametask/adapters';
import { type Pig, rules } from './pig.ts';

export const pig = defineGame({
  name: 'pig',
  connect: boardgame<Pig>({ game: rules, player: '0' }),
  always: { 'the pot is never negative': (s) => s.G.pot >= 0 },
});
