// Learns what depends on chance, by playing each play again under other seeds.
import type { Json } from '../contract/game.ts';
import { hashText } from '../lib/hash.ts';
import { isRecord, type Key, valueAt } from '../lib/paths.ts';
import { parseAction } from '../perception/effects.ts';
import type { Session } from '../session/session.ts';
import type { Baseline, PlayStep, StoredPlay } from './baseline.ts';
import { answeredAlike, differingKeys, isAnswer, isPath, type StepFacts, sortOfKey, tellingSorts } from './facts.ts';
import type { MoveOutcome, Performance, Performer } from './perform.ts';

/** A fact counts as certain if it held in every other game that got to its step, and at least this many did. */
export const FEWEST_WITNESSES = 5;
/** So many times a fact must have come out alike in like situations, to be taken for no throw of the dice. */
const FEWEST_AGREEMENTS = 12;
const NEARLY_ALWAYS = 0.6;

/** A seed for each play, purpose and game, so that no two samples share their dice. */
export function seedFor(play: StoredPlay, purpose: string, game: number): number {
  const opening = play.steps.map(({ label }) => label).join();
  return (hashText(`${purpose} ${game} ${play.seed} ${opening}`) % 2 ** 30) + 1;
}

export const verbOf = ({ move }: PlayStep): string => parseAction(move.do).verb;

/** Whether every other game agreed on this key, which the step may also lack. */
export function isCertain({ facts, varies }: PlayStep, key: string): boolean {
  return varies !== undefined && !varies.has(facts.has(key) ? key : sortOfKey(key));
}

/** How like each other two games were before a step: in all the state, in what the action may have read, or neither. */
type Likeness = 'same' | 'alike' | 'unlike';

/** A step that came out differently in two games. */
export interface Throw {
  play: StoredPlay;
  step: number;
  verb: string;
  /** The sorts of what differed: those of the state, if there are any. */
  sorts: string[];
  likeness: Likeness;
}

/** One game at one step. Games in whose states the same has happened so far have the same `history`. */
interface Witness<State> {
  outcome: MoveOutcome<State>;
  history: number;
}

function haveOneHistory<State>(one: Witness<State>, other: Witness<State>): boolean {
  return one.history === other.history && !differingKeys(one.outcome.facts, other.outcome.facts).some(isPath);
}

export class ChanceLearner<State> {
  private readonly performer: Performer<State>;
  private readonly disagreements: Throw[] = [];
  /** By likeness, verb and sort, the pairs of games that had it. */
  private readonly compared = new Map<string, number>();

  /** By verb, how many pairs of games were compared. */
  readonly pairs = new Map<string, number>();

  constructor(performer: Performer<State>) {
    this.performer = performer;
  }

  /** Sets `varies` on the play's steps. `recorded` is the game that they come from. */
  async learn(play: StoredPlay, recorded: MoveOutcome<State>[], games: number): Promise<void> {
    const others: Performance<State>[] = [];
    for (let game = 0; game < games; game++)
      others.push(await this.performer.again(play, { seed: seedFor(play, 'record', game) }));
    const session = await this.performer.sessionFor(play.setup);
    const all = [recorded, ...others.map(({ literal }) => literal)];
    let histories = all.map(() => 0);
    for (const [index, step] of play.steps.entries()) {
      const aligned = others.map((other) => (other.aligned[index] as MoveOutcome<State>).facts);
      step.varies = whatVaries(step.facts, aligned);
      const samples = all.map((game, at) => ({
        outcome: game[index] as MoveOutcome<State>,
        history: histories[at] as number,
      }));
      this.pair(
        session,
        play,
        index,
        samples.filter(({ outcome }) => outcome.taken),
      );
      histories = samples.map((sample) => samples.findIndex((other) => haveOneHistory(sample, other)));
    }
  }

  /**
   * The disagreements that may be throws of the dice. The others only follow from how the games stood, as when a price
   * was rolled on an earlier step: games that were more like each other had the same sorts of fact, many times over.
   */
  throws(): Throw[] {
    return this.disagreements.filter(({ verb, sorts, likeness }) => {
      const isTested =
        (closer: Likeness) =>
        (sort: string): boolean =>
          (this.compared.get(`${closer} ${verb} ${sort}`) ?? 0) >= FEWEST_AGREEMENTS;
      if (likeness === 'same') return true;
      return likeness === 'alike' ? !sorts.every(isTested('same')) : !sorts.some(isTested('alike'));
    });
  }

