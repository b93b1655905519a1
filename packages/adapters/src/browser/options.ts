import type { Action, Awaitable, GameContext, ResetOptions } from '@gametask/core/base';
import { parseOrExplain, section, TaskError, userFunction } from '@gametask/core/base';
import type { Page } from '@playwright/test';
import * as z from 'zod';
import type { LogOptions } from '../process/log.ts';
import type { Scene } from './page/scene.ts';

// biome-ignore lint/suspicious/noExplicitAny: a game's globals have no types here
export type GameWindow = Window & Record<string, any>;

export interface BrowserOptions<State> extends LogOptions {
  /** Absolute, or relative to `folder` or to Playwright's `baseURL`. By default, where the test left the page. */
  url?: string | ((options: ResetOptions, context: GameContext) => Awaitable<string>);
  /** Served on the loopback address for as long as the game is played. */
  folder?: string | URL;
  /** Runs in the page, so it sees the game's globals and nothing of the file that it is written in. */
  state?: (window: GameWindow, scene: Scene | undefined) => Awaitable<State | undefined>;
  /** Runs in the page: the game has loaded. By default, as soon as there is a state. */
  ready?: (window: GameWindow) => unknown;
  /** Runs in the page: the last action has had all its effects. The game runs on until it has. */
  settled?: (window: GameWindow) => unknown;
  /** Runs in the page: the whole game as JSON, or null if it cannot be saved now. A return then needs no page load. */
  save?: (window: GameWindow) => unknown;
  /** Runs in the page: puts back what `save` returned. */
  // biome-ignore lint/suspicious/noExplicitAny: it is whatever `save` returned
  load?: (window: GameWindow, saved: any) => unknown;
  /** Whether probes reload the page, or what to do after a reload to play on. By default they do, unless there is a `prepare`. */
  reload?: boolean | ((page: Page) => unknown);
  over?: (state: State) => boolean;
  /** Runs after each reset's load, with the task's `setup`. */
  prepare?: (page: Page, options: ResetOptions) => unknown;
  /** The keys to offer, by Playwright's names: `ArrowLeft`, `Space`, `w`. */
  keys?: string[];
  /** A selector for further things to click, or false to offer none of the page's controls. */
  controls?: string | false;
  /** Selectors for what can be dragged and where to, in place of those that are found, or false to offer no drags. */
  drag?: false | { from?: string; to?: string };
  /** What to try in text fields. */
  texts?: string[];
  /** Offers a click in each cell of a grid over the canvas. By default 4 by 4, where there is nothing else to do. */
  grid?: [columns: number, rows: number];
  /** Kinds of action of your own, for the definition's templates to offer. Return false to refuse one. */
  perform?: Record<string, (page: Page, action: Action) => unknown>;
  /** How far the game runs for each action. */
  stepMs?: number;
  /** How long a key stays down. By default until the game has noticed, or 256 ms if it goes on answering or never does. */
  holdMs?: number;
  /** False draws every frame of a WebGL game, as for a video. By default only those that are looked at are drawn. */
  skipDrawing?: boolean;
  /** The date at which the game's clock starts, or `'real'` to leave it the wall clock. */
  clock?: 'real' | Date;
  /** Further origins that the page may load from and go to. */
  allow?: string[];
  /** Storage keys, cookies and databases that a reset drops even if they were there before the game was started. */
  forget?: string[];
  /** For a browser that the adapter launches itself. */
  launch?: { executablePath?: string; headless?: boolean; args?: string[] };
}

const origin = z.url({ protocol: /^(?:http|ws)s?$/, error: 'expected an origin, such as "https://cdn.example.com"' });

const selector = z.string().min(1);

const schema = section({
  url: z.union([z.string(), userFunction], 'expected a string or a function').optional(),
  folder: z.union([z.string(), z.instanceof(URL)], 'expected a path').optional(),
  ...Object.fromEntries(
    ['state', 'ready', 'settled', 'over', 'prepare', 'save', 'load'].map((name) => [name, userFunction.optional()]),
  ),
  keys: z.array(z.string().min(1)).optional(),
  controls: z.union([selector, z.literal(false)], 'expected a CSS selector or false').optional(),
  drag: z
    .union(
      [z.literal(false), section({ from: selector.optional(), to: selector.optional() })],
      'expected { from, to } or false',
    )
    .optional(),
  reload: z.union([z.boolean(), userFunction], 'expected a boolean or a function').optional(),
  skipDrawing: z.boolean().optional(),
  texts: z.array(z.string()).optional(),
  grid: z.tuple([z.int().min(1).max(100), z.int().min(1).max(100)]).optional(),
  perform: z.record(z.string(), userFunction).optional(),
  stepMs: z.number().min(0).max(3_600_000).optional(),
  holdMs: z.number().min(0).max(60_000).optional(),
  clock: z.union([z.literal('real'), z.date()], 'expected "real" or a Date').optional(),
  allow: z.array(origin).optional(),
  forget: z.array(z.string()).optional(),
  logErrors: z.union([z.instanceof(RegExp), z.literal(false)], 'expected a RegExp or false').optional(),
  launch: section({
    executablePath: z.string().optional(),
    headless: z.boolean().optional(),
    args: z.array(z.string()).optional(),
  }).optional(),
});

export function checkOptions<State>(options: BrowserOptions<State>, { fixtures }: GameContext): void {
  parseOrExplain(schema, options, 'browser');
  if (!options.save !== !options.load)
    throw new TaskError('settings', 'browser: give both "save" and "load", or neither');
  if (options.url === undefined && options.folder === undefined && !fixtures.page) {
    throw new TaskError('settings', 'browser: give the game\'s "url", or a "folder" to serve');
  }
}
