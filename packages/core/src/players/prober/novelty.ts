import type { Action } from '../../contract/game.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { type Deed, Deeds, mentions, parseAction } from '../../oracles/inferred/reading/deed.ts';
import { areOpposites, isErrand, isQuantity } from '../../perception/english/lexicon.ts';
import type { Session } from '../../session/session.ts';
import { type Condition, summaryOf } from './situation.ts';

/** The circumstances in which one action, or one verb, has been tried. */
type Tried = Set<string>;

/** An action, whatever ids it has in one game. */
export interface Choice {
  label: string;
  verb: string;
  words: string[];
  action: Action;
  meaning: Action;
  /** Where it has been on offer. */
  spots: Set<string>;
  tried: Tried;
  verbTried: Tried;
  /** The accounts that its verb has been seen to draw on. */
  spends: Set<string>;
  /** What play had made true when it was first tried. Any of it may be a prerequisite. */
  preceded?: readonly Condition[];
  /** Tries that changed something, and tries that did not. */
  effects: number;
  duds: number;
  faults: number;
  /** Scales its worth: more for a hunt's own words, less for what earlier hunts have done. */
  interest: number;
}

/** What is on offer at a step, each with the action that makes that choice there. */
export type Menu = Map<Choice, Action>;

/** All that tells one try of an action from another. */
export interface Circumstances {
  spot: string;
  conditions: readonly Condition[];
  /** The move just made, and how many times in a row. */
  last?: { deed: Deed; times: number; reloaded: boolean };
}

/** Hears one thing that a try would test: its worth, the habit behind it, and where to tick it off. */
type Visit = (worth: number, habit: string, tried: Tried, key: string) => void;

const MOST_CHOICES = 20_000;
const MOST_TICKS = 2000;
/** A look changes nothing, and its text may still be wrong. */
const LEAST_PROMISE = 0.2;
const LONGEST_RUN = 25;
const LONGEST_OWN_RUN = 7;
/** Conditions that an action does not name are many, and together worth no more than this. */
const BACKGROUND_WORTH = 1.5;

/** A tester's checklist: which actions have been tried in which circumstances, and so what is worth trying. */
export class Novelty<State> {
  readonly choices = new Map<string, Choice>();
  private readonly verbs = new Map<string, Pick<Choice, 'verbTried' | 'spends'>>();
  private readonly session: Session<State>;
  private readonly interestIn: (label: string) => number;

  constructor(session: Session<State>, interestIn: (label: string) => number) {
    this.session = session;
    this.interestIn = interestIn;
  }

  choiceOf(action: Action, at: Step<State>): Choice {
    const meaning = this.session.perception.meaning(action, at);
    const label = actionText(meaning);
    // One of many amounts is much like another.
    const amount = Object.keys(action).find((param) => isQuantity(param) && (action[param] as number) > 1);
    const key = amount ? actionText({ ...meaning, [amount]: 'many' }) : label;
    let choice = this.choices.get(key);
    if (!choice) {
      const { verb, words } = parseAction(action, meaning);
      const ofVerb = this.verbs.get(verb) ?? { verbTried: new Set(), spends: new Set() };
      const interest = this.interestIn(label);
      choice = {
        label,
        verb,
        words,
        action,
        meaning,
        spots: new Set(),
        tried: new Set(),
        ...ofVerb,
        effects: 0,
        duds: 0,
        faults: 0,
        interest,
      };
      if (this.choices.size < MOST_CHOICES) {
        this.verbs.set(verb, ofVerb);
        this.choices.set(key, choice);
      }
    }
    return choice;
  }

  lastMove(step: Step<State>): Circumstances['last'] {
    const deeds = Deeds.of(this.session);
    const reloaded = step.action.kind === '$reload';
    let at = reloaded ? step.before : step;
    if (!at || at.passive || at.rejected) return undefined;
    const deed = deeds.at(at);
    let times = 0;
    for (; at && times <= LONGEST_RUN && deeds.at(at).label === deed.label; at = at.before) times++;
    return { deed, times, reloaded };
  }

  worth(choice: Choice, circumstances: Circumstances, offered = true): number {
    if (choice.faults > 0 && choice.faults * 2 >= choice.effects) return 0;
    let [sum, background] = [0, 0];
    this.visit(choice, circumstances, offered, (worth, habit, tried, key) => {
      if (tried.has(key)) return;
      if (habit === BACKGROUND) background += worth;
      else sum += worth;
    });
    // What has never done anything is less and less likely to.
    const promise = choice.effects > 0 || !offered ? 1 : Math.max(LEAST_PROMISE, 1 / (1 + choice.duds / 3));
    return (sum + BACKGROUND_WORTH * (1 - Math.exp(-background))) * promise * choice.interest;
  }

