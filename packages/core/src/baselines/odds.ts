// Finds a changed chance, such as a drop that went from 10% to 50%, by playing the way to it many times.
import { digest } from '../session/test-files.ts';
import type { Odds, PlayStep, StoredPlay } from './baseline.ts';
import { seedFor, type Throw } from './chance.ts';
import { factText, isPath, SAYS, sortOfKey } from './facts.ts';
import { fisherExact } from './fisher.ts';
import type { MoveOutcome, Performer } from './perform.ts';

/** At most this share of comparisons with unchanged odds reports a changed chance, over all the odds of a baseline. */
export const ERROR_RATE = 1e-4;
const CAUSE_ERROR_RATE = 5e-3;
const OPENING_GAMES = 12;
/** After each share of the games, more are played only if something is at least this unlikely. */
const LOOKS = [
  { share: 0.125, p: 0.05 },
  { share: 0.25, p: 0.005 },
  { share: 0.5, p: 0.0005 },
  { share: 1, p: 0 },
];
/** A key with more values than this is a name or a position, and has no odds to speak of. */
const MOST_OUTCOMES = 24;
const MOST_KEYS = 24;
const NONE = '';

export interface ChangedOdds<State> {
  key: string;
  was: string;
  now: string;
  p: number;
  /** A sentence is said less often, and the state does not differ. */
  reworded: boolean;
  /** A game that shows the new outcome. */
  example: MoveOutcome<State>;
}

/** With a play that leads there, and the recorded step that it is about. */
export type ToldOdds<State> = ChangedOdds<State> & { play: StoredPlay; recorded: PlayStep };

/** Counts the outcomes of the throws that are quickest to get to, in `games` games each. */
export async function recordOdds<State>(
  performer: Performer<State>,
  plays: StoredPlay[],
  throws: Throw[],
  { odds: actions, games, reset }: { odds: number; games: number; reset: number },
): Promise<Odds[]> {
  const all: Odds[] = [];
  const shown = new Set<string>();
  const tried = new Set<string>();
  let left = actions;
  const candidates = firstOfEach(throws).flatMap((seen) => [{ ...seen, ...soonerThan(seen, plays) }, seen]);
  // Each verb has its turn before any has a second.
  for (const by of ['verb', 'label'] as const) {
    for (const { play, step, verb, sorts } of candidates.sort((a, b) => a.step - b.step)) {
      const names = { verb: `verb ${verb}`, label: `label ${play.steps[step]?.label}` };
      const way = digest([play.setup, play.steps.slice(0, step + 1).map(({ label }) => label)]);
      const isShown = sorts.every((sort) => shown.has(`${names[by]} ${sortOfKey(sort)}`));
      if (step + reset >= left || isShown || tried.has(way)) continue;
      tried.add(way);
      left -= step + 1 + reset;
      const odds = await countOdds(performer, { play, step }, games);
      const counted = Object.keys(odds.counts).map(sortOfKey);
      for (const sort of counted) shown.add(`${names.verb} ${sort}`).add(`${names.label} ${sort}`);
      if (counted.length > 0) all.push(odds);
    }
  }
  return all;
}

/** The earliest throw of each action and sorts. */
function firstOfEach(throws: Throw[]): Throw[] {
  const latestFirst = throws.toSorted((a, b) => b.step - a.step);
  return [...new Map(latestFirst.map((one) => [`${one.play.steps[one.step]?.label} ${one.sorts}`, one])).values()];
}

/** A few seeds often miss a rare outcome. So an earlier step that is like this one in all else may have it too. */
function soonerThan({ play, step, sorts }: Throw, plays: StoredPlay[]): Pick<Odds, 'play' | 'step'> | undefined {
  const shapeOf = ({ label, facts }: PlayStep): string =>
    `${label} ${[...facts.keys()].filter((key) => isPath(key) && !sorts.includes(sortOfKey(key))).sort()}`;
  const shape = shapeOf(play.steps[step] as PlayStep);
  return plays
    .map((other) => ({ play: other, step: other.steps.slice(0, step).map(shapeOf).indexOf(shape) }))
    .filter((other) => other.step >= 0)
    .sort((a, b) => a.step - b.step)[0];
}

async function countOdds<State>(
  performer: Performer<State>,
  { play, step }: Pick<Odds, 'play' | 'step'>,
  games: number,
): Promise<Odds> {
  const sample = new Sample(performer, play, step);
  await sample.grow(games);
  const varied = [...sample.counts()]
    .filter(
      ([, values]) =>
        values.size <= MOST_OUTCOMES && !(values.size === 1 && [...values.values()][0] === sample.outcomes.length),
    )
    .sort(([a], [b]) => Number(isPath(b)) - Number(isPath(a)) || (a < b ? -1 : 1))
    .slice(0, MOST_KEYS);
  const counts = Object.fromEntries(varied.map(([key, values]) => [key, Object.fromEntries([...values].sort())]));
  return { play, step, games, reached: sample.outcomes.length, opening: sample.opening(counts), counts };
}

interface Search {
  /** The number of odds. */
  tests: number;
  counts: (key: string) => boolean;
  /** A key that other games point to. It gets all the games, and does not share its risk with the other keys. */
  suspect: string | undefined;
  /** The comparison fails in any case, and this may be why. So all the games are played, and less is proof enough. */
  seeksCause: boolean;
}

