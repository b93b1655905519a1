import type { Vital } from '../../perception/body.ts';
import type { Session } from '../../session/session.ts';
import { ActionScorer, type Motive, strongest } from './action-scorer.ts';
import { adviceOn } from './advice.ts';
import { sameTarget, type Way } from './atlas.ts';
import { GoalRegression } from './goal-regression.ts';
import { GridNavigator } from './grid-navigator.ts';
import type { Option, Place } from './knowledge.ts';
import type { Pursuit } from './pursuit.ts';
import type { WorldModel } from './world-model.ts';

/** The best reason to take an option that is on offer: itself, or what lies beyond it. */
export interface RankedAction {
  option: Option;
  target: Option | Place;
  distance: number;
  /** What the target is worth, and what is left of that from here. */
  worth: number;
  value: number;
  reason: string;
}

const DISTANCE_COST = 0.5;

/** Puts a value on everything within reach. */
export class ActionRanker<State> {
  private readonly session: Session<State>;
  private readonly experience: WorldModel<State>;
  private readonly means: GoalRegression<State>;
  private readonly compass: GridNavigator<State>;
  private readonly motives: ActionScorer<State>;
  private vitals: Vital[] = [];

  constructor(session: Session<State>, experience: WorldModel<State>, remembers: boolean) {
    this.session = session;
    this.experience = experience;
    this.means = new GoalRegression(experience);
    this.compass = new GridNavigator(session, experience);
    this.motives = new ActionScorer(session, experience, this.means, remembers);
  }

  /** One prospect for each option on offer, best first. `repeats` counts its uses from this very state. */
  prospects(repeats: (option: Option) => number, pursuit: Pursuit): RankedAction[] {
    const { atlas, offered, itinerary, danger, refusals, step, focus } = this.experience;
    this.motives.update();
    const bearing = this.compass.bearing();
    this.vitals = this.session.perception.vitals(step);
    const instructed = itinerary.next(
      step,
      offered.map(({ habit }) => habit),
    );
    const calm = !this.vitals.some((vital) => this.motives.isLow(vital));
    const best = new Map<Option, RankedAction>();
    const consider = (target: Option | Place, { first, distance }: Way, [worth, reason]: Motive): void => {
      const value = (worth * pursuit.pull(target, distance)) / remoteness(distance);
      if (value > (best.get(first)?.value ?? -1))
        best.set(first, { option: first, target, distance, worth, value, reason });
    };
    const usable = (option: Option): boolean =>
      this.safety(option) > 0.1 &&
      this.presence(option) > 0.3 &&
      (option.leadsTo !== undefined ||
        atlas.toolbelt.picks(option.control) !== undefined ||
        (option.failures === 0 &&
          !this.experience.squanders(option.habit) &&
          this.means.shortages.lacks(option).length === 0));
    for (const [target, way] of atlas.ways(offered, usable)) {
      if (!('habit' in target)) {
        consider(target, way, this.motives.revisit(target));
        continue;
      }
      let [value, reason] =
        way.distance > 0 && calm && !this.means.ready.has(target)
          ? this.motives.recentMotive(target)
          : this.motives.motive(target);
      if (way.hoped && !this.means.ready.has(target) && !reason.startsWith('a vital')) value *= 0.02;
      if (focus && way.distance === 0 && sameTarget(target.action, focus.action) && target.failures === 0) {
        const patience = 1 / (1 + (target.dry / 8) ** 2);
        [value, reason] = strongest(
          [value * (1 + patience), reason],
          [patience * (0.5 + 4 * this.motives.relevance(target.habit)), 'it finishes what was begun'],
        );
      }
      const fit = way.distance === 0 ? instructed?.fits.get(target.habit) : undefined;
      if (fit)
        [value, reason] = strongest([value, reason], [(4 + 8 * fit) / (1 + target.failures) ** 2, 'the goal says so']);
      const bracing = way.distance === 0 ? 30 * danger.omens.softening(target.habit) : 0;
      if (bracing > value) [value, reason] = [bracing, 'a heavy blow is coming'];
      if (target === bearing?.option)
        [value, reason] = strongest([value, reason], [bearing.worth, 'it leads towards something']);
      value *=
        this.safety(target) *
        this.prudence(target) *
        (way.distance === 0 ? (target === bearing?.option ? 0.8 : 0.35) ** repeats(target) : this.presence(target));
      consider(target, way, [way.distance === 0 && refusals.bars(target.habit) ? value * 1e-3 : value, reason]);
    }
    const { advice } = this.session.game;
    for (const prospect of advice ? best.values() : []) {
      const leaning = adviceOn(advice ?? [], prospect.option.action, step.state);
      if (leaning === 'avoid') prospect.value *= 1e-4;
      if (leaning === 'prefer')
        Object.assign(prospect, { value: prospect.value + 20 * 0.2 ** repeats(prospect.option), reason: 'advice' });
    }
    return [...best.values()].sort((a, b) => b.value - a.value);
  }

  private safety({ habit, deaths, tries }: Option): number {
    let safety = (1 - deaths / (tries + 0.1)) ** 2 * 0.001 ** habit.faults;
    for (const { path, value } of this.vitals) {
      const { worst = 0, best = 0, sum = 0 } = habit.vitals.get(path) ?? {};
      if (sum < 0 && !best && value + worst * 1.2 <= 0) safety *= 0.05;
    }
    return safety;
  }

  /** After a defeat, what only costs health is put off, in most lives, until all that may help has been done. */
  private prudence({ habit, leadsTo }: Option): number {
    const { danger, lives } = this.experience;
    if (
      danger.defeats === 0 ||
      lives % 3 === 0 ||
      leadsTo ||
      habit.damage > 0 ||
      habit.stride ||
      habit.carried?.size === 0
    )
      return 1;
    const costly = this.vitals.some(({ path, max }) => {
      const { worst = 0, best = 0 } = habit.vitals.get(path) ?? {};
      return best === 0 && -worst >= max / 8;
    });
    return costly ? 0.05 : 1;
  }

  /** How likely it is to be on offer. Hope comes back with time, as foes and crops do. */
  private presence({ absences, absentAt, habit, leadsTo, place, effects }: Option): number {
    const { now, place: here } = this.experience;
    // What has gone from here has most likely gone from everywhere, as when a potion is used up.
    const twin = leadsTo || place === here ? undefined : here.options.get(habit.label);
    const gone = (twin && twin.seenAt < here.enteredAt) || (habit.usedUp && effects.length === 0) ? 0.03 : 1;
    if (absences === 0) return gone;
    const waited = now - absentAt + 3 * this.experience.newsSince(absentAt);
    return (gone * Math.min(1, waited / (6 * 2 ** absences)) ** 2) / absences;
  }
}

function remoteness(distance: number): number {
  return 1 + DISTANCE_COST * distance ** 0.9;
}
