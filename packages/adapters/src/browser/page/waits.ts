import type { Clock } from './clock.ts';
import type { Controls } from './controls.ts';
import type { Drags } from './drags.ts';
import type { Runner } from './runner.ts';

/** The waits whose length is learnt from what the state does meanwhile. */
export interface Waits {
  /** What keeps changing by itself, and so says nothing about a key. */
  ambient: Set<string>;
  /** Runs the game for `ms`, and learns what is ambient from the last two stretches. */
  runAndLearn(ms: number, run?: Runner['advance']): Promise<void>;
  /**
   * Runs the game until its state leaves `before`, for `ms` at most, and returns the time that passed. If the state
   * then goes on changing, as when a hero walks, the game runs until `fullMs`.
   */
  untilNoticed(before: string | undefined, ms: number, fullMs?: number): Promise<number>;
  /** Runs the game until there is something new to do or to see. Numbers that count up or down are not that. */
  untilNews(): Promise<void>;
  /** Runs the game until the things that can be dragged lie still, as cards do once they are dealt. Says if there are any. */
  untilDealt(): Promise<boolean>;
}

export interface WaitParts {
  clock?: Clock;
  runner: Runner;
  controls: Controls;
  drags: Drags;
  /** As JSON. */
  state(): Promise<string | undefined>;
  /** Whether anything may be held down in this game. */
  holds(): boolean;
}

export function pageWaits({ clock, runner, controls, drags, state, holds }: WaitParts): Waits {
  const FRAME_MS = 16;
  const STRETCH_MS = 112;
  const GOES_ON_MS = 32;
  const SLOW_MS = 64;
  const SLICE_MS = 250;
  const COUNTING_MS = 2000;
  const LONGEST_MS = 86_400_000;
  const MOST_TICKS = 2000;
  const DEALING_MS = 4000;
  let restless = false;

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

  const shapeOf = (json = ''): string => json.replace(/-?\d+(?:[.,:]\d+)*(?:e[-+]?\d+)?/g, '');

  const waits: Waits = {
    ambient: new Set(),

    async runAndLearn(ms, run = runner.advance) {
      const idle = clock && !runner.owner('advanceTime') && clock.nextIn() > ms;
      if (idle && ms > 0) waits.ambient.clear();
      if (idle || ms < 2 * FRAME_MS || !holds()) return run(ms);
      const stretch = Math.min(STRETCH_MS, Math.floor(ms / 2));
      await run(ms - 2 * stretch);
      const first = await state();
      await run(stretch);
      const second = await state();
      await run(stretch);
      const again = new Set(changedPaths(second, await state()));
      waits.ambient = new Set(changedPaths(first, second).filter((path) => again.has(path)));
    },

    async untilNoticed(before, ms, fullMs = 0) {
      let [last, held] = [before, 0];
      async function changesBy(until: number): Promise<boolean> {
        while (held < until) {
          // Reading a state costs more than a frame, and a game that has not answered by now is a slow one.
          const slice = held < SLOW_MS || until - held <= GOES_ON_MS ? FRAME_MS : 2 * FRAME_MS;
          await runner.advance(slice);
          held += slice;
          const now = await state();
          if (changedPaths(last, now).every((path) => waits.ambient.has(path))) continue;
          last = now;
          return true;
        }
        return false;
      }
      const goesOn = (await changesBy(ms)) && (await changesBy(Math.min(fullMs, held + GOES_ON_MS)));
      if (!goesOn || held >= fullMs) return held;
      await runner.advance(fullMs - held);
      return fullMs;
    },

    async untilDealt() {
      let layout = drags.layout();
      const hadPieces = layout !== '';
      for (let waited = 0; layout && !restless; waited += SLICE_MS) {
        await runner.advance(SLICE_MS);
        await runner.animate();
        const before = layout;
        layout = drags.layout();
        if (layout === before) break;
        // Things that never rest are in a game of speed, which must not run on without its player.
        restless = waited >= DEALING_MS;
      }
      return hadPieces;
    },

    async untilNews() {
      const offers = (): string[] => controls.offer().actions.map((action) => shapeOf(JSON.stringify(action)));
      const known = offers();
      const counting = new Set<string>();
      const lastTick = runner.ticks + MOST_TICKS;
      let before = await state();
      for (let waited = 0; clock && waited < LONGEST_MS && runner.ticks < lastTick && clock.nextIn() < LONGEST_MS; ) {
        // Slices grow with the wait, so that it overshoots by an eighth at most and looks only a few dozen times.
        const slice = Math.ceil(Math.max(SLICE_MS, waited / 8, clock.nextIn()));
        await runner.advance(slice);
        await runner.animate();
        waited += slice;
        const [now, offered] = [await state(), offers()];
        const changed = changedPaths(before, now);
        if (waited <= COUNTING_MS) for (const path of changed) counting.add(path);
        const isNews = shapeOf(now) !== shapeOf(before) || changed.some((path) => !counting.has(path));
        if (isNews || offered.length > known.length || offered.some((offer) => !known.includes(offer))) return;
        const isComing = counting.size > 0 || clock.slowest() > SLICE_MS;
        if (waited > COUNTING_MS && !isComing && !controls.offer().disabled) return;
        before = now;
      }
    },
  };
  return waits;
}
