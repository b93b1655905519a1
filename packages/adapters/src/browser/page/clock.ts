import type { Frames, Realm } from './frames.ts';

export interface Clock {
  /** The ms since the page was loaded. */
  now(): number;
  /** The page's `Date.now()`. */
  date(): number;
  /** The ms until the next timer or frame, if one is set. */
  nextIn(): number;
  /** The longest that any timer was set for. */
  slowest(): number;
  /** Moves time on by at most `ms`, up to the next timer, and runs that. Returns the time that passed. */
  tick(ms: number): number;
  /** Lets time follow the wall clock, or stops it again. */
  flow(on: boolean): void;
  /** Moves CSS transitions and animations on to the present. Returns those that ended, whose events need a real frame. */
  syncAnimations(): Animation[];
}

/**
 * Replaces the page's timers with virtual ones. Playwright's clock would do less here: it keeps a log of every advance
 * and replays it on each load, cannot be taken off a page, and leaves CSS animations on the wall clock.
 */
export function installClock(frames: Frames, startDate: number): Clock {
  const FRAME_MS = 16;
  const READS_OF_A_BUSY_WAIT = 100_000;
  const real = { date: Date.now, now: performance.now.bind(performance), setInterval: window.setInterval.bind(window) };
  const timers = new Map<
    number,
    { at: number; wait: number; repeats: boolean; depth: number; realm?: Realm; run: () => void }
  >();
  const animatedAt = new WeakMap<Animation, { at: number; rate: number }>();
  let frameCallbacks = new Map<number, { callback: FrameRequestCallback; realm: Realm }>();
  let runningCallbacks = frameCallbacks;
  let frameIsDue = false;
  let now = 0;
  let lastId = 0;
  let depth = 0;
  let reads = 0;
  let spinning: number | undefined;
  let flowing: number | undefined;

  // `while (Date.now() < end);` would never end on a clock that stands still, so it gets the wall clock.
  function read(): number {
    if (++reads < READS_OF_A_BUSY_WAIT) return now;
    const wall = real.now();
    now += wall - (spinning ?? wall);
    spinning = wall;
    return now;
  }

  function schedule(handler: TimerHandler, delay: unknown, args: unknown[], repeats: boolean, realm?: Realm): number {
    // As in browsers, nested timers wait 4 ms, so that a chain of them cannot stop time.
    const wait = Math.max(Number(delay) | 0, repeats || depth > 5 ? 4 : 0);
    const run = (): void =>
      (typeof handler === 'function' ? handler : (realm ?? window).Function(handler)).apply(realm, args);
    timers.set(++lastId, { at: now + wait, wait, repeats, realm, depth: depth + 1, run });
    return lastId;
  }

  function guarded(run: () => void): void {
    try {
      run();
    } catch (error) {
      reportError(error);
    }
  }

  function runFrame(): void {
    frameIsDue = false;
    runningCallbacks = frameCallbacks;
    frameCallbacks = new Map();
    for (const { callback } of runningCallbacks.values()) guarded(() => callback(now));
  }

  function earliest(): number | undefined {
    let first: [id: number, at: number] | undefined;
    for (const [id, { at }] of timers) if (!first || at < first[1]) first = [id, at];
    return first?.[0];
  }

  const date = (): number => startDate + Math.floor(read());
  const clear = (id?: number): void => void timers.delete(Number(id));
  frames.prepare((realm) => {
    const { Date: RealDate, Document, performance } = realm;
    Object.assign(realm, {
      setTimeout: (handler: TimerHandler, ms?: number, ...args: unknown[]) => schedule(handler, ms, args, false, realm),
      setInterval: (handler: TimerHandler, ms?: number, ...args: unknown[]) => schedule(handler, ms, args, true, realm),
      requestIdleCallback: (callback: IdleRequestCallback) =>
        schedule(callback, FRAME_MS, [{ didTimeout: false, timeRemaining: () => FRAME_MS }], false, realm),
      clearTimeout: clear,
      clearInterval: clear,
      cancelIdleCallback: clear,
      requestAnimationFrame(callback: FrameRequestCallback): number {
        if (!frameIsDue) schedule(runFrame, FRAME_MS - (Math.floor(now) % FRAME_MS), [], false);
        frameIsDue = true;
        frameCallbacks.set(++lastId, { callback, realm });
        return lastId;
      },
      cancelAnimationFrame: (id: number) => void (frameCallbacks.delete(id) || runningCallbacks.delete(id)),
      Date: new Proxy(RealDate, {
        apply: () => new RealDate(date()).toString(),
        construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [date()], subclass),
      }),
    });
    RealDate.now = date;
    performance.now = read;

    // The browser expires cookies by the wall clock, so one meant to last a day from our date could be dead at once.
    const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
    Object.defineProperty(Document.prototype, 'cookie', {
      ...cookie,
      set(text: string) {
        const shifted = String(text).replace(/(?<=;\s*expires=)[^;]+/i, (expires) =>
          new RealDate(RealDate.parse(expires) - date() + real.date()).toUTCString(),
        );
        cookie?.set?.call(this, shifted);
      },
    });
    if (realm === window) return;
    realm.addEventListener('pagehide', () => {
      for (const work of [timers, frameCallbacks])
        for (const [id, owner] of work) if (owner.realm === realm) work.delete(id);
    });
  });

  const clock: Clock = {
    date,
    now: () => now,
    slowest: () => [...timers.values()].reduce((most, { wait }) => Math.max(most, wait), 0),
    nextIn: () => (timers.get(earliest() ?? 0)?.at ?? Number.POSITIVE_INFINITY) - now,
    tick(ms) {
      const id = earliest() ?? 0;
      const timer = timers.get(id);
      const passed = Math.max(0, Math.min(ms, timer ? timer.at - now : ms));
      const due = timer && timer.at - now <= ms;
      now += passed;
      reads = 0;
      spinning = undefined;
      depth = due ? timer.depth : 0;
      if (!due) return passed;
      if (timer.repeats) timer.at = now + timer.wait;
      else timers.delete(id);
      guarded(timer.run);
      return passed;
    },
    flow(on) {
      flowing = on ? (flowing ?? real.now()) : undefined;
    },
    syncAnimations() {
      const ended: Animation[] = [];
      for (const animation of frames.all().flatMap(({ document }) => document.getAnimations())) {
        if (animation.playState !== 'running' || !String(animation.timeline).includes('DocumentTimeline')) continue;
        const last = animatedAt.get(animation);
        const rate = animation.playbackRate || last?.rate || 0;
        const end = Number(animation.effect?.getComputedTiming().endTime);
        const start = rate > 0 ? 0 : end;
        const time = last ? Number(animation.currentTime) + (now - last.at) * rate : start;
        if ((rate > 0 && time >= end) || (rate < 0 && time <= 0)) {
          animatedAt.delete(animation);
          animation.playbackRate = rate;
          animation.finish();
          ended.push(animation);
        } else if (Number.isFinite(time)) {
          // A rate of 0 holds it still without overriding the page's own play state.
          animatedAt.set(animation, { at: now, rate });
          animation.playbackRate = 0;
          animation.currentTime = time;
        }
      }
      return ended;
    },
  };

  real.setInterval(() => {
    if (flowing === undefined) return;
    let left = Math.floor(real.now() - flowing);
    flowing += left;
    // A game slower than its clock drops time, where catching up would leave it ever further behind.
    left = Math.min(left, 100);
    while (left > 0) left -= clock.tick(left);
    clock.syncAnimations();
  }, 4);
  return clock;
}
