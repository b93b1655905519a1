import { type Step, stepsTo } from '../contract/step.ts';
import { rebind } from '../perception/meaning.ts';
import type { Move, MoveOptions } from '../session/move.ts';
import { sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { Bindings } from './bindings.ts';
import { type Errand, type ErrandReader, sharesTarget } from './errands.ts';
import { identify } from './identity.ts';
import { Replayer } from './replay.ts';

export interface TrialAim<State> extends Pick<MoveOptions, 'timeout'> {
  /** Whether a line of play has got there: to the goal, or to the finding. */
  shows: (step: Step<State>) => boolean;
  /** A further condition on a shorter line. */
  accept?: (last: Step<State>) => boolean;
  /** How many steps at the start stay as they are. */
  keep?: number;
}

/** `literal` takes just the moves given. `adaptive` also walks, repeats and prepares, as each errand needs. */
export type Manner = 'literal' | 'adaptive';

const FEW_FAILURES = 3;
const DEEPEST_HELP = 3;
const MOST_PREPARING = 10;
/** Lines longer than this are saved now and then, so that a try need not play the start that it shares again. */
const SAVE_EVERY = 10;

/** Tries shorter lines of play, and keeps the best. Each line that it keeps has been played from a fresh game. */
export class Trials<State> {
  best: Step<State>;
  /** Tries since the best last got better. */
  fruitless = 0;
  /** Whether a try ended in a crash or hang that was not the target. */
  faulted = false;
  private readonly session: Session<State>;
  private readonly reader: ErrandReader<State>;
  private readonly target: TrialAim<State>;
  private bindings: Bindings<State>;
  private savesWork = true;

  constructor(session: Session<State>, reader: ErrandReader<State>, last: Step<State>, target: TrialAim<State>) {
    this.session = session;
    this.reader = reader;
    this.target = target;
    this.best = last;
    this.bindings = new Bindings(session);
  }

  /**
   * Plays the best line up to `from`, and then the errands. Resolves with those that could be done, if they get there
   * in no more steps than the best.
   */
  async test(
    errands: readonly Errand<State>[],
    manner: Manner,
    from?: Step<State>,
  ): Promise<Errand<State>[] | undefined> {
    const { session, best } = this;
    this.fruitless++;
    const start = from ?? stepsTo(best)[(this.target.keep ?? 0) - 1];
    const loads = this.savesWork && start !== undefined && session.checkpoints.cost(start) < start.number;
    if (loads) await session.checkpoints.returnTo(start, 'proof');
    const replayer = await this.begin(
      loads ? undefined : start ? stepsTo(start).map((step) => this.reader.errandOf(step)) : [],
    );
    const done: Errand<State>[] = [];
    let failures = 0;
    for (const errand of errands) {
      // A line that fails again and again has lost something that it needed.
      if (replayer.ended || session.current.over || failures > FEW_FAILURES + done.length / 2) break;
      if (acceptedIn(session.current) >= best.number) break;
      const worked = manner === 'literal' ? await this.take(replayer, errand) : await this.run(replayer, errand, 0);
      if (worked) done.push(errand);
      else failures++;
    }
    if (!(await this.succeeded(replayer))) return undefined;
    const found = session.current;
    const steps = stepsTo(found).filter(
      (step) => !step.rejected || step === found || step.number <= (this.target.keep ?? 0),
    );
    if (steps.length > best.number) return undefined;
    // A lucky fight must not pay for a longer way round.
    const kinds = new Set(stepsTo(best).map(({ action }) => action.kind));
    if (countRuns(steps) > countRuns(stepsTo(best)) && steps.some(({ action }) => !kinds.has(action.kind)))
      return undefined;
    if (steps.length === best.number && countRuns(steps) >= countRuns(stepsTo(best))) return done;
    if (loads || steps.length < found.number) {
      const moves = steps.map((step) => this.reader.errandOf(step));
      if (await this.succeeded(await this.begin(moves))) return this.improve(session.current) ? done : undefined;
      // Either the refusals did something, or the game's saves leave something out.
      if (loads && steps.length === found.number) this.savesWork = false;
      if (loads) return undefined;
    }
    return this.improve(found) || found.number === best.number ? done : undefined;
  }

  /** Resets the game and takes these moves, or with none goes on from where it is. */
  private async begin(moves: readonly Move[] | undefined): Promise<Replayer<State>> {
    const { session, target } = this;
    session.budgets.check();
    const replayer = new Replayer(
      session,
      { by: 'proof', until: target.shows, timeout: target.timeout },
      this.reader.map,
    );
    this.bindings = new Bindings(session);
    if (moves) await session.reset('proof', this.best.seed);
    for (const move of moves ?? []) await this.take(replayer, move);
    return replayer;
  }

  private async succeeded(replayer: Replayer<State>): Promise<boolean> {
    const reached = await replayer.finish();
    this.faulted ||= !reached && this.session.current.fault !== undefined;
    return reached && this.target.accept?.(this.session.current) !== false;
  }

  private improve(last: Step<State>): boolean {
    const gain = this.best.number - last.number || countRuns(stepsTo(this.best)) - countRuns(stepsTo(last));
    if (gain > 0) [this.best, this.fruitless] = [last, 0];
    return gain > 0;
  }

  /** Resolves with whether the game took the move as it did before. */
  private async take(replayer: Replayer<State>, move: Move & { step?: Step<State> }): Promise<boolean> {
    const step = (await replayer.take(move)) ?? (await this.takeAlike(replayer, move));
    if (step && !replayer.ended && step.number % SAVE_EVERY === 0 && this.savesWork)
      await this.session.checkpoints.mark();
    return step !== undefined && (!step.rejected || replayer.reached || move.step?.rejected === true);
  }

  /** Some games hand out new ids in every game, to things that have no name. */
  private async takeAlike(
    replayer: Replayer<State>,
    move: Partial<Errand<State>> & Move,
  ): Promise<Step<State> | undefined> {
    const { session } = this;
    if (!move.step?.before || replayer.ended) return undefined;
    const identity = { do: move.action, ...identify(session, move.action, move.step.before) };
    const action = this.bindings.actionFor(identity, session.current);
    return sameAction(action, move.action) ? undefined : replayer.take({ ...move, action, meaning: action });
  }

  /** Goes to an errand's place, does what it takes for the game to accept it, and repeats it until its effect comes. */
  private async run(replayer: Replayer<State>, errand: Errand<State>, depth: number): Promise<boolean> {
    const { session, reader } = this;
    await replayer.walkTo(errand.place);
    if (!(await this.insist(replayer, errand, depth))) return false;
    // Repeats keep to one target, even if another of its name is at hand.
    const { action } = session.current;
    for (let times = 1; times < (errand.most ?? 1) && !replayer.ended; times++) {
      const changed = reader.fieldsOf(session.current);
      if (errand.signs?.some((field) => changed.has(field))) break;
      if (!(await this.insist(replayer, { ...errand, action, meaning: action }, DEEPEST_HELP))) break;
    }
    return true;
  }

  private async insist(replayer: Replayer<State>, errand: Errand<State>, depth: number): Promise<boolean> {
    const { session, reader } = this;
    const before = session.current;
    const attempt = async (): Promise<boolean> => {
      const at = session.current;
      return (await this.take(replayer, errand)) || (session.current !== at && (await this.prepare(replayer, errand)));
    };
    if (await attempt()) return true;
    if (session.current !== before) return false;
    if (isInMenu(before, errand.step.before) && (await replayer.leaveMenu()) && (await attempt())) return true;
    for (const opener of depth < DEEPEST_HELP ? reader.openersOf(errand.step) : []) {
      if (!(await this.run(replayer, reader.errandOf(opener), depth + 1))) continue;
      await replayer.walkTo(errand.place);
      if (await attempt()) return true;
    }
    return replayer.reached;
  }

  /** After a refusal: takes another action on the same target, such as walking up to it, for as long as that helps. */
  private async prepare(replayer: Replayer<State>, errand: Errand<State>): Promise<boolean> {
    const { session, reader } = this;
    const refused = rebind(errand.action, errand.meaning, session.current);
    for (const kind of reader.preparationsFor(refused)) {
      const action = session.offered().find((offer) => offer.kind === kind && sharesTarget(offer, refused));
      for (let times = 0; action && times < MOST_PREPARING; times++) {
        if (!(await this.take(replayer, { action, meaning: action, offered: true }))) break;
        const idle = reader.fieldsOf(session.current).size === 0 && !session.perception.effects(session.current).walked;
        if (replayer.reached || (await this.take(replayer, { ...errand, action: refused, meaning: refused })))
          return true;
        if (idle) break;
      }
    }
    return false;
  }
}

/** Whether a dialogue or a pop-up has taken over: no kind of action is on offer that was then. */
function isInMenu<State>(now: Step<State>, then: Step<State> | undefined): boolean {
  return !now.actions?.some(({ kind }) => then?.actions?.some((action) => action.kind === kind));
}

function acceptedIn<State>(last: Step<State>): number {
  return stepsTo(last).filter(({ rejected }) => !rejected).length;
}

/** Of two lines of one length, the one with fewer runs of one action reads better. */
function countRuns<State>(steps: readonly Step<State>[]): number {
  return steps.filter((step, index) => !sameAction(step.action, steps[index - 1]?.action ?? { kind: '' })).length;
}
