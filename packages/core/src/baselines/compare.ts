// Four tests find differences, each safe from chance in its own way:
// - While the dice fall as they did, the first step of a play that differs at all is a difference.
// - However they fall, a fact that every seed gave when recording, and that no seed gives any more, is one.
// - So is an outcome whose share of many games has moved by more than luck (odds.ts).
// - So is a roll that no longer reaches its recorded amounts in games that stand alike (ranges.ts).
import type { Baseline, PlayStep, SessionFor, StoredPlay } from './baseline.ts';
import { changedConstants, isThrown, oneSidedKey, steadyShifts } from './beside-dice.ts';
import { isCertain, seedFor, verbOf } from './chance.ts';
import { answeredAlike, differingKeys, isAnswer, isPath, numeralsIn, SAYS, sortOfKey, tellingSorts } from './facts.ts';
import { changedOdds, type ToldOdds } from './odds.ts';
import { type MoveOutcome, type Performance, Performer } from './perform.ts';
import { RangeTest } from './ranges.ts';
import { Vocabulary } from './vocabulary.ts';

/** A step that did not go as recorded. */
export interface Mismatch<State> {
  play: StoredPlay;
  index: number;
  recorded: PlayStep;
  outcome: MoveOutcome<State>;
  keys: string[];
}

export interface Comparison<State> {
  mismatches: Mismatch<State>[];
  odds: ToldOdds<State>[];
  /** New fields, actions and scenery. */
  added: string[];
  diceMoved: boolean;
}

/** Games in which a certain fact must fail. Luck does that to fewer than 2 in a million facts. */
const GAMES_TO_CONFIRM = 24;
/** The same where the dice have not been seen to move. */
const GAMES_TO_CHECK = 3;
/** Behind another difference, one must show alike at so many different steps to count as a cause of its own. */
const FEWEST_SIGHTINGS = 3;

/** Other words, and nothing else: no other numbers, and no change to the state or the offers. */
export function isWording<State>({ keys, recorded, outcome }: Mismatch<State>): boolean {
  const numbers = ({ facts }: PlayStep | MoveOutcome<State>): string =>
    String(keys.flatMap((key) => numeralsIn(facts.get(key) ?? '')).sort());
  const isReplaced = (key: string): boolean => recorded.facts.has(key) !== outcome.facts.has(key);
  return (
    keys.every((key) => key.startsWith(SAYS) && isReplaced(key)) &&
    (numbers(recorded) === numbers(outcome) || !numbers(recorded) || !numbers(outcome))
  );
}

export class Comparer<State> {
  readonly performer: Performer<State>;
  private readonly baseline: Baseline;
  private readonly vocabulary: Vocabulary;
  private readonly wording: boolean;
  /** The mismatches that repeating has shown to be no luck. Others like them need not be repeated. */
  private readonly confirmed = new Set<string>();

  constructor(sessionFor: SessionFor<State>, baseline: Baseline, { wording }: { wording: boolean }) {
    this.performer = new Performer(sessionFor, baseline);
    this.baseline = baseline;
    this.vocabulary = new Vocabulary(baseline);
    this.wording = wording;
  }

