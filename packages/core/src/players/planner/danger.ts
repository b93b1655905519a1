import type { Step } from '../../contract/step.ts';
import { splitPath } from '../../lib/paths.ts';
import type { Session } from '../../session/session.ts';
import { isLoneNumber } from '../search/clocks.ts';
import type { Observer } from '../search/observer.ts';
import type { Transition } from '../search/sample.ts';
import { type Values, type Variable, valueIn } from '../search/variables.ts';
import { effectsOf, type Option } from '../search/world-model.ts';
import { AttackWarnings } from './warnings.ts';

/** A number that the game does not let pass a limit. */
export interface VitalLimit {
  variable: Variable;
  /** 1 if more is better. */
  sign: 1 | -1;
  limit: number;
}

const UNSPENT = 100;
const FATAL = 200;

/** What ends the game, and how near each option would bring that. */
export class Danger<State> {
  readonly vitals = new Map<Variable, VitalLimit>();
  readonly warnings = new AttackWarnings();
  endings = 0;
  /** The flags that have only been up at the end of a game. */
  readonly signsOfDeath = new Set<Variable>();
  /** Whether something is half done, such as a fight, that leaving would undo. */
  isEngaged = false;
  /** Whether the last step took from a vital. */
  isLosing = false;
  /** Those that have passed their limit in a game that went on. */
  private readonly cleared = new Set<Variable>();
  /** The record highs that the game has ended at. */
  private readonly suspects = new Map<Variable, number>();

  /** What the last few steps took of each vital. */
  private readonly blows = new Map<Variable, number[]>();
  private readonly session: Session<State>;
  private readonly observer: Observer<State>;

  constructor(session: Session<State>, observer: Observer<State>) {
    this.session = session;
    this.observer = observer;
  }

  /** The usual names, or the profile, say what to keep up before the first death has shown it. */
  presume(step: Step<State>): void {
    for (const { path, value, max } of this.session.perception.vitals(step)) {
      const plain = this.observer.numberAt(path);
      const variable =
        plain ??
        this.observer.variables.changing.find((other) => other.path.startsWith(`${path}.`) && other.now === value);
      if (!variable || this.vitals.has(variable) || this.cleared.has(variable)) continue;
      if (variable.lowest < 0) continue;
      if (variable.now === value) this.vitals.set(variable, { variable, sign: 1, limit: 0 });
      else if (variable.now === max - value) this.vitals.set(variable, { variable, sign: -1, limit: max });
    }
  }

  learn(transition: Transition<State>): void {
    if (!transition.to.step.rejected) this.learnLoss(transition);
    if (transition.to.step.over || this.isUnannouncedDeath(transition)) this.learnEnding(transition);
    else this.learnSurvival();
  }

  private learnLoss(transition: Transition<State>): void {
    const { from, to, changes, label } = transition;
    const vitals = [...this.vitals.values()];
    this.isLosing = vitals.some(({ variable, sign }) => sign * (changes.get(variable) ?? 0) < 0);
    for (const { variable, sign } of vitals)
      this.blows.set(variable, [...(this.blows.get(variable) ?? []).slice(-2), -sign * (changes.get(variable) ?? 0)]);
    const cures = vitals.flatMap(({ variable, sign }) => this.observer.model.sources(variable, sign));
    const loss = this.health(from.values) - this.health(to.values);
    if (vitals.length > 0)
      this.warnings.learn(
        transition,
        loss,
        cures.some(({ stats }) => stats.label === label),
      );
  }

  /** Some games go on after a death, and offer only to begin again. */
  private isUnannouncedDeath({ from, to }: Transition<State>): boolean {
    if (to.offers.size !== 1 || from.offers.size <= 2 || this.health(to.values) > 0) return false;
    return ![...to.offers.keys()].some((label) => from.offers.has(label));
  }

  /** Whatever has been at its limit in a game that went on did not cause an end. */
  private learnSurvival(): void {
    for (const variable of this.signsOfDeath) if (variable.now > 0) this.signsOfDeath.delete(variable);
    for (const [variable, limit] of this.suspects) if (variable.now >= limit) this.suspects.delete(variable);
    for (const [variable, { sign, limit }] of this.vitals) {
      if (sign * (variable.now - limit) > 0) continue;
      this.vitals.delete(variable);
      this.cleared.add(variable);
    }
  }

  /** A number that ran out is a vital at once. One at a record high is so only after a second end like it. */
  private learnEnding({ from, changes }: Transition<State>): void {
    const { observer } = this;
    this.endings++;
    const ranOut = [...changes].some(([variable, change]) => change < 0 && this.hasRunOut(variable));
    for (const [variable, change] of changes) {
      const { kind, now, lowest, highest, records } = variable;
      if (kind === 'flag' && change > 0) this.signsOfDeath.add(variable);
      if (!isLoneNumber(variable) || observer.isPlace(variable) || observer.sightings.has(variable)) continue;
      if (now <= 0 && valueIn(from.values, variable) > 0 && lowest > 0)
        this.vitals.set(variable, { variable, sign: 1, limit: 0 });
      if (ranOut || change < 0 || now < highest || records <= 2 || this.vitals.has(variable)) continue;
      const earlier = this.suspects.get(variable);
      if (earlier === undefined) this.suspects.set(variable, now);
      else if (!this.cleared.has(variable))
        this.vitals.set(variable, { variable, sign: -1, limit: Math.min(earlier, now) });
    }
  }

