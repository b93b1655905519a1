import type { Change } from '../../lib/snapshot.ts';
import { names } from '../../perception/english/names.ts';
import type { ActionStats } from './action-stats.ts';

interface Mean {
  sum: number;
  count: number;
}

const HEAVY = 0.2;
const MAX_SIGNS = 20;
const MOST_TRIED = 6;
/** The player's own fields do not predict what a foe will do. */
const OWN = ['self', 'inventory', 'place', 'objective'] as const;

const mean = ({ sum, count }: Mean): number => sum / count;

/** Learns which values warn of a heavy attack, and which actions reduce it. Losses are shares of health. */
export class AttackWarnings {
  private readonly losses = new Map<string, Map<ActionStats, Mean>>();
  private readonly usual: Mean = { sum: 0, count: 0 };
  /** What the last step brought about. */
  private signs: string[] = [];

  /** A foe winds up whatever the player does, so a sign looks like noise and is read from the raw changes. */
  see(changes: readonly Change[]): void {
    const signs = changes.filter(
      ({ field, after }) =>
        (typeof after === 'string' || after === true) &&
        !OWN.some((role) => names(role, field)) &&
        (!field.includes('[]') || names('nearby', field)),
    );
    this.signs = signs.slice(0, MAX_SIGNS).map(({ field, after }) => `${field}=${after}`);
  }

  learn(stats: ActionStats, loss: number): void {
    if (loss < 0) return;
    if (loss > 0) Object.assign(this.usual, { sum: this.usual.sum + loss, count: this.usual.count + 1 });
    for (const sign of this.signs) {
      const byAction = this.losses.get(sign) ?? (loss > HEAVY ? new Map<ActionStats, Mean>() : undefined);
      const { sum = 0, count = 0 } = byAction?.get(stats) ?? {};
      if (byAction) this.losses.set(sign, byAction.set(stats, { sum: sum + loss, count: count + 1 }));
    }
  }

  /** From 0 to 1: how well it would do against the blow that is coming, if one is. */
  blockValue(stats: ActionStats): number {
    if (stats.wasteful || stats.acquires || stats.travels || stats.namedAsHealing) return 0;
    for (const sign of this.signs) {
      const tried = [...(this.losses.get(sign) ?? [])];
      // A real warning is followed by damage whenever the player keeps attacking.
      const unguarded = tried.flatMap(([{ damage }, losses]) => (damage > 0 ? [mean(losses)] : []));
      const blow = unguarded.length > 0 ? Math.min(...unguarded) : 0;
      if (blow < HEAVY || blow < 1.8 * mean(this.usual)) continue;
      const known = this.losses.get(sign)?.get(stats);
      if (known) return mean(known) < blow / 2 ? 1 - mean(known) / blow : 0;
      return stats.damage === 0 && stats.failures === 0 && tried.length < MOST_TRIED ? 0.3 : 0;
    }
    return 0;
  }
}
