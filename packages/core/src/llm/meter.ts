import { BudgetSpent } from '../contract/budget.ts';
import type { ModelSettings } from '../contract/settings/model.ts';
import type { Completion } from './completion.ts';
import { type Amount, Ledger } from './ledger.ts';

export interface ModelUsage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
}

export interface MeterOptions {
  /** The task's caps, read before each call. Another object is another task, whose count starts afresh. */
  caps?: () => { modelCalls: number; tokens: number };
  /** Where calls and tokens are counted. */
  usage?: ModelUsage;
  /** Where the suite's count is kept. The default is `.gametask`. */
  outputDir?: string;
}

/** Room that is held for one request until it is known what that took. */
export interface Hold {
  input: number;
  output: number;
}

const LEAST_OUTPUT = 64;
const UNCAPPED = { modelCalls: Number.POSITIVE_INFINITY, tokens: Number.POSITIVE_INFINITY };

/** Counts every request, and lets none out that could take a task or the suite past its caps. */
export class Meter {
  readonly usage: ModelUsage;
  cachedTokens = 0;
  /** Held for requests that are in flight, or that timed out and may have been billed all the same. */
  private heldTokens = 0;
  private task: { caps: object; calls: number; tokens: number } | undefined;
  private readonly settings: ModelSettings;
  private readonly caps: NonNullable<MeterOptions['caps']>;
  private readonly ledger: Ledger | undefined;

  constructor(settings: ModelSettings, { caps, usage, outputDir = '.gametask' }: MeterOptions) {
    this.settings = settings;
    this.caps = caps ?? (() => UNCAPPED);
    this.usage = usage ?? { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
    this.ledger = settings.suite && new Ledger(outputDir);
  }

  get callsLeft(): number {
    return this.caps().modelCalls - this.spent().calls;
  }

  get tokensLeft(): number {
    return this.caps().tokens - this.spent().tokens;
  }

  get cost(): number | undefined {
    if (!this.settings.prices) return undefined;
    const { input, output, cachedInput = input } = this.settings.prices;
    const { inputTokens, outputTokens } = this.usage;
    return ((inputTokens - this.cachedTokens) * input + this.cachedTokens * cachedInput + outputTokens * output) / 1e6;
  }

  /** Counts a call and holds its tokens, with less output than wanted if need be. Throws `BudgetSpent` otherwise. */
  hold(input: number, wantedOutput: number): Hold {
    const caps = this.caps();
    if (this.callsLeft < 1) throw outOfCalls(caps.modelCalls, 'budget.modelCalls');
    if (this.tokensLeft < input + LEAST_OUTPUT) throw outOfTokens(caps.tokens, 'budget.tokens');
    const output = this.holdInSuite(input, Math.min(wantedOutput, this.tokensLeft - input));
    this.usage.modelCalls++;
    this.heldTokens += input + output;
    return { input, output };
  }

  /** Replaces a hold with what was used, which is nothing for a refused request. */
  settle(hold: Hold, { input, output, cached }: Completion['usage'] & {} = { input: 0, output: 0, cached: 0 }): void {
    this.heldTokens -= hold.input + hold.output;
    this.usage.inputTokens += input;
    this.usage.outputTokens += output;
    this.cachedTokens += Math.min(cached, input);
    this.ledger?.add({ calls: 0, tokens: input + output - hold.input - hold.output });
  }

  private spent(): Amount {
    const caps = this.caps();
    const calls = this.usage.modelCalls;
    const tokens = this.usage.inputTokens + this.usage.outputTokens + this.heldTokens;
    if (this.task?.caps !== caps) this.task = { caps, calls, tokens };
    return { calls: calls - this.task.calls, tokens: tokens - this.task.tokens };
  }

  private holdInSuite(input: number, output: number): number {
    if (!this.ledger) return output;
    const { calls = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.settings.suite ?? {};
    const total = this.ledger.add({ calls: 1, tokens: input + output });
    const excess = Math.max(0, total.tokens - tokens);
    if (total.calls > calls || output - excess < LEAST_OUTPUT) {
      this.ledger.add({ calls: -1, tokens: -input - output });
      throw total.calls > calls ? outOfCalls(calls, 'model.suite.calls') : outOfTokens(tokens, 'model.suite.tokens');
    }
    if (excess > 0) this.ledger.add({ calls: 0, tokens: -excess });
    return output - excess;
  }
}

function outOfCalls(cap: number, setting: string): BudgetSpent {
  return new BudgetSpent({ reason: 'modelCalls', message: `spent all ${cap} model calls (${setting})` });
}

function outOfTokens(cap: number, setting: string): BudgetSpent {
  return new BudgetSpent({ reason: 'tokens', message: `another call would pass ${cap} tokens (${setting})` });
}
