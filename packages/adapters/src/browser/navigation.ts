import type { GameContext, ResetOptions } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Page, Response } from '@playwright/test';
import { awaitUser } from '../user-code.ts';
import type { Guard } from './guard.ts';
import type { BrowserOptions } from './options.ts';

export async function addressOf(
  { url = '' }: Pick<BrowserOptions<unknown>, 'url'>,
  { base, context }: { base: string | undefined; context: GameContext },
  reset: ResetOptions,
): Promise<URL> {
  const given = typeof url === 'string' ? url : await awaitUser('browser: url', () => url(reset, context));
  const address = URL.canParse(given, base) ? new URL(given, base) : undefined;
  if (address && /^https?:$/.test(address.protocol)) return address;
  const hint = 'give an http address or a "folder" to serve; a relative one needs baseURL or PLAYWRIGHT_TEST_BASE_URL';
  throw new TaskError('settings', `browser: url: "${given}" cannot be opened; ${hint}`);
}

export async function open(page: Page, url: URL, guard: Guard | undefined): Promise<void> {
  let problem: string | undefined;
  // An error status with no body makes `goto` throw, without the status.
  const onResponse = (response: Response): void => {
    const isPage = response.request().isNavigationRequest() && response.frame() === page.mainFrame();
    if (isPage && response.status() >= 400) problem = `it answered ${response.status()}`;
  };
  try {
    await page.on('response', onResponse).goto(url.href, { timeout: 0 });
  } catch (error) {
    const redirect = guard?.takeRefusals().find(({ type }) => type === 'page');
    problem ??= redirect ? `it leads to ${redirect.origin}, which is not in "allow"` : messageOf(error).split('\n')[0];
  }
  page.off('response', onResponse);
  if (problem) throw new TaskError('adapter', `browser: cannot open ${url.origin}${url.pathname}: ${problem}`);
}
