import type { Clock } from './clock.ts';
import type { Hooks } from './driver.ts';
import type { Runner } from './runner.ts';
import type { Waits } from './waits.ts';

/** The game's own save, with all else that decides how play goes on from it. */
export interface PageSave {
  /** As JSON. */
  game: string;
  seed: number;
  /** How long ago the last frame ran. */
  phase: number;
  ambient: string[];
  storage: [key: string, value: string][][];
}

/** A string is what the user's function threw. */
export interface Saves {
  save(): Promise<PageSave | string | undefined>;
  load(saved: PageSave): Promise<string | undefined>;
}

export interface SaveParts {
  clock?: Clock;
  runner: Runner;
  waits: Waits;
  hooks: Hooks;
  random: { seed: number };
}

export function pageSaves({ clock, runner, waits, hooks, random }: SaveParts): Saves {
  const FRAME_MS = 16;
  const phaseNow = (): number => Math.floor(clock?.now() ?? 0) % FRAME_MS;
  const thrown = (error: unknown): string => (error as Error)?.stack ?? String(error);

  async function restore({ game, storage }: PageSave): Promise<void> {
    for (const [index, store] of [localStorage, sessionStorage].entries()) {
      store.clear();
      for (const [key, value] of storage[index] ?? []) store.setItem(key, value);
    }
    await hooks.load?.(window, JSON.parse(game));
    await runner.drain(1);
  }

  return {
    async save() {
      const { seed } = random;
      try {
        const game = JSON.stringify((await hooks.save?.(window)) ?? undefined);
        const storage = [localStorage, sessionStorage].map((store) => Object.entries(store));
        return game === undefined ? undefined : { game, seed, storage, phase: phaseNow(), ambient: [...waits.ambient] };
      } catch (error) {
        return thrown(error);
      } finally {
        random.seed = seed;
      }
    },
    async load(saved) {
      try {
        await restore(saved);
        // A game with a loop shows what was loaded only after a frame, and that frame must then be taken back.
        if (clock && clock.nextIn() <= FRAME_MS) {
          await runner.advance(FRAME_MS + ((saved.phase - phaseNow() + FRAME_MS) % FRAME_MS));
          await restore(saved);
        }
      } catch (error) {
        return thrown(error);
      }
      random.seed = saved.seed;
      waits.ambient = new Set(saved.ambient);
      return undefined;
    },
  };
}
