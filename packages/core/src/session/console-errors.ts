import { AsyncLocalStorage } from 'node:async_hooks';
import { format, stripVTControlCharacters } from 'node:util';
import type { Awaitable, Game, Observation } from '../contract/game.ts';
import { isTaskError } from '../lib/errors.ts';
import { isRecord } from '../lib/paths.ts';

const MOST_ERRORS = 100;
const LONGEST_ERROR = 100_000;
/** Node, React and some loggers send their warnings and notes through `console.error` too. */
const LOWER_LEVEL =
  /^(?:\(node:\d+\) |(?:[\W\d]|(?<=\d)[TZ])*(?:[Ww]arn(?:ing)?\b|WARN|(?:INFO|DEBUG|TRACE)\b|(?:[Ii]nfo|[Dd]ebug|[Tt]race)[\]:]))/;

const caller = new AsyncLocalStorage<ConsoleErrors | undefined>();
const listening = new Set<ConsoleErrors>();
let tapped: { tap: Console['error']; original: Console['error'] } | undefined;

/** The error that a call of `console.error` reports, if it reports one. */
export function consoleError(args: unknown[]): string | undefined {
  const text = stripVTControlCharacters(format(...args).slice(0, LONGEST_ERROR)).trim();
  return text === '' || LOWER_LEVEL.test(text) ? undefined : text;
}

/** Done before each call, since a test may replace `console.error` at any time. */
function tapConsole(): void {
  const original = console.error;
  if (original === tapped?.tap) return;
  // A proxy, so that a test's spy is still a spy.
  const tap = new Proxy(original, {
    apply(target, self, args) {
      caller.getStore()?.hear(args);
      return caller.run(undefined, () => Reflect.apply(target, self, args));
    },
  });
  tapped = { tap, original };
  console.error = tap;
}

/** What one game in this thread gives to `console.error`, in a call of ours or in a timer or promise that one began. */
export class ConsoleErrors {
  private readonly heard = new Set<string>();

  constructor() {
    listening.add(this);
  }

  during<T>(call: () => T): T {
    if (!listening.has(this)) return call();
    tapConsole();
    return caller.run(this, call);
  }

  hear(args: unknown[]): void {
    const error = this.heard.size < MOST_ERRORS ? consoleError(args) : undefined;
    if (error) this.heard.add(error);
  }

  /** The same game, with what it logs among the errors of its observations. */
  around<State>(game: Game<State>): Game<State> {
    const observing =
      <Args extends unknown[]>(method: (...args: Args) => Awaitable<Observation<State>>) =>
      (...args: Args): Awaitable<Observation<State>> => {
        const before = this.heard.size;
        const answered = (seen: Observation<State>): Observation<State> => {
          if (seen?.rejected) this.excuse(before);
          return this.addedTo(seen);
        };
        const threw = (error: unknown): never => {
          if (isTaskError(error, 'no-such-action')) this.excuse(before);
          throw error;
        };
        try {
          const seen = this.during(() => method.apply(game, args));
          // A game that answers at once must not be made to wait for a promise.
          return 'then' in Object(seen)
            ? Promise.resolve(seen).then(answered, threw)
            : answered(seen as Observation<State>);
        } catch (error) {
          return threw(error);
        }
      };
    const { observe, load, reload, save } = game;
    return {
      reset: observing((options) => game.reset(options)),
      act: observing((action) => game.act(action)),
      observe: observe && observing(observe),
      load: load && observing(load),
      reload: reload && observing(reload),
      save: save && (() => this.during(() => save.call(game))),
      screenshot: game.screenshot?.bind(game),
      explainHang: game.explainHang?.bind(game),
      close: game.close?.bind(game),
      get resetCost() {
        return game.resetCost;
      },
      lateErrors: async () => [...((await game.lateErrors?.()) ?? []), ...this.take()],
    };
  }

  /** Takes all after the first `kept` for the wording of a refusal, but for exceptions. */
  excuse(kept: number): void {
    for (const error of [...this.heard].slice(kept)) if (!/^\s+at /m.test(error)) this.heard.delete(error);
  }

  /** For a framework that words its refusals through `console.error`. `call` returns the refusal, if there is one. */
  static excusing<T>(call: () => T): T {
    const errors = caller.getStore();
    const before = errors?.heard.size ?? 0;
    const refusal = call();
    if (refusal) errors?.excuse(before);
    return refusal;
  }

  get pending(): boolean {
    return this.heard.size > 0;
  }

  stop(): void {
    listening.delete(this);
    if (listening.size > 0) return;
    if (console.error === tapped?.tap) console.error = tapped.original;
    tapped = undefined;
    // Tracking slows every promise of the process.
    caller.disable();
  }

  private addedTo<State>(seen: Observation<State>): Observation<State> {
    // A malformed observation is named later, as it came.
    if (!this.pending || !isRecord(seen) || !Array.isArray(seen.errors ?? [])) return seen;
    const told = (seen.errors ?? []) as string[];
    return { ...seen, errors: [...new Set([...told, ...this.take()])] };
  }

  private take(): string[] {
    const errors = [...this.heard];
    this.heard.clear();
    return errors;
  }
}
