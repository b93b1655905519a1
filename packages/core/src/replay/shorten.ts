import type { Limit } from '../contract/budget.ts';
import { actionText, type Step, stepsTo } from '../contract/step.ts';
import type { Goal } from '../session/goal.ts';
import { sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { shrink } from './delta-debugging.ts';
import { type Errand, ErrandReader } from './errands.ts';
import { byKind, byLabel, guesses, inOneGo, mergedVisits, repeatedIn, withoutIdleSteps } from './guesses.ts';
import { withoutLoops } from './loops.ts';
import { slicesOf } from './slice.ts';
import { type Manner, type TrialAim, Trials } from './trials.ts';

export interface ShortenOptions<State> extends TrialAim<State> {
  limit: Limit;
  /** The paths of the state that `shows` depends on, if they are known. */
  paths?: readonly string[];
  /** How many steps at the end stay as they are. */
  keepLast?: number;
  /** Goes on until no step can go, and tries other targets too. Otherwise it stops once tries have stopped paying. */
  exhaustive?: boolean;
}

const SHORTEN_PATIENCE = 12;
const LONG_LINE = 40;
const MOST_SUBSTITUTES = 12;
const CORNERS = { most: 4, offers: 3, tries: 16 };

/**
 * Finds a shorter line of play than the one that ends at `last` for which `shows` comes to hold, and resolves with the
 * end of the best one. It guesses from the steps' effects first, and then goes on by delta debugging.
 */
export async function shorten<State>(
  session: Session<State>,
  last: Step<State>,
  options: ShortenOptions<State>,
): Promise<Step<State>> {
  if (last.number - (options.keep ?? 0) < 2 && !options.keepLast) return last;
  const shortener = new Shortener(session, last, options);
  await session.budgets.within(options.limit, () => shortener.run());
  return shortener.trials.best;
}

export type RouteBounds<State> = Pick<ShortenOptions<State>, 'keep' | 'keepLast' | 'accept'> & { actions: number };

/** `shorten` for the way to a goal, within the time that the settings give to routes. */
export function shortenRoute<State>(
  session: Session<State>,
  goal: Pick<Goal<State>, 'reached'> & Partial<Pick<Goal<State>, 'hints'>>,
  last: Step<State>,
  { actions, ...bounds }: RouteBounds<State>,
): Promise<Step<State>> {
  return shorten(session, last, {
    ...bounds,
    shows: (step) => goal.reached(step),
    paths: goal.hints?.pathsRead(last),
    limit: { actions, seconds: session.settings.routes.shortenSeconds, setting: 'routes' },
  });
}

class Shortener<State> {
  readonly trials: Trials<State>;
  private readonly session: Session<State>;
  private readonly options: ShortenOptions<State>;
  private readonly reader: ErrandReader<State>;
  /** The errands at the end that stay as they are. */
  private readonly tail: Errand<State>[];

  constructor(session: Session<State>, last: Step<State>, options: ShortenOptions<State>) {
    const { keep = 0, keepLast = 0 } = options;
    this.session = session;
    this.options = options;
    this.reader = new ErrandReader(session, stepsTo(last));
    this.trials = new Trials(session, this.reader, last, options);
    this.tail = this.reader.read(stepsTo(last, Math.max(keep, last.number - keepLast)));
  }

  async run(): Promise<void> {
    const { trials, options } = this;
    const { best } = trials;
    // A much shorter line has other loops and other slices.
    for (let length = Number.POSITIVE_INFINITY; trials.best.number < length / 2; ) {
      length = trials.best.number;
      await this.guess();
      if (trials.best.number <= LONG_LINE) break;
    }
    if (!options.exhaustive) await this.cutCorners();
    // Nothing can be learned from tries in a game that does not repeat even the whole line.
    if (options.exhaustive && trials.best === best && !(await this.test(this.moves(), 'literal'))) return;
    for (let length = Number.POSITIVE_INFINITY; trials.best.number < length; ) {
      length = trials.best.number;
      if (options.exhaustive) await this.substitute();
      await this.dropGroups();
      await this.reorder();
      await this.debug('adaptive');
      if (trials.best.number < length) await this.reorder();
      if (this.tail.length === 0) await this.debug('literal');
      if (!options.exhaustive) return;
    }
  }

  private async guess(): Promise<void> {
    const { session, reader, trials, options } = this;
    const steps = stepsTo(trials.best, options.keep);
    const middle = new Set(this.middle());
    for (const line of guesses(session.perception, reader, steps, options.paths ?? [])) {
      if (await this.improves(reader.read(line).filter(({ step }) => middle.has(step)))) return;
    }
    // The walks may have mattered, or the map may be wrong.
    for (const line of [withoutLoops(session.perception, steps), withoutIdleSteps(session.perception, steps)]) {
      const errands = line.filter((step) => middle.has(step)).map((step) => reader.errandOf(step));
      if (line.length < steps.length && (await this.improves(errands, 'literal'))) return;
    }
  }

  /** Where a walk of several steps began at a fork, another way from there may be direct. */
  private async cutCorners(): Promise<void> {
    const { session, reader, trials } = this;
    const { map } = reader;
    const line = this.middle();
    const corners = line.flatMap((step, index) => {
      const [at, next] = [step.before as Step<State>, line[index + 1]];
      if (!next || !map.isTravel(step) || !map.isTravel(next) || session.offered(at).length > CORNERS.offers) return [];
      const astray = map.roadsFrom(map.placeOf(at)).filter(({ to }) => to !== map.placeOf(next));
      const ways = session.offered(at).filter((offer) => !astray.some(({ action }) => sameAction(action, offer)));
      return ways.map((action) => ({ at, step, action }));
    });
    for (const { at, step, action } of corners.slice(0, CORNERS.most)) {
      const way = { ...reader.errandOf(step), action, meaning: action };
      const rest = this.errands().filter((errand) => errand.step.number > step.number);
      // In a game of chance, not every try gets to the fork, or as quickly.
      for (let tries = 0; tries < CORNERS.tries; tries++) {
        const { best } = trials;
        await trials.test([way, ...rest, ...this.tail], 'adaptive', at);
        if (trials.best !== best) return;
        const isTaken = stepsTo(session.current).some((taken) => sameAction(taken.action, action));
        if (isTaken && !this.options.shows(session.current)) break;
      }
    }
    trials.fruitless = 0;
  }

  /** Wandering repeats itself, so whole groups take out the most for the least. What the end surely needs stays. */
  private async dropGroups(): Promise<void> {
    const { session, reader, trials, options } = this;
    const [core] = slicesOf(session.perception, reader, stepsTo(trials.best, options.keep), options.paths ?? []);
    const needed = new Set(core);
    let errands = this.errands();
    for (const groupOf of [byKind, byLabel]) {
      const spare = errands.filter(({ step }) => !needed.has(step));
      for (const group of repeatedIn(spare, groupOf)) {
        const without = errands.filter((errand) => groupOf(errand) !== group || needed.has(errand.step));
        if (without.length < errands.length) errands = (await this.test(without)) ?? errands;
      }
    }
  }

  private async reorder(): Promise<void> {
    // What was done in several places can perhaps be done anywhere.
    for (const kind of repeatedIn(this.errands(), byKind)) {
      const errands = this.errands();
      if (new Set(errands.filter((errand) => byKind(errand) === kind).map(({ place }) => place)).size < 2) continue;
      await this.improves(
        errands.map((errand) => (byKind(errand) === kind ? { ...errand, place: undefined } : errand)),
      );
    }
    for (const label of repeatedIn(this.errands(), byLabel))
      await this.firstToImprove(inOneGo(this.errands(), (errand) => byLabel(errand) === label));
    while (await this.firstToImprove(mergedVisits(this.errands())));
  }

  /** Many bugs show with any target. One that is at hand earlier saves the steps that fetched this one. */
  private async substitute(): Promise<void> {
    const { session, reader, trials } = this;
    const { best } = trials;
    const last = reader.errandOf(best);
    const params = Object.keys(best.action).filter((param) => param !== 'kind');
    const [param] = params;
    if (param === undefined) return;
    const partner = best.before?.before && best.before.action[param] === best.action[param] ? best.before : undefined;
    const tried = new Set([actionText(best.action)]);
    for (const { before } of stepsTo(best, this.options.keep).slice(0, -1)) {
      const at = before as Step<State>;
      const kinds = [best.action.kind, partner?.action.kind];
      const offers = session.offered(at).filter(({ kind }) => kinds.includes(kind));
      // What was just gained may be offered only somewhere else, such as at a shop.
      const gained = session.perception.effects(at).gained.map(({ name }) => ({ ...best.action, [param]: name }));
      for (const action of [...offers, ...(typeof best.action[param] === 'string' ? gained : [])]) {
        if (tried.has(actionText(action))) continue;
        if (tried.add(actionText(action)).size > 2 * MOST_SUBSTITUTES) return;
        const first = { ...last, action, meaning: action, place: offers.includes(action) ? undefined : last.place };
        const second = { ...best.action, [param]: action[param] ?? null };
        const errands =
          action.kind === best.action.kind ? [first] : [first, { ...first, action: second, meaning: second }];
        await trials.test(errands, 'adaptive', at);
        if (trials.best !== best) return;
      }
    }
  }

  private async debug(manner: Manner): Promise<void> {
    const errands = manner === 'literal' ? this.moves() : this.errands();
    if (
      manner === 'literal' &&
      errands.length === this.errands().length &&
      this.trials.fruitless > 0 &&
      !this.options.exhaustive
    )
      return;
    // Whatever else goes, the last errand is the one that gets there.
    const end = this.tail.length === 0 ? errands.splice(-1) : [];
    const whole = [...errands];
    this.trials.fruitless = 0;
    const test = async (candidate: Errand<State>[]): Promise<Errand<State>[] | undefined> => {
      const shared = candidate.findIndex((errand, index) => errand !== whole[index]);
      const skipped = shared < 0 ? candidate.length : shared;
      const done = await this.test([...candidate.slice(skipped), ...end], manner, candidate[skipped - 1]?.step);
      return done && [...candidate.slice(0, skipped), ...done.filter((errand) => !end.includes(errand))];
    };
    await shrink(errands, test, { shouldStop: () => this.isSpent(Math.min(whole.length, this.trials.best.number)) });
  }

  private middle(): Step<State>[] {
    const { keep = 0, keepLast = 0 } = this.options;
    const steps = stepsTo(this.trials.best, keep);
    if (keepLast === 0) return steps;
    // The tail may have taken more or fewer steps in this line than in the first.
    let end = steps.length;
    for (const errand of this.tail.toReversed()) {
      const label = byLabel(errand);
      const isIt = (step: Step<State> | undefined): boolean =>
        step !== undefined && this.session.perception.effects(step).label === label;
      end = Math.max(0, steps.slice(0, end).findLastIndex(isIt));
      while (errand.signs && isIt(steps[end - 1])) end--;
    }
    return steps.slice(0, end);
  }

  private moves(): Errand<State>[] {
    return this.middle().map((step) => this.reader.errandOf(step));
  }

  private errands(): Errand<State>[] {
    const middle = new Set(this.middle());
    return this.reader.read(stepsTo(this.trials.best, this.options.keep)).filter(({ step }) => middle.has(step));
  }

  private async test(
    errands: Errand<State>[],
    manner: Manner = 'adaptive',
    from?: Step<State>,
  ): Promise<Errand<State>[] | undefined> {
    if (this.isSpent(this.trials.best.number)) return undefined;
    const done = await this.trials.test([...errands, ...this.tail], this.tail.length > 0 ? 'adaptive' : manner, from);
    return done?.filter((errand) => !this.tail.includes(errand));
  }

  private async improves(errands: Errand<State>[], manner?: Manner): Promise<boolean> {
    const { best } = this.trials;
    await this.test(errands, manner);
    return this.trials.best !== best;
  }

  private async firstToImprove(candidates: Iterable<Errand<State>[]>): Promise<boolean> {
    for (const errands of candidates) if (await this.improves(errands)) return true;
    return false;
  }

  /** Proving that nothing more can go would cost more than all the rest. */
  private isSpent(items: number): boolean {
    const { faulted, fruitless } = this.trials;
    return !this.options.exhaustive && (faulted || fruitless > 2 * items + SHORTEN_PATIENCE);
  }
}
