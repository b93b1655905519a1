import type { Action } from '../../contract/game.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { hashText, scramble } from '../../lib/hash.ts';
import type { Session } from '../../session/session.ts';
import { type Choice, Choices, type Menu } from './choices.ts';
import { type Condition, Conditions } from './conditions.ts';

/** All that tells one try of an action from another. */
export interface Situation {
  /** Equal for situations with the same state and menu. */
  key: number;
  ofState: Condition[];
  /** The last moves, and the verbs used so far: a game may remember what its state does not show. */
  ofLine: Condition[];
  menu: Menu;
}

/** The way to a step. */
interface History {
  choice: Choice;
  /** How many times in a row it has been made. */
  times: number;
  used: Condition[];
}

const SENTENCE_END = /[\p{Sentence_Terminal}\n]\s*/u;
const MOST_OPTIONS = 200;
const MOST_PUSHES = 32;
const MOST_USED = 24;
const MOST_REMEMBERED = 100_000;
/** What a try is worth for being the first of its verb, of its action, or of its action in this very situation. */
const FIRST_TRY = { verb: 6, choice: 3, situation: 0.1 };
/** How much an untried condition bears on an action: one that it names, that its verb changes, or any other. */
const BEARING = { named: 1, changed: 0.5, other: 0.08, line: 0.3 };
/** A condition counts this many times over if no action of the verb has met it. */
const NEW_TO_VERB = 2.5;
/** The least weight of a number at zero or at its highest. */
const EXTREME_WEIGHT = 0.6;
/** A variable that changes on every step counts this many times less. */
const RESTLESS_DISCOUNT = 10;
/** Worth falls with this power of a verb's tries, so that rare verbs have their turn. */
const VERB_FATIGUE = 0.25;
const LEAST_SURPRISE = 0.4;
const SURPRISE_FADE = 0.25;
/** A look changes nothing, and its text may still be wrong. */
const LEAST_PROMISE = 0.2;

/** A tester's checklist: which actions have been tried under which conditions, and so what is worth trying. */
export class Novelty<State> {
  readonly choices: Choices<State>;
  readonly conditions: Conditions<State>;
  private readonly session: Session<State>;
  private readonly situations = new Trail<Situation & { version: number }>();
  private readonly histories = new Trail<History>();
  private readonly effects = new Set<number>();
  /** Pairs of a situation and a choice, so that a small game is played out in full. */
  private readonly played = new Map<number, Set<Choice>>();
  private steps = 0;

  constructor(session: Session<State>, interestIn: (label: string) => number) {
    this.session = session;
    this.conditions = new Conditions(session.perception);
    this.choices = new Choices(session.perception, this.conditions, interestIn);
  }

  /** How many different effects and conditions play has shown. */
  get discoveries(): number {
    return this.effects.size + this.conditions.count;
  }

  /** The choice that led to a step. */
  lastChoice(step: Step<State>): Choice | undefined {
    return this.historyOf(step)?.choice;
  }

  at(step: Step<State>): Situation {
    let situation = this.situations.at(step);
    const { version } = this.choices;
    if (situation?.version === version) return situation;
    const ofState = this.conditions.at(step);
    const menu = this.choices.menuOf(this.actionsAt(step), step);
    let key = ofState.reduce((sum, { id }) => sum + scramble(id + 1), 0);
    for (const { label } of menu.keys()) key += hashText(label) % 2 ** 32;
    situation = { key, ofState, ofLine: this.conditionsOfLine(step), menu, version };
    this.situations.set(step, situation);
    return situation;
  }

  /** Ticks off a step, whoever took it. */
  learn(step: Step<State>, before: Step<State>): void {
    const situation = this.at(before);
    const choice = this.lastChoice(step) as Choice;
    const offered = !step.unoffered;
    this.tick(choice, situation, offered);
    choice.verb.hangs += Number(step.fault?.kind === 'hang');
    if (step.fault) choice.faults += step.fault.kind === 'hang' ? Number.POSITIVE_INFINITY : Number(offered);
    if (step.fault || !offered) return;

    this.conditions.watch(step);
    this.choices.learnIndexes(step);
    const { changes, quantities, signature, walked } = this.session.perception.effects(step);
    const known = this.effects.size;
    if (known < MOST_REMEMBERED) {
      for (const sentence of step.text.replace(/\d/g, '').split(SENTENCE_END)) this.effects.add(hashText(sentence));
      this.effects.add(hashText(signature));
      for (const rule of this.session.rules.appliedAt(step)) this.effects.add(hashText(rule));
    }
    if (this.session.ranNewCode === step) {
      this.effects.add(-this.effects.size);
      // The game is somewhere new, even if its state does not show that.
      this.played.get(situation.key)?.delete(choice);
    }
    choice.surprise += (Number(this.effects.size > known) - choice.surprise) * SURPRISE_FADE;
    choice.endings += Number(step.over);
    if (step.rejected || (changes.length === 0 && !walked)) return;
    choice.worked++;
    if (choice.pushes.size > MOST_PUSHES) choice.pushes.clear();
    for (const { path, amount } of quantities)
      choice.pushes.set(path, (choice.pushes.get(path) ?? 0) + Math.sign(amount));
    const held = new Set(situation.ofState);
    const fresh = this.at(step).ofState.filter((condition) => !held.delete(condition));
    this.steps++;
    for (const variable of new Set([...fresh, ...held].map((condition) => condition.variable))) {
      choice.verb.changes.add(variable.id);
      variable.moves++;
    }
  }