  private pair(session: Session<State>, play: StoredPlay, index: number, samples: Witness<State>[]): void {
    const verb = verbOf(play.steps[index] as PlayStep);
    const places = placesOf(
      session,
      samples.map(({ outcome }) => outcome),
    );
    const earlier: { facts: StepFacts; history: number; situation: string }[] = [];
    for (const { outcome, history } of samples) {
      const { step, facts } = outcome;
      const situation = step.before ? JSON.stringify(places.map((keys) => valueAt(step.previous, keys))) : '';
      const same = earlier.find((other) => other.history === history);
      const alike = same ?? earlier.find((other) => other.situation === situation);
      const other = (alike ?? earlier[0])?.facts;
      earlier.push({ facts, history, situation });
      if (!other) continue;
      const sorts = tellingSorts(differingKeys(facts, other), facts, other);
      this.pairs.set(verb, (this.pairs.get(verb) ?? 0) + 1);
      const likeness = same ? 'same' : alike ? 'alike' : 'unlike';
      if (sorts.length > 0) this.disagreements.push({ play, step: index, verb, sorts, likeness });
      for (const sort of alike ? new Set([...facts.keys()].flatMap((key) => [sortOfKey(key), key])) : []) {
        for (const closeness of same ? ['same', 'alike'] : ['alike']) {
          const name = `${closeness} ${verb} ${sort}`;
          this.compared.set(name, (this.compared.get(name) ?? 0) + 1);
        }
      }
    }
  }
}

/**
 * By verb, a small set of sorts that meets every throw (a greedy hitting set). A roll of damage is in it, and the reward
 * for the kill is not, since that never differs alone.
 */
export function diceOf(throws: Throw[], pairs: Map<string, number>): Baseline['dice'] {
  const verbs = [...new Set(throws.map(({ verb }) => verb))].sort();
  const dice = verbs.map((verb) => {
    const chosen: string[] = [];
    for (let open = throws.filter((one) => one.verb === verb); open.length > 0; ) {
      const sort = commonest(open.flatMap(({ sorts }) => sorts));
      chosen.push(sort);
      const met = open.filter(({ sorts }) => sorts.includes(sort));
      // What nearly always differs says nothing of the rest, which may be thrown with other dice.
      const isVacuous = met.length > (pairs.get(verb) as number) * NEARLY_ALWAYS;
      const rests = isVacuous ? met.map((one) => ({ ...one, sorts: one.sorts.filter((other) => other !== sort) })) : [];
      open = [...open.filter(({ sorts }) => !sorts.includes(sort)), ...rests.filter(({ sorts }) => sorts.length > 0)];
    }
    return [verb, chosen.sort()];
  });
  return Object.fromEntries(dice);
}

function whatVaries(facts: StepFacts, others: StepFacts[]): Set<string> | undefined {
  const comparable = others.filter((other) => answeredAlike(facts, other));
  if (comparable.length < FEWEST_WITNESSES) return undefined;
  const keys = others.flatMap((other) =>
    differingKeys(facts, other).filter((key) => comparable.includes(other) || isAnswer(key)),
  );
  return new Set(keys.map((key) => (facts.has(key) ? key : sortOfKey(key))));
}

/** Where in the state an action may have looked: at what it changed in any game, and at what it names. */
function placesOf<State>({ perception }: Session<State>, samples: MoveOutcome<State>[]): Key[][] {
  const places = new Map<string, Key[]>();
  for (const { step } of samples) for (const { keys } of perception.meaningful(step)) places.set(keys.join('\n'), keys);
  const { action, previous } = (samples[0] as MoveOutcome<State>).step;
  const names = new Set(Object.values(action));
  const visit = (value: Json, keys: Key[]): void => {
    for (const [key, inner] of isRecord(value) ? Object.entries(value) : []) {
      if (names.has(key)) places.set([...keys, key].join('\n'), [...keys, key]);
      else visit(inner, [...keys, key]);
    }
  };
  visit(previous as Json, []);
  return [...places.values()];
}

function commonest(sorts: string[]): string {
  const counts = new Map<string, number>();
  for (const sort of sorts) counts.set(sort, (counts.get(sort) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}