  /** The habit that makes this try most worth while. */
  habit(choice: Choice, circumstances: Circumstances, offered: boolean): string {
    let best = { worth: 0, habit: BACKGROUND };
    this.visit(choice, circumstances, offered, (worth, habit, tried, key) => {
      if (worth > best.worth && !tried.has(key)) best = { worth, habit };
    });
    return best.habit;
  }

  tick(choice: Choice, circumstances: Circumstances, offered: boolean): void {
    if (offered) choice.preceded ??= circumstances.conditions;
    this.visit(choice, circumstances, offered, (_worth, _habit, tried, key) => {
      if (tried.size >= MOST_TICKS) tried.delete(tried.values().next().value as string);
      tried.add(key);
    });
  }

  private visit(choice: Choice, { spot, conditions, last }: Circumstances, offered: boolean, visit: Visit): void {
    const { tried, verbTried, words } = choice;
    const names = (condition: Condition): boolean => words.some((word) => condition.words.includes(word));
    const again = last?.deed.label === choice.label;
    if (!offered) {
      if (again && !last.deed.moved) {
        const paid = last.deed.gains.length > 0 || last.deed.changes.some(({ field }) => isErrand(field));
        visit(paid ? 1.5 : 0.5, 'do it again', verbTried, '!again');
        visit(paid ? 1.5 : 0.2, 'do it again', tried, last.reloaded ? '!reloaded' : '!again');
      }
      visit(0.5, 'out of turn', verbTried, '!');
      visit(choice.spots.has(spot) ? 0.4 : 0, 'out of turn', tried, `!${spot}`);
      for (const condition of choice.spots.has(spot) ? conditions : []) {
        if (names(condition)) visit(0.7 * condition.weight, 'out of turn', tried, `!${condition.name}`);
      }
      return;
    }
    visit(6, 'something new', verbTried, '');
    visit(3, 'something new', tried, '');
    visit(1, 'somewhere else', verbTried, `@${spot}`);
    visit(0.3, 'somewhere else', tried, `@${spot}`);
    for (const condition of conditions) {
      if (names(condition)) visit(0.5 + 1.5 * condition.weight, 'at another stage', tried, condition.name);
      else if (condition.isEmpty && choice.spends.has(condition.path))
        visit(1, 'with nothing left', tried, condition.name);
      else visit(0.08 * condition.weight, BACKGROUND, tried, condition.name);
      visit(0.5 * condition.weight, BACKGROUND, verbTried, condition.name);
    }
    const { paths, key } = summaryOf(conditions);
    for (const condition of choice.preceded ?? []) {
      if (paths.has(condition.path)) continue;
      if (names(condition)) visit(0.5 + 1.5 * condition.weight, 'too early', tried, condition.absence);
      else visit(0.25 * condition.weight, BACKGROUND, tried, condition.absence);
    }
    // So that a small game is played out in full.
    visit(0.08, BACKGROUND, tried, key);
    if (!last) return;
    const { deed, times, reloaded } = last;
    if (again) {
      if (deed.changes.length === 0 && times > 1) return;
      const habit = times > 1 ? 'repeat until refused' : 'do it again';
      const run = `${reloaded ? 'reloaded ' : ''}x${times}`;
      if (times < LONGEST_RUN) visit(times > 1 ? 1 : 2, habit, verbTried, run);
      if (times < LONGEST_OWN_RUN) visit(times > 1 ? 0.7 : 1.5, habit, tried, run);
    } else if (!deed.moved) {
      const same = words.some((word) => deed.words.includes(word));
      const opposite = areOpposites(choice.verb, deed.verb) && (same || words.length + deed.words.length === 0);
      if (opposite || choice.verb === 'undo') visit(4, 'undo it', tried, `after ${deed.label}`);
      else if (same || deed.gains.some(({ thing }) => mentions(words, thing))) {
        visit(2, 'use what it gave', verbTried, `on what ${deed.verb} gave`);
        visit(1, 'use what it gave', tried, `after ${deed.label}`);
      }
      visit(0.2, 'another order', verbTried, `after ${deed.verb}`);
    }
  }
}

const BACKGROUND = 'in other circumstances';
