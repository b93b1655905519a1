// A turn-based duel behind an async API. Attacking alone loses: the ogre's smash must be guarded or healed.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

type Fighter = { name: string; HP: number; HPMax: number };
type Duel = {
  round: number;
  hero: Fighter & { MP: number; elixirs: number };
  foe: Fighter & { intent: 'swing' | 'smash' };
  outcome: 'victory' | 'defeat' | null;
};

function arena(): Game<Duel> {
  let duel: Duel;
  let rng = 1;
  const roll = (low: number, high: number): number => {
    rng = (Math.imul(rng, 1664525) + 1013904223) >>> 0;
    return low + ((rng >>> 16) % (high - low + 1));
  };
  const skills = (): string[] => [
    'slash',
    'guard',
    ...(duel.hero.MP >= 3 ? ['fireball'] : []),
    ...(duel.hero.elixirs > 0 ? ['elixir'] : []),
  ];
  const report = async (text: string, rejected = false): Promise<Observation<Duel>> => ({
    state: structuredClone(duel),
    text,
    rejected,
    actions: duel.outcome ? [] : skills().map((skill) => ({ kind: 'command', skill })),
    over: duel.outcome !== null,
  });
  return {
    reset({ seed }) {
      rng = seed;
      const hero = { name: 'Hero', HP: 50, HPMax: 50, MP: 3, elixirs: 3 };
      duel = { round: 1, hero, foe: { name: 'Ogre', HP: 140, HPMax: 140, intent: 'swing' }, outcome: null };
      return report('An ogre blocks the road!');
    },
    act({ skill }) {
      const { hero, foe } = duel;
      if (duel.outcome || !skills().includes(String(skill))) return report('Not now.', true);
      if (skill === 'guard') hero.MP += 1;
      if (skill === 'fireball') hero.MP -= 3;
      if (skill === 'elixir') [hero.HP, hero.elixirs] = [Math.min(hero.HPMax, hero.HP + 30), hero.elixirs - 1];
      const dealt = Math.min(foe.HP, skill === 'slash' ? roll(7, 10) : skill === 'fireball' ? roll(18, 24) : 0);
      foe.HP -= dealt;
      if (foe.HP === 0) {
        duel.outcome = 'victory';
        return report('The ogre falls. Victory!');
      }
      const blow = foe.intent === 'smash' ? roll(20, 26) : roll(3, 6);
      const taken = Math.min(hero.HP, skill === 'guard' ? Math.ceil(blow / 8) : blow);
      hero.HP -= taken;
      if (hero.HP === 0) duel.outcome = 'defeat';
      foe.intent = ++duel.round % 4 === 0 ? 'smash' : 'swing';
      return report(
        `You deal ${dealt} and take ${taken}.${foe.intent === 'smash' ? ' The ogre raises its club!' : ''}`,
      );
    },
  };
}

export const task: Task<Duel> = {
  game: defineGame({ name: 'duel', connect: async () => arena() }),
  goal: 'defeat the ogre',
  done: (duel) => duel.outcome === 'victory',
};
