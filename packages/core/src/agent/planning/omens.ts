import type { Habit } from './atlas.ts';
import type { Atom, Shift } from './stock.ts';

interface Mean {
  sum: number;
  count: number;
}

const HEAVY = 0.2;
const MAX_SIGNS = 20;

const mean = ({ sum, count }: Mean): number => sum / count;

/** Learns which signs come before a heavy blow, as a raised club does, and what softens it. Losses are shares of health. */
export class Omens {
  private readonly losses = new Map<Atom, Map<Habit, Mean>>();
  private readonly usual: Mean = { sum: 0, count: 0 };
  /** What the last step brought about. */
  private signs: Atom[] = [];

  see({ changes }: Shift): void {
    const appeared = [...changes].flatMap(([atom, change]) =>
      change > 0 && !atom.numeric && !atom.held ? [atom] : [],
    );
    this.signs = appeared.length <= MAX_SIGNS ? appeared : [];
  }

  learn(habit: Habit, loss: number): void {
    if (loss < 0) return;
    if (loss > 0) Object.assign(this.usual, { sum: this.usual.sum + loss, count: this.usual.count + 1 });
    for (const sign of this.signs) {
      const byHabit = this.losses.get(sign) ?? (loss > HEAVY ? new Map<Habit, Mean>() : undefined);
      const { sum = 0, count = 0 } = byHabit?.get(habit) ?? {};
      if (byHabit) this.losses.set(sign, byHabit.set(habit, { sum: sum + loss, count: count + 1 }));
    }
  }

  /** From 0 to 1: how well it would do against the blow that is coming, if one is. */
  softening(habit: Habit): number {
    for (const sign of this.signs) {
      const byHabit = this.losses.get(sign);
      const worst = Math.max(0, ...[...(byHabit?.values() ?? [])].map(mean));
      if (worst < HEAVY || worst < 1.5 * mean(this.usual)) continue;
      const known = byHabit?.get(habit);
      if (known) return mean(known) < worst / 2 ? 1 - mean(known) / worst : 0;
      return habit.damage === 0 && !habit.travels && !habit.soundsHealing && habit.failures === 0 ? 0.3 : 0;
    }
    return 0;
  }
}
