import { fileURLToPath } from 'node:url';
import { defineGame, type GameDefinition } from 'gametask';
import { stdio } from 'gametask/adapters';

export interface QuestState {
  room: string;
  inventory: string;
  won: boolean;
  lost: boolean;
}

const server = fileURLToPath(new URL('server.py', import.meta.url));

/** `python` must have the packages of requirements.txt, and `story` is a .z8 file that TextWorld made. */
export function defineQuest(python: string, story: string): GameDefinition<QuestState> {
  return defineGame<QuestState>({ name: 'textworld', connect: stdio({ command: python, args: [server, story] }) });
}
