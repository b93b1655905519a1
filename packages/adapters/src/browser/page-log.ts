import { nextTurn } from '@gametask/core/base';
import type { CDPSession, ConsoleMessage, Dialog, Page, Request, Response } from '@playwright/test';
import type { LogOptions } from '../process/log.ts';

const ERRORS_PER_STEP = 100;
const MAX_LENGTH = 4000;
const AWAITED = ['document', 'script', 'stylesheet'];

/** What a page reports between two looks at it. */
export class PageLog {
  /** Why the page cannot be used any more. */
  death: string | undefined;
  /** Documents and code on their way, which the page cannot see for itself. */
  readonly loading = new Set<Request | string>();
  private readonly errors = new Set<string>();
  private readonly dialogs: string[] = [];
  private readonly page: Page;
  private readonly logErrors: LogOptions['logErrors'];
  private readonly listeners = Object.entries({
    pageerror: (error: Error) => this.add(error.stack?.includes(error.message) ? error.stack : error.message),
    console: (message: ConsoleMessage) => this.isError(message) && this.add(message.text()),
    dialog: (dialog: Dialog) => this.answer(dialog),
    request: (request: Request) => AWAITED.includes(request.resourceType()) && this.loading.add(request),
    requestfinished: (request: Request) => this.loading.delete(request),
    requestfailed: (request: Request) => this.loading.delete(request),
    response: (response: Response) => response.status() >= 500 && this.addFailure(response),
    crash: () => {
      this.death = "the page's renderer crashed";
    },
  });

  constructor(page: Page, { logErrors }: LogOptions) {
    this.page = page;
    this.logErrors = logErrors;
    for (const [event, listener] of this.listeners) page.on(event as 'close', listener as never);
  }

  /** Playwright tells of an intercepted request too late for the step that made it. Chromium tells at once. */
  async follow(devtools: CDPSession): Promise<void> {
    const ended = ({ requestId }: { requestId: string }): unknown => this.loading.delete(requestId);
    devtools.on('Network.loadingFinished', ended).on('Network.loadingFailed', ended);
    devtools.on('Network.requestWillBeSent', ({ requestId, type = '', initiator, documentURL, request }) => {
      // The end of a frame's or a worker's load is reported to another session.
      const ours = type !== 'Document' && initiator.type !== 'other' && documentURL && request.url.startsWith('http');
      if (ours && AWAITED.includes(type.toLowerCase())) this.loading.add(requestId);
    });
    await devtools.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
  }

  stop(): void {
    for (const [event, listener] of this.listeners) this.page.off(event as 'close', listener as never);
  }

  get hasErrors(): boolean {
    return this.errors.size > 0;
  }

  takeErrors(): string[] {
    const errors = [...this.errors];
    this.errors.clear();
    return errors;
  }

  takeDialogs(): string[] {
    return this.dialogs.splice(0);
  }

  private isError(message: ConsoleMessage): boolean {
    if (this.logErrors !== undefined) return this.logErrors && message.text().search(this.logErrors) >= 0;
    // The browser's own messages, such as that of a missing favicon, have no arguments. React warns at this level.
    return message.type() === 'error' && message.args().length > 0 && !/^\W*warn/i.test(message.text());
  }

  private add(text: string): void {
    if (this.errors.size >= ERRORS_PER_STEP) return;
    // A port that changes between runs would make one error look like many.
    const lines = text
      .slice(0, MAX_LENGTH)
      .replace(/https?:\/\/(?:127\.0\.0\.1|localhost):\d+/g, '')
      .split('\n');
    this.errors.add(lines.filter((line) => !/^\s+at .*(?:gametask-driver|<anonymous>:\d)/.test(line)).join('\n'));
  }

  private addFailure(response: Response): void {
    const { pathname } = new URL(response.url());
    if (this.logErrors !== false) this.add(`${response.request().method()} ${pathname} answered ${response.status()}`);
  }

  /** The agent chose the control that asks "are you sure?", so it says yes. A test's own handler goes first. */
  private answer(dialog: Dialog): void {
    if (dialog.message() && this.dialogs.length < ERRORS_PER_STEP) this.dialogs.push(dialog.message());
    void nextTurn().then(() => dialog.accept(dialog.defaultValue()).catch(() => {}));
  }
}
