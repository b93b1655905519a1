import type { MissingFile } from '@gametask/core/base';
import type { Page, Request, Response } from '@playwright/test';

const MOST_FILES = 50;
const MOST_LOADED = 5000;
const SHOWN_TYPES = ['image', 'media', 'font', 'stylesheet', 'script'];
const FETCHED_TYPES = ['fetch', 'xhr'];
/** Browsers ask for these by themselves. */
const UNASKED = /\/(?:favicon|apple-touch-icon)[^/]*$|\.map$/;

interface Failure {
  url: string;
  address: string;
  reason: string;
  fetched: boolean;
  /** The page was still starting, which is when a game looks for a save, a mod or a language. */
  early: boolean;
}

/** The files that a page has asked for since its reset, and not got. */
export class MissingFiles {
  private readonly page: Page;
  private readonly failures = new Map<string, Failure>();
  private readonly loaded = new Set<string>();
  private started = false;

  constructor(page: Page) {
    this.page = page.on('response', this.onResponse).on('requestfailed', this.onFailed);
  }

  stop(): void {
    this.page.off('response', this.onResponse).off('requestfailed', this.onFailed);
  }

  reset(): void {
    this.failures.clear();
    this.started = false;
  }

  /** `checked` are the addresses of the fetches whose answers the game has looked at. */
  list(checked: string[] = []): MissingFile[] {
    this.started = true;
    return [...this.failures.values()].map(({ url, address, reason, fetched, early }) => {
      const hasFallback = this.loaded.has(stemOf(address));
      const isOneOfMany = this.loaded.has(patternOf(address));
      const isQuestion = !/\.\w+$/.test(address) || (early && checked.includes(url) && !isOneOfMany);
      return { address, reason, optional: hasFallback || (fetched && isQuestion) };
    });
  }

  /** Lines to put after the error of a page that did not start. */
  evidence(): string {
    return [...this.failures.values()].map(({ address, reason }) => `\nBefore this, ${address} ${reason}`).join('');
  }

  private readonly onResponse = (response: Response): void => {
    const [request, status] = [response.request(), response.status()];
    const address = addressOf(request);
    // A development server answers every unknown address with the page itself.
    const isPage = !!response.headers()['content-type']?.startsWith('text/html') && status === 200;
    const isFile = request.resourceType() === 'image' || /\.(?:png|jpe?g|webp|mp3|ogg|wav|json|glb)$/.test(address);
    if (status === 404 || status === 410 || status === 403) this.add(request, `answered ${status}`);
    else if (isPage && isFile) this.add(request, 'answered with a web page');
    else if (status < 400 && this.loaded.size < MOST_LOADED) this.loaded.add(stemOf(address)).add(patternOf(address));
  };

  private readonly onFailed = (request: Request): void => {
    const error = request.failure()?.errorText ?? '';
    // The page gave it up, or we refused it.
    if (!error.includes('ABORTED') && !error.includes('BLOCKED')) this.add(request, `failed with ${error}`);
  };

  private add(request: Request, reason: string): void {
    const [type, address] = [request.resourceType(), addressOf(request)];
    const fetched = FETCHED_TYPES.includes(type);
    if (request.method() !== 'GET' || !(fetched || SHOWN_TYPES.includes(type)) || UNASKED.test(address)) return;
    if (this.failures.size < MOST_FILES && !this.failures.has(address))
      this.failures.set(address, { url: request.url(), address, reason, fetched, early: !this.started });
  }
}

/** Without a loopback port or a query, which would make one file look like many. */
function addressOf(request: Request): string {
  const { hostname, origin, pathname } = new URL(request.url());
  return (['127.0.0.1', 'localhost'].includes(hostname) ? '' : origin) + pathname.slice(0, 300);
}

/** The same for one sound in two formats. */
const stemOf = (address: string): string => address.replace(/\.\w+$/, '.*');

/** The same for the levels of a series. */
const patternOf = (address: string): string => address.replace(/\d+/g, '#');
