import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Action, defineGame } from 'gametask';
import { tempFolder } from './support.ts';

export const DOCS = `# Mine

A pick costs as much gold as a square has sides. Digging gives 1 ore.

- Each dig turns up a random number of pebbles.
- Resting restores all health.
`;

export interface Quirks {
  pickPrice?: number;
  /** Digging gives nothing. */
  barren?: boolean;
  greeting?: string;
  sellsPicks?: boolean;
}

/** Buy a pick in town, and dig in the mine. Rats there get new ids in every game. */
export function mine({ pickPrice = 4, barren, greeting = 'You are in town.', sellsPicks = true }: Quirks = {}) {
  const root = tempFolder();
  writeFileSync(join(root, 'design.md'), DOCS);
  let serial = 10;
  const start = () => ({
    place: 'town',
    player: { hp: 20, maxHp: 20, gold: 10, ore: 0, pebbles: 0, bag: [] as string[] },
    rats: [1, 2].map(() => ({ id: `r${serial++}`, name: 'Rat', hp: 3 })),
    vault: { code: 'swordfish' },
  });
  const connect = () => {
    let state = start();
    let luck = 0;
    const offered = (): Action[] =>
      state.place === 'town'
        ? [
            { kind: 'go', to: 'mine' },
            ...(sellsPicks ? [{ kind: 'buy', item: 'pick' }] : []),
            { kind: 'hum' },
            { kind: 'quit' },
          ]
        : [
            { kind: 'go', to: 'town' },
            { kind: 'dig' },
            { kind: 'rest' },
            ...state.rats.map(({ id }) => ({ kind: 'hit', target: id })),
          ];
    const show = (text = '', rejected = false) => ({
      state,
      text,
      rejected,
      actions: offered(),
      over: state.player.hp <= 0,
    });
    return {
      reset({ seed }: { seed: number }) {
        state = start();
        luck = seed;
        return show(greeting);
      },
      act({ kind, to, target }: Action) {
        const { player } = state;
        if (kind === 'quit') throw new Error('quit was sent');
        if (kind === 'go') state.place = to as string;
        if (kind === 'rest') player.hp = player.maxHp;
        if (kind === 'buy') {
          if (player.bag.length > 0) return show('You have one.', true);
          player.gold -= pickPrice;
          player.bag.push('pick');
        }
        if (kind === 'dig') {
          if (player.bag.length === 0) return show('You need a pick.', true);
          if (!barren)
            Object.assign(player, { ore: player.ore + 1, hp: player.hp - 3, pebbles: player.pebbles + luck });
        }
        if (kind === 'hit') state.rats = state.rats.filter((rat) => rat.id !== target || --rat.hp > 0);
        return show();
      },
      screenshot: () => Uint8Array.of(137, 80, 78, 71),
    };
  };
  const game = defineGame<ReturnType<typeof start>>({
    name: 'mine',
    connect,
    docs: ['design.md'],
    forbid: 'quit',
    profile: { hide: ['vault'] },
  });
  return { game, root };
}
