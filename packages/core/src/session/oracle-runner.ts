import {
  type Check,
  type Grounds,
  idOf,
  type Oracle,
  type OracleContext,
  type Report,
  type Violation,
} from '../contract/oracle.ts';
import type { Step } from '../contract/step.ts';
import { isTaskError } from '../lib/errors.ts';
import { callUser } from '../lib/user-code.ts';
import type { Doc } from '../perception/docs.ts';
import { Review } from './review.ts';
import type { Session } from './session.ts';

export interface ObservedViolation<State> extends Grounds<State> {
  id: string;
  violation: Violation;
  step: Step<State>;
  /** False if no oracle reported it. Its repro is then judged by what the last step did to `violation.paths`. */
  byOracle: boolean;
  /** The actions that the run had spent when it first saw this. */
  spent: number;
  /** For one that no oracle reported: whether a step of a shorter line shows it too, or the violation as it is there. */
  like?: (step: Step<State>) => boolean | Violation;
  /** For a model's claim: the condition that is false at this step. */
  expect?: string;
  /** What a model has since said of it. */
  claim?: string;
}

/** What people have ruled on findings. */
export interface Rulings {
  readonly rulings: readonly object[];
  rulingOn(id: string): object | undefined;
  /** Whether a finding of this kind has been accepted as a bug. */
  accepts(kind: string): boolean;
  /** A ruling covers one action's violation. Another action's becomes a finding with an id of its own. */
  tellApart(violation: Violation, delay?: number): Violation;
}

const MOST_OF_A_KIND = 25;

/** Puts every step before the oracles and keeps what they report. */
export class OracleRunner<State> {
  /** By id, the earliest step in any game at which it was seen. */
  readonly sightings = new Map<string, ObservedViolation<State>>();
  /** The same for those that are shown only on request, while nobody has asked for their kind. */
  private readonly unasked = new Map<string, ObservedViolation<State>>();
  private readonly askedKinds = new Set<string>();
  /** By id, what a model has said of a finding. Undefined withdraws a suspicion. */
  private readonly amended = new Map<string, string | undefined>();
  private readonly review = new Review<State>();
  /** What the last review reported. */
  private readonly reviewed = new Set<Violation>();
  docs: readonly Doc[] = [];
  /** Off while findings are being proved, when the oracles still mark steps but nothing new is kept. */
  private recording = true;
  /** Off where a repro is replayed, when no report is withdrawn. */
  doubting = true;
  private readonly session: Session<State>;
  private readonly oracles: readonly Oracle<State>[];
  private readonly rulings: Rulings;
  private readonly idsByGroup = new Map<string, Set<string>>();
  private readonly endings: (() => void)[] = [];
  private checks: Check<State>[] | undefined;

  constructor(session: Session<State>, oracles: readonly Oracle<State>[], rulings: Rulings) {
    this.oracles = oracles;
    this.rulings = rulings;
    this.session = session;
  }

  judge(step: Step<State>): void {
    const report: Report<State> = (violation, grounds) => void this.keep(violation, grounds?.at ?? step, true, grounds);
    // A game that crashed or hung as it started has no state to judge.
    if (step.fault && !step.before) {
      this.oracles.find(({ name }) => name === step.fault?.kind)?.watch?.(this.context())?.(step, report);
      return;
    }
    for (const check of this.started()) check(step, report);
    if (this.recording) this.review.hear(step, this.session.usage.actions);
    // A replay needs its answer at each step, and a proof is judged by what the review of the run learned.
    if (!this.doubting) this.review.run();
    if (!this.doubting || !this.recording) for (const check of this.review.checks) check(step, report);
  }

  /** Adds an oracle to a run that is under way. */
  add(oracle: Oracle<State>): void {
    this.started().push(...this.start(oracle));
  }

  /** From now on, the suspicions of this kind are findings like any other. */
  ask(kind: string): void {
    this.askedKinds.add(kind);
    for (const sighting of this.unasked.values()) {
      if (sighting.violation.kind !== kind) continue;
      this.unasked.delete(sighting.id);
      this.sightings.set(sighting.id, sighting);
      sighting.step.violations.push(sighting.violation);
    }
  }

