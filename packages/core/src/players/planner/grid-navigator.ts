import { type Landmark, Landmarks } from '../../perception/landmarks.ts';
import type { Session } from '../../session/session.ts';
import { type Grid, gapBetween, gridPath } from './grid-path.ts';
import type { ActionStats, Option } from './knowledge.ts';
import type { WorldModel } from './world-model.ts';

interface Acquaintance {
  visits: number;
  visitedAt: number;
  /** Times that no way there was found, and when to look again. */
  failures: number;
  restsUntil: number;
  /** Steps taken towards it since then. */
  spent: number;
}

const PATIENCE = 300;
const MARGIN = 40;

/** In a game with coordinates, chooses a thing to walk to and the next step on the way. */
export class GridNavigator<State> {
  private readonly experience: WorldModel<State>;
  private readonly landmarks: Landmarks;
  private readonly acquaintances = new Map<string, Acquaintance>();
  private heading: Acquaintance | undefined;
  /** The rest of the way, which holds for as long as each step ends where it was expected to. */
  private path: ActionStats[] = [];
  private expected: number[] = [];

  constructor({ perception }: Session<State>, experience: WorldModel<State>) {
    this.experience = experience;
    this.landmarks = new Landmarks(perception.hidden);
  }

  bearing(): { option: Option; worth: number } | undefined {
    const { place, offered, now } = this.experience;
    const { position } = place;
    const steps = offered.filter(({ habit }) => habit.stride);
    const aim = position && steps.length > 0 ? this.choose(position) : undefined;
    const { heading, expected } = this;
    this.heading = aim?.known;
    if (!position || !aim) return undefined;
    if (heading !== aim.known || gapBetween(position, expected) > 0 || this.path.length === 0) {
      const walks = [...this.experience.atlas.habits.values()].filter(({ stride }) => stride);
      const to = aim.landmark.position;
      this.path =
        gridPath(position, to, this.ground(walks, position, to))?.map((index) => walks[index] as ActionStats) ?? [];
    }
    const next = this.path.shift();
    const option = steps.find(({ habit }) => habit === next);
    this.expected = position.map((part, axis) => part + (next?.stride?.[axis] ?? 0));
    aim.known.spent++;
    // More ways to walk may turn up, and doors may open.
    if (!option) aim.known.restsUntil = now + 5 * 2 ** aim.known.failures++;
    return option && { option, worth: aim.worth };
  }

  private choose(position: number[]): { landmark: Landmark; known: Acquaintance; worth: number } | undefined {
    const { place, step, relevance, now } = this.experience;
    let best: ReturnType<typeof this.choose>;
    let bestValue = 0;
    for (const landmark of this.landmarks.in(step.state)) {
      if (landmark.position.length !== position.length || (landmark.area ?? place.area) !== place.area) continue;
      const gap = gapBetween(position, landmark.position);
      const known = this.acquaintance(landmark);
      if (gap < 1) Object.assign(known, { visits: known.visits + Number(known.spent > 0), visitedAt: now, spent: 0 });
      if (
        gap < 1 ||
        known.restsUntil > now ||
        (known.visitedAt >= 0 && this.experience.newsSince(known.visitedAt) === 0)
      )
        continue;
      const appeal = 0.4 + 3 * relevance.of([], landmark.words);
      const worth = appeal / (1 + known.visits / 2) / (1 + (known.spent / PATIENCE) ** 2);
      const value = (worth * (known === this.heading ? 2 : 1)) / (1 + gap / 10);
      if (value > bestValue) [bestValue, best] = [value, { landmark, known, worth }];
    }
    return best;
  }

  private ground(walks: ActionStats[], from: number[], to: number[]): Grid {
    const { atlas, place } = this.experience;
    const floor = from.map((part, axis) => Math.min(part, to[axis] ?? part));
    // Most maps start at zero.
    const lowest = floor.map((part) => (part < 0 ? part - MARGIN : 0));
    return {
      strides: walks.map(({ stride }) => stride as number[]),
      blocked: (start, index, end) => {
        if (end.some((part, axis) => part < (lowest[axis] as number))) return true;
        const seen = atlas.at(place.area, start);
        const option = seen?.options.get((walks[index] as ActionStats).label);
        if (!option) return seen !== undefined;
        // What barred the way may have gone, as a door does.
        return (
          option.deaths > 0 || (option.failures > 0 && this.experience.newsSince(option.triedAt) < option.failures)
        );
      },
    };
  }

  private acquaintance({ words, position }: Landmark): Acquaintance {
    const key = `${words} ${position.map(Math.round)}`;
    let known = this.acquaintances.get(key);
    if (!known) {
      known = { visits: 0, visitedAt: -1, failures: 0, restsUntil: 0, spent: 0 };
      this.acquaintances.set(key, known);
    }
    return known;
  }
}
