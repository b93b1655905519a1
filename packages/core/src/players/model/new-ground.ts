import type { Step } from '../../contract/step.ts';
import type { Investigation } from './investigation.ts';

const MOST_CANDIDATES = 2000;
const MOST_EFFECTS = 100_000;

/** Keeps the steps of a search that did what the model has not yet been shown. */
export class NewGround<State> {
  private readonly investigation: Investigation<State>;
  private readonly shown = new Set<string>();
  /** By effect, the step of the shortest line that had it. */
  private readonly found = new Map<string, Step<State>>();

  constructor(investigation: Investigation<State>) {
    this.investigation = investigation;
  }

  hear(step: Step<State>): void {
    if (step.passive || step.fault || step.by === 'return' || step.by === 'proof') return;
    // Of actions that were not on offer, only the first that the game takes is news.
    if (step.before?.followsUnoffered || (step.unoffered && !step.acceptedUnoffered)) return;
    for (const effect of this.effectsOf(step)) {
      const known = this.found.get(effect);
      if (known ? step.number < known.number : !this.shown.has(effect) && this.found.size < MOST_CANDIDATES)
        this.found.set(effect, step);
    }
  }

  get hasNews(): boolean {
    return this.found.size > 0;
  }

  /** At most `count` steps that show most of what is new, apart from what the `seen` ones do. */
  take(count: number, seen: readonly Step<State>[]): Step<State>[] {
    const note = (step: Step<State>): void => {
      for (const effect of this.shown.size < MOST_EFFECTS ? this.effectsOf(step) : []) this.shown.add(effect);
    };
    for (const step of seen) note(step);
    const candidates = [...new Set(this.found.values())].map((step) => ({ step, effects: this.effectsOf(step) }));
    const taken: Step<State>[] = [];
    while (taken.length < count) {
      for (const candidate of candidates)
        candidate.effects = candidate.effects.filter((effect) => !this.shown.has(effect));
      const [best] = candidates.sort((a, b) => b.effects.length - a.effects.length || a.step.number - b.step.number);
      if (!best?.effects.length) break;
      note(best.step);
      taken.push(best.step);
    }
    for (const effect of this.found.keys()) if (this.shown.has(effect)) this.found.delete(effect);
    return taken.sort((a, b) => a.number - b.number);
  }

  /** Which way each field moved under this kind of action, and what the action was if it did anything. */
  private effectsOf(step: Step<State>): string[] {
    const { writer, session } = this.investigation;
    const kind = `${step.action.kind} ${step.unoffered}`;
    if (step.rejected) return [`${kind} refused ${step.changes.length > 0}`];
    const moves = step.changes
      .filter(({ field }) => !writer.isBackground(field))
      .map(({ field, before, after }) => {
        const way = typeof after === 'number' ? Math.sign(after - Number(before)) || 0 : typeof after;
        return `${kind} ${field} ${way}`;
      });
    const names = Object.values(session.perception.meaning(step.action, step.before ?? step));
    return [...new Set([...moves, `${names.filter((name) => typeof name === 'string')} ${step.over}`])];
  }
}
