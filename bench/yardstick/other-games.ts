// The healthy games, apart from the yardstick's, on which false reports are counted.
import type { GameDefinition, Task } from 'gametask';

export interface Subject {
  game: GameDefinition<unknown>;
  tasks: Pick<Task<unknown>, 'goal' | 'done' | 'setup'>[];
}

interface OtherGame {
  group: string;
  /** Late, since some take seconds to import. */
  load(): Promise<Subject>;
}

const outside = (load: () => Promise<unknown>): OtherGame => ({
  group: 'outside games',
  async load() {
    const task = (await load()) as Task<unknown>;
    return { game: task.game, tasks: [task] };
  },
});

const withoutTasks = (load: () => Promise<unknown>): OtherGame => ({
  group: 'our examples',
  load: async () => ({ game: (await load()) as Subject['game'], tasks: [] }),
});

const example = (name: string): OtherGame => ({
  group: 'our examples',
  async load() {
    const game = (await import('../games.ts')).games.find((one) => one.name === name);
    if (!game) throw new Error(`There is no example game named ${name}`);
    return { game: game.define(), tasks: game.tasks };
  },
});

export const OTHER_GAMES: Record<string, OtherGame> = {
  adventure: outside(async () => (await import('../../examples/adventure/adventure.task.ts')).intoTheCave),
  pkmn: outside(async () => (await import('../../examples/pkmn/pkmn.task.ts')).winABattle),
  realm: example('realm'),
  station: example('station'),
  pig: withoutTasks(async () => (await import('../../examples/boardgame/pig.game.ts')).pig),
  lighthouse: withoutTasks(async () => (await import('../../examples/ink/lighthouse.game.ts')).lighthouse),
};
