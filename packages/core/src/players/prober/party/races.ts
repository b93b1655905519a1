import type { Action } from '../../../contract/game.ts';
import type { Violation } from '../../../contract/oracle.ts';
import { heldReports, isCompound, partsOf, TOGETHER, withoutSeat } from '../../../contract/party.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { totalSuspicion } from '../../../oracles/inferred/totals/totals.ts';
import { type Flow, flowsOf } from '../../../perception/holdings.ts';
import { isDisturbed, type SeatNames } from '../../../perception/seats.ts';
import { isOffered, sameAction } from '../../../session/offers.ts';
import type { Session } from '../../../session/session.ts';

export const IN_TURN = 'one after the other';
const CHECKS_OF_A_PAIR = 2;
/** Two actions that name nothing in common are raced as if they lay this many steps further on. */
const UNRELATED_RANK = 20;

export interface Contest<State> {
  from: Step<State>;
  action: Action;
  rank: number;
  tried: boolean;
}

/** Judges what two actions did at once by what they do one after the other. */
export class Races<State> {
  private readonly session: Session<State>;
  private readonly names: SeatNames;
  private readonly checks = new Map<string, number>();
  private readonly contests = new Map<string, Contest<State>>();
  private readonly rivals = new Set<string>();
  /** By kind of action and place in a view, the seats whose action has put something there. */
  private readonly fillers = new Map<string, Set<unknown>>();

  constructor(session: Session<State>, names: SeatNames) {
    this.session = session;
    this.names = names;
  }

  /** Notes an action that takes one away from another seat, as picking something up does. */
  learn(step: Step<State>): void {
    const { action, before } = step;
    if (!before || step.passive || isCompound(action)) return;
    const left = new Set(this.session.offered(step).map(actionText));
    const withdrawn = this.session
      .offered(before)
      .filter((offer) => offer.seat !== action.seat && !left.has(actionText(offer)));
    const cameSecond = step.rejected && isTwin(action, before.action);
    if (cameSecond || withdrawn.some((offer) => isTwin(offer, action))) this.rivals.add(action.kind);
    if (cameSecond) this.noteContest(before, action);
    // The end of a game takes every action away.
    for (const offer of withdrawn) if (!step.over || isTwin(offer, action)) this.noteContest(step, offer);
    for (const { seat, place } of this.rivals.has(action.kind) ? this.gains(step) : []) {
      const key = `${action.kind} ${seat}${place}`;
      this.fillers.set(key, (this.fillers.get(key) ?? new Set()).add(action.seat));
    }
  }

  /** A race that has not been tried between an action and one that it shut out, and the step to try it from. */
  nextContest(): Contest<State> | undefined {
    const [next] = [...this.contests].filter(([, { tried }]) => !tried).sort(([, a], [, b]) => a.rank - b.rank);
    if (next) next[1].tried = true;
    return next?.[1];
  }

  private noteContest(winner: Step<State>, loser: Action): void {
    const { action, before: from } = winner;
    if (!from || winner.rejected || winner.followsUnoffered || isDisturbed(winner) || action.seat === loser.seat)
      return;
    const subjects = this.names.subjects(action);
    const related = isTwin(action, loser) || this.names.subjects(loser).some((subject) => subjects.includes(subject));
    for (const actions of [
      [action, loser],
      [loser, action],
    ] as [Action, Action][]) {
      const key = `${actions.map(({ kind }) => kind)} ${related}`;
      const known = this.contests.get(key);
      if (known && (known.tried || known.from.number <= from.number)) continue;
      const rank = from.number + (related ? 0 : UNRELATED_RANK);
      this.contests.set(key, {
        from,
        action: { kind: TOGETHER, seat: actions[0].seat as string, actions },
        rank,
        tried: false,
      });
    }
  }

  /** Whether a compound step leaves a question that only playing its parts in turn can answer. */
  isInDoubt(step: Step<State>): boolean {
    const held = heldReports.at(step) !== undefined;
    const [one, other] = partsOf(step.action);
    const alike = one && other && this.rivals.has(one.kind) && isTwin(one, other);
    const doubled = alike ? this.doubled(step) : [];
    if (!held && doubled.length === 0) return false;
    const about = held ? [...new Set(step.changes.map(({ field }) => field))] : doubled;
    const key = `${step.action.kind} ${kindsOf(step)} ${about}`;
    this.checks.set(key, (this.checks.get(key) ?? 0) + 1);
    return (this.checks.get(key) as number) <= CHECKS_OF_A_PAIR;
  }

