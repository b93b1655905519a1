import type { Action, GameContext } from '@gametask/core/base';
import { TaskError, withDeadline } from '@gametask/core/base';
import type { Page } from '@playwright/test';
import { awaitUser } from '../user-code.ts';
import { type CallDriver, inputs, type Outcome } from './input.ts';
import { Keys, steeringOf } from './keys.ts';
import type { BrowserOptions } from './options.ts';

// After this, a long wait is timed like any other action, since the page may have frozen in it.
const PATIENCE_MS = 30_000;

type Options = Pick<BrowserOptions<unknown>, 'perform' | 'holdMs' | 'keys'> & { stepMs: number };

/** Carries out actions: the user's own kinds, and those that every page has. */
export class Performer {
  readonly keys: Keys;
  /** As the page last said. */
  hearsRelease = true;
  private readonly page: Page;
  private readonly call: CallDriver;
  private readonly options: Options;
  private readonly context: GameContext;

  constructor(page: Page, call: CallDriver, options: Options, context: GameContext) {
    this.page = page;
    this.call = call;
    this.options = options;
    this.context = context;
    this.keys = new Keys(page.keyboard);
  }

  async perform(action: Action): Promise<Outcome> {
    const { page, call, keys, hearsRelease, take, patiently } = this;
    const { perform = {}, holdMs, stepMs } = this.options;
    const own = Object.hasOwn(perform, action.kind) && perform[action.kind];
    const input = Object.hasOwn(inputs, action.kind) && inputs[action.kind];
    if (own || input) await keys.release(action);
    if (own) {
      const done = await this.withFrames(() => awaitUser(`browser: perform.${action.kind}`, () => own(page, action)));
      return done === false ? `"${action.kind}" was refused` : stepMs;
    }
    const steering = steeringOf(this.options.keys ?? []);
    if (input) return input({ page, call, keys, steering, take, patiently, hearsRelease, stepMs, holdMs }, action);
    const kinds = [...Object.keys(inputs), ...Object.keys(perform)].join(', ');
    throw new TaskError('no-such-action', `a page has no action "${action.kind}"; the kinds are ${kinds}`);
  }

  /** The user's `waitForTimeout` waits in the game's time, so that it gives the same frames on any machine. */
  private async withFrames(work: () => Promise<unknown>): Promise<unknown> {
    await this.call('followInput', 'user');
    this.page.waitForTimeout = (ms) => this.call('run', ms);
    try {
      return await work();
    } finally {
      Reflect.deleteProperty(this.page, 'waitForTimeout');
    }
  }

  private readonly take = async (): Promise<void> => {
    // A page that only the agent plays is never given back.
    if (!this.context.unwatched) await this.call('take');
  };

  private readonly patiently = async (wait: Promise<void>): Promise<void> => {
    await this.context.pause?.(async () => withDeadline(wait, PATIENCE_MS));
    await wait;
  };
}
