import type { Action } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { ruleId, type StoredRule } from './file.ts';
import { isAboutSteps, type RuleLanguage, type RuleSet, type RuleVerdict } from './language.ts';

/** A verdict, and the step at which it first came about. */
export interface RuleEvent<State> {
  step: Step<State>;
  verdict: RuleVerdict;
}

export interface WatchedRule<State> {
  id: string;
  stored: StoredRule;
  /** Only an `accepted` rule fails a build. An `outdated` one was accepted, but its sentence has left the docs. */
  standing: 'accepted' | 'outdated' | 'proposed';
  withdrawn: boolean;
  /** Counts of steps. Returns and proofs are left out. */
  applied: number;
  broken: number;
  /** The nearest to a reset. */
  firstBreak?: RuleEvent<State>;
  firstError?: RuleEvent<State>;
  /** The same among all steps, so also those of the shrinking of findings. */
  shortestBreak?: Step<State>;
  /** A field that it read and the state lacked, on every step that was checked. False once one step had them all. */
  absent?: string | false;
  /** Whether its author has seen it fail, and stood by it. */
  reviewed?: boolean;
  /** How often it seemed about to apply, and then did not. */
  misses: number;
}

/** Hears each step at which a rule is broken or cannot be judged. */
export type RuleListener<State> = (rule: WatchedRule<State>, step: Step<State>, event: RuleEvent<State>) => void;

/** A rule is worth seeking out until it has applied this often, or has this often seemed about to in vain. */
const ENOUGH_TRIES = 3;

/** Rules that are judged together, with a count of how each has fared. */
export class RuleGroup<State> {
  readonly rules: WatchedRule<State>[];
  private readonly set: RuleSet<State>;
  private readonly events = new Trail<Map<number, RuleEvent<State>>>();
  private readonly foreseen = new Trail<Map<string, number[]>>();

  constructor(
    language: RuleLanguage<State>,
    rules: readonly StoredRule[],
    standingOf: (rule: StoredRule) => WatchedRule<State>['standing'],
  ) {
    this.set = language.compileRules(rules);
    const counts = { withdrawn: false, applied: 0, broken: 0, misses: 0 };
    this.rules = rules.map((stored) => ({ id: ruleId(stored), stored, standing: standingOf(stored), ...counts }));
  }

  hear(step: Step<State>, listener: RuleListener<State>): void {
    const outcomes = this.set.outcomes(step);
    const counts = step.by !== 'return' && step.by !== 'proof';
    for (const index of (counts && this.foreseen.at(step.before)?.get(JSON.stringify(step.action))) || [])
      (this.rules[index] as WatchedRule<State>).misses += Number(outcomes[index] !== 'h' && outcomes[index] !== 'b');
    for (let index = 0; index < outcomes.length; index++) {
      const rule = this.rules[index] as WatchedRule<State>;
      if (outcomes[index] === '-' || rule.withdrawn) continue;
      if (outcomes[index] !== 'h') this.hearFailure(index, step, counts, listener);
      // A verdict costs far more than an outcome, so it is asked for ever more seldom.
      else if (counts && Number.isInteger(Math.log2(++rule.applied)) && rule.absent !== false)
        rule.absent = this.set.verdict(index, step).absent ?? false;
    }
  }

  /** The ids of the rules that applied at a step. */
  appliedAt(step: Step<State>): string[] {
    const outcomes = this.set.outcomes(step);
    return this.rules.filter((_, index) => outcomes[index] === 'h' || outcomes[index] === 'b').map(({ id }) => id);
  }

  /** From 0 up: how many rules that have hardly been tested seem about to apply, if `action` is taken at a step. */
  promise(step: Step<State>, action: Action, offers: () => readonly Action[]): number {
    const needOf = (index: number): number => {
      const { stored, withdrawn, applied, misses } = this.rules[index] as WatchedRule<State>;
      const tries = applied + misses;
      return withdrawn || !stored.when || tries >= ENOUGH_TRIES ? 0 : 4 ** -tries;
    };
    let foreseen = this.foreseen.at(step);
    if (!foreseen) {
      const actions = offers();
      const applying = this.set.foresee(step, actions, (index) => needOf(index) > 0);
      // A rule that would apply after any action says nothing about which to take.
      const isGeneral = (index: number): boolean => actions.length > 1 && applying.every((own) => own.includes(index));
      const entries = applying.map(
        (own, at) => [JSON.stringify(actions[at]), own.filter((index) => !isGeneral(index))] as const,
      );
      foreseen = new Map(entries.filter(([, own]) => own.length > 0));
      this.foreseen.set(step, foreseen);
    }
    if (foreseen.size === 0) return 0;
    return (foreseen.get(JSON.stringify(action)) ?? []).reduce((total, index) => total + needOf(index), 0);
  }

  private hearFailure(index: number, step: Step<State>, counts: boolean, listener: RuleListener<State>): void {
    const rule = this.rules[index] as WatchedRule<State>;
    const outcome = this.set.outcomes(step)[index];
    const earlier = this.events.at(step.before)?.get(index);
    // A state stays wrong through the actions that follow, but each wrong move is a break of its own.
    const lasts =
      earlier && this.set.outcomes(earlier.step)[index] === outcome && (outcome === 'e' || !isAboutSteps(rule.stored));
    const event = lasts ? earlier : { step, verdict: this.set.verdict(index, step) };
    this.events.set(step, (this.events.at(step) ?? new Map()).set(index, event));
    const isBreak = event.verdict.outcome === 'broken';
    // A rule need not make sense of what follows an action that the game should have refused.
    if (!isBreak && step.followsUnoffered) return;
    const first = isBreak ? 'firstBreak' : 'firstError';
    const isNearer = (other: Step<State> | undefined): boolean =>
      !other || depthOfBreak(event.step) < depthOfBreak(other);
    if (counts && isNearer(rule[first]?.step)) rule[first] = event;
    if (isBreak && isNearer(rule.shortestBreak)) rule.shortestBreak = event.step;
    if (counts && isBreak && !step.followsUnoffered) {
      rule.applied++;
      rule.broken++;
    }
    listener(rule, step, event);
  }
}

/** What follows an action that was not on offer fails no test, so any other line is better. */
function depthOfBreak({ number, followsUnoffered }: Step<unknown>): number {
  return number + (followsUnoffered ? 2 ** 32 : 0);
}
