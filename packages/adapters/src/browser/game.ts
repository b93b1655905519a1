import type { Action, Game, GameContext, Json, Observation, ResetOptions } from '@gametask/core/base';
import { askUser, asStartCrash, isTaskError, messageOf, TaskError, TIMED_OUT, withDeadline } from '@gametask/core/base';
import { gameCrash } from '../crash.ts';
import { awaitUser } from '../user-code.ts';
import type { FreezeWatch } from './freeze.ts';
import { Guard, type Refusal } from './guard.ts';
import { keyOffers, walkOffers } from './keys.ts';
import { MissingFiles } from './missing-files.ts';
import { addressOf, open } from './navigation.ts';
import type { BrowserOptions } from './options.ts';
import type { Hooks, Sight } from './page/driver.ts';
import { NUMBER_TAG } from './page/script.ts';
import { PageLog } from './page-log.ts';
import { Performer } from './performer.ts';
import { loadInPage, saveInPage, throwIfFailed } from './saving.ts';
import type { Seat } from './seat.ts';
import { BLANK_PATH, restoreStorage } from './storage.ts';
import { explained, NoGameError, Tab } from './tab.ts';

const STEP_MS = 500;
// Fixed, so that one commit gives one verdict on any day. In the past, so that a login's token has not expired.
const START_DATE = Date.UTC(2025, 2, 3, 12);
/** About how many actions take as long as a page's load. An engine also decodes its assets and compiles its shaders. */
const RESET_COST = { page: 10, scene: 40 };
const ANSWER_MS = 300;
const FAILED_REQUEST = /Failed to fetch|Network ?Error|Load failed|xhr poll error|websocket error/i;

export interface Surroundings {
  seat: Seat;
  freeze: FreezeWatch | undefined;
  context: GameContext;
  /** What a relative `url` starts from. */
  base: string | undefined;
  headed: boolean;
}

/** A game in a page. */
export class BrowserGame<State> implements Game<State> {
  readonly save: Game<State>['save'];
  readonly load: Game<State>['load'];
  readonly reload: Game<State>['reload'];
  resetCost = RESET_COST.page;
  private readonly performer: Performer;
  private readonly options: BrowserOptions<State>;
  private readonly around: Surroundings;
  private readonly log: PageLog;
  private readonly files: MissingFiles;
  private readonly tab: Tab;
  private readonly stepMs: number;
  private guard: Guard | undefined;
  private origin: string | undefined;
  /** The last reset. */
  private home: { url: URL; reset: ResetOptions } | undefined;
  /** A reload has once left the page with no state. */
  private staysShut = false;
  /** Why the page now holds no game, from which only a reset leads back. */
  private stranded: string | undefined;
  private background: string[] = [];
  private last: { json?: string; state: State } = { state: null as State };

  constructor(options: BrowserOptions<State>, around: Surroundings) {
    this.options = options;
    this.around = around;
    this.stepMs = options.stepMs ?? STEP_MS;
    this.log = new PageLog(around.seat.page, options);
    this.files = new MissingFiles(around.seat.page);
    this.tab = new Tab(around.seat.page, this.log, this.stepMs);
    this.performer = new Performer(
      around.seat.page,
      this.tab.call,
      { ...options, stepMs: this.stepMs },
      around.context,
    );
    if (options.save) [this.save, this.load] = [() => this.takeSave(), (saved) => this.loadSave(saved)];
    // What `prepare` does, such as to start a new game, may be wrong for a game that goes on.
    if (options.reload ?? !options.prepare) this.reload = () => this.unlessStranded(() => this.reopen());
  }

  reset(reset: ResetOptions): Promise<Observation<State>> {
    return this.tab.drive(async () => {
      const { seat } = this.around;
      const { prepare, forget = [] } = this.options;
      const url = await addressOf(this.options, this.around, reset);
      const isFirst = !this.home;
      [this.home, this.stranded] = [{ url, reset }, undefined];
      await this.performer.keys.release();
      await this.install(url.origin, reset.seed);
      await restoreStorage(seat, url.origin, forget, async () => !isFirst && this.tab.retire()).catch(
        (cause: unknown) => {
          throw new TaskError('adapter', `browser: cannot clear the storage of ${url.origin}: ${messageOf(cause)}`);
        },
      );
      // Whatever the last game said as it unloaded is not about this one.
      this.log.takeErrors();
      this.files.reset();
      this.guard?.takeRefusals();
      await open(seat.page, url, this.guard);
      if (prepare) {
        await this.runOnPage('prepare', () => prepare(seat.page, reset)).catch((error: unknown) => {
          // The title screen that `prepare` looks for is missing if the page threw.
          const [thrown] = this.errors(this.guard?.takeRefusals() ?? []);
          throw thrown ? loadCrash(thrown + this.files.evidence()) : error;
        });
      }
      this.last = { state: null as State };
      const sight = await this.tab.look(prepare ? this.stepMs : 0).catch((error: unknown) => {
        // A loader may wait for ever for a file that is not there.
        if (isTaskError(error, 'adapter')) error.message += this.files.evidence();
        throw error;
      });
      if (sight.hasScene) this.resetCost = RESET_COST.scene;
      return this.observation(sight, 'first');
    });
  }

