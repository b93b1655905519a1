// Everything in this folder runs in the page, sent there as source text. So no function here may use an import or
// anything else from outside its own body, except types.
import { DRAWS } from '@gametask/core/base';
import { installClock } from './clock.ts';
import { type ControlOptions, pageControls } from './controls.ts';
import { type Hooks, pageDriver } from './driver.ts';
import { pageNames } from './names.ts';
import { pageNumbers } from './numbers.ts';
import { pageReader } from './reader.ts';
import { watchRendering } from './rendered.ts';
import { watchTraffic } from './traffic.ts';

export const NUMBER_TAG = 'gametask:number:';
export const DRIVER = 'window[Symbol.for("gametask")]';

export interface PageSettings extends ControlOptions {
  seed: number;
  /** The date at which the virtual clock starts, or null for the wall clock. */
  date: number | null;
  /** The sources of patterns for the addresses that the page may go to, and may talk to. */
  pages: string;
  requests: string;
  blankPath: string;
  background: string[];
  paced: boolean;
}

const parts = {
  installClock,
  pageControls,
  pageDriver,
  pageNames,
  pageNumbers,
  pageReader,
  watchRendering,
  watchTraffic,
};

function install(settings: PageSettings, hooks: Hooks, make: typeof parts, numberTag: string, draws: string): void {
  const KEY = Symbol.for('gametask');
  const CARRIED = 'gametask:carried';
  const pages = new RegExp(settings.pages);
  const requests = new RegExp(settings.requests);
  const isGame = window === top && pages.test(location.href) && location.pathname !== settings.blankPath;
  if (KEY in window || (window === top && !isGame)) return;

  // Time and chance go on across a reload, or the game would meet the same "random" ids again.
  const carried: { seed: number; date: number | null } =
    JSON.parse((isGame && sessionStorage.getItem(CARRIED)) || 'null') ?? settings;
  let seed = carried.seed | 0;
  Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  // A service worker would serve an old build, and its requests would pass the guard.
  if (navigator.serviceWorker) navigator.serviceWorker.register = () => new Promise(() => {});
  if (!isGame) return;
  sessionStorage.removeItem(CARRIED);

  const real = {
    setTimeout: window.setTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
  };
  const traffic = make.watchTraffic(settings.background, (url) => requests.test(url));
  const clock = carried.date === null ? undefined : make.installClock(carried.date);
  addEventListener('pagehide', () =>
    sessionStorage.setItem(CARRIED, JSON.stringify({ seed, date: clock?.date() ?? null })),
  );
  const names = make.pageNames();
  const controls = make.pageControls(names, settings, (url) => !url.startsWith('javascript:') && !pages.test(url));
  const reader = make.pageReader(names, make.pageNumbers(), numberTag);
  const rendering = make.watchRendering(make.pageNumbers(), draws);
  Object.defineProperty(window, KEY, {
    value: make.pageDriver({ ...settings, clock, traffic, controls, reader, rendering, hooks, real }),
  });
}

/** A method such as `state() {}` prints as no expression. */
function sourceOf(code: (...args: never[]) => unknown): string {
  const source = String(code);
  return /^(?:async\s+)?(?!function\b|async\b)[\w$]+\s*\(/.test(source) ? `Object.values({ ${source} })[0]` : source;
}

const objectOf = (functions: object): string =>
  `{ ${Object.entries(functions)
    .filter(([, code]) => code)
    .map(([name, code]) => `${name}: ${sourceOf(code)}`)
    .join(',\n')} }`;

/** The user's hooks are arguments, so that no name of ours shadows a global of the game's. */
export function pageScript(settings: PageSettings, hooks: Hooks): string {
  const args = [
    JSON.stringify(settings),
    objectOf(hooks),
    objectOf(parts),
    JSON.stringify(NUMBER_TAG),
    JSON.stringify(DRAWS),
  ];
  // Loaders that keep function names, such as tsx, wrap inner functions in a call of `__name`.
  return `{ const __name = (named) => named; (${install})(${args.join(',\n')}); }\n//# sourceURL=gametask-driver`;
}
