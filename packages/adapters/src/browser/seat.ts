import type { GameContext } from '@gametask/core/base';
import type { LaunchOptions, Page } from '@playwright/test';
import { launchChromium } from './chromium.ts';

/** A page to play on, for the life of one connection. */
export interface Seat {
  page: Page;
  /** The page whose storage, as the test left it, each reset goes back to. */
  home: Page;
  /** Where the test had left that page before any game was started on it. */
  firstUrl: string;
  /** The page is the runner's, and must be handed back in working order. */
  borrowed: boolean;
  leave(): Promise<void>;
}

const homes = new WeakMap<Page, { firstUrl: string; player?: Seat; crashed?: boolean }>();

/** The runner's page if it is free, so that the test's own page calls meet the same game. */
export async function takeSeat({ fixtures }: GameContext, launch: LaunchOptions): Promise<Seat> {
  const home = fixtures.page as Page | undefined;
  if (!home) {
    const browser = await launchChromium(launch);
    const page = await browser.newPage();
    return { page, home: page, firstUrl: '', borrowed: false, leave: () => browser.close() };
  }
  const known = homes.get(home) ?? { firstUrl: home.url() };
  if (!homes.has(home)) home.on('crash', () => Object.assign(known, { crashed: true }));
  homes.set(home, known);
  const { firstUrl } = known;
  const browser = home.context().browser();
  if (browser && (known.player || known.crashed || home.isClosed())) {
    // A second player, or a proof after the renderer died. Storage is shared within a context, so it gets its own.
    const context = await browser.newContext();
    return { page: await context.newPage(), home, firstUrl, borrowed: false, leave: () => context.close() };
  }
  const leave = async (): Promise<void> => {
    if (known.player === seat) known.player = undefined;
  };
  const seat: Seat = { page: home, home, firstUrl, borrowed: true, leave };
  known.player = seat;
  return seat;
}
