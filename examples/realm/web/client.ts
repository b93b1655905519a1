import type { Action, Observation } from 'gametask';
import { type Build, createEngine } from '../engine/engine.ts';
import { busyWait, waitForQuickBarCooldown } from '../engine/host.ts';
import type { RealmState } from '../engine/state.ts';
import { showPanels } from './panels.ts';
import { actionAt, showWorld } from './stage.ts';

/** Filled in by `serve.ts` when it bundles this file. */
declare const REALM_BUILD: Build;

declare global {
  interface Window {
    /** The latest observation. It is undefined until the game has loaded. */
    realm: Observation<RealmState>;
  }
}

const SAVE_KEY = 'realm.save';

const canvas = document.getElementById('world') as HTMLCanvasElement;
const engine = createEngine(REALM_BUILD, {
  hang: waitForQuickBarCooldown,
  stall: busyWait,
  exit(code) {
    throw new Error(`The Realm server exited with code ${code}`);
  },
});

function show(observation: Observation<RealmState>): void {
  showWorld(canvas, observation.state, window.realm?.state);
  showPanels(observation, send);
  for (const line of observation.errors ?? []) console.error(line);
  sessionStorage.setItem(SAVE_KEY, JSON.stringify(engine.save()));
  window.realm = observation;
}

function send(action: Action): void {
  show(engine.act(action));
}

/** `?seed=` starts a new game. The query is then dropped, so that a reload resumes from the tab's save. */
function logIn(): Observation<RealmState> {
  const query = new URLSearchParams(location.search);
  const saved = sessionStorage.getItem(SAVE_KEY);
  if (saved && query.size === 0) return { ...engine.load(JSON.parse(saved)), text: 'Welcome back.' };
  history.replaceState(null, '', location.pathname);
  return engine.reset({ seed: Number(query.get('seed') ?? 1), setup: JSON.parse(query.get('setup') || 'null') });
}

canvas.addEventListener('click', (event) => {
  const action = actionAt(canvas, event, window.realm.state);
  if (action) send(action);
});

show(logIn());