  async compare(plays: StoredPlay[]): Promise<Comparison<State>> {
    const parted: { play: StoredPlay; performance: Performance<State>; opening: Mismatch<State>[] }[] = [];
    const unchanged = new Set<PlayStep>();
    const performances = new Map<StoredPlay, Performance<State>>();
    for (const play of plays) {
      const performance = await this.performer.again(play, { by: 'route' });
      performances.set(play, performance);
      const opening = this.untilStatesPart(play, performance.literal);
      if (opening.length > 0) parted.push({ play, performance, opening });
      for (const step of play.steps.slice(0, opening[0]?.index)) unchanged.add(step);
    }
    // What is met after plays have parted may only be rare, and not new.
    const added = [...this.vocabulary.added];
    const firsts = oneForEachWay(parted.map(({ opening }) => opening[0] as Mismatch<State>));
    const diceMoved =
      firsts.length > 0 && firsts.filter((first) => this.looksLikeChance(first)).length * 2 >= firsts.length;

    const mismatches: Mismatch<State>[] = [];
    const repeated: Mismatch<State>[] = [];
    const thrown: { first: Mismatch<State>; outcomes: MoveOutcome<State>[] }[] = [];
    const behind: Mismatch<State>[] = [];
    parted.sort((a, b) => (a.opening[0]?.index ?? 0) - (b.opening[0]?.index ?? 0));
    for (const { play, performance, opening } of parted) {
      const found = diceMoved ? [] : await this.withSameDice(opening);
      const suspects = this.certainMismatches(play, performance.aligned);
      const isExact = found.length > 0;
      if (!isExact) thrown.push({ first: opening.at(-1) as Mismatch<State>, outcomes: performance.literal });
      if (!isExact) found.push(...(await this.firstConfirmed(suspects)));
      (isExact ? mismatches : repeated).push(...found);
      const last = found.at(-1);
      if (last) behind.push(...suspects.filter(({ index }) => index > last.index));
    }
    const constants = changedConstants(this.baseline, oneForEachWay(thrown.map(({ first }) => first)));
    mismatches.push(...constants, ...steadyShifts(this.baseline, thrown));
    // Where the dice hid a difference in one play, what follows from it may still have shown there.
    for (const mismatch of repeated.sort((a, b) => a.index - b.index)) {
      const causes = new Set(mismatches.filter((other) => !isWording(other)).map(({ recorded }) => recorded.label));
      const follows = mismatch.play.steps.slice(0, mismatch.index).some(({ label }) => causes.has(label));
      (follows && !causes.has(mismatch.recorded.label) ? behind : mismatches).push(mismatch);
    }
    mismatches.push(...(await this.independent(behind, mismatches, unchanged)));

    // What shows only after a throw that fell otherwise may be what a changed throw leads to.
    const throws = thrown.map(({ first }) => first);
    const late = mismatches.filter(
      (mismatch) =>
        throws.some(({ play, index }) => play === mismatch.play && index < mismatch.index) &&
        !isWording(mismatch) &&
        !this.isInConstant(mismatch),
    );
    const firm = mismatches.filter((mismatch) => !late.includes(mismatch));
    const suspect = oneSidedKey(oneForEachWay(throws));
    const odds = await this.changedOdds(performances, { firm, late, suspect });
    if (throws.length > 0) odds.push(...(await this.changedRanges(performances, mismatches, odds)));
    const verbs = verbsWithChangedOdds(odds);
    const follows = (mismatch: Mismatch<State>): boolean =>
      late.includes(mismatch) && mismatch.play.steps.slice(0, mismatch.index).some((step) => verbs.has(verbOf(step)));
    return { mismatches: mismatches.filter((mismatch) => !follows(mismatch)), odds, added, diceMoved };
  }

  /** Whether the game follows its seed. If not, recording it again would only write other throws. */
  async repeats(): Promise<boolean> {
    for (const play of this.baseline.plays) {
      const [one, other] = [await this.performer.again(play), await this.performer.again(play)];
      const differs = ({ facts }: MoveOutcome<State>, at: number): boolean =>
        differingKeys(facts, (other.literal[at] as MoveOutcome<State>).facts).length > 0;
      if (one.literal.some(differs)) return false;
    }
    return true;
  }

  private mismatchAt(play: StoredPlay, index: number, outcome: MoveOutcome<State>): Mismatch<State> | undefined {
    const recorded = play.steps[index] as PlayStep;
    const keys = differingKeys(recorded.facts, outcome.facts).filter(
      (key) => recorded.facts.has(key) || !this.vocabulary.isNew(key, recorded),
    );
    const mismatch = { play, index, recorded, outcome, keys };
    const said = { ...mismatch, keys: keys.filter((key) => key.startsWith(SAYS)) };
    if (!this.wording && isWording(said)) mismatch.keys = keys.filter((key) => !said.keys.includes(key));
    return mismatch.keys.length > 0 ? mismatch : undefined;
  }

  /** The mismatches up to the first in more than the text. Those after it may merely follow. */
  private untilStatesPart(play: StoredPlay, outcomes: MoveOutcome<State>[]): Mismatch<State>[] {
    const mismatches: Mismatch<State>[] = [];
    for (const [index, outcome] of outcomes.entries()) {
      const mismatch = this.mismatchAt(play, index, outcome);
      if (mismatch) mismatches.push(mismatch);
      if (mismatch?.keys.some((key) => !key.startsWith(SAYS))) break;
    }
    return mismatches;
  }

  private looksLikeChance({ recorded, outcome, keys }: Mismatch<State>): boolean {
    const sorts = tellingSorts(keys, recorded.facts, outcome.facts);
    return sorts.some((sort) => isThrown(this.baseline.dice, verbOf(recorded), sort));
  }

  /** Those of a play's first mismatches that are no luck, given that other plays' dice fell as they did. */
  private async withSameDice(opening: Mismatch<State>[]): Promise<Mismatch<State>[]> {
    const found: Mismatch<State>[] = [];
    for (const mismatch of opening) {
      if (this.looksLikeChance(mismatch)) break;
      if (!this.isConfirmed(mismatch)) {
        if (!(await this.recurs(mismatch))) break;
        this.confirm(mismatch);
      }
      found.push(mismatch);
    }
    return found;
  }

