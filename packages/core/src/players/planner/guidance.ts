import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { edgeKey } from '../../session/memory-store.ts';
import type { Session } from '../../session/session.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Transition } from '../search/sample.ts';
import type { Option } from '../search/world-model.ts';
import { leaningFor } from './advice.ts';
import { Itinerary } from './itinerary.ts';
import type { Target } from './targets/target.ts';

const PREFERRED = 400;
const INSTRUCTED = 16;

/** What the planner is told and does not learn: the user's advice, the steps that the goal lists, and earlier runs. */
export class Guidance<State> {
  private readonly session: Session<State>;
  private readonly observer: Observer<State>;
  private readonly itinerary: Itinerary<State>;
  private readonly remembers: boolean;
  /** By option, the share of its worth as something new that earlier runs leave it. */
  private readonly freshnesses = new WeakMap<Option, number>();

  constructor(session: Session<State>, observer: Observer<State>, goal: string, remembers: boolean) {
    this.session = session;
    this.observer = observer;
    this.itinerary = new Itinerary(goal);
    this.remembers = remembers;
  }

  /** The actions on offer that are advised or instructed. `repeats` counts a label's uses from this very state. */
  targets(repeats: (label: Label) => number): Target[] {
    const { sample, place } = this.observer;
    const instructed = this.itinerary.next(sample.step, sample.offers.keys());
    const targets: Target[] = [];
    for (const [label, action] of sample.offers) {
      const option = place.options.get(label);
      const fit = instructed?.fits.get(label);
      if (!option) continue;
      if (this.leaning(action) === 'prefer') {
        const value = PREFERRED * 0.05 ** repeats(label);
        targets.push({ key: option, option, value, reason: 'the game’s advice prefers it', isTest: true });
      } else if (fit) {
        const value = (INSTRUCTED * (0.5 + fit)) / (1 + option.failures + repeats(label)) ** 3;
        targets.push({ key: option, option, value, reason: 'it is the goal’s next step', isTest: true });
      }
    }
    return targets;
  }

  avoids(label: Label): boolean {
    const action = this.observer.sample.offers.get(label);
    return action !== undefined && this.leaning(action) === 'avoid';
  }

  /** Known dead ends come last, and a hunt turns to what no run has tried. */
  freshness(option: Option): number {
    if (!this.remembers || option.tries > 0) return 1;
    let freshness = this.freshnesses.get(option);
    if (freshness === undefined) {
      const { memory, goal } = this.session;
      const earlier = memory.earlier.edges.get(edgeKey(this.areaOf(option.place.visit.step), option.stats.label.text));
      const isDeadEnd = earlier?.effects === 0 || (earlier?.endings === earlier?.tries && !goal);
      freshness = !earlier?.tries ? 1 : isDeadEnd ? 0.1 : goal ? 1 : 0.6;
      this.freshnesses.set(option, freshness);
    }
    return freshness;
  }

  /** Whether the step carried out a clause of the goal. */
  learn({ from, to, label }: Transition<State>): boolean {
    const instructed = to.step.rejected ? undefined : this.itinerary.next(from.step, from.offers.keys());
    const clause = instructed?.fits.has(label) ? instructed.clause : undefined;
    this.itinerary.record(to.step, from.step, clause);
    for (const offer of to.offers.keys())
      if (!from.offers.has(offer)) this.session.memory.offered(this.areaOf(to.step), offer.text);
    return clause !== undefined;
  }

  /** Play has jumped to `step`, which is a copy of `original` if the game was loaded or replayed. */
  resume(step: Step<State>, original: Step<State>): void {
    this.itinerary.record(step, original, undefined);
    for (const { text } of this.observer.sample.offers.keys()) this.session.memory.offered(this.areaOf(step), text);
  }

  private areaOf(step: Step<unknown>): string {
    return this.session.perception.place(step as Step<State>) ?? '';
  }

  private leaning(action: Action): 'prefer' | 'avoid' | undefined {
    const { advice } = this.session.game;
    return advice && leaningFor(advice, action, this.observer.sample.step.state);
  }
}
