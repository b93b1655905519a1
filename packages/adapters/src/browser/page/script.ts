// Everything in this folder runs in the page, sent there as source text. So no function here may use an import or
// anything else from outside its own body, except types.
import { DRAWS } from '@gametask/core/base';
import { installClock } from './clock.ts';
import { type ControlOptions, pageControls } from './controls.ts';
import { type DragOptions, pageDrags } from './drags.ts';
import { deferDrawing } from './drawing.ts';
import { type Hooks, pageDriver } from './driver.ts';
import { phaserEngine } from './engines/phaser.ts';
import { pixiEngine } from './engines/pixi.ts';
import { threeEngine } from './engines/three.ts';
import { pageFrames, type Realm } from './frames.ts';
import { watchListeners } from './listeners.ts';
import { pageNames } from './names.ts';
import { pageNumbers } from './numbers.ts';
import { pagePaints } from './paints.ts';
import { pagePaths } from './paths.ts';
import { pagePoints } from './points.ts';
import { pageReader } from './reader.ts';
import { watchRendering } from './rendered.ts';
import { pageRunner } from './runner.ts';
import { pageSaves } from './saves.ts';
import { pageScene } from './scene.ts';
import { watchTraffic } from './traffic.ts';
import { pageWaits } from './waits.ts';
import { pageWalks } from './walks.ts';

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
  unwatched: boolean;
  skipDrawing: boolean;
  drag?: DragOptions;
}

const parts = {
  deferDrawing,
  installClock,
  pageDrags,
  pageFrames,
  pagePaints,
  pagePaths,
  pagePoints,
  pageRunner,
  pageSaves,
  pageScene,
  pageWaits,
  pageWalks,
  phaserEngine,
  pixiEngine,
  threeEngine,
  watchListeners,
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
  const ADOPT = Symbol.for('gametask.adopt');
  const pages = new RegExp(settings.pages);
  const requests = new RegExp(settings.requests);
  const isGame = window === top && pages.test(location.href) && location.pathname !== settings.blankPath;
  if (window === top && (!isGame || KEY in window)) return;

  // A service worker would serve an old build, and its requests would pass the guard.
  if (navigator.serviceWorker) navigator.serviceWorker.register = () => new Promise(() => {});
  // Only a frame on its parent's origin has a `frameElement`.
  const adopt = frameElement && Reflect.get(parent, ADOPT);
  if (adopt) {
    adopt(window);
    return;
  }

  // Time and chance go on across a reload, or the game would meet the same "random" ids again.
  const carried: { seed: number; date: number | null } =
    JSON.parse((isGame && sessionStorage.getItem(CARRIED)) || 'null') ?? settings;
  const random = { seed: carried.seed | 0 };
  const frames = make.pageFrames();
  frames.prepare((realm) => {
    realm.Math.random = () => {
      random.seed = (random.seed + 0x9e3779b9) | 0;
      let mixed = Math.imul(random.seed ^ (random.seed >>> 16), 0x21f0aaad);
      mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
      return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
    };
  });
  if (!isGame) return;
  sessionStorage.removeItem(CARRIED);

  const real = {
    setTimeout: window.setTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
  };
  const { keyed, paced } = settings;
  // It comes first, to hear each event before the other parts do.
  const listeners = make.watchListeners(frames);
  const traffic = make.watchTraffic(frames, settings.background, (url) => requests.test(url));
  const clock = carried.date === null ? undefined : make.installClock(frames, carried.date);
  const drawing =
    clock && settings.skipDrawing && !paced ? make.deferDrawing(frames, make.pagePaints(), clock.now) : undefined;
  addEventListener('pagehide', () =>
    sessionStorage.setItem(CARRIED, JSON.stringify({ ...random, date: clock?.date() ?? null })),
  );
  const names = make.pageNames();
  const points = make.pagePoints(names);
  const scene = make.pageScene(frames, points, [make.phaserEngine, make.pixiEngine, make.threeEngine], keyed);
  const senses = { frames, listeners, names, points, scene };
  const controls = make.pageControls(senses, settings, (url) => !url.startsWith('javascript:') && !pages.test(url));
  const drags = make.pageDrags(senses, settings.drag ?? (settings.controls === false ? false : undefined));
  const reader = make.pageReader({ ...senses, numbersIn: make.pageNumbers() }, numberTag);
  const rendering = make.watchRendering(senses, make.pageNumbers(), draws);
  const runner = make.pageRunner({ frames, clock, traffic, listeners, real, paced });

  async function readState(): Promise<string | undefined> {
    if (hooks.state) return reader.encode(await hooks.state(window, hooks.state.length > 1 ? scene.read() : undefined));
    const text = runner.owner('render_game_to_text')?.render_game_to_text?.();
    if (text === undefined) return reader.encode(reader.pageState());
    return typeof text === 'string' && /^\s*[{[]/.test(text) ? text : reader.encode(text);
  }

  const state = (): Promise<string | undefined> => readState().catch(() => undefined);
  const holds = (): boolean => (keyed && listeners.hearsRelease()) || frames.find('canvas').length > 0;
  const waits = make.pageWaits({ clock, runner, controls, drags, state, holds });
  const saves = make.pageSaves({ clock, runner, waits, hooks, random });
  const walks = make.pageWalks(scene, runner, make.pagePaths());
  const doers = { clock, drawing, traffic, controls, drags, reader, rendering, runner, waits, walks, saves, readState };
  Object.defineProperty(window, KEY, { value: make.pageDriver({ ...settings, ...senses, ...doers, hooks }) });

  function adoptFrame(realm: Realm): void {
    // A frame keeps its window when its first, blank document gives way to another.
    if (!(ADOPT in realm)) frames.adopt(realm);
    runner.watch(realm.document);
  }
  frames.prepare((realm) => Object.defineProperty(realm, ADOPT, { value: adoptFrame }));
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
    // Or a frame's bare call of a method that we wrap, such as `fetch`, would be made on the page's window.
    `(() => { 'use strict'; return ${objectOf(parts)}; })()`,
    JSON.stringify(NUMBER_TAG),
    JSON.stringify(DRAWS),
  ];
  // Loaders that keep function names, such as tsx, wrap inner functions in a call of `__name`.
  return `{ const __name = (named) => named; (${install})(${args.join(',\n')}); }\n//# sourceURL=gametask-driver`;
}
