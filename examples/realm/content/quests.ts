import type { Quest } from './types.ts';

// biome-ignore format: one stage a line
export const quests: Quest[] = [
  {
    id: 'cull', title: 'Cull the Bandits', type: 'bounty', giver: 'captain', ordered: true,
    pitch: 'Bandits are robbing the east road. Go to their camp and thin them out.',
    stages: [{ objective: 'Defeat 6 bandits', on: 'kill', targets: ['bandit'], count: 6 }],
    reward: { gold: 100, xp: 40 },
  },
  {
    id: 'wolves', title: 'The Hungry Pack', type: 'bounty', giver: 'ranger',
    pitch: 'The pack has grown too large for this forest.',
    stages: [{ objective: 'Defeat 5 wolves', on: 'kill', targets: ['wolf'], count: 5 }],
    reward: { gold: 60, xp: 40 },
  },
  {
    id: 'herbs', title: 'A Bitter Remedy', type: 'errand', giver: 'healer',
    pitch: 'Fever is spreading, and I am out of moonleaf. It grows in the forest.',
    stages: [{ objective: 'Gather 4 moonleaf in the forest', on: 'have', targets: ['moonleaf'], count: 4 }],
    handOver: { moonleaf: 4 },
    reward: { gold: 30, xp: 40, item: 'potion' },
  },
  {
    id: 'letter', title: 'Sealed with Wax', type: 'errand', giver: 'merchant', gives: 'letter',
    pitch: 'My runner has quit. Would you carry the post?',
    stages: [
      { objective: 'Take the letter to Fisher Maud at the harbour', on: 'talk', targets: ['fisher'], count: 1, takes: 'letter', gives: 'parcel', says: 'Maud reads the letter and hands you a parcel for the ranger.' },
      { objective: 'Take the parcel to Ranger Wren in the forest', on: 'talk', targets: ['ranger'], count: 1, takes: 'parcel', says: 'Wren sniffs the parcel and grins.' },
    ],
    reward: { gold: 25, xp: 30 },
  },
  {
    id: 'signal', title: 'Smoke on the Ridge', type: 'errand', giver: 'ferryman', gives: 'flare',
    pitch: 'The fleet is lost in the fog. A flare from the ridge would bring it home.',
    stages: [{ objective: 'Use the signal flare on Windy Ridge', on: 'use', targets: ['flare'], count: 1, zone: 'ridge', takes: 'flare', says: 'The flare climbs. Far out, a horn answers.' }],
    reward: { gold: 35, xp: 30 },
  },
  {
    id: 'blade', title: 'Iron in the Blood', type: 'errand', giver: 'smith',
    pitch: 'That toothpick will get you killed. I will teach you to forge a sword.',
    stages: [
      { objective: 'Get 4 iron ore from the Old Mine', on: 'have', targets: ['ore'], count: 4 },
      { objective: 'Craft 2 iron ingots at the anvil', on: 'have', targets: ['ingot'], count: 2 },
      { objective: 'Craft an iron sword at the anvil', on: 'have', targets: ['sword'], count: 1 },
    ],
    reward: { gold: 20, xp: 60 },
  },
  {
    id: 'chief', title: 'The Head of the Snake', type: 'story', giver: 'captain', requires: 'cull', gives: 'key',
    pitch: 'We took this key off a bandit. Their chief hides behind the camp, with the town ledger. Go well armed.',
    stages: [
      { objective: 'Defeat the Bandit Chief in Blackthorn Den', on: 'kill', targets: ['chief'], count: 1 },
      { objective: 'Open the strongbox in Blackthorn Den', on: 'interact', targets: ['strongbox'], count: 1, gives: 'ledger', says: 'The lid creaks open.' },
    ],
    handOver: { ledger: 1 },
    reward: { gold: 150, xp: 100 },
  },
  {
    id: 'beacon', title: 'A Light on Gull Rock', type: 'story', giver: 'ferryman', receiver: 'keeper', requires: 'signal',
    pitch: 'The lighthouse has run dry. Bring the keeper oil before we lose a ship.',
    stages: [
      { objective: 'Catch 3 herring at the harbour', on: 'have', targets: ['herring'], count: 3 },
      { objective: 'Craft lamp oil at the cauldron in the forest', on: 'have', targets: ['oil'], count: 1 },
      { objective: 'Take the ferry to Gull Rock and fill the beacon with lamp oil', on: 'interact', targets: ['beacon'], count: 1, takes: 'oil', says: 'The beacon roars into light.' },
    ],
    reward: { gold: 90, xp: 80 },
  },
  {
    id: 'crypt', title: 'What Sleeps Below', type: 'story', giver: 'healer', requires: 'herbs',
    pitch: 'The fever comes from the barrow in the marsh. Take a lantern, and all the potions you can carry.',
    stages: [
      { objective: 'Light 3 braziers in the Barrow Crypt', on: 'interact', targets: ['west-brazier', 'north-brazier', 'east-brazier'], count: 3, says: 'The brazier flares blue.' },
      { objective: 'Defeat the Barrow Wight', on: 'kill', targets: ['wight'], count: 1 },
      { objective: 'Take the relic from the reliquary', on: 'interact', targets: ['reliquary'], count: 1, gives: 'relic', says: 'The seal breaks.' },
    ],
    handOver: { relic: 1 },
    reward: { gold: 200, xp: 150 },
  },
];
