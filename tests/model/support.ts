import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, defineGame, type GameDefinition, type Host, play, type Task } from 'gametask';
import { onTestFinished } from 'vitest';
import { type Script, startModelServer } from '../support/model-server.ts';

export async function serve(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  return server;
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'gametask model '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Plays a task, with no probes, against a scripted server. */
export async function playScripted<State>(task: Task<State>, script: Script, host: Host = {}) {
  const { model, requests } = await serve(script);
  const run = await play({ explore: 0, ...task, model: { ...model, ...task.model } }, { root: tempFolder(), ...host });
  return { run, requests, questions: requests.map(({ name }) => name) };
}

/** A game from its first state, what it offers, and a function that changes the state and may say something. */
export function toyGame<State>(
  start: State,
  offer: (state: State) => Action[],
  act: (state: State, action: Action) => unknown,
  definition: Partial<GameDefinition<State>> = {},
) {
  const connect = () => {
    let state = start;
    const show = (said: unknown) => ({ state, actions: offer(state), text: typeof said === 'string' ? said : '' });
    return {
      reset() {
        state = structuredClone(start);
        return show('');
      },
      act: (action: Action) => show(act(state, action)),
    };
  };
  return defineGame<State>({ name: 'toy', connect, ...definition });
}
