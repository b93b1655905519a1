import type { Action } from '@gametask/core/base';
import type { Clock } from './clock.ts';
import type { Controls } from './controls.ts';
import type { Drags } from './drags.ts';
import type { Drawing } from './drawing.ts';
import type { Frames } from './frames.ts';
import type { Listeners } from './listeners.ts';
import type { Reader } from './reader.ts';
import type { PageRendered } from './rendered.ts';
import type { Runner } from './runner.ts';
import type { Saves } from './saves.ts';
import type { Scene, SceneReader } from './scene.ts';
import type { Traffic } from './traffic.ts';
import type { Waits } from './waits.ts';
import type { Walks } from './walks.ts';

/** The user's functions that run in the page. */
export interface Hooks {
  state?: (page: Window, scene: Scene | undefined) => unknown;
  ready?: (page: Window) => unknown;
  settled?: (page: Window) => unknown;
  save?: (page: Window) => unknown;
  load?: (page: Window, saved: unknown) => unknown;
}

export interface Sight {
  /** As JSON. */
  state?: string;
  /** Why there is no state. */
  failure?: string;
  /** The lines that have appeared since the last look. */
  text: string;
  actions: Action[];
  /** The page is about to be replaced by another. */
  leaving: boolean;
  /** The game has timers or frames to run, so waiting could change it. */
  running: boolean;
  /** It may be counting down to something. */
  coolingDown: boolean;
  /** It hears keys go up, and so may care how long one is down. */
  hearsRelease: boolean;
  /** It also moves on many times a second. */
  realTime: boolean;
  /** What the hero of such a game may walk to. */
  destinations: string[];
  /** An engine draws it. Only the first look at a page tells. */
  hasScene: boolean;
  background: string[];
  rendered: PageRendered;
}

/** What the adapter calls. A step is one or two of these, since each call is a round trip. */
export interface Driver
  extends Pick<Controls, 'aim' | 'fill' | 'select'>,
    Pick<Traffic, 'pending'>,
    Pick<Walks, 'setOut' | 'stride'>,
    Saves {
  /** False until `start` has succeeded in this document. */
  started: boolean;
  /** Stops the clock and marks the input that follows as the agent's own. */
  take(): void;
  /** Lets the clock run by itself, until the next `take`. */
  release(): void;
  /** Runs a page that has just loaded until it can be played. If it cannot be yet, says why. */
  start(ms: number): Promise<string | undefined>;
  aimDrag: Drags['ends'];
  /** Runs the game in the middle of an action. */
  run(ms: number): Promise<void>;
  /** Runs the game while a key or button is down, as `Waits.untilNoticed` does. */
  hold(ms: number, fullMs?: number): Promise<number>;
  /**
   * From now until `finish`, a frame runs before each input. The user's own code may also look at the page, or wait
   * for it in ways that we cannot see, so for that the page is drawn, and its clock flows whenever input pauses.
   */
  followInput(by: 'adapter' | 'user'): void;
  waitOut: Waits['untilNews'];
  /** Runs the game for `ms`, less the frames that `followInput` ran, and until it has settled, and looks. */
  finish(ms: number): Promise<Sight>;
  draw(): void;
  hasStored(): Promise<boolean>;
  /** Stops the game for good, so that it stores nothing more. False if only leaving the page can do that. */
  retire(): Promise<boolean>;
}

export interface DriverParts {
  /** Absent if the game keeps the wall clock. */
  clock?: Clock;
  drawing?: Drawing;
  frames: Frames;
  traffic: Traffic;
  listeners: Listeners;
  controls: Controls;
  drags: Drags;
  scene: SceneReader;
  reader: Reader;
  runner: Runner;
  waits: Waits;
  walks: Walks;
  saves: Saves;
  readState(): Promise<string | undefined>;
  rendering(hasOwnState: boolean): PageRendered;
  hooks: Hooks;
  background: string[];
  blankPath: string;
  /** Keys are on offer. */
  keyed: boolean;
  /** No code of the test's runs between steps. */
  unwatched: boolean;
}

