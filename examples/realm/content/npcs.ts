import type { Npc } from './types.ts';

// biome-ignore format: one line of speech a line
export const npcs: Npc[] = [
  {
    id: 'captain', name: 'Captain Orla', zone: 'town', x: 21, y: 8,
    greeting: 'Keep your blade sharp.',
    topics: [{ id: 'bandits', question: 'Tell me about the bandits.', answer: 'Weak alone, but they gang up. Carry a potion.' }],
  },
  {
    id: 'merchant', name: 'Merchant Pell', zone: 'town', x: 10, y: 13,
    greeting: 'Everything has a price, friend.',
    topics: [{ id: 'trade', question: 'What do you buy?', answer: 'Nearly anything, at half its worth. Pelts sell well.' }],
    sells: ['potion', 'bread', 'lantern', 'leather'],
  },
  {
    id: 'healer', name: 'Healer Ysolde', zone: 'town', x: 22, y: 14,
    greeting: 'Walk in the light.',
    topics: [{ id: 'death', question: 'What if I fall?', answer: 'The shrine can call you back, but not for ever.' }],
  },
  {
    id: 'smith', name: 'Smith Brannoch', zone: 'forge', x: 12, y: 9,
    greeting: 'Mind the sparks.',
    topics: [{ id: 'iron', question: 'Where do I find iron?', answer: 'In the Old Mine, above the ridge. Or pay my price.' }],
    sells: ['dagger', 'cutlass', 'ore'],
  },
  {
    id: 'ferryman', name: 'Ferryman Coll', zone: 'harbour', x: 11, y: 8,
    greeting: 'The tide waits for nobody.',
    topics: [{ id: 'fares', question: 'What are the fares?', answer: 'A ticket takes you to Gull Rock. The way back is free.' }],
    sells: ['ticket'],
  },
  {
    id: 'fisher', name: 'Fisher Maud', zone: 'harbour', x: 15, y: 14,
    greeting: 'They are biting today.',
    topics: [{ id: 'herring', question: 'What is herring good for?', answer: 'Boil it down in a cauldron and you have lamp oil.' }],
  },
  {
    id: 'keeper', name: 'Keeper Ansel', zone: 'island', x: 18, y: 11,
    greeting: 'A visitor! It has been months.',
    topics: [{ id: 'light', question: 'Why does the light matter?', answer: 'Without it the grain ships find the reef.' }],
  },
  {
    id: 'ranger', name: 'Ranger Wren', zone: 'forest', x: 8, y: 6,
    greeting: 'Tread softly.',
    topics: [{ id: 'brewing', question: 'May I use the cauldron?', answer: 'Please. Moonleaf heals; with marsh reed it gives strength.' }],
  },
];