  async examine(step: Step<State>): Promise<void> {
    const { session } = this;
    const before = step.before as Step<State>;
    const parts = partsOf(step.action);
    const lines: Step<State>[][] = [];
    for (const order of step.action.kind === TOGETHER ? [parts, parts.toReversed()] : [parts]) {
      const start = await session.checkpoints.returnTo(before);
      if (start.fault || !session.perception.sameState(start, before)) return;
      const line: Step<State>[] = [];
      for (const action of order) {
        if (session.current.fault || session.current.over || !isOffered(session, action, session.current)) break;
        line.push(await session.step(action, { by: 'probe', reason: IN_TURN }));
      }
      lines.push(line);
    }
    if (![before, ...lines.flat()].some((other) => session.perception.sameState(other, step)))
      for (const report of heldReports.at(step) ?? []) report();
    // What the action names reads better than a bare `count`.
    const subjects = parts.flatMap((part) => this.names.subjects(session.perception.meaning(part, before)));
    const plainness = (thing: string): number => Number(subjects.includes(thing)) - Number(thing.includes('#'));
    const things = this.doubled(step).sort((a, b) => plainness(b) - plainness(a));
    const thing = things.find((candidate) => this.isExclusive(step, candidate, lines));
    if (thing) this.reportDoubling(step, thing);
  }

  /** Each seat alone gets something and shuts the other out, and at once both got it. */
  private isExclusive(step: Step<State>, thing: string, lines: Step<State>[][]): boolean {
    if (!lines.every((line) => line.length > 0 && (line[1]?.rejected ?? true))) return false;
    const placesOf = (at: Step<State>): string[] =>
      this.gains(at).flatMap((flow) => (flow.thing === thing ? [`${flow.seat}${flow.place}`] : []));
    const [one = [], other = []] = lines.map(([first]) => placesOf(first as Step<State>));
    const both = placesOf(step);
    if (one.length === 0 || other.length === 0) return false;
    if (one.some((place) => other.includes(place)))
      return lines.every(([first]) => this.listed(step, thing) === 2 * this.listed(first as Step<State>, thing));
    return [...one, ...other].every((place) => both.includes(place));
  }

  private reportDoubling(step: Step<State>, thing: string): void {
    const describe = (at: Step<State>): Violation => {
      const flows = this.gains(at).filter((flow) => flow.thing === thing);
      const expected = 'no more than when the seats act one after the other';
      return { ...totalSuspicion(at, thing, flows, true), expected };
    };
    this.session.referee.report(describe(step), step, {
      like: (at) => kindsOf(at) === kindsOf(step) && this.doubled(at).includes(thing) && describe(at),
    });
  }

  /** The things that both seats of a race gained, each in a place of its own, or that came twice to one list. */
  private doubled(step: Step<State>): string[] {
    if (step.action.kind !== TOGETHER || step.rejected || step.fault) return [];
    const gains = this.gains(step);
    const gainsOf = ({ seat, kind }: Action): string[] =>
      gains.flatMap(({ thing, ...at }) => (at.seat === seat && this.isOwn(kind, at) ? [thing] : []));
    const [one = [], other = []] = partsOf(step.action).map(gainsOf);
    const twice = gains.flatMap(({ thing, form, amount }) => (form === 'listed' && amount === 2 ? [thing] : []));
    return [...new Set([...one.filter((thing) => other.includes(thing)), ...twice])];
  }

  /** How many of a thing a step added to lists. NaN for none, since a number such as a clock may count refusals too. */
  private listed(step: Step<State>, thing: string): number {
    const flows = this.gains(step).filter((flow) => flow.thing === thing && flow.form === 'listed');
    return flows.reduce((sum, { amount }) => sum + amount, 0) || Number.NaN;
  }

  private isOwn(kind: string, { seat, place }: Pick<Flow, 'seat' | 'place'>): boolean {
    const fillers = this.fillers.get(`${kind} ${seat}${place}`);
    return !fillers || [...fillers].every((filler) => filler === seat);
  }

  private gains(step: Step<State>): Flow[] {
    const flows = flowsOf(step, this.session.party?.seats ?? [], this.names);
    return flows.filter(({ amount, per, form }) => amount > 0 && per === '' && form !== 'slot');
  }
}

function kindsOf({ action }: Step<unknown>): string {
  return partsOf(action)
    .map(({ kind }) => kind)
    .sort()
    .join();
}

/** The same action, by another seat. */
function isTwin(one: Action, other: Action): boolean {
  return one.seat !== other.seat && sameAction(withoutSeat(one), withoutSeat(other));
}
