import { setTimeout, TIMED_OUT, withDeadline } from '@gametask/core/base';
import type { CDPSession, Page } from '@playwright/test';

const SAMPLES = 5;
const PAUSE_MS = 1500;

interface Frame {
  name: string;
  place: string;
}

/** Finds where a frozen page is stuck, and frees it. Only Chromium can tell. */
export class FreezeWatch {
  readonly devtools: CDPSession;
  private readonly scripts = new Map<string, string>();

  private constructor(devtools: CDPSession) {
    this.devtools = devtools;
    devtools.on('Debugger.scriptParsed', ({ scriptId, url }) => url && this.scripts.set(scriptId, url));
  }

  /** The debugger cannot be attached to a page that is already spinning. */
  static async attach(page: Page): Promise<FreezeWatch | undefined> {
    if ((page.context().browser()?.browserType().name() ?? 'chromium') !== 'chromium') return undefined;
    const watch = new FreezeWatch(await page.context().newCDPSession(page));
    await watch.devtools.send('Debugger.enable', { maxScriptsCacheSize: 0 });
    // Or a `debugger` statement left in the game would stop it.
    await watch.devtools.send('Debugger.setBreakpointsActive', { active: false });
    return watch;
  }

  /** The stack of the loop. Whatever the loop calls comes and goes between samples, so their common part is kept. */
  async stack(): Promise<string | undefined> {
    let common = await this.sample();
    for (let count = 1; count < SAMPLES && common.length > 1; count++) {
      const next = await this.sample();
      const differs = common.findIndex(({ name }, depth) => name !== next[depth]?.name);
      if (differs >= 0) common = common.slice(0, differs);
    }
    const frames = common.reverse();
    const [top] = frames;
    if (!top) return undefined;
    const lines = frames.slice(0, 10).map(({ name, place }) => `    at ${name} (${place})`);
    return [`the page is stuck in ${top.name}`, ...lines].join('\n');
  }

  /** Ends the running script, so that the page can be used again. */
  async thaw(): Promise<void> {
    await withDeadline(this.devtools.send('Runtime.terminateExecution'), PAUSE_MS);
  }

  /** The game's frames, outermost first. None if the page is idle. */
  private async sample(): Promise<Frame[]> {
    const { devtools } = this;
    const paused = new Promise<Frame[]>((resolve) =>
      devtools.once('Debugger.paused', ({ callFrames }) => {
        devtools.send('Debugger.resume').catch(() => {});
        const frames = callFrames.flatMap(({ functionName, location }) => {
          const url = this.scripts.get(location.scriptId);
          if (!url || url === 'gametask-driver') return [];
          const file = URL.canParse(url) ? new URL(url).pathname : url;
          const place = `${file}:${location.lineNumber + 1}:${(location.columnNumber ?? 0) + 1}`;
          return [{ name: functionName || '<anonymous>', place }];
        });
        devtools.once('Debugger.resumed', () => setTimeout(() => resolve(frames.reverse()), 5));
      }),
    );
    devtools.send('Debugger.pause').catch(() => {});
    const frames = await withDeadline(paused, PAUSE_MS);
    return frames === TIMED_OUT ? [] : frames;
  }
}