  act(action: Action): Promise<Observation<State>> {
    const { tab } = this;
    return this.unlessStranded(async () => {
      tab.pause = this.around.context.pause;
      try {
        const outcome = await this.performer.perform(action);
        if (typeof outcome === 'number') return this.observation(await tab.look(outcome));
        return { ...this.observation(await tab.look(0)), rejected: true, text: outcome };
      } catch (error) {
        // A link to a manual is no fault, but a script that reloads expects its game back.
        if (!(error instanceof NoGameError) || action.kind === 'reload') throw error;
        const url = this.around.seat.page.url();
        return this.strand(`the page left the game for ${url.startsWith('about:') ? url : tab.path}`);
      } finally {
        tab.pause = undefined;
      }
    });
  }

  observe(): Promise<Observation<State>> {
    return this.unlessStranded(async () => this.observation(await this.tab.look(0)));
  }

  lateErrors(): string[] {
    return this.errors(this.guard?.takeRefusals() ?? []);
  }

  async screenshot(): Promise<Uint8Array> {
    await this.tab.draw();
    return this.around.seat.page.screenshot({ scale: 'css', caret: 'initial' });
  }

  async explainHang(): Promise<string | undefined> {
    const pending = await withDeadline(this.tab.call('pending'), ANSWER_MS);
    if (pending === TIMED_OUT) return this.around.freeze?.stack();
    if (pending.length > 0) return `the page is waiting for ${pending.join(', ')}`;
    return this.options.settled && 'the page responds, but "settled" has not held';
  }

  async close(): Promise<void> {
    const { seat, freeze } = this.around;
    this.log.stop();
    this.files.stop();
    try {
      // Only the runner's own page outlives the connection.
      if (!seat.borrowed || this.log.death || seat.page.isClosed()) return;
      if (this.tab.busy) {
        await freeze?.thaw();
        await withDeadline(seat.page.goto('about:blank'), 2000);
      }
      await this.performer.keys.release();
      await Promise.all([this.tab.uninstall(), this.guard?.stop()]);
      await freeze?.devtools.detach();
    } finally {
      await seat.leave();
    }
  }

  private async install(origin: string, seed: number): Promise<void> {
    const { allow = [], clock, controls, grid, keys = [], texts = ['test'], drag, skipDrawing = true } = this.options;
    const { state, ready, settled, save, load } = this.options;
    const { seat, freeze, headed, context } = this.around;
    if (!this.guard || origin !== this.origin) {
      await (this.guard?.stop() ?? (freeze && this.log.follow(freeze.devtools)));
      this.guard = new Guard(seat.page, [origin, ...allow], freeze?.devtools);
      this.origin = origin;
      await this.guard.start();
    }
    await this.tab.install(
      {
        seed,
        date: clock === 'real' ? null : (clock?.getTime() ?? START_DATE),
        pages: this.guard.pages.source,
        requests: this.guard.requests.source,
        blankPath: BLANK_PATH,
        background: this.background,
        paced: headed,
        keyed: keys.length > 0,
        hooked: !!state,
        unwatched: !!context.unwatched,
        skipDrawing,
        drag,
        controls,
        grid,
        texts,
      },
      { state, ready, settled, save, load } as Hooks,
    );
  }

  private async reopen(): Promise<Observation<State>> {
    const { seat } = this.around;
    const { reload } = this.options;
    const { tab, home } = this;
    await this.performer.keys.release();
    const refused = async (text: string) => ({ ...this.observation(await tab.look(0)), rejected: true, text });
    if (!home || this.staysShut) return refused('the game does not start by itself after a reload');
    if (reload === undefined && !(await tab.call('hasStored'))) return refused('the page has stored nothing');
    // The game may have moved to an address that only its own router knows.
    await seat.page.goto(home.url.origin + BLANK_PATH);
    await open(seat.page, home.url, this.guard);
    tab.doubtful = reload === undefined;
    try {
      if (typeof reload === 'function') await this.runOnPage('reload', () => reload(seat.page));
      return this.observation(await tab.look(typeof reload === 'function' ? this.stepMs : 0));
    } catch (error) {
      // A "Continue" screen with no state is no fault of the game's, and nobody asked for this reload.
      if (reload !== undefined || !isTaskError(error)) throw error;
      this.staysShut = true;
      return this.strand(error.message);
    } finally {
      tab.doubtful = false;
    }
  }

