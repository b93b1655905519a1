import type { Vital } from '../../contract/state-reader.ts';
import type { Session } from '../../session/session.ts';
import { leaningFor } from '../advice.ts';
import { ActionScorer } from './action-scorer.ts';
import type { KnownPlace, PlacedAction } from './action-stats.ts';
import { GoalRegression } from './goal-regression.ts';
import { GridNavigator } from './grid-navigator.ts';
import { type OptionPath, sameTarget } from './option-map.ts';
import type { Pursuit } from './pursuit.ts';
import { type Reason, type Score, strongest } from './score.ts';
import type { WorldModel } from './world-model.ts';

/** An option on offer, valued by the best target that it leads to, which may be itself. */
export interface RankedAction {
  option: PlacedAction;
  target: PlacedAction | KnownPlace;
  distance: number;
  /** The target's score, and that score discounted by distance. */
  worth: number;
  value: number;
  reason: Reason;
}

const DISTANCE_COST = 0.5;

/** Ranks the options on offer by scoring every option and place that can be reached from them. */
export class ActionRanker<State> {
  private readonly session: Session<State>;
  private readonly world: WorldModel<State>;
  private readonly regression: GoalRegression<State>;
  private readonly navigator: GridNavigator<State>;
  private readonly scorer: ActionScorer<State>;
  private vitals: Vital[] = [];

  constructor(session: Session<State>, world: WorldModel<State>, remembers: boolean) {
    this.session = session;
    this.world = world;
    this.regression = new GoalRegression(world);
    this.navigator = new GridNavigator(session, world);
    this.scorer = new ActionScorer(session, world, this.regression, remembers);
  }

  /** One candidate for each option on offer, best first. `repeats` counts its uses from this very state. */
  rank(repeats: (option: PlacedAction) => number, pursuit: Pursuit): RankedAction[] {
    const { map, offered, itinerary, danger, refusals, step, focus } = this.world;
    this.scorer.update();
    const bearing = this.navigator.bearing();
    this.vitals = this.session.perception.vitals(step);
    const instructed = itinerary.next(
      step,
      offered.map(({ stats }) => stats),
    );
    const calm = !this.vitals.some((vital) => this.scorer.isLow(vital));
    const best = new Map<PlacedAction, RankedAction>();
    const consider = (
      target: PlacedAction | KnownPlace,
      { first, distance }: OptionPath,
      [worth, reason]: Score,
    ): void => {
      const value = (worth * pursuit.pull(target, distance)) / remoteness(distance);
      if (value > (best.get(first)?.value ?? -1))
        best.set(first, { option: first, target, distance, worth, value, reason });
    };
    const usable = (option: PlacedAction): boolean =>
      this.safety(option) > 0.1 &&
      this.availability(option) > 0.3 &&
      (option.leadsTo !== undefined ||
        map.toolbelt.picks(option.control) !== undefined ||
        (option.failures === 0 &&
          !this.world.wastes(option.stats) &&
          this.regression.shortages.lacks(option).length === 0));
    for (const [target, way] of map.ways(offered, usable)) {
      if (!('stats' in target)) {
        consider(target, way, this.scorer.revisit(target));
        continue;
      }
      let [value, reason] =
        way.distance > 0 && calm && !this.regression.ready.has(target)
          ? this.scorer.cachedScore(target)
          : this.scorer.score(target);
      if (way.hoped && !this.regression.ready.has(target) && reason !== 'heals') value *= 0.02;
      if (focus && way.distance === 0 && sameTarget(target.action, focus.action) && target.failures === 0) {
        const patience = 1 / (1 + (target.staleTries / 8) ** 2);
        [value, reason] = strongest(
          [value * (1 + patience), reason],
          [patience * (0.5 + 4 * this.scorer.relevance(target.stats)), 'continues'],
        );
      }
      const fit = way.distance === 0 ? instructed?.fits.get(target.stats) : undefined;
      if (fit) [value, reason] = strongest([value, reason], [(4 + 8 * fit) / (1 + target.failures) ** 2, 'instructed']);
      const blocking = way.distance === 0 ? 30 * danger.warnings.blockValue(target.stats) : 0;
      if (blocking > value) [value, reason] = [blocking, 'blocks'];
      if (target === bearing?.option) [value, reason] = strongest([value, reason], [bearing.worth, 'nearsLandmark']);
      value *=
        this.safety(target) *
        this.defeatPenalty(target) *
        (way.distance === 0 ? (target === bearing?.option ? 0.8 : 0.35) ** repeats(target) : this.availability(target));
      consider(target, way, [way.distance === 0 && refusals.bars(target.stats) ? value * 1e-3 : value, reason]);
    }
    const { advice } = this.session.game;
    for (const candidate of advice ? best.values() : []) {
      const leaning = leaningFor(advice ?? [], candidate.option.action, step.state);
      if (leaning === 'avoid') candidate.value *= 1e-4;
      if (leaning === 'prefer')
        Object.assign(candidate, { value: candidate.value + 20 * 0.2 ** repeats(candidate.option), reason: 'advice' });
    }
    return [...best.values()].sort((a, b) => b.value - a.value);
  }

  private safety({ stats, deaths, tries }: PlacedAction): number {
    let safety = (1 - deaths / (tries + 0.1)) ** 2 * 0.001 ** stats.faults;
    for (const { path, value } of this.vitals) {
      const { worst = 0, best = 0, sum = 0 } = stats.vitals.get(path) ?? {};
      if (sum < 0 && !best && value + worst * 1.2 <= 0) safety *= 0.05;
    }
    return safety;
  }

  /** After a defeat, actions that only cost health are put off, in two lives of three. */
  private defeatPenalty({ stats, leadsTo }: PlacedAction): number {
    const { danger, lives } = this.world;
    if (
      danger.defeats === 0 ||
      lives % 3 === 0 ||
      leadsTo ||
      stats.damage > 0 ||
      stats.stride ||
      stats.carried?.size === 0
    )
      return 1;
    const costly = this.vitals.some(({ path, max }) => {
      const { worst = 0, best = 0 } = stats.vitals.get(path) ?? {};
      return best === 0 && -worst >= max / 8;
    });
    return costly ? 0.05 : 1;
  }

  /** How likely it is to be on offer. This recovers with time, since foes and crops respawn. */
  private availability({ absences, absentAt, stats, leadsTo, place, effects }: PlacedAction): number {
    const { now, place: here } = this.world;
    // An action that is missing here is probably missing everywhere, as when a potion is used up.
    const twin = leadsTo || place === here ? undefined : here.options.get(stats.label);
    const gone = (twin && twin.seenAt < here.enteredAt) || (stats.usedUp && effects.length === 0) ? 0.03 : 1;
    if (absences === 0) return gone;
    const waited = now - absentAt + 3 * this.world.newsSince(absentAt);
    return (gone * Math.min(1, waited / (6 * 2 ** absences)) ** 2) / absences;
  }
}

function remoteness(distance: number): number {
  return 1 + DISTANCE_COST * distance ** 0.9;
}
