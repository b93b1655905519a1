import type { Violation } from '../../../contract/oracle.ts';
import { partsOf, REJOIN, TOGETHER } from '../../../contract/party.ts';
import { OBSERVE, type Step, stepsTo } from '../../../contract/step.ts';
import { clip } from '../../../lib/text.ts';
import { suspicion } from '../../../oracles/inferred/common.ts';
import { isDisturbed, isRaced, type SeatNames } from '../../../perception/seats.ts';
import type { Session } from '../../../session/session.ts';
import { type End, endPath, endText, Links, type Split, seatsAgree, splitOf } from './links.ts';

export const COMPARE_VIEWS = 'compare views';
/** A view that catches up within this time was only late. */
const STAYS_MS = 500;
const ENOUGH_TOGETHER = 4;
const KINDS_TO_CATCH_UP = 2;
/** Two seats' own values are set to one number too, as by a new round, but it is always the same. */
const ENOUGH_MEETINGS = 2;
const MOST_ALONE = 5;
const TRIES_OF_A_RACE = 5;

/**
 * Looks for views of one thing that stay different. Two seats' purses are equal for a while too, so being equal proves
 * nothing: a split is reported only where play, or a fresh connection, shows that the two cells are one thing.
 */
export class ViewProbe<State> {
  readonly links: Links<State>;
  /** The kinds of action after which a view was reported to stay behind. */
  readonly untold = new Set<string>();
  private readonly session: Session<State>;
  private readonly names: SeatNames;
  private readonly examined = new Set<string>();
  private readonly reported = new Set<string>();

  constructor(session: Session<State>, names: SeatNames) {
    this.session = session;
    this.names = names;
    this.links = new Links(session.party?.seats ?? [], names);
  }

  /** The splits that are worth a look, the likeliest first. */
  *suspects(rejoins: boolean): Generator<Split<State>> {
    const blind = this.session.party?.blind ?? [];
    const odds = (split: Split<State>): number => Number(this.isOneThing(split)) + likelihoodOf(split);
    const ranked = this.links.splits().map((split) => ({ split, odds: odds(split) }));
    for (const { split, odds } of ranked.sort((a, b) => b.odds - a.odds || a.split.step.number - b.split.step.number)) {
      const { link, step, ahead, behind, disturbed } = split;
      if (link.isProse || blind.includes(ahead.seat) || blind.includes(behind.seat)) continue;
      const isMirror = ahead.cell !== behind.cell;
      // Two cells at different paths move alike by chance now and then.
      if (isMirror && link.alone > link.timesTogether * MOST_ALONE) continue;
      const testable =
        rejoins && step.action.kind !== REJOIN && link.timesTogether >= (isMirror ? 2 : Number(disturbed));
      const key = `${this.causeOf(step)} ${this.links.fieldOf(behind.cell)} ${odds >= 1}`;
      if (!(odds >= 1 || testable) || this.examined.has(key) || this.reported.has(this.causeOf(step))) continue;
      // A view that is wrong anyway goes wrong after a probe as well.
      const alone = (kind: string): boolean => this.reported.has(kind) || link.splits.has(`${kind} false true`);
      if (disturbed && partsOf(step.action).some(({ kind }) => alone(kind))) continue;
      this.examined.add(key);
      yield split;
    }
  }

  async examine(split: Split<State>): Promise<void> {
    const { session } = this;
    const { link, ahead, behind } = split;
    if (!this.isOneThing(split) && !(await this.isMendedByRejoining(split))) return;
    const step = await this.revisit(split);
    if (!step) return;
    const later = await session.step({ kind: OBSERVE, ms: STAYS_MS }, { by: 'probe', reason: COMPARE_VIEWS });
    const stood = [ahead, behind].every((end) => endText(later.state, end) === endText(step.state, end));
    if (later.fault || !stood) return;
    const cause = this.causeOf(step);
    this.reported.add(cause);
    this.untold.add(step.action.kind);
    const like = (other: Step<State>): Violation | false => {
      const pairs = this.causeOf(other) === cause ? this.links.pairsAt(other) : [];
      const [again] = pairs.flatMap((pair) => (pair.link === link && splitOf(other, pair.ends)) || []);
      return again ? this.describe(other, again) : false;
    };
    session.referee.report(this.describe(step, split), step, { like, mustRecur: !isRaced(step) });
  }