export function pageDriver(parts: DriverParts): Driver {
  const { clock, drawing, frames, traffic, listeners, controls, drags, scene, reader, runner, waits, hooks } = parts;
  const FRAME_MS = 16;
  const REAL_TIME_MS = 100;
  const PAUSE_MS = 500;
  const SCENE_POLLS = 40;
  const SCENE_POLL_MS = 25;
  const MAX_TEXT = 2000;
  let lastState: string | undefined;
  let taken = false;
  let leaving = false;
  let following: { by: string; framesMs: number } | undefined;
  let pauses = 0;

  addEventListener('beforeunload', () => {
    leaving = true;
  });

  function take(): void {
    taken = true;
    pauses++;
    clock?.flow(false);
    drawing?.skip(following?.by !== 'user');
  }

  function release(): void {
    clock?.flow(true);
    drawing?.skip(false);
  }

  function flowAfterPause(): void {
    if (following?.by !== 'user') return;
    take();
    const pause = pauses;
    void runner.sleep(PAUSE_MS).then(() => pause === pauses && release());
  }

  listeners.onInput = (type) => {
    if (following) {
      flowAfterPause();
      following.framesMs += FRAME_MS;
      runner.runFrame();
    } else if (!taken && /^(?:pointerdown|keydown|input)$/.test(type)) {
      // Input from the test's own page calls, or from a person, expects a game that moves.
      release();
    }
  };

  async function look(mayDrag: boolean): Promise<Sight> {
    const nextIn = !clock || runner.owner('advanceTime') ? 0 : clock.nextIn();
    const { actions, disabled } = controls.offer();
    const hearsRelease = listeners.hearsRelease();
    const realTime = parts.keyed && hearsRelease && nextIn <= REAL_TIME_MS;
    const mayCount = clock && !realTime && Number.isFinite(clock.nextIn());
    const sight = {
      text: reader.news().slice(0, MAX_TEXT),
      actions: [...actions, ...(mayDrag ? drags.offer() : [])],
      leaving,
      running: Number.isFinite(nextIn),
      coolingDown: !!mayCount && (disabled || clock.slowest() > PAUSE_MS || frames.find('canvas').length === 0),
      hearsRelease,
      realTime,
      destinations: realTime ? parts.walks.destinations() : [],
      hasScene: lastState === undefined && scene.read() !== undefined,
      background: parts.background,
      rendered: parts.rendering(!!(hooks.state ?? runner.owner('render_game_to_text'))),
    };
    leaving = false;
    try {
      lastState = await parts.readState();
      return lastState === undefined ? { ...sight, failure: 'returned undefined' } : { ...sight, state: lastState };
    } catch (error) {
      return { ...sight, failure: `threw: ${error}` };
    }
  }

  /** An engine may load in a worker, which nothing here can follow. */
  async function awaitScene(): Promise<void> {
    const isEmpty = (): boolean => scene.sprites().length === 0 && scene.read()?.active.length === 0;
    for (let polls = 0; polls < SCENE_POLLS && !hooks.state && isEmpty(); polls++) await runner.sleep(SCENE_POLL_MS);
  }

  drawing?.skip(true);
  return {
    ...parts.saves,
    started: false,
    take,
    release,
    pending: traffic.pending,
    aim: controls.aim,
    aimDrag: drags.ends,
    fill: controls.fill,
    select: controls.select,
    setOut: parts.walks.setOut,
    stride: parts.walks.stride,
    waitOut: waits.untilNews,
    draw: () => drawing?.flush(),
    async hasStored() {
      const stored = localStorage.length + sessionStorage.length + document.cookie.length;
      return stored > 0 || !!(await window.indexedDB?.databases())?.length;
    },
    async retire() {
      if (!clock || !this.started || traffic.isLive() || (await window.indexedDB?.databases())?.length) return false;
      take();
      listeners.hideUnload();
      // From the game's own address, the next load would be a reload, which keeps the scroll position.
      history.replaceState(null, '', parts.blankPath);
      return true;
    },
    async start(ms) {
      await runner.drain(2);
      if (!hooks.ready && frames.find('canvas').length > 0) await awaitScene();
      // A game's own stepping hook does not run the timers that it loads by.
      await waits.runAndLearn(ms, runner.runTimers);
      try {
        if (hooks.ready ? !(await hooks.ready(window)) : (await parts.readState()) === undefined) {
          return hooks.ready ? 'ready returned false' : 'state returned undefined';
        }
      } catch (error) {
        return `${hooks.ready ? 'ready' : 'state'} threw: ${error}`;
      }
      await runner.drain(1);
      traffic.loading = false;
      this.started = true;
      return undefined;
    },
    async run(ms) {
      await runner.drain(1);
      await runner.advance(ms);
      flowAfterPause();
    },
    async hold(ms, fullMs) {
      await runner.drain(1);
      return waits.untilNoticed(lastState, ms, fullMs);
    },
    followInput(by) {
      following = { by, framesMs: 0 };
      flowAfterPause();
    },
    async finish(ms) {
      const left = Math.max(Math.min(ms, FRAME_MS), ms - (following?.framesMs ?? 0));
      following = undefined;
      take();
      await runner.drain(2);
      await waits.runAndLearn(left);
      const mayDeal = (left > 0 || lastState === undefined) && !hooks.settled && !parts.keyed;
      const mayDrag = !mayDeal || (await waits.untilDealt());
      for (;;) {
        await runner.animate();
        try {
          if (!hooks.settled || leaving || (await hooks.settled(window))) break;
        } catch (error) {
          throw new Error(`settled threw: ${error}`);
        }
        await runner.advance(FRAME_MS);
      }
      await runner.drain(2);
      if (parts.keyed) listeners.focusKeys();
      if (!parts.unwatched) drawing?.flush();
      taken = parts.unwatched;
      return look(mayDrag);
    },
  };
}
