import type { ExampleTask } from '../catalogue.ts';
import type { RealmState } from './realm.ts';
import { collect, finish, wear } from './solver.ts';

type Task = ExampleTask<RealmState>;

/** The goal of completing one quest, and the solver's way there. */
function completing(quest: keyof RealmState['quests']): Pick<Task, 'done' | 'next'> {
  return { done: (state) => state.quests[quest].status === 'complete', next: finish(quest) };
}

function wearing(armour: string): Pick<Task, 'done' | 'next'> {
  return { done: (state) => state.player.equipment.armour === armour, next: wear(armour) };
}

export const tasks: Task[] = [
  { name: 'cull', size: 'simple', goal: 'kill 6 NPCs', ...completing('cull') },
  { name: 'herbs', size: 'simple', goal: 'bring the healer her moonleaf', ...completing('herbs') },
  { name: 'letter', size: 'simple', goal: "deliver the merchant's post", ...completing('letter') },
  { name: 'signal', size: 'simple', goal: 'fire the signal flare for the ferryman', ...completing('signal') },
  { name: 'wolves', size: 'medium', goal: "finish the ranger's wolf bounty", ...completing('wolves') },
  { name: 'blade', size: 'medium', goal: 'forge an iron sword for the smith', ...completing('blade') },
  {
    name: 'elixirs',
    size: 'medium',
    goal: 'brew 3 elixirs of might',
    done: ({ player }) => player.inventory.some(({ id, count }) => id === 'elixir' && count >= 3),
    next: collect('elixir', 3),
  },
  {
    name: 'leather',
    size: 'medium',
    goal: 'earn enough gold to buy leather armour, and wear it',
    setup: { gold: 20, completed: ['cull'] },
    ...wearing('leather'),
  },
  {
    name: 'mail',
    size: 'hard',
    goal: 'craft iron mail and wear it',
    ...wearing('mail'),
  },
  { name: 'chief', size: 'hard', goal: 'defeat the bandit chief and return the ledger', ...completing('chief') },
  { name: 'beacon', size: 'hard', goal: 'relight the lighthouse on Gull Rock', ...completing('beacon') },
  {
    name: 'crypt',
    size: 'hard',
    goal: 'recover the relic from the crypt for the healer',
    setup: { level: 3 },
    ...completing('crypt'),
  },
];
