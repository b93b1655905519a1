import { type Check, type Grounds, idOf, type Oracle, type OracleContext, type Violation } from '../contract/oracle.ts';
import type { Step } from '../contract/step.ts';
import { isTaskError } from '../lib/errors.ts';
import { callUser } from '../lib/user-code.ts';
import type { Doc } from '../perception/docs.ts';
import type { Session } from './session.ts';

export interface ObservedViolation<State> extends Grounds<State> {
  id: string;
  violation: Violation;
  step: Step<State>;
  /** False if no oracle reported it, so that a replay cannot show it again. */
  byOracle: boolean;
  /** The actions that the run had spent when it first saw this. */
  spent: number;
  /** For one that no oracle reported: whether a shorter line of play has come to the same pass, or how it reads there. */
  like?: (step: Step<State>) => boolean | Violation;
}

/** What people have ruled on findings. */
export interface Rulings {
  rulingOn(id: string): object | undefined;
  /** A ruling covers one action's violation. Another action's becomes a finding with an id of its own. */
  tellApart(violation: Violation, delay?: number): Violation;
}

const MOST_OF_A_KIND = 25;

/** Puts every step before the oracles and keeps what they report. */
export class OracleRunner<State> {
  /** By id, the earliest step in any game at which it was seen. */
  readonly sightings = new Map<string, ObservedViolation<State>>();
  docs: readonly Doc[] = [];
  /** Off while findings are being proved, when the oracles still mark steps but nothing new is kept. */
  private recording = true;
  /** Off where a repro is replayed, when no report is withdrawn. */
  doubting = true;
  private readonly session: Session<State>;
  private readonly oracles: readonly Oracle<State>[];
  private readonly rulings: Rulings;
  private readonly counts = new Map<string, number>();
  private readonly endings: (() => void)[] = [];
  private checks: Check<State>[] | undefined;

  constructor(session: Session<State>, oracles: readonly Oracle<State>[], rulings: Rulings) {
    this.oracles = oracles;
    this.rulings = rulings;
    this.session = session;
  }

  judge(step: Step<State>): void {
    const report = (violation: Violation, grounds?: Grounds<State>): void =>
      this.keep(violation, grounds?.at ?? step, true, grounds);
    // A game that crashed as it started has no state to judge.
    if (step.fault && !step.before)
      this.oracles.find(({ name }) => name === 'crash')?.watch(this.context())?.(step, report);
    else for (const check of this.started()) check(step, report);
  }

  /** Adds an oracle to a run that is under way. */
  add(oracle: Oracle<State>): void {
    const check = oracle.watch(this.context());
    if (check) this.started().push(check);
  }

  /** For what is noticed outside a step's oracles: a stall, a missed milestone, a model's suspicion. */
  report(
    violation: Violation,
    step: Step<State>,
    grounds?: Grounds<State> & Partial<Pick<ObservedViolation<State>, 'like' | 'spent'>>,
  ): void {
    this.keep(violation, step, false, grounds);
  }

  /** Play is over, and only proofs follow. */
  end(): void {
    this.recording = false;
    for (const listener of this.endings.splice(0)) listener();
  }

  /** The sightings that later play has not explained. */
  standing(): ObservedViolation<State>[] {
    return [...this.sightings.values()].filter(({ unless }) => !unless?.());
  }

  private keep(reported: Violation, step: Step<State>, byOracle: boolean, given?: Grounds<State>): void {
    const own = reported.trigger === undefined ? reported : this.rulings.tellApart(reported, given?.delay);
    const violation: Violation = step.followsUnoffered ? { ...own, status: 'suspected' } : own;
    const grounds = step.acceptedUnoffered
      ? { ...given, unless: () => !this.session.unoffered.guarded || given?.unless?.() === true }
      : given;
    if (this.session.guards.mutes(violation.kind)) return;
    const doubted = this.doubting && grounds?.unless?.();
    if (!doubted) step.violations.push(violation);
    if (!this.recording) return;
    const id = idOf(violation);
    const known = this.sightings.get(id);
    if (known && (doubted || (rank(known.violation, known.step) <= rank(violation, step) && !known.unless?.()))) return;
    // Known bugs must not use up the room for new ones.
    if (!known && !this.rulings.rulingOn(id)) {
      const group = `${violation.kind} ${violation.status} ${Boolean(doubted)}`;
      const count = this.counts.get(group) ?? 0;
      if (count >= MOST_OF_A_KIND) {
        if (doubted) return;
        this.session.notes.add(
          `Only the first ${MOST_OF_A_KIND} findings of the kind "${violation.kind}" are reported.`,
        );
        return;
      }
      this.counts.set(group, count + 1);
    }
    const spent = known && !known.unless?.() ? known.spent : this.session.usage.actions;
    this.sightings.set(id, { id, violation, step, byOracle, spent, ...grounds });
  }

  private started(): Check<State>[] {
    if (this.checks) return this.checks;
    const context = this.context();
    const own = (this.session.settings.oracles ?? []).map((oracle): Check<State> | undefined => {
      const name = `oracle "${oracle.name}"`;
      const check = callUser(name, () => oracle.watch(context));
      return check && ((step, report) => callUser(name, () => check(step, report)));
    });
    this.checks = [...this.oracles.map((oracle) => oracle.watch(context)), ...own].filter((check) => !!check);
    return this.checks;
  }

  private context(): OracleContext<State> {
    const { session } = this;
    const { game, perception, host } = session;
    return {
      game,
      get settings() {
        return session.settings;
      },
      perception,
      host,
      docs: () => this.docs,
      effects: (step) => perception.effects(step),
      goal: () => session.goal?.text,
      onEnd: (listener) => this.endings.push(listener),
      offered: (at) => session.offered(at),
      reached: (at) => reachedOffRoute(session, at),
    };
  }
}

/** `done` was written for the way to the goal, and need not make sense of every state off it. */
export function reachedOffRoute<State>({ goal }: Session<State>, step: Step<State>): boolean {
  try {
    return goal?.reached(step) ?? false;
  } catch (error) {
    if (isTaskError(error, 'predicate')) return false;
    throw error;
  }
}

function rank({ status }: Violation, { number }: Step<unknown>): number {
  return status === 'confirmed' ? number : number + 2 ** 32;
}
