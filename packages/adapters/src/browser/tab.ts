import { type GameContext, messageOf, now, sleep, TaskError } from '@gametask/core/base';
import type { Frame, Page, Request } from '@playwright/test';
import type { CallDriver } from './input.ts';
import type { Hooks, Sight } from './page/driver.ts';
import { DRIVER, type PageSettings, pageScript } from './page/script.ts';
import type { PageLog } from './page-log.ts';

const READY_MS = 10_000;
const LONGEST_POLL_MS = 50;
const READY_AFTER_ERROR_MS = 2000;
const DOUBTFUL_MS = 1000;
const LOADING_MS = 5000;
const LEAVING_MS = 100;
const POLL_MS = 5;
const START_SLICE_MS = 100;
const NOT_STARTED = 'not started';

/** The tab holds a page that cannot be played, such as a manual or the browser's own error page. */
export class NoGameError extends TaskError {
  constructor(why: string) {
    super('adapter', `browser: ${why}`);
  }
}

/** The game's page and the driver in it, across the loads that replace both. */
export class Tab {
  /** A reset or step is under way. */
  busy = false;
  /** The page may never be ready, so it gets little more time than it took before. */
  doubtful = false;
  /** Set while an action is under way, since to wait on a page that it leads to is no hang. */
  pause: GameContext['pause'];
  /** The last page that was asked for, which the address of an error page does not tell. */
  path = '';
  /** The pages that never became ready. */
  private readonly shut = new Set<string>();
  private tookMs = 0;
  private readonly page: Page;
  private readonly log: PageLog;
  private readonly stepMs: number;
  private script: { source: string; dispose(): Promise<void> } | undefined;

  constructor(page: Page, log: PageLog, stepMs: number) {
    this.page = page;
    this.log = log;
    this.stepMs = stepMs;
    page.on('framenavigated', this.onNavigated).on('request', this.onRequest);
  }

  /** Takes effect from the next load. */
  async install(settings: PageSettings, hooks: Hooks): Promise<void> {
    const source = pageScript(settings, hooks);
    if (source === this.script?.source) return;
    await this.script?.dispose();
    const added = await this.page.addInitScript(source);
    this.script = { source, dispose: () => added.dispose() };
  }

  async uninstall(): Promise<void> {
    this.page.off('framenavigated', this.onNavigated).off('request', this.onRequest);
    await this.script?.dispose();
    await this.release();
  }

  /** Outside of `work` the page is the test's, and one that loads then runs on the wall clock. */
  async drive<T>(work: () => Promise<T>): Promise<T> {
    this.busy = true;
    try {
      return await work();
    } finally {
      this.busy = false;
    }
  }

  /** Stops the clock and calls the driver: that of the next page, once it is ready, if the game has gone to one. */
  readonly call: CallDriver = async (method, ...args) => {
    for (;;) {
      const answer = await this.send(`driver.started && [await driver.${method}(...${JSON.stringify(args)})]`);
      if (answer) return (answer[0] ?? undefined) as never;
      await this.start();
    }
  };

  async retire(): Promise<boolean> {
    return !!(await this.page.evaluate(`${DRIVER}?.retire()`).catch(() => false));
  }

  /** Draws the frame that has been put off, and leaves the clock as it is. */
  async draw(): Promise<void> {
    await this.page.evaluate(`${DRIVER}?.draw()`).catch(() => {});
  }

  /** Runs the game for `ms` and looks. */
  async look(ms: number): Promise<Sight> {
    let text = '';
    for (let left = ms; ; left = 0) {
      const sight = await this.call('finish', left);
      text = [text, sight.text].filter(Boolean).join('\n');
      if (sight.leaving && this.log.loading.size === 0) await sleep(LEAVING_MS);
      if (!(await this.awaitLoading()) && !sight.leaving) return { ...sight, text };
    }
  }

  /** Undefined if the page was replaced meanwhile. One string each way is the quickest that Playwright can do. */
  private async send(expression: string): Promise<unknown[] | undefined> {
    const code = `(async (driver) => driver && (driver.take(), JSON.stringify(${expression})))(${DRIVER})`;
    let answer: string | undefined;
    try {
      answer = await this.page.evaluate<string | undefined>(code);
    } catch (error) {
      if (/context was destroyed|because of a navigation/.test(messageOf(error))) return undefined;
      throw error;
    }
    if (answer === undefined) throw new NoGameError(`the page left the game for ${this.page.url()}`);
    return JSON.parse(answer) || undefined;
  }

  private async start(): Promise<void> {
    await this.page.waitForLoadState('load', { timeout: 0 });
    for (let ms = Math.max(this.stepMs, START_SLICE_MS), waited = 0; ; ms = START_SLICE_MS) {
      const began = now();
      const [unready] = (await this.send(`[await driver.start(${ms})]`)) ?? [NOT_STARTED];
      await this.awaitLoading();
      if (unready === null) {
        this.tookMs = waited;
        return;
      }
      // Time that goes on downloads or start-up work does not count; `startTimeout` limits that.
      waited += Math.min(now() - began, LONGEST_POLL_MS) + POLL_MS;
      // A game that threw as it loaded is reported for that, and need not be waited for as long.
      if (this.log.hasErrors && waited > READY_AFTER_ERROR_MS) {
        if (await this.send('[driver.started = true]')) return;
      } else if (waited > this.patience()) {
        this.shut.add(this.path);
        throw new NoGameError(`the game did not become ready: ${explained(String(unready))}`);
      }
      await (this.pause?.(() => sleep(POLL_MS)) ?? sleep(POLL_MS));
    }
  }

  private patience(): number {
    const isDoubtful = this.doubtful || (this.pause && this.shut.has(this.path));
    return isDoubtful ? 2 * this.tookMs + DOUBTFUL_MS : READY_MS;
  }

  /** False if nothing was loading. */
  private async awaitLoading(): Promise<boolean> {
    const { loading } = this.log;
    if (loading.size === 0) return false;
    const until = now() + LOADING_MS;
    while (loading.size > 0 && now() < until) await sleep(POLL_MS);
    loading.clear();
    return true;
  }

  private async release(): Promise<void> {
    await this.page.evaluate(`${DRIVER}?.release()`).catch(() => {});
  }

  private readonly onRequest = (request: Request): void => {
    if (!request.isNavigationRequest() || request.frame() !== this.page.mainFrame()) return;
    const { pathname, search } = new URL(request.url());
    this.path = pathname + search;
  };

  private readonly onNavigated = (frame: Frame): void => {
    // A new document only: the game's own change of route within one must not start the clock.
    if (frame !== this.page.mainFrame() || this.busy) return;
    this.page.evaluate(`${DRIVER}?.started || ${DRIVER}?.release()`).catch(() => {});
  };
}

export function explained(failure: string): string {
  const hint = '; it runs in the page, so it cannot use the variables or imports of the file that it is written in';
  return failure.includes('ReferenceError') ? failure + hint : failure;
}
