import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { type League, tidepoolLeague } from './game.ts';

const nip: Action = { kind: 'move', move: 'nip' };
const signature: Action = { kind: 'move', move: 'signature' };
const glare: Action = { kind: 'move', move: 'glare' };
const spa: Action = { kind: 'spa' };
const forfeit: Action = { kind: 'forfeit' };
const challenge = (keeper: number): Action => ({ kind: 'challenge', keeper });
const swap = (slot: number): Action => ({ kind: 'swap', slot });
const adopt = (dex: number): Action => ({ kind: 'adopt', dex });
const buy = (item: string): Action => ({ kind: 'buy', item });
const give = (item: string, slot: number): Action => ({ kind: 'give', item, slot });
const times = (count: number, action: Action): Action[] => Array.from({ length: count }, () => action);

const BARNACUB = 114;
const hasBadges = (count: number) => (league: League) => league.badges >= count;

export const entry: Entry<League> = {
  name: 'tidepool-league',
  genre: 'creature-battler',
  create: tidepoolLeague,
  tasks: [
    {
      goal: 'Win the first badge and adopt a Barnacub.',
      done: ({ badges, team }) => badges >= 1 && team.some(({ dex }) => dex === BARNACUB),
      solution: [challenge(0), ...times(3, signature), adopt(114)],
    },
    {
      goal: 'Hold two badges and have a full team of three critters.',
      done: (league) => league.badges >= 2 && league.team.length === 3,
      solution: [
        challenge(0),
        ...times(3, signature),
        adopt(114),
        challenge(1),
        nip,
        swap(1),
        ...times(3, signature),
        adopt(114),
      ],
    },
    {
      goal: 'Beat Lampman Bryce for the third badge.',
      done: hasBadges(3),
      solution: [
        challenge(0),
        ...times(3, signature),
        adopt(114),
        challenge(1),
        swap(1),
        signature,
        nip,
        ...times(2, signature),
        adopt(127),
        challenge(2),
        swap(1),
        signature,
        swap(2),
        nip,
        ...times(4, signature),
      ],
    },
    {
      goal: 'Beat all four keepers and become champion.',
      done: (league) => league.scene === 'champion',
      solution: [
        challenge(0),
        ...times(3, signature),
        adopt(114),
        challenge(1),
        nip,
        swap(1),
        ...times(3, signature),
        adopt(127),
        challenge(2),
        swap(1),
        signature,
        swap(2),
        ...times(4, signature),
        nip,
        spa,
        challenge(3),
        ...times(2, signature),
        swap(1),
        ...times(2, signature),
        swap(2),
        ...times(3, signature),
      ],
    },
  ],
  bugs: [
    {
      name: 'spare-exp-lost',
      description: 'Levelling up throws away the exp left over. Design: "spare exp carries over".',
      task: 0,
      repro: [challenge(0), ...times(3, signature), challenge(1), ...times(3, nip)],
    },
    {
      name: 'glare-outlasts-bout',
      description:
        'A lowered stage is kept after the bout. Design: "Stages return to 0 on fainting and when the bout ends".',
      task: 0,
      repro: [challenge(0), nip, forfeit],
    },
    {
      name: 'rematch-pays-in-full',
      description:
        'A rematch announces a fifth of the prize but pays all of it. ' +
        'Design: "A rematch gives full exp but only a fifth of the prize".',
      task: 0,
      repro: [challenge(0), ...times(3, signature), challenge(0), ...times(3, nip), signature],
    },
    {
      name: 'item-takes-whole-stack',
      description: 'Giving an item removes every copy of it from the bag. Design: giving an item "uses up one of it".',
      task: 0,
      repro: [buy('kelp'), challenge(0), glare, give('kelp', 0)],
    },
    {
      name: 'fainted-share-exp',
      description:
        'Fainted critters gain exp, and a level so gained even revives them. ' +
        'Design: "Fainted critters gain nothing".',
      task: 0,
      repro: [
        challenge(0),
        ...times(3, signature),
        spa,
        challenge(1),
        ...times(3, nip),
        glare,
        ...times(2, signature),
        adopt(114),
        challenge(2),
        signature,
        swap(1),
        nip,
        signature,
      ],
    },
    {
      name: 'fainted-lead-sent-out',
      description:
        'A bout opens with the lead critter even if it has fainted. ' +
        'Design: "A bout opens with the first critter in your team that has not fainted".',
      task: 0,
      repro: [
        challenge(0),
        ...times(3, signature),
        spa,
        challenge(1),
        ...times(3, nip),
        signature,
        give('kelp', 0),
        signature,
        adopt(127),
        challenge(2),
        ...times(2, nip),
        swap(1),
        ...times(2, signature),
        nip,
        ...times(2, signature),
        challenge(3),
      ],
    },
  ],
};
