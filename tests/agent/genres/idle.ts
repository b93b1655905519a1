// An idle economy with fractional numbers and rising prices. Clicking alone is far too slow.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

type Producer = { key: string; owned: number; cost: number; rate: number };
type Bakery = {
  t: number;
  cookies: number;
  lifetime: number;
  cps: number;
  producers: Producer[];
  achievements: string[];
};

const CATALOG: Omit<Producer, 'owned'>[] = [
  { key: 'whisk', cost: 5, rate: 0.2 },
  { key: 'oven', cost: 60, rate: 2 },
  { key: 'factory', cost: 700, rate: 18 },
  { key: 'portal', cost: 9000, rate: 150 },
];

function bakery(): Game<Bakery> {
  let g: Bakery;
  const earn = (amount: number): void => {
    g.cookies += amount;
    g.lifetime += amount;
    if (g.lifetime >= 1000 && g.achievements.length === 0) g.achievements.push('thousandaire');
  };
  const snapshot = (rejected = false): Observation<Bakery> => ({ state: g, rejected });
  return {
    reset() {
      const producers = CATALOG.map((producer) => ({ ...producer, owned: 0 }));
      g = { t: 0, cookies: 0, lifetime: 0, cps: 0, producers, achievements: [] };
      return snapshot();
    },
    act(action) {
      if (action.kind === 'click') earn(1);
      else if (action.kind === 'tick') {
        g.t += 10;
        earn(g.cps * 10);
      } else {
        const producer = g.producers.find(({ key }) => key === action.key);
        if (!producer || g.cookies < producer.cost) return snapshot(true);
        g.cookies -= producer.cost;
        g.cps += producer.rate;
        producer.owned += 1;
        producer.cost = Math.ceil(producer.cost * 1.15);
      }
      return snapshot();
    },
  };
}

export const task: Task<Bakery> = {
  game: defineGame<Bakery>({
    name: 'idle',
    connect: bakery,
    actions: ['click', 'tick', { kind: 'purchase', params: { key: CATALOG.map(({ key }) => key) } }],
  }),
  goal: 'own a portal',
  done: (g) => g.producers.some(({ key, owned }) => key === 'portal' && owned > 0),
};