/** The outcome whose share has moved the most surely, if any has by more than luck. */
export async function changedOdds<State>(
  performer: Performer<State>,
  odds: Odds,
  { tests, counts: isCounted, suspect, seeksCause }: Search,
): Promise<ChangedOdds<State> | undefined> {
  const sample = new Sample(performer, odds.play, odds.step);
  await sample.grow(Math.min(OPENING_GAMES, odds.games));
  const isSuspected = seeksCause || (suspect !== undefined && Object.hasOwn(odds.counts, suspect));
  if (!isSuspected && sample.opening(odds.counts) === odds.opening) return undefined;
  // The suspect's test counts as one more look.
  const risk = (seeksCause ? CAUSE_ERROR_RATE : ERROR_RATE) / (LOOKS.length + Number(isSuspected)) / tests;
  for (const look of LOOKS) {
    await sample.grow(odds.games * look.share);
    const all = shifts(odds, sample, isCounted);
    const suspects = look.share === 1 ? all.filter(({ key }) => key === suspect) : [];
    const sure = all.filter((shift) => shift.p < risk / (suspects.includes(shift) ? suspects : all).length);
    const isLast = isSuspected ? look.share === 1 : !all.some(({ p }) => p < look.p);
    // The state says more than the text, and may need more games to show.
    if (isLast || sure.some(({ key }) => isPath(key)))
      return sure.sort((a, b) => Number(isPath(b.key)) - Number(isPath(a.key)) || a.p - b.p)[0];
  }
  return undefined;
}

/** One test for each value of each key, and for a number one for each threshold too. */
function shifts<State>(
  odds: Odds,
  { outcomes }: Sample<State>,
  isCounted: (key: string) => boolean,
): ChangedOdds<State>[] {
  return Object.entries(odds.counts).flatMap(([key, counts]) => {
    if (!isCounted(key) || outcomes.length === 0) return [];
    const valueIn = ({ facts }: MoveOutcome<State>): string => facts.get(key) ?? NONE;
    const absent = odds.reached - Object.values(counts).reduce((sum, count) => sum + count, 0);
    const old = new Map([...Object.entries(counts), [NONE, absent]]);
    const values = [...new Set([...Object.keys(counts), ...outcomes.map(valueIn)])].filter((value) => value !== NONE);
    const events = values.map((value) => ({ text: factText(key, value), holds: (other: string) => other === value }));
    for (const value of values.length > 1 && isPath(key) ? values : []) {
      const holds = (other: string): boolean => amountOf(other) >= amountOf(value);
      if (!Number.isNaN(amountOf(value))) events.push({ text: `${factText(key, value)} or more`, holds });
    }
    if (values.length > 1) events.push({ text: factText(key, undefined), holds: (other) => other === NONE });
    return events.map(({ text, holds }) => {
      const was = [...old].reduce((sum, [value, count]) => sum + (holds(value) ? count : 0), 0);
      const now = outcomes.filter((outcome) => holds(valueIn(outcome))).length;
      const rose = now / outcomes.length > was / odds.reached;
      return {
        key,
        was: `${text} in ${share(was, odds.reached)}`,
        now: `${text} in ${share(now, outcomes.length)}`,
        reworded: key.startsWith(SAYS) && holds(NONE) && rose,
        p: fisherExact(was, odds.reached, now, outcomes.length),
        example: (outcomes.find((outcome) => holds(valueIn(outcome)) === rose) ?? outcomes[0]) as MoveOutcome<State>,
      };
    });
  });
}

export const amountOf = (value: string): number => Number(value.replace(/^= /, ''));

const share = (count: number, games: number): string => `${Math.round((100 * count) / games)}% of ${games} games`;

/** The games that got to a step. */
class Sample<State> {
  readonly outcomes: MoveOutcome<State>[] = [];
  private readonly performer: Performer<State>;
  private readonly play: StoredPlay;
  private readonly step: number;
  private games = 0;
  private inOpening = 0;

  constructor(performer: Performer<State>, play: StoredPlay, step: number) {
    this.performer = performer;
    // The seeds must not depend on how the play goes on.
    this.play = { ...play, steps: play.steps.slice(0, step + 1) };
    this.step = step;
  }

  async grow(games: number): Promise<void> {
    const { play, step } = this;
    for (; this.games < games; this.games++) {
      const { aligned } = await this.performer.again(play, { seed: seedFor(play, 'odds', this.games) });
      const outcome = aligned[step] as MoveOutcome<State>;
      if (outcome.taken) this.outcomes.push(outcome);
      if (this.games < OPENING_GAMES) this.inOpening = this.outcomes.length;
    }
  }

  counts(): Map<string, Map<string, number>> {
    const counts = new Map<string, Map<string, number>>();
    for (const [key, value] of this.outcomes.flatMap(({ facts }) => [...facts])) {
      const values = counts.get(key) ?? new Map<string, number>();
      counts.set(key, values.set(value, (values.get(value) ?? 0) + 1));
    }
    return counts;
  }

  opening(counts: Odds['counts']): string {
    const keys = Object.keys(counts).sort();
    return digest(this.outcomes.slice(0, this.inOpening).map(({ facts }) => keys.map((key) => facts.get(key))));
  }
}