  /** A game may have a chance too rare for recording to have met, and so no dice that are known. */
  private async recurs({ play, index, outcome, keys, recorded }: Mismatch<State>): Promise<boolean> {
    const hasDice = Object.keys(this.baseline.dice).length > 0;
    const others = Array.from({ length: hasDice ? 0 : GAMES_TO_CHECK }, (_, game) => seedFor(play, 'check', game));
    for (const seed of outcome.step.fault ? [] : [play.seed, ...others]) {
      const again = (await this.performer.again(play, { seed, upTo: index })).literal[index] as MoveOutcome<State>;
      if (keys.every((key) => again.facts.get(key) === recorded.facts.get(key))) return false;
    }
    return true;
  }

  private certainMismatches(play: StoredPlay, outcomes: MoveOutcome<State>[]): Mismatch<State>[] {
    return outcomes.flatMap((outcome, index) => {
      const mismatch = play.steps[index]?.varies && this.mismatchAt(play, index, outcome);
      if (!mismatch) return [];
      const { recorded } = mismatch;
      const keys = mismatch.keys.filter(
        (key) => isCertain(recorded, key) && (isAnswer(key) || answeredAlike(recorded.facts, outcome.facts)),
      );
      return keys.length > 0 ? { ...mismatch, keys } : [];
    });
  }

  /** Plays under fresh seeds until each suspect has gone as recorded, or one never has. Wording lets it go on. */
  private async firstConfirmed(given: Mismatch<State>[]): Promise<Mismatch<State>[]> {
    const found: Mismatch<State>[] = [];
    let suspects = given.map((mismatch) => ({ mismatch: { ...mismatch }, tries: 0, failures: 0 }));
    for (let game = 0; suspects[0]; game++) {
      const { mismatch, tries, failures } = suspects[0];
      const { play, outcome } = mismatch;
      if (failures >= GAMES_TO_CONFIRM || this.isConfirmed(mismatch)) {
        this.confirm(mismatch);
        found.push(mismatch);
        if (!isWording(mismatch)) break;
      }
      // A crash has its own finding, and each hang would cost the whole deadline.
      if (found.includes(mismatch) || outcome.step.fault || tries >= GAMES_TO_CONFIRM * 3) {
        suspects.shift();
        continue;
      }
      // Most suspects are luck, and one whole game clears many.
      const upTo = (failures > 1 ? mismatch : (suspects.at(-1)?.mismatch ?? mismatch)).index;
      const { aligned } = await this.performer.again(play, { seed: seedFor(play, 'confirm', game), upTo });
      for (const suspect of suspects) {
        const { recorded, index, keys } = suspect.mismatch;
        const facts = aligned[index]?.facts;
        if (!facts) break;
        suspect.tries++;
        if (!keys.some(isAnswer) && !answeredAlike(recorded.facts, facts)) continue;
        suspect.mismatch.keys = keys.filter((key) => facts.get(key) !== recorded.facts.get(key));
        suspect.failures++;
      }
      suspects = suspects.filter(({ mismatch }) => mismatch.keys.length > 0);
    }
    return found;
  }

  /** Of the mismatches behind a difference, those in an amount that had never depended on anything, and still does not. */
  private async independent(
    behind: Mismatch<State>[],
    told: Mismatch<State>[],
    unchanged: Set<PlayStep>,
  ): Promise<Mismatch<State>[]> {
    const steps = [...new Set(this.baseline.plays.flatMap((play) => play.steps))];
    const groups = new Map<string, Mismatch<State>[]>();
    for (const mismatch of behind) {
      const { recorded, outcome } = mismatch;
      if (told.some((other) => other.recorded.label === recorded.label)) continue;
      for (const key of mismatch.keys.filter(
        (key) => isPath(key) && recorded.facts.has(key) && outcome.facts.has(key),
      )) {
        const name = `${recorded.label}\n${key}`;
        groups.set(name, [...(groups.get(name) ?? []), { ...mismatch, keys: [key] }]);
      }
    }
    const found: Mismatch<State>[] = [];
    for (const group of groups.values()) {
      const first = group.reduce((best, other) => (other.index < best.index ? other : best));
      const key = first.keys[0] as string;
      const alike = steps.filter(({ label, facts }) => label === first.recorded.label && facts.has(key));
      const isConstant =
        alike.every((step) => step.facts.get(key) === first.recorded.facts.get(key) && !unchanged.has(step)) &&
        group.every(({ outcome }) => outcome.facts.get(key) === first.outcome.facts.get(key));
      if (!isConstant || new Set(group.map(({ index }) => index)).size < FEWEST_SIGHTINGS) continue;
      if ((await this.firstConfirmed([first])).length > 0) found.push(...group);
    }
    return found;
  }

