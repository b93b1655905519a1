// A level generator with a flaw: about once in a hundred levels, the key lies behind the door that it opens.
import { defineGame } from 'gametask';

const WAYS = ['north', 'south', 'west', 'east'];

interface Level {
  /** By room, where each way leads. */
  rooms: Map<string, Record<string, string>>;
  exit: string;
  key: string;
  coins: string[];
}

function randomFrom(seed: number): (below: number) => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return Math.floor((((state ^ (state >>> 13)) >>> 0) / 2 ** 32) * below);
  };
}

/** A maze of rooms with one way between any two. The last room to be dug is the exit, and it is locked. */
export function generate(seed: number, size = 5): Level {
  const random = randomFrom(seed);
  const rooms: Level['rooms'] = new Map([['0,0', {}]]);
  while (rooms.size < size * size) {
    const from = [...rooms.keys()][random(rooms.size)] as string;
    const turn = random(4);
    const at = from.split(',').map((part, axis) => Number(part) + (axis === Number(turn < 2) ? (turn % 2) * 2 - 1 : 0));
    if (at.some((part) => part < 0 || part >= size) || rooms.has(String(at))) continue;
    rooms.set(from, { ...rooms.get(from), [WAYS[turn] as string]: String(at) });
    rooms.set(String(at), { [WAYS[turn ^ 1] as string]: from });
  }
  const names = [...rooms.keys()];
  const exit = names.at(-1) as string;
  const key = random(100) === 0 ? exit : (names[random(names.length - 1)] as string);
  return { rooms, exit, key, coins: names.filter(() => random(3) === 0) };
}

export const dungeon = defineGame({
  name: 'dungeon',
  connect() {
    let level: Level;
    let state: { room: string; hasKey: boolean; gold: number; escaped: boolean };
    const look = (more = {}) => ({
      state,
      actions: [
        ...Object.keys(level.rooms.get(state.room) ?? {}).map((way) => ({ kind: 'go', way })),
        ...(state.room === level.key && !state.hasKey ? [{ kind: 'take', item: 'key' }] : []),
      ],
      ...more,
    });
    return {
      reset({ seed }) {
        level = generate(seed);
        state = { room: '0,0', hasKey: false, gold: 0, escaped: false };
        return look();
      },
      act({ kind, way }) {
        const room = level.rooms.get(state.room)?.[String(way)] ?? state.room;
        if (kind === 'take') state = { ...state, hasKey: true };
        else if (room === level.exit && !state.hasKey) return look({ rejected: true, text: 'The door is locked.' });
        else {
          const gold = state.gold + Number(level.coins.includes(room));
          level.coins = level.coins.filter((other) => other !== room);
          state = { ...state, room, gold, escaped: room === level.exit };
        }
        return look({ over: state.escaped });
      },
    };
  },
});
