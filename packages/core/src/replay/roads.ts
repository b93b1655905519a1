import type { Step } from '../contract/step.ts';
import { actionText } from '../contract/step.ts';
import type { RouteStep } from '../routes/route.ts';
import { offersAt } from '../session/offers.ts';
import type { Session } from '../session/session.ts';

export function isTravel<State>({ perception }: Session<State>, step: Step<State>): boolean {
  return step.before !== undefined && perception.place(step) !== perception.place(step.before);
}

/** The ways between places that one line of play has shown. */
export class Roads<State> {
  private readonly exits = new Map<string | undefined, Map<string | undefined, RouteStep>>();
  private readonly walked = new Set<RouteStep>();

  constructor(session: Session<State>, steps: readonly Step<State>[]) {
    const { perception } = session;
    const travels = steps.filter((step) => isTravel(session, step) && !step.over);
    const destinations = new Map<string, Set<string | undefined>>();
    for (const step of travels) {
      const text = actionText(step.action);
      destinations.set(text, (destinations.get(text) ?? new Set()).add(perception.place(step)));
      const walk = { do: step.action };
      this.walked.add(walk);
      this.add(perception.place(step.before as Step<State>), perception.place(step), walk);
    }
    // `go hub` leads to the hub from wherever it is offered, which `go north` does not.
    for (const at of travels.flatMap((step) => [step.before as Step<State>, step])) {
      for (const offer of offersAt(session, at) ?? []) {
        const text = actionText(offer);
        const [to, another] = destinations.get(text) ?? [];
        if (to && !another && text.toLowerCase().includes(to.toLowerCase()))
          this.add(perception.place(at), to, { do: offer });
      }
    }
  }

  /** The fewest steps from one place to another. Empty if there is no known way. */
  between(from: string | undefined, to: string | undefined): RouteStep[] {
    const ways = new Map([[from, [] as RouteStep[]]]);
    for (const [place, way] of ways) {
      if (place === to) return way;
      for (const [next, step] of this.exits.get(place) ?? []) if (!ways.has(next)) ways.set(next, [...way, step]);
    }
    return [];
  }

  /** Drops a way that was only assumed, and turned out to be closed. */
  close(step: RouteStep): boolean {
    if (this.walked.has(step)) return false;
    return [...this.exits.values()].some((exits) => [...exits].some(([to, exit]) => exit === step && exits.delete(to)));
  }

  private add(from: string | undefined, to: string | undefined, step: RouteStep): void {
    const exits = this.exits.get(from) ?? new Map<string | undefined, RouteStep>();
    if (!exits.has(to)) this.exits.set(from, exits.set(to, step));
  }
}
