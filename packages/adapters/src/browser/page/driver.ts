import type { Action } from '@gametask/core/base';
import type { Clock } from './clock.ts';
import type { Controls } from './controls.ts';
import type { Reader } from './reader.ts';
import type { PageRendered } from './rendered.ts';
import type { Traffic } from './traffic.ts';

/** The user's functions that run in the page. */
export interface Hooks {
  state?: (page: Window) => unknown;
  ready?: (page: Window) => unknown;
  settled?: (page: Window) => unknown;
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
  background: string[];
  rendered: PageRendered;
}

/** What the adapter calls. A step is one or two of these, since each call is a round trip. */
export interface Driver extends Pick<Controls, 'aim' | 'fill' | 'select'>, Pick<Traffic, 'pending'> {
  /** False until `start` has succeeded in this document. */
  started: boolean;
  /** Stops the clock and marks the input that follows as the agent's own. */
  take(): void;
  /** Lets the clock run by itself, until the next `take`. */
  release(): void;
  /** Runs a page that has just loaded until it can be played. If it cannot be yet, says why. */
  start(ms: number): Promise<string | undefined>;
  /** Runs the game while a key or button is down. Returns the time that passed. */
  hold(ms: number, untilNoticed: boolean): Promise<number>;
  /** Runs the game for `ms` and until it has settled, and looks. */
  finish(ms: number): Promise<Sight>;
}

export interface DriverParts {
  /** Absent if the game keeps the wall clock. */
  clock?: Clock;
  traffic: Traffic;
  controls: Controls;
  reader: Reader;
  rendering(withNumbers: boolean): PageRendered;
  hooks: Hooks;
  real: Pick<Window, 'setTimeout' | 'requestAnimationFrame'>;
  background: string[];
  /** Someone is watching, so virtual time keeps pace with real time. */
  paced: boolean;
  /** Keys are on offer. */
  keyed: boolean;
}

