import type { Transition } from './sample.ts';
import type { Field, Variable } from './variables.ts';

const TICKING_SHARE = 0.7;

/** Finds the numbers that move one way whatever is done, as a clock or the air left does. */
export class Clocks {
  fields = new Set<Field>();

  /** By field and verb, the rises less the falls. */
  private readonly drift = new Map<Field, Map<string, number>>();
  private readonly uses = new Map<string, number>();

  learn({ label: { verb }, changes, to }: Transition): void {
    const moved = [...changes].filter(([variable]) => isLoneNumber(variable));
    if (to.step.rejected || moved.length === 0) return;
    this.uses.set(verb, (this.uses.get(verb) ?? 0) + 1);
    for (const [{ field }, change] of moved) {
      const verbs = this.drift.get(field) ?? new Map<string, number>();
      this.drift.set(field, verbs.set(verb, (verbs.get(verb) ?? 0) + Math.sign(change)));
    }
  }

  review(): void {
    const clocks = [...this.drift].filter(([, verbs]) => this.driftsOneWay(verbs, 1) || this.driftsOneWay(verbs, -1));
    this.fields = new Set(clocks.map(([field]) => field));
  }

  private driftsOneWay(verbs: Map<string, number>, sign: number): boolean {
    const moving = [...verbs].filter(
      ([verb, drift]) => sign * drift >= TICKING_SHARE * (this.uses.get(verb) as number),
    );
    const steps = (counts: [string, number][]): number => counts.reduce((sum, [, count]) => sum + Math.abs(count), 0);
    return moving.length >= Math.max(3, 0.6 * this.uses.size) && steps(moving) > 0.4 * steps([...this.uses]);
  }
}

/** A number that belongs to no list's item. */
export function isLoneNumber({ kind, field }: Variable): boolean {
  return kind === 'number' && !field.name.includes('[]');
}
