import type { Step } from '../contract/step.ts';
import { Deeds } from '../oracles/inferred/reading/deed.ts';
import type { Move } from '../replay/retrace.ts';
import type { Session } from '../session/session.ts';

const MOST_SOURCES = 4;
const atlases = new WeakMap<object, unknown>();
const MOST_SPOTS = 5000;

/** A way from one spot to the next. */
export interface Road {
  to: string;
  action: Step<unknown>['action'];
  meaning: Step<unknown>['action'];
}

/** Which action leads from where to where, as far as this run has seen. */
export class Atlas<State> {
  private readonly session: Session<State>;
  /** By thing and label, the moves that have given it. */
  readonly sources = new Map<string, Map<string, Move>>();
  private readonly roads = new Map<string, Map<string, Road>>();

  private constructor(session: Session<State>) {
    this.session = session;
  }

  static of<State>(session: Session<State>): Atlas<State> {
    if (!atlases.has(session)) atlases.set(session, new Atlas(session));
    return atlases.get(session) as Atlas<State>;
  }

  /** The room, or else the coordinates. */
  spot(step: Step<State>): string {
    const { place, position } = this.session.perception.body(step);
    return place ?? position?.join() ?? '';
  }

  /** Says whether the step went somewhere. */
  learn(step: Step<State>): boolean {
    if (!step.before || step.passive || step.fault) return false;
    this.learnSources(step, step.before);
    const [from, to] = [this.spot(step.before), this.spot(step)];
    if (from === to) return false;
    if (!this.roads.has(from) && this.roads.size < MOST_SPOTS) this.roads.set(from, new Map());
    const roads = this.roads.get(from);
    // Dying moves a player too. An action that names where it leads is the surer road.
    if (!step.over && (!roads?.has(to) || Object.values(step.action).includes(to))) {
      roads?.set(to, { to, action: step.action, meaning: this.session.perception.meaning(step.action, step.before) });
    }
    return true;
  }

  /** The spots that can be reached, nearest first, each with its distance and the first road to take. */
  *around(from: string, closed?: ReadonlySet<Road>): Generator<{ spot: string; distance: number; first: Road }> {
    const seen = new Set([from]);
    const queue: { spot: string; distance: number; first?: Road }[] = [{ spot: from, distance: 0 }];
    for (const { spot, distance, first } of queue) {
      for (const road of this.roads.get(spot)?.values() ?? []) {
        if (seen.has(road.to) || closed?.has(road)) continue;
        seen.add(road.to);
        const next = { spot: road.to, distance: distance + 1, first: first ?? road };
        queue.push(next);
        yield next;
      }
    }
  }

  private learnSources(step: Step<State>, before: Step<State>): void {
    const { gains, label } = Deeds.of(this.session).at(step);
    for (const { thing } of this.session.referee.offMenu.taints(step)
      ? []
      : gains.filter(({ role }) => role === 'item')) {
      const known = this.sources.get(thing) ?? new Map<string, Move>();
      if (known.has(label) || known.size >= MOST_SOURCES || this.sources.size >= MOST_SPOTS) continue;
      const meaning = this.session.perception.meaning(step.action, before);
      this.sources.set(
        thing,
        known.set(label, { action: step.action, meaning, spot: this.spot(before), offered: true }),
      );
    }
  }

  toward(from: string, to: string, closed?: ReadonlySet<Road>): Road | undefined {
    for (const { spot, first } of this.around(from, closed)) if (spot === to) return first;
    return undefined;
  }
}
