import type { Step } from '../contract/step.ts';
import type { PlaceGraph, Road } from '../perception/place-graph.ts';
import { type Move, type MoveOptions, takeMove } from '../session/move.ts';
import type { Session } from '../session/session.ts';

export interface ReplayOptions<State> extends MoveOptions {
  /** Ends the replay at the first step for which it holds. */
  until?: (step: Step<State>) => boolean;
  /** Walks to each move's place first, by the roads that the run has seen. */
  navigate?: boolean;
  beforeMove?: () => Promise<void>;
}

const LONGEST_MENU = 5;
const LONGEST_WALK = 200;

/**
 * Takes the moves from the current step, leaving out those that are forbidden or no longer on offer.
 * Resolves with whether `until` came to hold.
 */
export async function replay<State>(
  session: Session<State>,
  moves: readonly Move[],
  options: ReplayOptions<State>,
): Promise<boolean> {
  const replayer = new Replayer(session, options);
  for (const move of moves) {
    if (options.beforeMove) await options.beforeMove();
    if (options.navigate) await replayer.walkTo(move.place);
    await replayer.take(move);
    if (replayer.ended) break;
  }
  return replayer.finish();
}

/** One replay, for a caller that chooses each move by how the last one went. */
export class Replayer<State> {
  /** Whether `until` holds. */
  reached = false;
  private readonly session: Session<State>;
  private readonly options: ReplayOptions<State>;
  private readonly places: PlaceGraph<State>;

  constructor(session: Session<State>, options: ReplayOptions<State>, places = session.perception.places) {
    this.session = session;
    this.options = options;
    this.places = places;
  }

  get ended(): boolean {
    return this.reached || this.session.current.fault !== undefined;
  }

  /** Undefined if the move was left out. */
  async take(move: Move, reason = this.options.reason): Promise<Step<State> | undefined> {
    const step = this.ended ? undefined : await takeMove(this.session, move, { ...this.options, reason });
    if (step) this.reached = this.options.until?.(step) ?? false;
    return step;
  }

  /** Goes as near to a place as the known roads lead, and round those that turn out to be closed. */
  async walkTo(place: string | undefined): Promise<void> {
    const { session, places } = this;
    const closed = new Set<Road>();
    for (let walked = 0; place !== undefined && walked < LONGEST_WALK && !this.ended; walked++) {
      const [road] = places.between(places.placeOf(session.current), place, closed) ?? [];
      if (!road) return;
      const way = { ...road, offered: true };
      if (!(await this.take(way)) && (await this.leaveMenu())) await this.take(way);
      if (places.placeOf(session.current) !== road.to) closed.add(road);
    }
  }

  /** A dialogue or a menu hides other actions until it is closed, which its last entry usually does. */
  async leaveMenu(): Promise<boolean> {
    const { actions = [] } = this.session.current;
    const action = actions.length <= LONGEST_MENU ? actions.at(-1) : undefined;
    return action !== undefined && (await this.take({ action, meaning: action })) !== undefined;
  }

  /** Waits for what the last move may have set off, and resolves with whether `until` came to hold. */
  async finish(): Promise<boolean> {
    const { session, options } = this;
    if (!options.until || this.ended) return this.reached;
    const last = session.current;
    await session.settle();
    this.reached = session.current !== last && options.until(session.current);
    return this.reached;
  }
}
