import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Browser, BrowserType, LaunchOptions } from '@playwright/test';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
// Playwright already turns off background networking, component updates, sync and the first-run screen.
const FLAGS = ['--disable-quic'];

/** Playwright's own Chromium if it was downloaded, and otherwise the one on the PATH. */
export function withChromium(chromium: BrowserType, options: LaunchOptions): LaunchOptions {
  if (options.executablePath || options.channel || existsSync(chromium.executablePath())) return options;
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const gpu = options.headless === false ? [] : ['--disable-gpu'];
  return executablePath ? { ...options, executablePath, args: [...FLAGS, ...gpu, ...(options.args ?? [])] } : options;
}

export async function launchChromium(options: LaunchOptions): Promise<Browser> {
  const { chromium } = await import('@playwright/test').catch((cause: unknown) => {
    throw new TaskError('adapter', 'the browser adapter needs Playwright: npm install -D @playwright/test', { cause });
  });
  try {
    return await chromium.launch(withChromium(chromium, options));
  } catch (cause) {
    const noDisplay = options.headless === false && process.platform === 'linux' && !process.env.DISPLAY;
    const hint = noDisplay
      ? 'a headed browser needs a display'
      : 'run "npx playwright install chromium", or set launch.executablePath';
    throw new TaskError('adapter', `cannot start Chromium (${messageOf(cause).split('\n')[0]}); ${hint}`, { cause });
  }
}
