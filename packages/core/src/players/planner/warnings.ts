import type { Label } from '../search/labels.ts';
import type { Sample, Transition } from '../search/sample.ts';
import { type Variable, valueIn } from '../search/variables.ts';

/** What followed the steps at which one flag was up. Losses are shares of full health. */
interface Aftermath {
  steps: number;
  /** Those of the steps that lowered the flag again. */
  passed: number;
  losses: Map<Label, { sum: number; count: number }>;
}

const HEAVY_BLOW = 0.2;

/** Learns which passing flags come before a heavy blow, as a foe's wind-up does, and which action softens it. */
export class AttackWarnings {
  private readonly flags = new Map<Variable, Aftermath>();
  private readonly usual: Aftermath['losses'] = new Map();

  learn({ from, label, changes }: Transition, lost: number, isCure: boolean): void {
    // A blow that a cure made up for was no softer.
    const loss = isCure ? Math.max(lost, 0.95 * HEAVY_BLOW) : lost;
    for (const [variable, change] of changes) {
      if (variable.kind === 'flag' && change < 0 && loss >= HEAVY_BLOW && !this.flags.has(variable)) {
        this.flags.set(variable, { steps: 0, passed: 0, losses: new Map() });
      }
    }
    add(this.usual, label, loss);
    for (const [variable, aftermath] of this.flags) {
      if (valueIn(from.values, variable) <= 0) continue;
      aftermath.steps++;
      aftermath.passed += Number(changes.has(variable));
      add(aftermath.losses, label, loss);
    }
  }

  /** While a warning is up, the offer that has cost least under it, or one not yet tried under it. */
  defence({ offers }: Sample): Label | undefined {
    for (const [variable, { steps, passed, losses }] of this.flags) {
      if (variable.now <= 0 || passed < 0.7 * steps) continue;
      const isWarning = [...losses.keys()].some(
        (label) => mean(losses, label) >= Math.max(HEAVY_BLOW, 2 * meanOtherwise(this.usual, losses, label)),
      );
      if (!isWarning) continue;
      const cost = (label: Label): number =>
        losses.has(label) ? mean(losses, label) : HEAVY_BLOW / 2 + mean(this.usual, label) / 9;
      return [...offers.keys()].sort((a, b) => cost(a) - cost(b))[0];
    }
    return undefined;
  }
}

function add(losses: Aftermath['losses'], label: Label, loss: number): void {
  const { sum = 0, count = 0 } = losses.get(label) ?? {};
  losses.set(label, { sum: sum + loss, count: count + 1 });
}

function meanOtherwise(all: Aftermath['losses'], part: Aftermath['losses'], label: Label): number {
  const [whole, within] = [all.get(label), part.get(label)];
  return whole && within ? (whole.sum - within.sum) / Math.max(1, whole.count - within.count) : 0;
}

function mean(losses: Aftermath['losses'], label: Label): number {
  const { sum = 0, count = 1 } = losses.get(label) ?? {};
  return sum / count;
}
