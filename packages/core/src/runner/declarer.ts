import type { Json } from '../contract/game.ts';
import { type Site, siteOf } from './failure.ts';
import type { GameBaselineOptions, GameSweepOptions, GameTest, HuntOptions, TaskOptions } from './game-test.ts';
import { partTitles, titleFor } from './titles.ts';

const FLAGS = ['skip', 'only', 'concurrent', 'fails'] as const;

export type Flags = Partial<Record<(typeof FLAGS)[number], boolean>>;

type Kind = GameTest<unknown>['kind'];

type OptionsOf<K extends Kind, State> = {
  task: TaskOptions<State>;
  hunt: HuntOptions<State>;
  baseline: GameBaselineOptions<State>;
  sweep: GameSweepOptions<State>;
}[K] & {
  /** How often the runner tries again after a failure. */
  retry?: number;
};

export type Options = OptionsOf<Kind, unknown>;

// biome-ignore lint/suspicious/noExplicitAny: in what a function returns, TypeScript cannot type `done` by `game`
type Uninferred = any;

export interface Declare<K extends Kind> extends Record<keyof Flags, Declare<K>> {
  <State>(title: string, options: OptionsOf<K, State>): void;
  /** One test for each row. The title takes `$name`, `%s` and `%#`. */
  each<Row>(
    rows: readonly Row[],
  ): <State = Uninferred>(
    title: string,
    options: OptionsOf<K, State> | ((row: Row, index: number) => OptionsOf<K, State>),
  ) => void;
  skipIf(condition: unknown): Declare<K>;
  runIf(condition: unknown): Declare<K>;
}

/** As the others, but `expect` also knows the names of the measures. */
export interface DeclareSweep extends Pick<Declare<'sweep'>, 'each'>, Record<keyof Flags, DeclareSweep> {
  <State, Measure extends string = never>(
    title: string,
    options: GameSweepOptions<State, Measure> & { retry?: number },
  ): void;
  skipIf(condition: unknown): DeclareSweep;
  runIf(condition: unknown): DeclareSweep;
}

/** The tests that a declaration makes: one, or one for each part of a sweep. */
export function testsFor(
  kind: Kind,
  title: string,
  options: object,
): { name: string; part?: GameTest<unknown>['part'] }[] {
  const names = (kind === 'sweep' || kind === 'baseline') && 'parts' in options ? partTitles(title, options.parts) : [];
  if (names.length === 0) return [{ name: title }];
  return names.map((name, index) => ({ name, part: { index: index + 1, count: names.length } }));
}

/** Always called straight from the function that the user's spec called, which is how a runner finds the user's line. */
export type Register = (kind: Kind, flags: Flags, title: string, options: Options, site: Site) => void;

const declared: Options[] = [];

/** The setups that this process's tests of a game have been declared with, which a route's file does not hold. */
export function setupsOf(game: { name: string } | undefined): Json[] {
  return declared.flatMap((options) => (options.game?.name === game?.name ? [options.setup ?? null] : []));
}

function noted(options: Options): Options {
  if (options?.setup !== undefined) declared.push(options);
  return options;
}

/** Makes `gameTask` or another declarer, with its modifiers, for a runner. */
export function declarer<K extends Kind>(kind: K, register: Register, flags: Flags = {}): Declare<K> {
  const declare = (title: string, options: Options): void =>
    register(kind, flags, title, noted(options), siteOf(declare));
  const each = (rows: readonly unknown[]): unknown =>
    function declareEach(title: string, options: Options | ((row: unknown, index: number) => Options)): void {
      const site = siteOf(declareEach);
      for (const [index, row] of rows.entries()) {
        const given = typeof options === 'function' ? options(row, index) : options;
        register(kind, flags, titleFor(title, row, index), noted(given), site);
      }
    };
  const skipIf = (condition: unknown): Declare<K> =>
    declarer(kind, register, condition ? { ...flags, skip: true } : flags);
  for (const flag of FLAGS) {
    Object.defineProperty(declare, flag, { get: () => declarer(kind, register, { ...flags, [flag]: true }) });
  }
  return Object.assign(declare, { each, skipIf, runIf: (condition: unknown) => skipIf(!condition) }) as Declare<K>;
}
