import type { RealmSetup, RealmState } from './realm.ts';

export interface RealmTask {
  name: string;
  /** Small is about 10 steps, medium about 20, large more than 20. */
  size: 'small' | 'medium' | 'large';
  goal: string;
  setup?: RealmSetup;
  done(state: RealmState): boolean;
}

const completed =
  (quest: keyof RealmState['quests']): RealmTask['done'] =>
  (state) =>
    state.quests[quest].status === 'complete';

export const tasks: RealmTask[] = [
  { name: 'cull', size: 'small', goal: 'kill 6 NPCs', done: completed('cull') },
  { name: 'herbs', size: 'small', goal: 'bring the healer her moonleaf', done: completed('herbs') },
  { name: 'letter', size: 'small', goal: "deliver the merchant's post", done: completed('letter') },
  { name: 'signal', size: 'small', goal: 'fire the signal flare for the ferryman', done: completed('signal') },
  { name: 'wolves', size: 'medium', goal: "finish the ranger's wolf bounty", done: completed('wolves') },
  { name: 'blade', size: 'medium', goal: 'forge an iron sword for the smith', done: completed('blade') },
  {
    name: 'elixirs',
    size: 'medium',
    goal: 'brew 3 elixirs of might',
    done: ({ player }) => player.inventory.some(({ id, count }) => id === 'elixir' && count >= 3),
  },
  {
    name: 'leather',
    size: 'medium',
    goal: 'earn enough gold to buy leather armour, and wear it',
    setup: { gold: 30 },
    done: ({ player }) => player.equipment.armour === 'leather',
  },
  {
    name: 'mail',
    size: 'large',
    goal: 'craft iron mail and wear it',
    done: ({ player }) => player.equipment.armour === 'mail',
  },
  { name: 'chief', size: 'large', goal: 'defeat the bandit chief and return the ledger', done: completed('chief') },
  { name: 'beacon', size: 'large', goal: 'relight the lighthouse on Gull Rock', done: completed('beacon') },
  {
    name: 'crypt',
    size: 'large',
    goal: 'recover the relic from the crypt for the healer',
    setup: { level: 3 },
    done: completed('crypt'),
  },
];