  /** Ends this line of play, with the last state that the game had. */
  private strand(text: string): Observation<State> {
    this.stranded = text;
    return { state: this.last.state, rejected: true, over: true, text, errors: this.lateErrors() };
  }

  private async unlessStranded(work: () => Promise<Observation<State>>): Promise<Observation<State>> {
    return this.stranded ? this.strand(this.stranded) : this.step(work);
  }

  /** Lets the user's code at a page that has just loaded, with the clock running. */
  private async runOnPage(name: string, work: () => unknown): Promise<void> {
    await this.tab.look(0);
    await this.tab.call('release');
    await awaitUser(`browser: ${name}`, work);
  }

  private async loadSave(saved: Json): Promise<Observation<State>> {
    if (this.stranded && this.home) await this.reset(this.home.reset);
    throwIfFailed('load', await this.step(() => loadInPage(this.tab.call, this.performer.keys, saved)));
    return this.observe();
  }

  private async takeSave(): Promise<Json> {
    if (this.stranded) return null;
    const saved = await this.step(() => saveInPage(this.tab.call, this.performer.keys));
    throwIfFailed('save', saved);
    return saved;
  }

  /** Only a dead renderer is the game's crash. Whatever else Playwright throws is the adapter's failure. */
  private async step<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.tab.drive(work);
    } catch (cause) {
      if (this.log.death || /(?:Target|Page) crashed/.test(messageOf(cause)))
        throw gameCrash("the page's renderer crashed");
      if (isTaskError(cause)) throw cause;
      throw new TaskError('adapter', `browser: ${messageOf(cause).split('\n')[0]}`, { cause });
    }
  }

  private errors(refusals: Refusal[]): string[] {
    // A request that we refused is not the game's failure.
    const errors = this.log.takeErrors().filter((error) => refusals.length === 0 || !FAILED_REQUEST.test(error));
    const missing = [...(this.guard?.missingScripts ?? [])];
    const undefinedName = errors.find((error) => /is not defined|Can't find variable|dynamically imported/.test(error));
    if (missing.length === 0 || !undefinedName) return errors;
    const why = `the page threw "${undefinedName.split('\n')[0]}" after its scripts from ${missing.join(', ')} were blocked`;
    throw new TaskError('settings', `browser: ${why}; list that origin in "allow"`);
  }

  private observation(sight: Sight, turn?: 'first'): Observation<State> {
    const { keys = [], over, perform, holdMs } = this.options;
    const refusals = this.guard?.takeRefusals() ?? [];
    const errors = this.errors(refusals);
    // A game that has just thrown may have no state, and that error is then the news.
    if (sight.failure && errors.length === 0)
      throw new TaskError('predicate', `browser: state ${explained(sight.failure)}`);
    const [thrown] = errors;
    if (turn === 'first' && thrown && (sight.failure || sight.state === 'null'))
      throw loadCrash(thrown + this.files.evidence());
    const changed = sight.state !== this.last.json;
    if (sight.state !== undefined && changed) this.last = { json: sight.state, state: decode(sight.state) };
    this.background = sight.background;
    const { state } = this.last;
    const { checked, ...shown } = sight.rendered;
    const left = refusals.find(({ type }) => type === 'page');
    this.performer.hearsRelease = sight.hearsRelease;
    const moves =
      holdMs === undefined
        ? [...keyOffers(keys, sight.realTime), ...walkOffers(keys, sight.destinations)]
        : keyOffers(keys, false);
    const actions = [...sight.actions, ...moves];
    if (sight.running || actions.length === 0) actions.push({ kind: 'wait' });
    if (sight.coolingDown) actions.push({ kind: 'wait', until: 'ready' });
    return {
      state,
      text: [...this.log.takeDialogs(), sight.text, left && `leaving for ${left.origin} was blocked`]
        .filter(Boolean)
        .join('\n'),
      // The definition's templates speak only for a game that lists no actions.
      actions: perform ? undefined : actions,
      rejected: left !== undefined && !changed,
      over: over && !sight.failure && askUser('browser: over', () => over(state)),
      errors,
      rendered: { ...shown, missing: this.files.list(checked), still: !sight.running },
    };
  }
}

function loadCrash(error: string): Error {
  return asStartCrash(gameCrash(error.split('\n', 1)[0] as string, error));
}

function decode<State>(json: string): State {
  const revive = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && value.startsWith(NUMBER_TAG) ? Number(value.slice(NUMBER_TAG.length)) : value;
  return JSON.parse(json, json.includes(NUMBER_TAG) ? revive : undefined);
}