  /** Whether it comes of a review, which has learned from far more play than a replay has. */
  isReviewed(violation: Violation): boolean {
    return this.reviewed.has(violation);
  }

  isAskedFor(kind: string, id: string): boolean {
    const { suspect } = this.session.settings;
    if (suspect === 'all' || suspect.includes(kind) || this.askedKinds.has(kind)) return true;
    return this.rulings.accepts(kind) || this.rulings.rulingOn(id) !== undefined;
  }

  /** For what is noticed outside a step's oracles: a stall, a missed milestone, a model's suspicion. */
  report(
    violation: Violation,
    step: Step<State>,
    grounds?: Grounds<State> & Partial<Pick<ObservedViolation<State>, 'like' | 'spent' | 'expect'>>,
  ): void {
    this.amended.delete(idOf(violation));
    this.keep(violation, step, false, grounds);
  }

  /** Takes back a sighting, and frees its place among those of its kind. */
  forget(id: string): void {
    this.sightings.delete(id);
    for (const ids of this.idsByGroup.values()) ids.delete(id);
  }

  /** Adds a model's explanation to a finding or, with none, withdraws a suspicion. */
  amend(id: string, claim: string | undefined): void {
    this.amended.set(id, claim);
  }

  /** Takes back what `amend` did. */
  reinstate(id: string): void {
    this.amended.delete(id);
  }

  /** Whether a person has ruled on it. */
  isRuledOn(id: string): boolean {
    return this.rulings.rulingOn(id) !== undefined;
  }

  /** For play that the test did not ask for and cannot be failed by, such as under other seeds. */
  async unrecorded<Result>(work: () => Promise<Result>): Promise<Result> {
    const { recording } = this;
    this.recording = false;
    try {
      return await work();
    } finally {
      this.recording = recording;
    }
  }

  /** Play is over, and only proofs follow. */
  end(): void {
    this.reviewPlay();
    this.recording = false;
    for (const listener of this.endings.splice(0)) listener();
  }

  /** The sightings that later play has not explained. */
  standing(): ObservedViolation<State>[] {
    this.reviewPlay();
    return [...this.sightings.values()].flatMap((seen) => {
      const claim = this.amended.get(seen.id);
      const isWithdrawn = this.amended.has(seen.id) && claim === undefined && seen.violation.status === 'suspected';
      if (claim) seen.claim = claim;
      return isWithdrawn || seen.unless?.() ? [] : seen;
    });
  }

  /** The same for those that nobody has asked for. */
  standingUnasked(): ObservedViolation<State>[] {
    this.reviewPlay();
    return [...this.unasked.values()].filter(({ unless }) => !unless?.());
  }

  /** A script may ask in the middle of play. Each review then replaces what the last one reported. */
  private reviewPlay(): void {
    if (!this.recording || !this.doubting || !this.review.isDue) return;
    for (const kept of [this.sightings, this.unasked])
      for (const { id, violation } of kept.values()) if (this.reviewed.has(violation)) kept.delete(id);
    for (const { violations } of this.reviewed.size > 0 ? this.review.steps.keys() : [])
      violations.splice(0, violations.length, ...violations.filter((violation) => !this.reviewed.has(violation)));
    this.reviewed.clear();
    this.review.run();
    for (const [step, spent] of this.review.steps) {
      const report: Report<State> = (violation, grounds) =>
        void this.reviewed.add(this.keep(violation, grounds?.at ?? step, true, { ...grounds, spent }));
      for (const check of this.review.checks) check(step, report);
    }
  }

