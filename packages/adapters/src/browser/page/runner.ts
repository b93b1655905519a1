import type { Clock } from './clock.ts';
import type { Frames } from './frames.ts';
import type { Listeners } from './listeners.ts';
import type { Traffic } from './traffic.ts';

/** The names under which some games already offer their state and a way to step them. */
export interface GameHooks {
  render_game_to_text?: () => string;
  advanceTime?: (ms: number) => unknown;
}

/** Lets game time pass. */
export interface Runner {
  /** The window, of the page or of a frame, that has this hook. */
  owner(hook: keyof GameHooks): GameHooks | undefined;
  /** Hears what changes in a document. */
  watch(document: Document): void;
  /** Lets promises, framework schedulers and answers from the server run, with virtual time standing still. */
  drain(calmTasks: number): Promise<void>;
  advance(ms: number): Promise<void>;
  /** Runs the page's timers, even in a game that has its own way to be stepped. */
  runTimers(ms: number): Promise<void>;
  /** Runs a frame at once, for when an event cannot wait. */
  runFrame(): void;
  /** Brings CSS animations up to the present, and tells the page of those that have ended. */
  animate(): Promise<void>;
  sleep(ms: number): Promise<unknown>;
  /** How many timers and frames have run. */
  ticks: number;
}

export interface RunnerParts {
  frames: Frames;
  /** Absent if the game keeps the wall clock. */
  clock?: Clock;
  traffic: Traffic;
  listeners: Listeners;
  real: Pick<Window, 'setTimeout' | 'requestAnimationFrame'>;
  /** Someone is watching, so virtual time keeps pace with real time. */
  paced: boolean;
}

export function pageRunner({ frames, clock, traffic, listeners, real, paced }: RunnerParts): Runner {
  const FRAME_MS = 16;
  const LATE_FRAME_MS = 3000;
  const channel = new MessageChannel();
  const waiting: (() => void)[] = [];
  let mutated = false;
  let animationEnded = false;

  channel.port1.onmessage = () => waiting.shift()?.();
  const nextTask = (): Promise<void> => new Promise((resolve) => channel.port2.postMessage(waiting.push(resolve)));
  const sleep = (ms: number): Promise<unknown> => new Promise((resolve) => real.setTimeout(resolve, ms));
  const owner: Runner['owner'] = (hook) => (frames.all() as GameHooks[]).find((realm) => realm[hook]);
  const observer = new MutationObserver(() => {
    mutated = true;
  });

  // A real frame costs more than the rest of a step, so it is waited for only if the game would hear of it.
  function syncAnimations(): void {
    if (clock?.syncAnimations().some(listeners.hearsEnd)) animationEnded = true;
  }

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

  async function runTimers(ms: number): Promise<void> {
    if (!clock) return void (await sleep(ms));
    syncAnimations();
    for (let left = ms; left > 0 || clock.nextIn() <= 0; runner.ticks++) {
      const passed = clock.tick(left);
      left -= passed;
      if (paced) await sleep(passed);
      await nextTask();
      if (mutated || traffic.pending().length > 0) {
        await drain(1);
        syncAnimations();
      }
    }
  }

  // Such a game steps itself. Running its frames too would move it twice, unless the hook is what waits for them.
  async function stepByHook(game: GameHooks, ms: number): Promise<void> {
    let done = false;
    const stepping = (async () => game.advanceTime?.(ms))()
      .catch(reportError)
      .finally(() => {
        done = true;
      });
    for (await nextTask(); !done; ) await runTimers(FRAME_MS);
    await stepping;
    if (paced) await sleep(ms);
  }

  const runner: Runner = {
    ticks: 0,
    owner,
    drain,
    runTimers,
    sleep,
    watch: (document) =>
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true }),
    async advance(ms) {
      const game = clock && owner('advanceTime');
      await (game ? stepByHook(game, ms) : runTimers(ms));
      await drain(1);
    },
    runFrame() {
      if (!clock) return;
      const game = owner('advanceTime');
      if (game) game.advanceTime?.(FRAME_MS);
      else for (let left = FRAME_MS; left > 0; ) left -= clock.tick(left);
    },
    async animate() {
      syncAnimations();
      if (!animationEnded) return;
      animationEnded = false;
      // A hidden page has no frames, and a busy machine is late with them.
      const frame = new Promise((resolve) => real.requestAnimationFrame(resolve));
      await Promise.race([frame, sleep(document.hidden ? FRAME_MS : LATE_FRAME_MS)]);
      await drain(2);
    },
  };
  runner.watch(document);
  return runner;
}
