import type { Zone } from './types.ts';

export const ZONE_SIZE = { x: 32, y: 18, z: 10 };

// biome-ignore format: placements read best with one list a line
export const zones: Zone[] = [
  {
    id: 'town', name: 'Emberford', terrain: 'town', level: 1, onMap: { x: 2, y: 2 },
    description: 'Market stalls crowd the square below the Watch house.',
    exits: [{ to: 'camp', x: 30, y: 10 }, { to: 'forest', x: 16, y: 2 }, { to: 'harbour', x: 2, y: 10 }, { to: 'forge', x: 16, y: 16 }],
    services: [{ id: 'inn', name: 'The Ember Inn', x: 7, y: 5 }, { id: 'bank', name: 'Bank', x: 25, y: 5 }],
  },
  {
    id: 'forge', name: 'The Forge', terrain: 'indoors', level: 1, onMap: { x: 2, y: 3 },
    description: 'Heat rolls off the furnace.',
    exits: [{ to: 'town', x: 16, y: 2 }],
    services: [{ id: 'anvil', name: 'Anvil', x: 20, y: 10 }],
  },
  {
    id: 'harbour', name: 'Saltmere Harbour', terrain: 'shore', level: 1, onMap: { x: 1, y: 2 },
    description: 'Gulls quarrel over the nets.',
    exits: [{ to: 'town', x: 30, y: 10 }, { to: 'island', x: 3, y: 10, needs: 'ticket', spends: true }],
    nodes: [{ item: 'herring', name: 'Herring Shoal', x: 6, y: 14 }],
  },
  {
    id: 'island', name: 'Gull Rock', terrain: 'shore', level: 2, onMap: { x: 0, y: 2 },
    description: 'A lighthouse stands alone in the spray.',
    exits: [{ to: 'harbour', x: 30, y: 10 }],
    objects: [{ id: 'beacon', name: 'Beacon', x: 13, y: 7 }],
  },
  {
    id: 'camp', name: 'Bandit Camp', terrain: 'grass', level: 1, onMap: { x: 3, y: 2 },
    description: 'Ragged tents ring a cook fire.',
    exits: [{ to: 'town', x: 2, y: 10 }, { to: 'forest', x: 9, y: 2 }, { to: 'den', x: 30, y: 10, needs: 'key' }],
    foes: [{ foe: 'bandit', x: 13, y: 7 }, { foe: 'bandit', x: 21, y: 7 }, { foe: 'bandit', x: 13, y: 13 }, { foe: 'bandit', x: 22, y: 13 }],
  },
  {
    id: 'den', name: 'Blackthorn Den', terrain: 'cave', level: 3, onMap: { x: 4, y: 2 },
    description: 'Stolen crates are stacked to the roof.',
    exits: [{ to: 'camp', x: 2, y: 10 }],
    foes: [{ foe: 'brute', x: 13, y: 7 }, { foe: 'brute', x: 14, y: 13 }, { foe: 'chief', x: 22, y: 10 }],
    objects: [{ id: 'strongbox', name: 'Strongbox', x: 27, y: 7 }],
  },
  {
    id: 'forest', name: 'Whisperwood Forest', terrain: 'woods', level: 1, onMap: { x: 2, y: 1 },
    description: 'Pale leaves glimmer under the pines.',
    exits: [{ to: 'town', x: 16, y: 16 }, { to: 'camp', x: 27, y: 16 }, { to: 'ridge', x: 2, y: 10 }, { to: 'marsh', x: 30, y: 10 }],
    foes: [{ foe: 'wolf', x: 20, y: 4 }, { foe: 'wolf', x: 25, y: 6 }, { foe: 'wolf', x: 23, y: 12 }],
    nodes: [{ item: 'moonleaf', name: 'Moonleaf Patch', x: 11, y: 13 }, { item: 'timber', name: 'Fallen Pine', x: 6, y: 14 }],
    services: [{ id: 'cauldron', name: 'Cauldron', x: 12, y: 5 }],
  },
  {
    id: 'ridge', name: 'Windy Ridge', terrain: 'rock', level: 2, onMap: { x: 1, y: 1 },
    description: 'The whole coast lies below. A cliff path drops to the harbour.',
    exits: [{ to: 'forest', x: 30, y: 10 }, { to: 'mine', x: 14, y: 2 }, { to: 'harbour', x: 10, y: 16, drop: true }],
  },
  {
    id: 'mine', name: 'Old Mine', terrain: 'cave', level: 2, onMap: { x: 1, y: 0 },
    description: 'Webs hang between the pit props.',
    exits: [{ to: 'ridge', x: 14, y: 16 }],
    foes: [{ foe: 'spider', x: 9, y: 7 }, { foe: 'spider', x: 23, y: 10 }],
    nodes: [{ item: 'ore', name: 'Iron Vein', x: 17, y: 5 }],
  },
  {
    id: 'marsh', name: 'Sallow Marsh', terrain: 'swamp', level: 2, onMap: { x: 3, y: 1 },
    description: 'Mist lies on black water. Steps lead down into a barrow.',
    exits: [{ to: 'forest', x: 2, y: 10 }, { to: 'crypt', x: 24, y: 2, needs: 'lantern' }],
    foes: [{ foe: 'bogling', x: 14, y: 6 }, { foe: 'bogling', x: 23, y: 12 }],
    nodes: [{ item: 'reed', name: 'Reed Bed', x: 12, y: 13 }],
  },
  {
    id: 'crypt', name: 'Barrow Crypt', terrain: 'cave', level: 4, onMap: { x: 3, y: 0 },
    description: 'Your lantern finds rows of open tombs.',
    exits: [{ to: 'marsh', x: 16, y: 16 }],
    foes: [{ foe: 'skeleton', x: 10, y: 12 }, { foe: 'skeleton', x: 22, y: 12 }, { foe: 'wight', x: 16, y: 8 }],
    objects: [
      { id: 'west-brazier', name: 'West Brazier', x: 5, y: 8 }, { id: 'north-brazier', name: 'North Brazier', x: 12, y: 4 },
      { id: 'east-brazier', name: 'East Brazier', x: 27, y: 8 }, { id: 'reliquary', name: 'Reliquary', x: 21, y: 4 },
    ],
  },
];
