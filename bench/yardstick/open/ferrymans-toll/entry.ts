import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createGame, type Table } from './game.ts';

const play = (card: number, foe?: number): Action =>
  foe === undefined ? { kind: 'play', card } : { kind: 'play', card, foe };
const choose = (kind: string, name: string): Action => ({ kind, name });
const endTurn: Action = { kind: 'endTurn' };
const skip: Action = { kind: 'skip' };

const HEALTHY_LIFE = 25;
const justWon = (table: Table, crossing: number) => table.crossing === crossing && table.screen === 'salvage';

const beatEel = [play(4), play(1, 0), endTurn, play(1, 0), play(1, 0)];

export const entry: Entry<Table> = {
  name: 'ferrymans-toll',
  genre: 'deck-builder',
  create: createGame,
  tasks: [
    {
      goal: 'Beat the Mud Eel',
      done: (table) => table.crossing > 1 || table.screen === 'salvage',
      solution: beatEel,
    },
    {
      goal: 'Win the second crossing with a sharpened card in the deck',
      done: (table) => justWon(table, 2) && table.deck.some((card) => card.endsWith('+')),
      solution: [
        ...beatEel,
        skip,
        choose('favour', 'whetstone'),
        choose('sharpen', 'Boathook'),
        play(1),
        play(1, 1),
        endTurn,
        play(0, 0),
        play(0, 0),
      ],
    },
    {
      goal: 'Defeat the Drowned Knight with at least 25 life left',
      done: (table) => justWon(table, 3) && table.life >= HEALTHY_LIFE,
      solution: [
        play(1, 0),
        play(0),
        endTurn,
        play(1, 0),
        play(1, 0),
        play(1, 0),
        choose('take', 'Anchor'),
        choose('favour', 'lantern'),
        play(2),
        play(0, 0),
        play(2, 0),
        endTurn,
        play(3, 0),
        choose('take', 'Wake'),
        choose('favour', 'rest'),
        play(4),
        play(0, 0),
        play(0, 0),
        play(0, 0),
        endTurn,
        play(3, 0),
      ],
    },
    {
      goal: 'Beat the Ferryman and win the campaign',
      done: ({ screen }) => screen === 'victory',
      solution: [
        ...beatEel,
        choose('take', 'Anchor'),
        choose('favour', 'rest'),
        play(2),
        play(0, 0),
        play(2, 0),
        endTurn,
        play(3, 0),
        choose('take', 'Anchor'),
        choose('favour', 'barnacles'),
        play(4),
        play(0, 0),
        endTurn,
        play(3, 0),
        play(0, 0),
        choose('take', 'Knife'),
        choose('favour', 'lantern'),
        play(1, 0),
        play(1, 0),
        endTurn,
        play(2, 0),
        endTurn,
        play(4, 0),
      ],
    },
  ],
  bugs: [
    {
      name: 'block-does-not-stack',
      description: 'A block card replaces the block that you had. Breaks "Block from several cards adds up."',
      task: 0,
      repro: [play(0), play(1)],
    },
    {
      name: 'fury-carries-over',
      description: 'Fury is kept into the next fight. Breaks "Each fight starts at 0 fury."',
      task: 1,
      repro: [...beatEel, choose('take', 'Anchor'), choose('favour', 'rest')],
    },
    {
      name: 'sunk-cards-resurface',
      description:
        'A reshuffle brings sunk cards back. Breaks "A card that sinks is out of play for the rest of the fight".',
      task: 0,
      repro: [play(4), endTurn, endTurn],
    },
    {
      name: 'jettison-all-copies',
      description: 'Overboard removes every copy of the card. Breaks "remove one copy of one card from the deck."',
      task: 1,
      repro: [...beatEel, choose('take', 'Anchor'), choose('favour', 'overboard'), choose('jettison', 'Oar')],
    },
    {
      name: 'rotted-foe-strikes',
      description: 'A foe killed by rot still carries out its intent. Breaks "A foe that dies of rot does not act."',
      task: 0,
      repro: [play(1, 0), play(2, 0), endTurn, play(1, 0), play(3, 0), endTurn],
    },
    {
      name: 'barnacle-kill-unnoticed',
      description:
        'When barnacles kill the last foe, a new round starts against nobody. Breaks "A fight is won as soon as the last foe dies, whatever killed it."',
      task: 1,
      repro: [...beatEel, skip, choose('favour', 'barnacles'), play(2, 1), play(0, 0), endTurn, play(0, 0), endTurn],
    },
  ],
};
