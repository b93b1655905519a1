import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import type { Session } from '../../session/session.ts';
import { distanceBetween, type Geometry } from './geometry.ts';
import { type Label, Labels, UNDERFOOT } from './labels.ts';
import type { Lists } from './lists.ts';
import type { Sample } from './sample.ts';
import type { Place } from './world-model.ts';

export interface OfferSources<State> {
  session: Session<State>;
  geometry: Geometry;
  lists: Lists;
  /** What each generated id stands for. */
  names: ReadonlyMap<string, string>;
  places(): Iterable<Place>;
}

export const MOST_OFFERS = 400;
const PLACES_SAMPLED = 20;

/** Reads the actions on offer as labels. */
export class OfferReader<State> {
  private readonly sources: OfferSources<State>;
  private readonly labels: Labels;

  constructor(sources: OfferSources<State>) {
    this.sources = sources;
    this.labels = new Labels(sources.names);
  }

  /** Of several actions with one meaning, the nearest stands for all, or else the one aimed at the last target. */
  at(step: Step<State>): Sample['offers'] {
    const actions = this.sources.session.offered(step);
    const offers = new Map<Label, Action>();
    // Of a huge menu, a different part each time.
    const stride = Math.ceil(actions.length / MOST_OFFERS);
    for (let index = step.number % (stride || 1); index < actions.length; index += stride) {
      const action = actions[index] as Action;
      const label = this.labelOf(action, step, stride > 1 ? [action] : actions);
      const other = offers.get(label);
      const nearer = other ? this.distanceTo(other, step) - this.distanceTo(action, step) : 1;
      const isSameTarget = objectOf(action) !== undefined && objectOf(action) === objectOf(step.action);
      if (nearer > 0 || (nearer === 0 && isSameTarget)) offers.set(label, action);
    }
    return offers;
  }

  labelOf(action: Action, at: Step<State>, siblings: readonly Action[] = at.actions ?? [action]): Label {
    const { lists, session } = this.sources;
    const resolved = this.withThingUnderfoot(lists.resolve(action, at.state), at.state);
    return this.labels.of(resolved, () => session.perception.meaning(resolved, at), siblings);
  }

  private distanceTo(action: Action, { state }: Step<State>): number {
    const { geometry } = this.sources;
    const position = geometry.position(state);
    const thing = geometry.landmarks(state).find(({ id }) => id !== undefined && id === objectOf(action));
    return position && thing ? distanceBetween(position, thing.point) : 0;
  }

  /** On a grid, an action with no object, such as `take`, is about what the player stands on. */
  private withThingUnderfoot(action: Action, state: State): Action {
    const { geometry } = this.sources;
    const position = geometry.isGrid && Object.keys(action).length === 1 && geometry.position(state);
    if (!position || [...geometry.strides.keys()].some(({ verb }) => verb === action.kind)) return action;
    const thing = geometry
      .landmarks(state)
      .findLast(({ name, point }) => name.length > 1 && distanceBetween(point, position) === 0);
    return thing && !this.isOfferedEverywhere(action.kind) ? { ...action, [UNDERFOOT]: thing.name } : action;
  }

  private isOfferedEverywhere(verb: string): boolean {
    const places = [...this.sources.places()].slice(0, PLACES_SAMPLED);
    return (
      places.filter(({ options }) => [...options.keys()].some((label) => label.verb === verb)).length >=
      0.8 * places.length
    );
  }
}

function objectOf(action: Action): unknown {
  return Object.values(action)[1];
}