  /** Returns the violation as it was kept. */
  private keep(
    reported: Violation,
    step: Step<State>,
    byOracle: boolean,
    given?: Grounds<State> & { spent?: number },
  ): Violation {
    const own = reported.trigger === undefined ? reported : this.rulings.tellApart(reported, given?.delay);
    const violation: Violation = step.followsUnoffered ? { ...own, status: 'suspected' } : own;
    const grounds =
      step.acceptedUnoffered && !violation.claim
        ? { ...given, unless: () => !this.session.unoffered.guarded || given?.unless?.() === true }
        : given;
    if (this.session.guards.mutes(violation.kind)) return violation;
    const id = idOf(violation);
    const shown = !grounds?.onRequest || !this.doubting || this.isAskedFor(violation.kind, id);
    const doubted = this.doubting && grounds?.unless?.() === true;
    if (shown && !doubted) step.violations.push(violation);
    const sighting = { id, violation, step, byOracle, spent: this.session.usage.actions, ...grounds };
    if (this.recording) this.record(shown ? this.sightings : this.unasked, sighting, doubted);
    return violation;
  }

  private record(kept: Map<string, ObservedViolation<State>>, seen: ObservedViolation<State>, doubted: boolean): void {
    const { id, violation, step } = seen;
    const known = kept.get(id);
    if (known && (doubted || (rank(known.violation, known.step) <= rank(violation, step) && !known.unless?.()))) return;
    // Known bugs must not use up the room for new ones.
    if (!known && !this.rulings.rulingOn(id)) {
      const shown = kept === this.sightings;
      const group = `${violation.kind} ${violation.status} ${doubted} ${shown}`;
      const ids = this.idsByGroup.get(group) ?? new Set();
      if (ids.size >= MOST_OF_A_KIND && !ids.has(id)) {
        const note = `Only the first ${MOST_OF_A_KIND} findings of the kind "${violation.kind}" are reported.`;
        if (shown && !doubted) this.session.notes.add(note);
        return;
      }
      this.idsByGroup.set(group, ids.add(id));
    }
    kept.set(id, known && !known.unless?.() ? { ...seen, spent: known.spent } : seen);
  }

  private started(): Check<State>[] {
    this.checks ??= [...this.oracles, ...(this.session.settings.oracles ?? []).map(blamingUser)].flatMap((oracle) =>
      this.start(oracle),
    );
    return this.checks;
  }

  private start(oracle: Oracle<State>): Check<State>[] {
    if (oracle.onRequest && !this.mayBeAsked()) return [];
    const context = this.context();
    const marked = (check: Check<State> | undefined): Check<State> | undefined =>
      check && oracle.onRequest
        ? (step, report) => check(step, (violation, grounds) => report(violation, { ...grounds, onRequest: true }))
        : check;
    if (oracle.review) this.review.add((steps) => marked(oracle.review?.(steps, context)));
    const check = marked(oracle.watch?.(context));
    return check ? [check] : [];
  }

  private mayBeAsked(): boolean {
    const { host, settings } = this.session;
    return !host.noMatchers || !this.doubting || settings.suspect.length > 0 || this.rulings.rulings.length > 0;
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
      update: host.update,
      docs: () => this.docs,
      effects: (step) => perception.effects(step),
      reopens: () => session.supports('reload'),
      party: () => session.party,
      goal: () => session.goal?.text,
      onEnd: (listener) => this.endings.push(listener),
      offered: (at) => session.offered(at),
      reached: (at) => reachedOffRoute(session, at),
    };
  }
}

/** What a user's oracle throws is an error in the test, and no bug in the game. */
function blamingUser<State>(oracle: Oracle<State>): Oracle<State> {
  const name = `oracle "${oracle.name}"`;
  const guarded = (start: () => Check<State> | undefined): Check<State> | undefined => {
    const check = callUser(name, start);
    return check && ((step, report) => callUser(name, () => check(step, report)));
  };
  return {
    name: oracle.name,
    onRequest: oracle.onRequest,
    watch: (context) => guarded(() => oracle.watch?.(context)),
    review: oracle.review && ((steps, context) => guarded(() => oracle.review?.(steps, context))),
  };
}

/** `done` was written for the way to the goal, and need not make sense of every state off it. */
export function reachedOffRoute<State>(session: Session<State>, step: Step<State>, goal = session.goal): boolean {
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