export function pageDriver({ clock, traffic, controls, reader, hooks, real, ...options }: DriverParts): Driver {
  const FRAME_MS = 16;
  const STRETCH_MS = 112;
  const MAX_TEXT = 2000;
  // The names under which some games already offer their state and a way to step them.
  const game = window as { render_game_to_text?: () => string; advanceTime?: (ms: number) => unknown };
  const channel = new MessageChannel();
  const waiting: (() => void)[] = [];
  let ambient = new Set<string>();
  let lastState: string | undefined;
  let mutated = false;
  let taken = false;
  let leaving = false;
  let animationEnded = false;

  channel.port1.onmessage = () => waiting.shift()?.();
  const nextTask = (): Promise<void> => new Promise((resolve) => channel.port2.postMessage(waiting.push(resolve)));
  const sleep = (ms: number): Promise<unknown> => new Promise((resolve) => real.setTimeout(resolve, ms));
  new MutationObserver(() => {
    mutated = true;
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  addEventListener('beforeunload', () => {
    leaving = true;
  });
  // Input from the test's own page calls, or from a person, expects a game that moves.
  for (const type of ['pointerdown', 'keydown', 'input']) {
    addEventListener(type, (event) => event.isTrusted && !taken && clock?.flow(true), true);
  }

  /** Lets promises, framework schedulers and answers from the server run, with virtual time standing still. */
  async function drain(calmTasks: number): Promise<void> {
    // The bound is for a page that redraws itself in an endless chain of messages.
    for (let calm = 0, tasks = 0; calm < calmTasks && tasks < 100; tasks++) {
      const quiet = traffic.quiet();
      if (quiet) await quiet;
      await nextTask();
      calm = quiet || mutated || traffic.pending().length > 0 ? 0 : calm + 1;
      mutated = false;
    }
  }

  async function deliverAnimationEvents(): Promise<void> {
    if (!animationEnded) return;
    animationEnded = false;
    await Promise.race([new Promise((resolve) => real.requestAnimationFrame(resolve)), sleep(100)]);
    await drain(2);
  }

  async function advance(ms: number): Promise<void> {
    if (!clock) await sleep(ms);
    else if (game.advanceTime) await stepByHook(clock, game.advanceTime, ms);
    else await runTimers(clock, ms);
    await drain(1);
  }

  async function runTimers(clock: Clock, ms: number): Promise<void> {
    for (let left = ms; left > 0 || clock.nextIn() <= 0; ) {
      const passed = clock.tick(left);
      left -= passed;
      if (options.paced) await sleep(passed);
      await nextTask();
      if (mutated || traffic.pending().length > 0) {
        await drain(1);
        animationEnded = clock.syncAnimations() || animationEnded;
      }
    }
  }

  // Such a game steps itself. Running its frames too would move it twice, unless the hook is what waits for them.
  async function stepByHook(clock: Clock, hook: (ms: number) => unknown, ms: number): Promise<void> {
    let done = false;
    const stepping = (async () => hook(ms))()
      .catch(reportError)
      .finally(() => {
        done = true;
      });
    for (await nextTask(); !done; ) await runTimers(clock, FRAME_MS);
    await stepping;
    if (options.paced) await sleep(ms);
  }

  async function readState(): Promise<string | undefined> {
    if (hooks.state) return reader.encode(await hooks.state(window));
    const text = game.render_game_to_text?.();
    if (text === undefined) return reader.encode(reader.pageState());
    return typeof text === 'string' && /^\s*[{[]/.test(text) ? text : reader.encode(text);
  }

  const tryState = (): Promise<string | undefined> => readState().catch(() => undefined);

  function changedPaths(before: string | undefined, after: string | undefined): string[] {
    const paths: string[] = [];
    const compare = (one: unknown, other: unknown, path: string): void => {
      if (one && other && typeof one === 'object' && typeof other === 'object') {
        for (const key in { ...one, ...other }) compare(one[key as never], other[key as never], `${path}.${key}`);
      } else if (one !== other) paths.push(path);
    };
    if (before !== after) compare(JSON.parse(before ?? 'null'), JSON.parse(after ?? 'null'), '');
    return paths;
  }

  /** Learns, from a step's last two stretches, what keeps changing by itself and so says nothing about a key. */
  async function advanceAndLearn(ms: number, run = advance): Promise<void> {
    const idle = clock && !game.advanceTime && clock.nextIn() > ms;
    if (idle && ms > 0) ambient.clear();
    const holds = options.keyed || document.querySelector('canvas');
    if (!holds || idle || ms < 2 * FRAME_MS) return run(ms);
    const stretch = Math.min(STRETCH_MS, Math.floor(ms / 2));
    await run(ms - 2 * stretch);
    const first = await tryState();
    await run(stretch);
    const second = await tryState();
    await run(stretch);
    const again = new Set(changedPaths(second, await tryState()));
    ambient = new Set(changedPaths(first, second).filter((path) => again.has(path)));
  }

  async function look(): Promise<Sight> {
    const running = !clock || game.advanceTime !== undefined || Number.isFinite(clock.nextIn());
    const sight = {
      text: reader.news().slice(0, MAX_TEXT),
      actions: controls.offer(),
      leaving,
      running,
      background: options.background,
      // A state that is read off the page cannot disagree with it.
      rendered: options.rendering(!!(hooks.state ?? game.render_game_to_text)),
    };
    leaving = false;
    try {
      lastState = await readState();
      return lastState === undefined ? { ...sight, failure: 'returned undefined' } : { ...sight, state: lastState };
    } catch (error) {
      return { ...sight, failure: `threw: ${error}` };
    }
  }

  function take(): void {
    taken = true;
    clock?.flow(false);
  }

  return {
    started: false,
    take,
    release: () => clock?.flow(true),
    pending: traffic.pending,
    aim: controls.aim,
    fill: controls.fill,
    select: controls.select,
    async start(ms) {
      await drain(2);
      // A game's own stepping hook does not run the timers that it loads by.
      await advanceAndLearn(ms, clock ? (part) => runTimers(clock, part) : advance);
      try {
        if (hooks.ready ? !(await hooks.ready(window)) : (await readState()) === undefined) {
          return hooks.ready ? 'ready returned false' : 'state returned undefined';
        }
      } catch (error) {
        return `${hooks.ready ? 'ready' : 'state'} threw: ${error}`;
      }
      await drain(1);
      traffic.loading = false;
      this.started = true;
      return undefined;
    },
    async hold(ms, untilNoticed) {
      await drain(1);
      clock?.syncAnimations();
      let held = 0;
      while (held < ms) {
        const slice = untilNoticed ? FRAME_MS : ms;
        await advance(slice);
        held += slice;
        if (untilNoticed && changedPaths(lastState, await tryState()).some((path) => !ambient.has(path))) break;
      }
      return held;
    },
    async finish(ms) {
      await drain(2);
      animationEnded = clock?.syncAnimations() || animationEnded;
      await advanceAndLearn(ms);
      for (;;) {
        animationEnded = clock?.syncAnimations() || animationEnded;
        await deliverAnimationEvents();
        try {
          if (!hooks.settled || leaving || (await hooks.settled(window))) break;
        } catch (error) {
          throw new Error(`settled threw: ${error}`);
        }
        await advance(FRAME_MS);
      }
      await drain(2);
      taken = false;
      return look();
    },
  };
}
