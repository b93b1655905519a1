// Finds a roll whose range has moved, such as a weapon's bonus that is lost, however deep in a play and however the dice fall.
// Each recorded roll is set against its twins: this build's rolls for the same action, in games that stood alike.
import { append } from '../lib/groups.ts';
import type { Baseline, PlayStep, StoredPlay } from './baseline.ts';
import { isThrown } from './beside-dice.ts';
import { seedFor, verbOf } from './chance.ts';
import { labelAt, signed } from './fact-reader.ts';
import { isPath, type StepFacts, sortOfKey } from './facts.ts';
import { fisherExact } from './fisher.ts';
import { amountOf, ERROR_RATE, type ToldOdds } from './odds.ts';
import type { MoveOutcome, Performer } from './perform.ts';

/** A field that no play changes more often than this is a circumstance, such as a thing held. Twins share them all. */
const MOST_CHANGES_IN_A_PLAY = 3;
/** Recording keeps rare throws on purpose, so a few that this build does not match mean nothing. */
const FEWEST_BEYOND = 5;
const LEAST_SHARE_BEYOND = 0.2;
/** Twins are looked for in at most this many times the steps of the plays. */
const EFFORT = 4;
const MOST_TWIN_GAMES = 96;
const GAMES_PER_LOOK = 8;
const MOST_PLAYS = 4;
/** A roll may depend on an earlier throw that the state does not show, so twins must come from many seeds. */
const FEWEST_SEEDS = 16;
/** It does, if rolls vary less than this much within a game as they do over all games. */
const LEAST_SPREAD_WITHIN = 0.5;

/** The state as far as facts tell it, which is all that is known of the old build's. */
type FieldValues = Map<string, number | string>;

interface Roll {
  label: string;
  key: string;
  amount: number;
  before: FieldValues;
  circumstances: string[];
  /** The same for twins. */
  cell: string;
}

interface OldRoll extends Roll {
  play: StoredPlay;
  recorded: PlayStep;
}

interface NewRoll<State> extends Roll {
  play: StoredPlay;
  seed: number;
  outcome: MoveOutcome<State>;
}

/** Recorded rolls that share a circumstance, and those of them that are higher, or lower, than all their twins. */
interface Suspect {
  circumstance: string;
  rolls: OldRoll[];
  beyond: OldRoll[];
}

export class RangeTest<State> {
  private readonly performer: Performer<State>;
  private readonly dice: Baseline['dice'];
  private readonly restless: Map<string, boolean>;
  private readonly old: OldRoll[] = [];
  private readonly verbs = new Map<string, string>();
  /** By cell, and by label and key. */
  private readonly twins = new Map<string, NewRoll<State>[]>();
  private readonly seen = new Set<string>();
  private actionsLeft: number;

  constructor(performer: Performer<State>, { dice, plays }: Baseline, own: StoredPlay[]) {
    this.performer = performer;
    this.dice = dice;
    this.restless = restlessKeys(plays);
    this.actionsLeft = EFFORT * own.reduce((sum, { steps }) => sum + steps.length, 0);
    for (const step of own.flatMap(({ steps }) => steps)) this.verbs.set(step.label, verbOf(step));
    for (const play of own) {
      for (const [roll, recorded] of this.rollsIn(play, `old ${play.seed}`, play.steps, ({ label }) => label))
        this.old.push({ ...roll, play, recorded });
    }
  }

  /** Takes in a game of this build. */
  add(play: StoredPlay, seed: number, outcomes: MoveOutcome<State>[]): void {
    const labelOf = ({ step }: MoveOutcome<State>): string => (step.before ? labelAt(step.action, step.before) : '');
    for (const [roll, outcome] of this.rollsIn(play, `new ${seed}`, outcomes, labelOf)) {
      const twin = { ...roll, play, seed, outcome };
      for (const name of [roll.cell, kindOf(roll)]) append(this.twins, name, twin);
    }
  }

  /** One for each verb and sort. Plays more games for as long as a suspect is neither cleared nor sure. */
  async changed(isTold: (step: PlayStep, key: string) => boolean): Promise<ToldOdds<State>[]> {
    const found: ToldOdds<State>[] = [];
    let rolls = this.old.filter(({ recorded, key }) => !isTold(recorded, key));
    for (let game = 0; ; ) {
      const { suspects, tests } = this.suspects(rolls);
      const support = new Map(
        [...new Set(suspects.flatMap(({ rolls }) => rolls))].map((one) => [one, this.support(one)]),
      );
      const [best] = suspects.map((suspect) => ({ suspect, p: luckOf(suspect, support) })).sort((a, b) => a.p - b.p);
      if (!best) return found;
      const isSure = best.p < ERROR_RATE / tests / (MOST_TWIN_GAMES / GAMES_PER_LOOK);
      const twins = this.twinsOf(best.suspect.beyond);
      if (isSure && new Set(twins.map(({ seed }) => seed)).size >= FEWEST_SEEDS) {
        const first = best.suspect.beyond[0] as OldRoll;
        const within = varianceWithin(twins, ({ cell, seed }) => `${seed} ${cell}`);
        if (within >= LEAST_SPREAD_WITHIN * varianceWithin(twins, ({ cell }) => cell))
          found.push(
            this.told(
              closestTo(
                best.suspect,
                suspects.filter(({ beyond }) => this.twinsOf(beyond).length > 0),
              ),
              best.p,
            ),
          );
        rolls = rolls.filter((roll) => throwOf(roll) !== throwOf(first));
        continue;
      }
      if (game >= MOST_TWIN_GAMES || (this.actionsLeft <= 0 && !isSure)) return found;
      const plays = commonestFirst(best.suspect.beyond.map(({ play }) => play)).slice(0, MOST_PLAYS);
      for (const end = game + GAMES_PER_LOOK; game < end; game++) {
        const play = plays[game % plays.length] as StoredPlay;
        const seed = seedFor(play, 'range', game);
        const { all } = await this.performer.again(play, { seed });
        this.actionsLeft -= all.length;
        this.add(play, seed, all);
      }
    }
  }

