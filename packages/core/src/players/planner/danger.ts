import type { Step } from '../../contract/step.ts';
import type { Perception } from '../../perception/perception.ts';
import type { KnownPlace, PlacedAction } from './action-stats.ts';
import { AttackWarnings } from './attack-warnings.ts';

/** A vital with no more than this counts lives, not health. */
export const FEW_LIVES = 5;

/** What has hurt and healed the player, and how its fights have gone. */
export class Danger<State> {
  readonly warnings = new AttackWarnings();
  /** The share below which a vital counts as low. Each death raises it. */
  caution = 0.45;
  /** By vital, the most that one step has cost. */
  readonly worstBlows = new Map<string, number>();
  /** Fights that were lost or fled from, and the last of them. */
  setbacks = 0;
  setbackAt = 0;
  setbackPlace: KnownPlace | undefined;
  /** Games that ended as a vital ran out. */
  defeats = 0;
  /** When a foe was last harmed. */
  struckAt = -1;
  private readonly perception: Perception<State>;

  constructor(perception: Perception<State>) {
    this.perception = perception;
  }

  /** Whether the option restored any. */
  learnVitals(option: PlacedAction, from: Step<State>, step: Step<State>): boolean {
    const { perception } = this;
    let restored = false;
    for (const { path, value, max } of perception.vitals(from)) {
      const change = (perception.vitals(step).find((vital) => vital.path === path)?.value ?? value) - value;
      if (value < max * this.caution) option.triesWhenLow = change > 0 ? 0 : option.triesWhenLow + 1;
      if (max > FEW_LIVES && !step.rejected) this.warnings.learn(option.stats, -change / max);
      if (change === 0) continue;
      const { sum, worst, best } = option.stats.vitals.get(path) ?? { sum: 0, worst: 0, best: 0 };
      option.stats.vitals.set(path, {
        sum: sum + change,
        worst: Math.min(worst, change),
        best: Math.max(best, change),
      });
      this.worstBlows.set(path, Math.min(max / 2, Math.max(-change, this.worstBlows.get(path) ?? 0)));
      restored ||= change > 0;
    }
    return restored;
  }

  review(
    from: Step<State>,
    step: Step<State>,
    fight: { damage: number; fought: KnownPlace; fled: boolean; now: number },
  ): void {
    const { damage, fought, fled, now } = fight;
    if (damage > 0) this.struckAt = now;
    const weak = this.perception.vitals(from).some(({ value, max }) => value < max * this.caution && max > FEW_LIVES);
    if (weak && (fled || step.over) && now - this.struckAt <= 4 && this.struckAt > this.setbackAt) {
      this.setbacks++;
      this.setbackAt = now;
      this.setbackPlace = fought;
    }
    if (!step.over || !this.ranOut(step)) return;
    this.defeats++;
    this.caution = Math.min(0.8, this.caution + 0.08);
  }

  ranOut(step: Step<State>): boolean {
    return this.perception.vitals(step).some(({ value }) => value <= 0);
  }
}
