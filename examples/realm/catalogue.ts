import { defineGame } from 'gametask';
import type { ExampleGame, Update } from '../catalogue.ts';
import { bugs } from './bugs.ts';
import type { UpdateName } from './content/updates.ts';
import { realm } from './realm.game.ts';
import { createRealm, type RealmState } from './realm.ts';
import { tasks } from './tasks.ts';

type Entry = Update & { name: UpdateName };

const updates: Entry[] = [
  { name: 'renamed-camp', task: 'cull', description: 'The camp is now the outpost, by id and by name.' },
  { name: 'moved-healer', task: 'herbs', description: 'The healer has moved from the town to the harbour.' },
  { name: 'rebalanced-herbs', task: 'herbs', description: 'The healer wants 5 moonleaf, not 4, and pays more.' },
  { name: 'captain-briefing', task: 'cull', description: 'The captain asks before giving the bandit bounty.' },
  { name: 'festival-notice', task: 'letter', description: 'Four journeys in ten end in a notice to dismiss.' },
  { name: 'new-entity-ids', task: 'wolves', description: 'Foes have ids in a new, opaque format.' },
  { name: 'tougher-bandits', task: 'cull', description: 'Bandits have 8 HP, not 6, so some take a second blow.' },
  { name: 'swing-variants', task: 'wolves', description: 'Each blow makes one more random draw.' },
];

const regressions: Entry[] = [
  { name: 'forest-road-gone', task: 'herbs', description: 'The town has no road to the forest. The camp has one.' },
  { name: 'flare-not-in-bag', task: 'signal', description: 'The flare works from the quick bar, but not the bag.' },
  { name: 'iron-vein-gone', task: 'blade', description: 'The mine has no ore. The smith still sells it.' },
  { name: 'letter-skips-fisher', task: 'letter', description: 'The post round leaves out its first delivery.' },
  { name: 'log-turn-in-gone', task: 'cull', description: 'Bounties are turned in at the giver, not from the log.' },
];

export const realmCatalogue: ExampleGame<RealmState> = {
  name: 'realm',
  engine: createRealm,
  define: (build) => defineGame<RealmState>({ ...realm, connect: () => createRealm(build) }),
  tasks,
  bugs,
  updates,
  regressions,
};