  private *rollsIn<Item extends { facts: StepFacts }>(
    { setup }: StoredPlay,
    dice: string,
    steps: Item[],
    labelOf: (step: Item) => string,
  ): Generator<[Roll, Item]> {
    const standing: FieldValues = new Map();
    for (const [index, step] of steps.entries()) {
      const label = labelOf(step);
      const verb = this.verbs.get(label) ?? '';
      let shared: Pick<Roll, 'before' | 'circumstances'> | undefined;
      for (const [key, value] of step.facts) {
        const amount = amountOf(value);
        if (!isPath(key) || Number.isNaN(amount) || !isThrown(this.dice, verb, sortOfKey(key))) continue;
        // Plays of one seed often meet the same throw, which is one piece of evidence.
        const name = [dice, index, label, key, amount].join('\n');
        if (this.seen.has(name)) continue;
        this.seen.add(name);
        shared ??= { before: new Map(standing), circumstances: this.circumstancesIn(standing) };
        const cell = JSON.stringify([setup, label, key, shared.circumstances]);
        yield [{ label, key, amount, cell, ...shared }, step];
      }
      advance(standing, step.facts);
    }
  }

  private circumstancesIn(standing: FieldValues): string[] {
    return [...standing]
      .filter(([key, value]) => value !== 0 && this.restless.get(key) === false)
      .map(([key, value]) => (value === 1 && key.endsWith(']') ? key : `${key} ${value}`))
      .sort();
  }

  private suspects(rolls: OldRoll[]): { suspects: Suspect[]; tests: number } {
    const groups = new Map<string, OldRoll[]>();
    const sides = new Map<OldRoll, number>();
    for (const roll of rolls) {
      // With no twin yet, an amount that comes elsewhere is not worth a search.
      const others = this.twins.get(roll.cell) ?? this.twins.get(kindOf(roll)) ?? [];
      const side = Math.sign(roll.amount - (others[0]?.amount ?? roll.amount));
      sides.set(roll, others.every(({ amount }) => Math.sign(roll.amount - amount) === side) ? side : 0);
    }
    const doubted = new Set(rolls.filter((roll) => sides.get(roll) !== 0).map(throwOf));
    for (const roll of rolls.filter((one) => doubted.has(throwOf(one)))) {
      for (const circumstance of ['', ...roll.circumstances])
        for (const name of [kindOf(roll), throwOf(roll)]) append(groups, `${circumstance}\n${name}`, roll);
    }
    // Circumstances that always come together are one test.
    const places = new Map(rolls.map((roll, index) => [roll, index]));
    const distinct = new Map<string, Omit<Suspect, 'beyond'>>();
    for (const [name, group] of groups) {
      const members = String(group.map((roll) => places.get(roll)));
      if (group.length >= FEWEST_BEYOND && !distinct.has(members))
        distinct.set(members, { circumstance: name.slice(0, name.indexOf('\n')), rolls: group });
    }
    const all = [...distinct.values()].flatMap((group) =>
      [1, -1].map((side) => ({ ...group, beyond: group.rolls.filter((roll) => sides.get(roll) === side) })),
    );
    return { suspects: all.filter(({ rolls, beyond }) => isMany(beyond.length, rolls.length)), tests: all.length };
  }

  /** How many twins speak for a roll. It may depend on any other field, so they must lie on both sides of it in each. */
  private support({ cell, before }: OldRoll): number {
    const twins = this.twins.get(cell) ?? [];
    let least = twins.length;
    for (const [key, isRestless] of least > 0 ? this.restless : []) {
      if (!isRestless) continue;
      const own = before.get(key) ?? 0;
      let [below, above] = [0, 0];
      for (const twin of twins) {
        const other = twin.before.get(key) ?? 0;
        const areNumbers = typeof own === 'number' && typeof other === 'number';
        below += Number(other === own || (areNumbers && other < own));
        above += Number(other === own || (areNumbers && other > own));
      }
      least = Math.min(least, below, above);
    }
    return least;
  }

