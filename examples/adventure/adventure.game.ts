import { defineGame, type GameDefinition } from 'gametask';
import { terminal } from 'gametask/adapters';

export type AdventureState = { room: string; sights: string[]; inventory: string[]; lit: boolean };

const COMPASS = ['north', 'south', 'east', 'west', 'ne', 'nw', 'se', 'sw', 'up', 'down', 'in', 'out'];
// The game offers hints and reincarnation unasked, and takes nothing but a yes or a no.
const OFFER = /^(Are you|Do you|Would you|Oh dear, you seem)[^?]*\?/m;
const ASIDE = /^Sorry, but|^Your lamp|turns\?|dwar(f|ves)|kni(fe|ves)|It misses/;
const paragraphs = (text: string): string[] => (text.split(OFFER)[0] ?? '').trim().split('\n\n');
const words = (lines: string[]): string[] => lines.flatMap((line) => line.toLowerCase().match(/[a-z]{3,}/g) ?? []);

export const advent = {
  command: '/usr/games/advent',
  prompt: '> ',
  startup: ({ seed }: { seed: number }): string[] => ['n', `seed ${seed}`],
  replies: [[OFFER, 'n']] as [RegExp, string][],
};

export const adventure: GameDefinition<AdventureState> = defineGame<AdventureState>({
  name: 'adventure',
  connect: terminal<AdventureState>({
    ...advent,
    async parse({ text, previous, ask }) {
      const [room = '', ...sights] = paragraphs(await ask('look')).filter((part) => !ASIDE.test(part));
      const [, ...inventory] = paragraphs(await ask('inventory'))[0]?.split('\n') ?? [];
      const switched = /lamp is now (on|off)|run out of power/.exec(text);
      const lit = switched ? switched[1] === 'on' : (previous?.lit ?? false);
      return { state: { room: room.replaceAll('\n', ' '), sights, inventory, lit } };
    },
  }),
  actions: [
    { kind: 'go', params: { direction: COMPASS } },
    { kind: 'take', params: { thing: (s) => words(s.sights) } },
    { kind: 'open', params: { thing: (s) => words(s.sights) } },
    { kind: 'drop', params: { thing: (s) => words(s.inventory) } },
    { kind: 'light', params: { thing: (s) => words(s.inventory) } },
  ],
});
