import { type Landmark, Landmarks } from '../../perception/landmarks.ts';
import type { Session } from '../../session/session.ts';
import type { ActionStats, PlacedAction } from './action-stats.ts';
import { type Grid, gapBetween, gridPath } from './grid-path.ts';
import type { WorldModel } from './world-model.ts';

interface LandmarkVisits {
  visits: number;
  visitedAt: number;
  /** Times that no way there was found, and when to look again. */
  failures: number;
  restsUntil: number;
  /** Steps taken towards it since then. */
  spent: number;
}

const NAVIGATOR_PATIENCE = 300;
const MARGIN = 40;

/** In a game with coordinates, chooses a thing to walk to and the next step on the way. */
export class GridNavigator<State> {
  private readonly world: WorldModel<State>;
  private readonly landmarks: Landmarks;
  private readonly visits = new Map<string, LandmarkVisits>();
  private heading: LandmarkVisits | undefined;
  /** The rest of the way, which holds for as long as each step ends where it was expected to. */
  private path: ActionStats[] = [];
  private expected: number[] = [];

  constructor({ perception }: Session<State>, world: WorldModel<State>) {
    this.world = world;
    this.landmarks = new Landmarks(perception.hidden);
  }

  bearing(): { option: PlacedAction; worth: number } | undefined {
    const { place, offered, now } = this.world;
    const { position } = place;
    const steps = offered.filter(({ stats }) => stats.stride);
    const aim = position && steps.length > 0 ? this.choose(position) : undefined;
    const { heading, expected } = this;
    this.heading = aim?.known;
    if (!position || !aim) return undefined;
    if (heading !== aim.known || gapBetween(position, expected) > 0 || this.path.length === 0) {
      const walks = [...this.world.map.actionStats.values()].filter(({ stride }) => stride);
      const to = aim.landmark.position;
      this.path =
        gridPath(position, to, this.ground(walks, position, to))?.map((index) => walks[index] as ActionStats) ?? [];
    }
    const next = this.path.shift();
    const option = steps.find(({ stats }) => stats === next);
    this.expected = position.map((part, axis) => part + (next?.stride?.[axis] ?? 0));
    aim.known.spent++;
    // More ways to walk may turn up, and doors may open.
    if (!option) aim.known.restsUntil = now + 5 * 2 ** aim.known.failures++;
    return option && { option, worth: aim.worth };
  }

  private choose(position: number[]): { landmark: Landmark; known: LandmarkVisits; worth: number } | undefined {
    const { place, step, relevance, now } = this.world;
    let best: ReturnType<typeof this.choose>;
    let bestValue = 0;
    for (const landmark of this.landmarks.in(step.state)) {
      if (landmark.position.length !== position.length || (landmark.area ?? place.area) !== place.area) continue;
      const gap = gapBetween(position, landmark.position);
      const known = this.visitsTo(landmark);
      if (gap < 1) Object.assign(known, { visits: known.visits + Number(known.spent > 0), visitedAt: now, spent: 0 });
      if (gap < 1 || known.restsUntil > now || (known.visitedAt >= 0 && this.world.newsSince(known.visitedAt) === 0))
        continue;
      const appeal = 0.4 + 3 * relevance.of([], landmark.words);
      const worth = appeal / (1 + known.visits / 2) / (1 + (known.spent / NAVIGATOR_PATIENCE) ** 2);
      const value = (worth * (known === this.heading ? 2 : 1)) / (1 + gap / 10);
      if (value > bestValue) [bestValue, best] = [value, { landmark, known, worth }];
    }
    return best;
  }

  private ground(walks: ActionStats[], from: number[], to: number[]): Grid {
    const { map, place } = this.world;
    const floor = from.map((part, axis) => Math.min(part, to[axis] ?? part));
    // Most maps start at zero.
    const lowest = floor.map((part) => (part < 0 ? part - MARGIN : 0));
    return {
      strides: walks.map(({ stride }) => stride as number[]),
      blocked: (start, index, end) => {
        if (end.some((part, axis) => part < (lowest[axis] as number))) return true;
        const seen = map.at(place.area, start);
        const option = seen?.options.get((walks[index] as ActionStats).label);
        if (!option) return seen !== undefined;
        // A blocked step is tried again once the world has changed, since a door may have opened.
        return option.deaths > 0 || (option.failures > 0 && this.world.newsSince(option.triedAt) < option.failures);
      },
    };
  }

  private visitsTo({ words, position }: Landmark): LandmarkVisits {
    const key = `${words} ${position.map(Math.round)}`;
    let known = this.visits.get(key);
    if (!known) {
      known = { visits: 0, visitedAt: -1, failures: 0, restsUntil: 0, spent: 0 };
      this.visits.set(key, known);
    }
    return known;
  }
}
