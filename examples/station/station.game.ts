import { defineGame, type GameDefinition } from 'gametask';
import type { Build } from '../catalogue.ts';
import { createStation } from './game/engine.ts';
import { moduleOf as here, type StationState } from './game/world.ts';

const { keys, values } = Object;
const carried = (s: StationState): string[] => keys(s.crew.cargo);
const beside = (fixture: string) => (s: StationState) => here(s).fixtures.includes(fixture);

// The station lists no actions, so these templates say what a player can type. It refuses what is not possible.
export function defineStation(build?: Build): GameDefinition<StationState> {
  return defineGame<StationState>({
    name: 'station',
    connect: () => createStation(build),
    docs: ['docs/design.md'],
    actions: [
      { kind: 'go', params: { to: (s) => keys(here(s).hatches) } },
      { kind: 'salvage', params: { material: (s) => keys(here(s).deposits) } },
      { kind: 'open', params: { container: (s) => keys(here(s).containers) } },
      { kind: 'close', params: { container: (s) => keys(here(s).containers) } },
      {
        // What a container holds is only in the text. Every item's name is one word.
        kind: 'take',
        params: {
          item: (s, { nouns }) => [
            ...keys(here(s).deck),
            ...(values(here(s).containers).includes('open') ? nouns.filter((noun) => !noun.includes(' ')) : []),
          ],
        },
      },
      { kind: 'drop', params: { item: carried } },
      { kind: 'use', params: { item: carried } },
      {
        kind: 'repair',
        params: { system: (s) => keys(s.systems).filter((id) => s.systems[id]?.module === s.crew.module) },
      },
      { kind: 'fabricate', params: { item: (s) => keys(s.blueprints) }, when: beside('fabricator') },
      { kind: 'recycle', params: { item: carried }, when: beside('recycler') },
      { kind: 'crank', when: beside('dynamo') },
      { kind: 'flip', params: { breaker: [1, 2, 3, 4] }, when: beside('breaker panel') },
      { kind: 'refill', when: beside('oxygen port') },
      { kind: 'enter', params: { code: (_, { text }) => text.match(/\d{4}/g) ?? ['0000'] }, when: beside('keypad') },
      { kind: 'buy', params: { item: (s) => keys(s.exchange.asks) }, when: beside('trader') },
      { kind: 'sell', params: { item: carried }, when: beside('trader') },
      { kind: 'claim', params: { order: (s) => s.orders.map((order) => order.ref) }, when: beside('trader') },
      { kind: 'acknowledge', when: (s) => s.notice !== null },
    ],
    always: {
      'scrip is never negative': (s) => s.crew.scrip >= 0,
      'cargo counts are positive': (s) => values(s.crew.cargo).every((amount) => amount > 0),
      'nobody lives without oxygen': (s) => s.crew.o2.level > 0 || !s.crew.alive,
    },
  });
}

export const station: GameDefinition<StationState> = defineStation();