  private twinsOf(rolls: Roll[]): NewRoll<State>[] {
    return [...new Set(rolls.map(({ cell }) => cell))].flatMap((cell) => this.twins.get(cell) ?? []);
  }

  private told({ circumstance, rolls, beyond }: Suspect, p: number): ToldOdds<State> {
    const [kind] = commonestFirst(beyond.filter(({ cell }) => this.twins.has(cell)).map(kindOf));
    const old = rolls.filter((roll) => kindOf(roll) === kind);
    const twins = this.twinsOf(old);
    const isNew = ({ amount }: Roll): number => Number(!old.some((roll) => roll.amount === amount));
    const [{ play, outcome }] = twins.toSorted(
      (a, b) => isNew(b) - isNew(a) || a.outcome.step.number - b.outcome.step.number,
    ) as [NewRoll<State>];
    const [{ key, recorded }] = old as [OldRoll];
    const isChange = !recorded.facts.get(key)?.startsWith('=');
    const text = (some: Roll[]): string => {
      const amounts = some.map(({ amount }) => amount);
      const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
      const ends = [...new Set(high < 0 ? [high, low] : [low, high])].map((end) => (isChange ? signed(end) : end));
      return `${circumstance && `with ${circumstance}, `}${key} ${ends.join(' to ')}`;
    };
    return { play, recorded, key, was: text(old), now: text(twins), p, reworded: false, example: outcome };
  }
}

const kindOf = ({ label, key }: Roll): string => `${label}\n${key}`;

const throwOf = ({ recorded, key }: OldRoll): string => `${verbOf(recorded)}\n\n${sortOfKey(key)}`;

const isMany = (beyond: number, all: number): boolean => beyond >= FEWEST_BEYOND && beyond >= all * LEAST_SHARE_BEYOND;

/** The surest suspect may only be the largest. This is the circumstance that best sets its rolls apart from the rest. */
function closestTo(surest: Suspect, suspects: Suspect[]): Suspect {
  const beyond = new Set(surest.beyond);
  const fit = ({ rolls }: Suspect): number => rolls.filter((roll) => beyond.has(roll)).length ** 2 / rolls.length;
  return suspects.reduce((best, other) => (fit(other) > fit(best) ? other : best), surest);
}

/** How likely so many rolls are to lie beyond their twins by luck, counting only those with enough twins. */
function luckOf({ rolls, beyond }: Suspect, support: Map<OldRoll, number>): number {
  const counts = beyond.map((roll) => support.get(roll) as number);
  const chances = [...new Set(counts)].map((twins) => {
    const hits = counts.filter((count) => count >= twins).length;
    const all = rolls.filter((roll) => (support.get(roll) as number) >= twins).length;
    return twins > 0 && isMany(hits, all) ? fisherExact(hits, all, 0, twins) : 1;
  });
  return Math.min(...chances);
}

/** Pooled over the groups that `nameOf` makes. */
function varianceWithin<Item extends Roll>(rolls: Item[], nameOf: (roll: Item) => string): number {
  const groups = new Map<string, number[]>();
  for (const roll of rolls) append(groups, nameOf(roll), roll.amount);
  let squares = 0;
  for (const amounts of groups.values()) {
    const mean = amounts.reduce((sum, amount) => sum + amount, 0) / amounts.length;
    for (const amount of amounts) squares += (amount - mean) ** 2;
  }
  return squares / Math.max(1, rolls.length - groups.size);
}

/** By each field that the plays change, whether they often do. One that only the reset sets counts as seldom changed. */
function restlessKeys(plays: StoredPlay[]): Map<string, boolean> {
  const restless = new Map<string, boolean>();
  for (const { steps } of plays) {
    const counts = new Map<string, number>();
    for (const key of steps.slice(1).flatMap(({ facts }) => [...facts.keys()].filter(isPath)))
      counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const [key, count] of counts) restless.set(key, restless.get(key) || count > MOST_CHANGES_IN_A_PLAY);
  }
  // What the dice deal at the start differs from seed to seed, so twins can only lie around it.
  for (const [start] of plays.map(({ steps }) => steps as [PlayStep])) {
    for (const key of [...start.facts.keys()].filter(isPath))
      restless.set(key, restless.get(key) || start.varies?.has(key) === true);
  }
  return restless;
}

function advance(standing: FieldValues, facts: StepFacts): void {
  for (const [key, value] of facts) {
    if (!isPath(key)) continue;
    const amount = amountOf(value);
    const earlier = standing.get(key) ?? 0;
    if (Number.isNaN(amount)) standing.set(key, value.replace(/^= /, ''));
    else if (value.startsWith('=') || typeof earlier === 'string') standing.set(key, amount);
    else standing.set(key, Number((earlier + amount).toFixed(6)));
    if (value !== 'gone' && !(key.endsWith(']') && standing.get(key) === 0)) continue;
    for (const inner of standing.keys())
      if (inner === key || inner.startsWith(`${key}.`) || inner.startsWith(`${key}[`)) standing.delete(inner);
  }
}

function commonestFirst<Item>(items: Item[]): Item[] {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
}
