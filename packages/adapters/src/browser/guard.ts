import type { CDPSession, Page, Request, Route } from '@playwright/test';
import { BLANK_PATH } from './storage.ts';

const LOOPBACK = String.raw`(?:127(?:\.\d+){3}|(?:[\w-]+\.)*localhost|\[::1\])(?::\d+)?`;

export interface Refusal {
  origin: string;
  /** Playwright's resource type, or `page` for an attempt to leave. */
  type: string;
}

interface Paused {
  requestId: string;
  request: { url: string };
  resourceType: string;
  frameId: string;
  redirectedRequestId?: string;
}

/** Keeps a page on the game's origin, and its requests on that and the loopback address. `allow` widens both. */
export class Guard {
  /** Where the page may go. */
  readonly pages: RegExp;
  /** What it may talk to. */
  readonly requests: RegExp;
  /** The origins of scripts that were refused, without which the game may well throw. */
  readonly missingScripts = new Set<string>();
  private refusals: Refusal[] = [];
  private readonly page: Page;
  private readonly devtools: CDPSession | undefined;
  private readonly watched: RegExp;
  private mainFrameId: string | undefined;

  constructor(page: Page, origins: string[], devtools: CDPSession | undefined) {
    const hosts = origins.map((origin) => new URL(origin).host.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[\\w.-]+'));
    this.page = page;
    this.devtools = devtools;
    this.pages = new RegExp(`^https?://(?:${hosts.join('|')})/`);
    this.requests = new RegExp(`^(?:http|ws)s?://(?:${[...hosts, LOOPBACK].join('|')})/`);
    // The game's own files need no trip through our handler.
    this.watched = new RegExp(`${BLANK_PATH}$|^(?!${this.pages.source.slice(1)})`);
  }

  async start(): Promise<void> {
    const { page, devtools } = this;
    await page.on('popup', this.closePopup).context().route(this.watched, this.judge);
    if (!devtools) return;
    this.mainFrameId = (await devtools.send('Page.getFrameTree')).frameTree.frame.id;
    await devtools.on('Fetch.requestPaused', this.judgeRedirect).send('Fetch.enable');
  }

  async stop(): Promise<void> {
    await this.devtools?.send('Fetch.disable');
    this.devtools?.off('Fetch.requestPaused', this.judgeRedirect);
    await this.page.off('popup', this.closePopup).context().unroute(this.watched, this.judge);
  }

  takeRefusals(): Refusal[] {
    return this.refusals.splice(0);
  }

  private refuses(url: string, type: string): boolean {
    if (!/^https?:/.test(url) || (type === 'page' ? this.pages : this.requests).test(url)) return false;
    const { origin } = new URL(url);
    this.refusals.push({ origin, type });
    if (type === 'script') this.missingScripts.add(origin);
    return true;
  }

  private readonly judge = async (route: Route, request: Request): Promise<void> => {
    if (request.url().endsWith(BLANK_PATH))
      return route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=data:,>' });
    const frame = frameOf(request);
    // The test's other pages are its own business. A request with no frame yet is a pop-up's first.
    if (frame && frame.page() !== this.page && (await frame.page().opener()) !== this.page) return route.fallback();
    const leaves = request.isNavigationRequest() && !frame?.parentFrame();
    if (leaves && frame?.page() !== this.page) return route.abort('aborted');
    const type = leaves ? 'page' : request.resourceType();
    // Any other reason would replace the game with the browser's error page.
    return this.refuses(request.url(), type) ? route.abort('aborted') : route.fallback();
  };

  /** Playwright's routes never see where a redirect leads. */
  private readonly judgeRedirect = ({
    requestId,
    request,
    resourceType,
    frameId,
    redirectedRequestId,
  }: Paused): void => {
    const type = resourceType === 'Document' && frameId === this.mainFrameId ? 'page' : resourceType.toLowerCase();
    const answer =
      redirectedRequestId && this.refuses(request.url, type)
        ? this.devtools?.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : this.devtools?.send('Fetch.continueRequest', { requestId });
    answer?.catch(() => {});
  };

  private readonly closePopup = (popup: Page): void => void popup.close().catch(() => {});
}

function frameOf(request: Request): ReturnType<Request['frame']> | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}
