import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { type Barrow, createWickbarrow } from './game.ts';

const COMPASS: Record<string, string> = { n: 'north', e: 'east', s: 'south', w: 'west' };

/** Words such as `ees` are moves, `use0` names a slot, and any other word is a kind of action. */
function play(script: string): Action[] {
  return script.split(' ').flatMap((word): Action[] => {
    if (/^[nesw]+$/.test(word)) return [...word].map((letter) => ({ kind: 'move', dir: COMPASS[letter] ?? letter }));
    if (/\d$/.test(word)) return [{ kind: word.slice(0, -1), slot: Number(word.at(-1)) }];
    return [{ kind: word }];
  });
}

const wieldsSword = ({ hero }: Barrow) => hero.pack.some(({ item, equipped }) => item === 'sword' && equipped);

export const entry: Entry<Barrow> = {
  name: 'wickbarrow',
  genre: 'grid roguelike',
  create: createWickbarrow,
  tasks: [
    {
      goal: 'Unlock the bronze door on the first floor',
      done: (state) => state.depth === 1 && state.floor.tiles[2]?.[4] === '.',
      solution: play('ee take se'),
    },
    {
      goal: 'Reach the second floor with the sword equipped',
      done: (state) => state.depth === 2 && wieldsSword(state),
      solution: play('ss take e take enn take se use1 eeee descend use0'),
    },
    {
      goal: 'Die and start again as an heir who inherits at least 10 gold',
      done: ({ life, turn, hero }) => life > 1 && turn === 0 && hero.gold >= 10,
      solution: play('ee take seeeeeeees take ne descend eee take wee restart'),
    },
    {
      goal: 'Escape from the barrow with the crown',
      done: (state) => state.status === 'escaped',
      solution: play(
        'ss take use0 nnee take seeeeeen take se descend eeeeeeee take wwwsseeee descend eeeese use1 eeeeee take s escape',
      ),
    },
  ],
  bugs: [
    {
      name: 'potionOverheals',
      description: 'A potion always adds 8 health. "Health is never above its maximum or below 0."',
      task: 0,
      repro: play('ee take seeeeeeene take use0'),
    },
    {
      name: 'silverDoorSpendsBronze',
      description:
        'The silver door takes a bronze key, even below zero, and leaves the silver one. A door "uses up one key of the door\'s own metal".',
      task: 0,
      repro: play('ss take use0 nnee take seeeeeee descend eeeeeeee take wwwsse'),
    },
    {
      name: 'packHoldsFive',
      description: 'A fifth item fits in the pack, which has 4 slots: "with a full pack, `take` is refused".',
      task: 0,
      repro: play('ss take use0 e take enn take seeeeeen take se descend ss take e take'),
    },
    {
      name: 'descendingRebuildsFloor',
      description:
        'Going down to a floor for the second time brings back its loot, doors and monsters. "Within one life, a floor stays exactly as it was left".',
      task: 0,
      repro: play('sse take enn take seeeeeeeee descend drop0 ascend descend'),
    },
    {
      name: 'heirKeepsPoison',
      description: 'The heir of a hero who died poisoned starts poisoned. "Nothing else carries over".',
      task: 0,
      repro: play('ee take seeeeeeeee descend eee take wee restart'),
    },
    {
      name: 'embersSkipAfterKill',
      description:
        'When the scroll kills a monster, the next one in the list is spared. It "deals 5 damage to every monster within 3 squares".',
      task: 0,
      repro: play('sse take en use0'),
    },
  ],
};
