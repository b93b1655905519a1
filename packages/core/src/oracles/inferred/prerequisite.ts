import type { Oracle, OracleContext } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, splitPath, valueAt } from '../../lib/paths.ts';
import { suggestsRequirement } from '../../perception/english/field-hints.ts';
import { thingName } from '../../perception/quantities.ts';
import { isAccepted, listingsOf, Seen, suspicion } from './common.ts';

/** A thing that the record of an action's target names, such as the key of a door. */
interface NamedNeed {
  thing: string;
  /** `exits[].requires` */
  slot: string;
  path: string;
  isHeld: boolean;
}

/**
 * An action worked without the thing that its target's record names. That is a need if the game has refused another
 * target for want of the thing in the same slot, or if the slot's name says so.
 */
export const skippedPrerequisite: Oracle = {
  name: 'skipped prerequisite',
  review(steps, context) {
    const { effects } = context;
    /** By thing, where it goes when the player gets it. */
    const homes = new Seen();
    for (const step of steps.filter(isAccepted))
      for (const { name, path } of effects(step).gained) if (!effects(step).walked) homes.add(name, path);
    const [refusedWithout, workedWith] = [new Seen(), new Seen()];
    const skipping = new Set<string>();
    for (const step of steps) {
      const { verb, label } = effects(step);
      for (const { slot, isHeld } of step.passive ? [] : needsAt(context, step, homes)) {
        if (step.rejected !== isHeld) (isHeld ? workedWith : refusedWithout).add(`${verb} ${slot}`, label);
        else if (!isHeld) skipping.add(label);
      }
    }
    return (step, report) => {
      const { verb, label, gained } = effects(step);
      if (!isAccepted(step) || !skipping.has(label) || effects(step).changes.length === 0) return;
      for (const { thing, slot, path, isHeld } of needsAt(context, step, homes)) {
        if (isHeld || gained.some(({ name }) => name === thing)) continue;
        const habit = `${verb} ${slot}`;
        const isEnforced = refusedWithout.some(habit, (other) => other !== label && workedWith.has(habit, other));
        const witness = steps.find(
          (other) => isAccepted(other) && effects(other).gained.some(({ name }) => name === thing),
        );
        report(
          suspicion('prerequisite', {
            title: `"${label}" worked without ${thing}`,
            cause: path.slice(0, path.lastIndexOf('.')),
            expected: `a refusal, from ${path}`,
          }),
          { witness, unless: () => !isEnforced && !suggestsRequirement(splitPath(slot).at(-1) ?? '') },
        );
      }
    };
  },
};

function needsAt({ effects }: OracleContext<unknown>, step: Step<unknown>, homes: Seen): NamedNeed[] {
  const { targets } = effects(step);
  return targets
    .flatMap((target) => listingsOf(step.previous, target))
    .flatMap(({ path, field, value }) =>
      Object.entries(isRecord(value) ? value : {}).flatMap(([key, thing]) => {
        if (typeof thing !== 'string' || targets.includes(thing) || homes.count(thing) === 0) return [];
        const isHeld = homes.some(thing, (home) => isAt(step.previous, home));
        return { thing, slot: `${field}.${key}`, path: `${path}.${key}`, isHeld };
      }),
    );
}

function isAt(state: unknown, path: string): boolean {
  const keys = splitPath(path);
  const holder = valueAt(state, keys.slice(0, -1));
  return Array.isArray(holder) ? holder.some((item) => thingName(item) === keys.at(-1)) : Boolean(valueAt(state, keys));
}
