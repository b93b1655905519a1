import { defineGame } from 'gametask';
import { ink } from 'gametask/adapters';

export const lighthouse = defineGame({
  name: 'lighthouse',
  connect: ink<{ pack: string[]; coins: number; lampLit: boolean }>({
    story: new URL('lighthouse.ink', import.meta.url),
  }),
  always: { 'coins are never negative': (s) => s.variables.coins >= 0 },
});
