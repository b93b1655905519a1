import type { Action, Game, Observation } from 'gametask';

interface Citizen {
  id: string;
  name: string;
  job: string;
  x: number;
  y: number;
  hp: number;
  maxHp: number;
  stats: { strength: number; speed: number };
  tags: string[];
}

export interface TownState {
  tick: number;
  player: { zone: string; hp: number; maxHp: number; gold: number; xp: number; inventory: Record<string, number> };
  quests: Record<string, { status: string; count: number; required: number }>;
  citizens: Citizen[];
}

const ZONES = ['square', 'market', 'harbour', 'forest', 'mine', 'temple'];
const GOODS = ['bread', 'rope', 'fish', 'wood', 'ore', 'candle'];
const JOBS = ['baker', 'guard', 'sailor', 'miner', 'priest'];
const BYTES_A_CITIZEN = 147;
/** The share of the crowd that takes a pace on each step, whatever the player does. */
const WALKING = 0.02;

function fresh(bytes: number): TownState {
  return {
    tick: 0,
    player: { zone: 'square', hp: 100, maxHp: 100, gold: 50, xp: 0, inventory: {} },
    quests: { rats: { status: 'open', count: 0, required: 5 } },
    citizens: Array.from({ length: Math.round(bytes / BYTES_A_CITIZEN) }, (_, index) => ({
      id: `c${index}`,
      name: `Citizen ${index}`,
      job: JOBS[index % JOBS.length] as string,
      x: (index * 37) % 200,
      y: (index * 91) % 200,
      hp: 20,
      maxHp: 20,
      stats: { strength: index % 9, speed: index % 4 },
      tags: ['friendly'],
    })),
  };
}

/** A cheap game with no end, whose state is about `bytes` of JSON. It changes one object in place, as most games do. */
export function createTown(bytes: number): Game<TownState> {
  let state = fresh(bytes);
  const here = (): number => ZONES.indexOf(state.player.zone);

  function see(text = ''): Observation<TownState> {
    const { hp, gold, inventory } = state.player;
    const item = GOODS[here()] as string;
    const actions: (Action | false)[] = [
      ...[1, ZONES.length - 1].map((way) => ({ kind: 'move', to: ZONES[(here() + way) % ZONES.length] as string })),
      { kind: 'talk', to: `c${Math.floor(((here() + 0.5) * state.citizens.length) / ZONES.length)}` },
      { kind: 'work' },
      gold >= 5 && { kind: 'buy', item },
      Boolean(inventory[item]) && { kind: 'sell', item },
      hp > 10 && { kind: 'attack', target: 'rat' },
      hp < 100 && { kind: 'rest' },
    ];
    return { state, text, actions: actions.filter((action) => action !== false) };
  }

  function apply({ kind, to, item }: Action): string {
    const { player, quests } = state;
    const carry = (more: number): void => {
      player.inventory[item as string] = (player.inventory[item as string] ?? 0) + more;
    };
    const rats = quests.rats as TownState['quests'][string];
    switch (kind) {
      case 'move':
        player.zone = to as string;
        return `You walk to the ${to}.`;
      case 'work':
        player.gold += 2;
        player.hp = Math.max(1, player.hp - 1);
        return 'You earn 2 gold.';
      case 'buy':
        carry(1);
        player.gold -= 5;
        return `You buy ${item} for 5 gold.`;
      case 'sell':
        carry(-1);
        player.gold += 3;
        return `You sell ${item} for 3 gold.`;
      case 'attack':
        player.hp -= 7;
        player.xp += 4;
        if (rats.count < rats.required && ++rats.count === rats.required) rats.status = 'complete';
        return 'You kill a rat.';
      case 'rest':
        player.hp = Math.min(100, player.hp + 25);
        return 'You feel better.';
      default:
        return 'Fine weather, is it not?';
    }
  }

  return {
    reset() {
      state = fresh(bytes);
      return see('Welcome to town.');
    },
    act(action) {
      const same = (offer: Action): boolean => Object.entries(offer).every(([key, value]) => action[key] === value);
      if (!see().actions?.some(same)) return { ...see('You cannot do that now.'), rejected: true };
      const { citizens } = state;
      const walkers = Math.ceil(citizens.length * WALKING);
      state.tick++;
      for (let index = 0; index < walkers; index++) {
        const citizen = citizens[(state.tick * walkers + index) % citizens.length] as Citizen;
        citizen.x = (citizen.x + 1 + (state.tick % 3)) % 200;
        citizen.y = (citizen.y + 199) % 200;
      }
      return see(apply(action));
    },
  };
}