  tick(choice: Choice, { key, ofState, ofLine }: Situation, offered: boolean): void {
    const { verb } = choice;
    for (const { id } of [...ofState, ...ofLine]) {
      (offered ? choice.tried : choice.forced).add(id);
      (offered ? verb.tried : verb.forced).add(id);
    }
    if (!offered) return;
    choice.tries++;
    verb.tries++;
    if (this.played.size >= MOST_REMEMBERED) this.played.clear();
    this.played.set(key, (this.played.get(key) ?? new Set<Choice>()).add(choice));
  }

  /** What a try would test for the first time. */
  worth(choice: Choice, { key, ofState, ofLine }: Omit<Situation, 'menu'>, offered = true): number {
    const { verb, named, tries, worked, faults } = choice;
    // Each hang costs the whole deadline.
    if (verb.hangs > 1 || (faults > 0 && faults * 2 >= worked)) return 0;
    const [tried, verbTried] = offered ? [choice.tried, verb.tried] : [choice.forced, verb.forced];
    const restless = RESTLESS_DISCOUNT / (this.steps + 20);
    let untried = 0;
    for (const condition of ofState) {
      if (tried.has(condition.id)) continue;
      const { id, moves, high } = condition.variable;
      const isExtreme = condition.level === high || condition.level === 0;
      // What changes all the time says little.
      const weight = Math.max(condition.variable.weight, isExtreme ? EXTREME_WEIGHT : 0) / (1 + moves * restless);
      let bearing = verb.changes.has(id) ? BEARING.changed : BEARING.other;
      if (!verbTried.has(condition.id)) bearing *= NEW_TO_VERB;
      for (const conditions of named) if (conditions.has(condition)) bearing = Math.max(bearing, BEARING.named);
      untried += weight * bearing;
    }
    for (const { id, variable } of ofLine) {
      if (!tried.has(id)) untried += variable.weight * BEARING.line * (verbTried.has(id) ? 1 : NEW_TO_VERB);
    }
    let worth = Math.log1p(untried) * 2 * (1 + verb.tries) ** -VERB_FATIGUE;
    if (!offered) return worth * choice.interest;
    if (tries === 0) worth += verb.tries === 0 ? FIRST_TRY.verb : FIRST_TRY.choice;
    if (!this.played.get(key)?.has(choice)) worth += FIRST_TRY.situation / Math.sqrt(1 + tries);
    const canBeHelped = [...verb.helpers.values()].some((helper) => helper.worked * 2 > helper.tries);
    const promise = Math.max(canBeHelped ? 0.7 : LEAST_PROMISE, (worked - choice.endings + 2) / (tries + 2));
    return worth * promise * (LEAST_SURPRISE + choice.surprise) * choice.interest;
  }

  private actionsAt(step: Step<State>): Action[] {
    const { session } = this;
    const offered = session.offered(step);
    // Of a huge menu, a different part each time.
    const stride = Math.ceil(offered.length / MOST_OPTIONS);
    const actions = offered.filter((_, index) => (index + step.number) % stride === 0);
    return actions.length > 0 && session.canReload ? [...actions, RELOAD] : actions;
  }

  private conditionsOfLine(step: Step<State>): Condition[] {
    const history = this.historyOf(step);
    if (!history) return [];
    const { choice, times, used } = history;
    const earlier = this.historyOf(step.before as Step<State>)?.choice;
    const recent = [
      this.conditions.ofLine('last verb', choice.verb.name),
      this.conditions.ofLine(`after ${choice.verb.name}`, times > 1 ? Math.min(times, 4) : choice.label),
      earlier && this.conditions.ofLine('verb before last', earlier.verb.name),
    ];
    return [...used, ...recent.filter((condition) => condition !== undefined)];
  }

  private historyOf(last: Step<State>): History | undefined {
    const unread: Step<State>[] = [];
    for (let step = last; step.before && !this.histories.at(step); step = step.before) unread.push(step);
    for (const step of unread.reverse()) {
      const { choice: previous, times = 0, used = [] } = this.histories.at(step.before) ?? {};
      const choice = this.choices.of(step.action, step.before as Step<State>);
      const verb = step.rejected ? undefined : this.conditions.ofLine('used', choice.verb.name);
      this.histories.set(step, {
        choice,
        times: choice === previous ? times + 1 : 1,
        used: verb && !used.includes(verb) ? [...used, verb].slice(-MOST_USED) : used,
      });
    }
    return this.histories.at(last);
  }
}
