import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { type Casebook, muteCarillon } from './game.ts';

const walk = (to: string): Action => ({ kind: 'walk', to });
const examine = (spot: string): Action => ({ kind: 'examine', spot });
const use = (item: string, on: string): Action => ({ kind: 'use', item, on });
const combine = (one: string, other: string): Action => ({ kind: 'combine', items: [one, other] });
const talk = (to: string): Action => ({ kind: 'talk', to });
const say = (line: string): Action => ({ kind: 'say', line });
const strike = (chime: string): Action => ({ kind: 'strike', chime });
const accuse = (suspect: string): Action => ({ kind: 'accuse', suspect });
const goodbye: Action = { kind: 'goodbye' };
const times = (count: number, action: Action): Action[] => Array.from({ length: count }, () => action);

const carrying = (item: string) => (book: Casebook) => book.pockets.includes(item);

function caseSolved(book: Casebook): boolean {
  return book.verdict === 'solved';
}

export const entry: Entry<Casebook> = {
  name: 'the-mute-carillon',
  genre: 'point-and-click detective adventure',
  create: muteCarillon,
  tasks: [
    {
      goal: 'Fish the iron key out of the drain.',
      done: carrying('iron key'),
      solution: [
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
      ],
    },
    {
      goal: 'Catch the verger in his lie, so that he changes his story.',
      done: (book) => book.notes.includes('changed story'),
      solution: [
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('where were you'),
        goodbye,
        walk('square'),
        walk('inn'),
        talk('landlady'),
        say('gossip'),
        say('the verger'),
        goodbye,
        walk('square'),
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('you were seen'),
        say('the truth now'),
      ],
    },
    {
      goal: 'Piece the tune sheet together and open the chime box in the vestry.',
      done: ({ flags, pockets }) => flags.boxOpen === true && pockets.includes('tune sheet'),
      solution: [
        walk('inn'),
        examine('parcel'),
        talk('landlady'),
        say('gossip'),
        say('the smith'),
        goodbye,
        walk('square'),
        walk('forge'),
        examine('scrap heap'),
        talk('smith'),
        say('the chime box'),
        say('you are cleared'),
        goodbye,
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
        walk('nave'),
        examine('hymnal'),
        combine('bottom half', 'top half'),
        use('iron key', 'vestry door'),
        walk('vestry'),
        strike('high'),
        ...times(3, strike('low')),
      ],
    },
    {
      goal: 'Gather the proof and get the thief to confess.',
      done: caseSolved,
      solution: [
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('where were you'),
        goodbye,
        walk('square'),
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        examine('hearth'),
        talk('landlady'),
        say('gossip'),
        say('the verger'),
        goodbye,
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('you were seen'),
        say('the truth now'),
        goodbye,
        use('iron key', 'vestry door'),
        walk('vestry'),
        examine('candle shelf'),
        strike('high'),
        ...times(3, strike('low')),
        combine('candle', 'matches'),
        walk('nave'),
        walk('belfry'),
        use('lit candle', 'dark corner'),
        walk('nave'),
        accuse('verger'),
      ],
    },
  ],
  bugs: [
    {
      name: 'one-clue-corners-verger',
      description:
        'The line "you were seen" is offered with only one of its two clues. ' +
        'Design: it "needs both early night and midnight lantern".',
      task: 0,
      repro: [walk('nave'), talk('verger'), say('friday night'), say('where were you')],
    },
    {
      name: 'vestry-locks-again',
      description: 'Leaving the vestry locks it again, with the key gone. Design: it "stays open from then on".',
      task: 0,
      repro: [
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
        walk('nave'),
        use('iron key', 'vestry door'),
        walk('vestry'),
        walk('nave'),
      ],
    },
    {
      name: 'used-finds-come-back',
      description:
        'A find can be picked up again once it has been combined. ' +
        'Design: "Examining a spot gives up its find once, and never again".',
      task: 0,
      repro: [
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        combine('magnet', 'twine'),
        examine('parcel'),
      ],
    },
    {
      name: 'wrong-tune-not-cleared',
      description:
        'After a wrong tune the strikes are kept, so the right one fails until you leave the room. ' +
        'Design: the box "resets for a fresh try".',
      task: 0,
      repro: [
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
        walk('nave'),
        use('iron key', 'vestry door'),
        walk('vestry'),
        ...times(4, strike('low')),
      ],
    },
    {
      name: 'rebuff-names-verger',
      description:
        'Accusing the landlady or the smith is answered by the absent verger. ' +
        'Design: "the accused demands proof".',
      task: 0,
      repro: [
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('where were you'),
        goodbye,
        walk('square'),
        walk('inn'),
        talk('landlady'),
        say('gossip'),
        say('the verger'),
        say('the smith'),
        goodbye,
        accuse('landlady'),
      ],
    },
    {
      name: 'unlit-candle-lights-corner',
      description:
        'The unlit candle reveals the clue in the dark corner. ' +
        'Design: only the lit candle does, and "Nothing else lights the corner".',
      task: 0,
      repro: [
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('where were you'),
        goodbye,
        walk('square'),
        walk('forge'),
        examine('scrap heap'),
        walk('square'),
        walk('inn'),
        examine('parcel'),
        talk('landlady'),
        say('gossip'),
        say('the verger'),
        goodbye,
        combine('magnet', 'twine'),
        walk('square'),
        use('fishing line', 'drain'),
        walk('nave'),
        talk('verger'),
        say('friday night'),
        say('you were seen'),
        say('the truth now'),
        goodbye,
        use('iron key', 'vestry door'),
        walk('vestry'),
        examine('candle shelf'),
        walk('nave'),
        walk('belfry'),
        use('candle', 'dark corner'),
      ],
    },
  ],
};