  /** Whether it is in an amount that the action always had alike, and so depends on no earlier throw. */
  private isInConstant({ recorded, outcome, keys }: Mismatch<State>): boolean {
    const alike = this.baseline.plays.flatMap(({ steps }) => steps.filter(({ label }) => label === recorded.label));
    return keys.some((key) => {
      const was = recorded.facts.get(key);
      return (
        isPath(key) && was && outcome.facts.has(key) && alike.every(({ facts }) => (facts.get(key) ?? was) === was)
      );
    });
  }

  /** Odds that lie behind a difference may merely follow from it, and those at it have been told. */
  private async changedOdds(
    performances: Map<StoredPlay, Performance<State>>,
    { firm, late, suspect }: { firm: Mismatch<State>[]; late: Mismatch<State>[]; suspect: string | undefined },
  ): Promise<ToldOdds<State>[]> {
    const { odds: all } = this.baseline;
    const changed = firm.filter((mismatch) => !isWording(mismatch));
    const touched = new Set(changed.map(({ recorded }) => recorded.label));
    const counts = (key: string): boolean => !key.startsWith(SAYS) || (this.wording && changed.length === firm.length);
    const seeksCause = late.length > 0 && changed.length === 0;
    const found: ToldOdds<State>[] = [];
    for (const odds of all.filter(({ play }) => performances.has(play)).sort((a, b) => a.step - b.step)) {
      const way = odds.play.steps.slice(0, odds.step + 1);
      const { aligned } = performances.get(odds.play) as Performance<State>;
      // A late difference stands in the way only where it shows.
      const showsLate = ({ label, facts }: PlayStep, index: number): boolean =>
        late
          .flatMap(({ recorded, keys }) => (recorded.label === label ? keys : []))
          .some((key) =>
            index === odds.step ? Object.hasOwn(odds.counts, key) : facts.get(key) !== aligned[index]?.facts.get(key),
          );
      if (way.some((step, index) => touched.has(step.label) || showsLate(step, index))) continue;
      const shift = await changedOdds(this.performer, odds, { tests: all.length, counts, suspect, seeksCause });
      if (!shift) continue;
      const recorded = way.at(-1) as PlayStep;
      found.push({ ...shift, play: odds.play, recorded });
      touched.add(recorded.label);
    }
    return found;
  }

  private changedRanges(
    performances: Map<StoredPlay, Performance<State>>,
    mismatches: Mismatch<State>[],
    odds: ToldOdds<State>[],
  ): Promise<ToldOdds<State>[]> {
    const test = new RangeTest(this.performer, this.baseline, [...performances.keys()]);
    for (const [play, { all }] of performances) test.add(play, play.seed, all);
    const nameOf = (step: PlayStep, key: string): string => `${verbOf(step)}\n${sortOfKey(key)}`;
    const told = new Set(mismatches.flatMap(({ recorded, keys }) => keys.map((key) => nameOf(recorded, key))));
    // Odds tell only the surest of what has moved at a step.
    const verbs = verbsWithChangedOdds(odds);
    return test.changed((step, key) => told.has(nameOf(step, key)) || verbs.has(verbOf(step)));
  }

  private isConfirmed(mismatch: Mismatch<State>): boolean {
    return claimsOf(mismatch).some((claim) => this.confirmed.has(claim));
  }

  private confirm(mismatch: Mismatch<State>): void {
    for (const claim of claimsOf(mismatch)) this.confirmed.add(claim);
  }
}

function claimsOf<State>({ recorded, outcome, keys }: Mismatch<State>): string[] {
  return keys.map(
    (key) => `${verbOf(recorded)}\n${sortOfKey(key)}\n${recorded.facts.has(key)} ${outcome.facts.has(key)}`,
  );
}

/** Plays that begin alike part alike, which is one piece of evidence. */
function oneForEachWay<State>(mismatches: Mismatch<State>[]): Mismatch<State>[] {
  const wayTo = ({ play, index }: Mismatch<State>): string =>
    `${play.seed} ${play.steps.slice(0, index + 1).map(({ label }) => label)}`;
  return [...new Map(mismatches.map((mismatch) => [wayTo(mismatch), mismatch])).values()];
}

function verbsWithChangedOdds<State>(odds: ToldOdds<State>[]): Set<string> {
  return new Set(odds.filter(({ reworded }) => !reworded).map(({ recorded }) => verbOf(recorded)));
}