  /** Whether play alone has shown that the two ends are views of one thing. */
  private isOneThing({ link, step, ahead, behind, disturbed, times }: Split<State>): boolean {
    const ends = [ahead, behind];
    const calm = [...link.splits.values()].filter((split) => !split.disturbed);
    const catchUps = [...link.caughtUp].filter((kind) => !calm.some(({ step }) => step.action.kind === kind));
    if (link.timesTogether < ENOUGH_TOGETHER || link.apart > 0) return false;
    // Seats in different rooms see different things.
    const elsewhere = link.context?.some((cell) => {
      const own = this.links.at(cell);
      return own && own !== link && own.alone > own.timesTogether && !seatsAgree(step, ends, cell);
    });
    if (elsewhere && link.alone > 0) return false;
    if (disturbed) {
      // A newcomer need not be told what has been said, or how many updates it has missed.
      const isHistory = !link.shrinks && endText(step.state, behind) === endText(step.first, behind);
      const lostHistory = isHistory && stepsTo(step).some(({ action }) => action.kind === REJOIN);
      return link.alone === 0 && !lostHistory;
    }
    if (catchUps.length >= KINDS_TO_CATCH_UP) return true;
    if (this.isSharedBySome(step, ahead, behind)) return false;
    const shown = ends.every((end) => endText(step.state, end) !== '');
    if (shown && link.shrinks && link.met.size >= ENOUGH_MEETINGS) return true;
    const aboutAPlayer = ends.some(({ cell }) => cell.some((key) => this.names.has(key.replace(/^\[|\]$/g, ''))));
    if (aboutAPlayer && shown && link.alone < link.timesTogether) return true;
    // The same action has reached both far more often.
    return (
      (link.together.get(step.action.kind) ?? 0) >= 2 * times + 2 &&
      link.alone * 2 < link.timesTogether &&
      link.shrinks &&
      calm.length === 1
    );
  }

  /** Two of three seats may have something between them. */
  private isSharedBySome(step: Step<State>, ahead: End, behind: End): boolean {
    const others = this.session.party?.seats.filter((seat) => seat !== ahead.seat && seat !== behind.seat) ?? [];
    return others.some((seat) => step.changes.some(({ keys }) => keys[0] === seat));
  }

  /** A fresh connection is told what the other seat sees, where it would otherwise have been told what it had. */
  private async isMendedByRejoining(split: Split<State>): Promise<boolean> {
    const { session } = this;
    const { ahead, behind } = split;
    const rejoin = async (from: Step<State> | undefined, like: End): Promise<boolean> => {
      const action = { kind: REJOIN, seat: behind.seat };
      if (!from || from.fault || from.over || !session.allows(action)) return false;
      const { state, rejected, fault } = await session.step(action, { by: 'probe', reason: COMPARE_VIEWS });
      return !rejected && !fault && [ahead, behind].every((end) => endText(state, end) === endText(from.state, like));
    };
    if (!(await rejoin(await this.revisit(split), ahead))) return false;
    const mended = endText(split.step.state, ahead);
    const before = await session.checkpoints.returnTo(split.step.before as Step<State>);
    if (await rejoin(before, behind)) return true;
    // Rejoining may end what the cell was about, as it ends a trade. That it does so for both shows them to be one.
    return (
      endText(session.current.state, ahead) === mended &&
      split.link.timesTogether >= ENOUGH_TOGETHER &&
      split.link.apart === 0
    );
  }

  /** Undefined if the views do not come apart again. */
  private async revisit({ step, ahead, behind }: Split<State>): Promise<Step<State> | undefined> {
    for (let tries = isDisturbed(step) ? TRIES_OF_A_RACE : 1; tries > 0; tries--) {
      const again = await this.session.checkpoints.returnTo(step);
      if (!again.fault && endText(again.state, ahead) !== endText(again.state, behind)) return again;
    }
    return undefined;
  }

  /** After a rejoin every action may miss the seat, and that is one fault. */
  private causeOf(step: Step<State>): string {
    const { action } = step;
    if (action.kind === TOGETHER)
      return `${partsOf(action)
        .map(({ kind }) => kind)
        .sort()
        .join(' + ')}`;
    return stepsTo(step).some(({ action }) => action.kind === REJOIN) ? REJOIN : action.kind;
  }

  private describe(step: Step<State>, { ahead, behind }: Pick<Split<State>, 'ahead' | 'behind'>): Violation {
    const cause = this.causeOf(step);
    const shown = (end: End): string => `${endPath(end)} is ${clip(endText(step.state, end), 80) || 'empty'}`;
    return suspicion('desync', {
      title: `the views of "${ahead.seat}" and "${behind.seat}" stay different after ${cause === REJOIN ? 'a rejoin' : `"${cause}"`}`,
      cause,
      expected: 'views of one thing agree once the updates have arrived',
      observed: `${shown(ahead)}, but ${shown(behind)}`,
      paths: [endPath(ahead), endPath(behind)],
    });
  }
}

/** Below 1. It only orders the splits. */
function likelihoodOf({ link, disturbed }: Split<unknown>): number {
  const { timesTogether, alone, apart, mended, caughtUp } = link;
  const signs = [
    timesTogether / (timesTogether + alone + 1),
    timesTogether > 0 && apart === 0,
    mended,
    caughtUp.size > 1,
    !disturbed,
  ];
  return signs.reduce<number>((sum, sign) => sum + Number(sign), 0) / signs.length;
}