  private hasRunOut(variable: Variable): boolean {
    const { kind, path, now, lowest, highest } = variable;
    if (kind !== 'number' || path.includes('[') || now > 0) return false;
    return lowest > 0 || this.vitals.has(variable) || now < -0.1 * highest;
  }

  /** Whether it is a vital's like in another part of the state, as a rival's health is. */
  isRivals({ path, kind }: Variable): boolean {
    if (kind !== 'number' || path.includes('[')) return false;
    const keys = splitPath(path);
    const own = [...this.vitals.keys(), ...this.cleared].map((vital) => splitPath(vital.path));
    const isAlike = own.some((other) => other.length === keys.length && other.at(-1) === keys.at(-1));
    return isAlike && own.every((other) => other[0] !== keys[0]);
  }

  /** How much is left, and the most that there has been. */
  room({ variable, sign, limit }: VitalLimit, value = variable.now): { left: number; most: number } {
    return {
      left: sign * (value - limit),
      most: Math.max(1e-9, sign * ((sign === 1 ? variable.highest : variable.lowest) - limit)),
    };
  }

  /** From 0 to 1, by the vital that is lowest. */
  health(values: Values): number {
    let health = 1;
    for (const vital of this.vitals.values()) {
      const { left, most } = this.room(vital, valueIn(values, vital.variable));
      health = Math.min(health, left / most);
    }
    return health;
  }

  /** Below this much left, a vital is low. In a fight, that depends on the blows of this fight alone. */
  lowMark(vital: VitalLimit): number {
    const { most } = this.room(vital);
    const blow = this.isEngaged
      ? 1.2 * Math.max(0, ...(this.blows.get(vital.variable) ?? []))
      : 2.5 * this.worstBlow(vital);
    return Math.min(0.7 * most, Math.max(0.35 * most, blow));
  }

  /** The worst that one action has taken of it. */
  worstBlow({ variable, sign }: VitalLimit): number {
    return Math.max(0, ...this.observer.model.sources(variable, sign === 1 ? -1 : 1).map(({ most }) => most));
  }

  /** An action that ends the turn wastes what it refills, for as long as another on offer could spend that. */
  private unspent({ stats, place }: Option): number {
    const { sample, model } = this.observer;
    if (place !== this.observer.place) return 0;
    for (const { variable, hits } of stats.raises.values()) {
      if (
        variable.kind !== 'number' ||
        variable.now <= 0 ||
        variable.lowest > 0 ||
        hits < stats.successes / 3 ||
        variable.highest > 10
      )
        continue;
      const spenders = model.sources(variable, -1).filter((drain) => drain.hits >= 0.7 * drain.stats.successes);
      if (
        spenders.length > 1 &&
        spenders.some((drain) => drain.least <= variable.now && sample.offers.has(drain.stats.label))
      )
        return UNSPENT;
    }
    return 0;
  }

  /** Whether it mostly takes from a vital, where staying put would not. */
  hurts({ stats }: Option): boolean {
    return [...this.vitals.values()].some(
      ({ variable, sign }) =>
        stats.moves === 0 &&
        !this.observer.isRestless(variable) &&
        (effectsOf(stats, -sign).get(variable)?.hits ?? 0) > Math.max(1, 0.4 * stats.successes),
    );
  }

  /** In actions, what it is worth going out of one's way to avoid an option now. */
  risk(option: Option): number {
    const { stats, endings, tries } = option;
    if (stats.faults > 0) return FATAL * 5;
    if (stats.rewinds > stats.successes / 3) return FATAL * 2;
    let risk = endings > 0 ? FATAL * (endings / (tries + 0.2)) ** 2 : 0;
    for (const vital of this.vitals.values()) {
      const loss = effectsOf(stats, -vital.sign).get(vital.variable);
      const here = loss?.at.get(option);
      if (!loss || (!here && option.successes > 0)) continue;
      const { left, most } = this.room(vital);
      const chance = here ? here.hits / Math.max(1, option.successes) : loss.hits / Math.max(1, stats.successes);
      const amount = here ? Math.max(here.amount, (loss.least + loss.most) / 2) : loss.least;
      if (chance > 0.5 && stats.label.nouns.length === 0) risk += this.unspent(option);
      if (amount >= left) risk += FATAL * chance;
      else if (
        !this.isEngaged &&
        !this.observer.isRestless(vital.variable) &&
        left < Math.min(0.7 * most, 3 * loss.most)
      )
        risk += 20 * chance;
      // It only ended the game because so little was left.
      else if (left > loss.most && endings < tries) risk /= 20;
    }
    return risk;
  }
}
