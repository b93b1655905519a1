// A text escape room: verbs and nouns, with things that appear only once something else has been done.
import { type ActionTemplate, defineGame, type Game, type Task } from 'gametask';

type Escape = { room: string; visible: string[]; held: string[]; free: boolean };

const DOORS: Record<string, string[]> = {
  study: ['hall'],
  hall: ['study', 'kitchen', 'attic'],
  kitchen: ['hall', 'cellar'],
  cellar: ['kitchen'],
  attic: ['hall'],
};
const SCENERY: Record<string, string> = {
  study: 'desk rug clock',
  hall: 'portrait hatch gate',
  kitchen: 'stove sink pantry',
  cellar: 'barrel darkness',
  attic: 'trunk mirror',
};
const PORTABLE = 'hairpin matches candle jug pole crank cog ice key spoon'.split(' ');
const LOCKED: Record<string, string> = { attic: 'ladder', cellar: 'stairs' };
/** By command: what appears, and what the player is told. Each works once. */
const EFFECTS: Record<string, [appears: string, text: string]> = {
  'examine rug': ['hairpin', 'Under the rug lies a hairpin.'],
  'use hairpin desk': ['matches', 'The drawer springs open on some matches.'],
  'examine pantry': ['candle', 'There is a candle on a shelf.'],
  'examine sink': ['spoon', 'A spoon lies in the sink.'],
  'examine portrait': ['lever', 'The portrait swings aside from a lever.'],
  'examine lever': ['', 'You pull it. Something grinds in the kitchen.'],
  'use candle darkness': ['pole', 'The candle shows a hooked pole.'],
  'use pole hatch': ['ladder', 'A ladder drops from the hatch.'],
  'examine trunk': ['crank', 'The trunk holds a crank.'],
  'use crank clock': ['ice', 'The clock opens. Inside is some ice with a key in it.'],
  'use matches stove': ['fire', 'The stove roars with a fire.'],
  'use ice fire': ['key', 'The ice melts and leaves the key.'],
  'use key gate': ['', 'The gate swings open. You are free.'],
};

function escapeRoom(): Game<Escape> {
  let [room, held, done, things] = ['', [] as string[], new Set<string>(), {} as Record<string, string[]>];
  const say = (text: string, rejected = false) => {
    const free = done.has('use key gate');
    return { state: { room, visible: [...(things[room] ?? [])], held: [...held], free }, text, rejected, over: free };
  };
  return {
    reset() {
      [room, held, done] = ['study', [], new Set()];
      things = Object.fromEntries(Object.entries(SCENERY).map(([name, list]) => [name, list.split(' ')]));
      return say('You wake in a locked house.');
    },
    act({ kind, noun, on }) {
      const [here, name] = [things[room] ?? [], String(noun)];
      if (kind === 'walk') {
        const way = LOCKED[name];
        if (!DOORS[room]?.includes(name) || (way && !here.includes(way))) return say('You find no way there.', true);
        room = name;
        return say(`You are in the ${room}.`);
      }
      if (kind === 'get' && here.includes(name) && PORTABLE.includes(name)) {
        held.push(...here.splice(here.indexOf(name), 1));
        return say('Taken.');
      }
      const command = [kind, name, on].filter(Boolean).join(' ');
      const effect = EFFECTS[command];
      const inReach = kind === 'use' ? held.includes(name) && here.includes(String(on)) : here.includes(name);
      if (!effect || !inReach || done.has(command)) return say('Nothing happens.');
      if (name === 'candle' && !held.includes('matches')) return say('You have nothing to light it with.');
      done.add(command);
      if (effect[0]) here.push(effect[0]);
      if (name === 'lever') things.kitchen?.push('stairs');
      if (name === 'ice') held = held.filter((thing) => thing !== 'ice');
      return say(effect[1]);
    },
  };
}

const actions: ActionTemplate<Escape>[] = [
  { kind: 'walk', params: { noun: (s: Escape) => DOORS[s.room] ?? [] } },
  ...['examine', 'get'].map((kind) => ({ kind, params: { noun: (s: Escape) => s.visible } })),
  { kind: 'use', params: { noun: (s: Escape) => s.held, on: (s: Escape) => s.visible } },
];
const game = defineGame({ name: 'escape', connect: escapeRoom, actions });
export const task: Task<Escape> = { game, goal: 'escape from the house', done: (s) => s.free };
