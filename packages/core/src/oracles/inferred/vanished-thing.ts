import type { Oracle } from '../../contract/oracle.ts';
import { holds, parentOf, splitPath, valueAt } from '../../lib/paths.ts';
import { netQuantities, quantitiesText } from '../../perception/quantities.ts';
import { isAccepted, mentions, ownChanges, pathsOf, Seen, suspicion } from './common.ts';

/**
 * An action that elsewhere moves a thing from one list to another took one that then is nowhere, or made a copy, and
 * did nothing else. Eating, selling and drawing a card never move things in that way.
 */
export const vanishedThing: Oracle = {
  name: 'vanished thing',
  watch(context) {
    /** By verb and list, the things that were moved from it or to it, and the lists at the other end. */
    const [moved, otherEnds] = [new Seen(), new Seen()];
    return (step, report) => {
      if (!isAccepted(step) || step.over) return;
      const { verb, label, targets, walked, quantities } = context.effects(step);
      if (walked) return;
      const things = quantities.filter(
        ({ isThing, name }) => isThing && targets.some((target) => mentions(name, target)),
      );
      const [thing, ...others] = things;
      if (!thing) return;
      const habit = (field: string, amount: number): string =>
        `${verb} ${amount > 0 ? 'to' : 'from'} ${field.replace(/\.[^.\]]*$/, '')}`;
      for (const one of netQuantities(things, ({ name }) => name).length === 0 ? things : []) {
        moved.add(habit(one.field, one.amount), one.name);
        for (const { path } of things.filter((other) => other !== one))
          otherEnds.add(habit(one.field, one.amount), parentOf(path));
      }
      if (others.length > 0 || !ownChanges(context, step).every(({ field }) => field.startsWith(thing.field))) return;
      // A dark room or a closed box shows only one end of a move, so the other must be in sight.
      const isInSight = (list: string): boolean => {
        const end = valueAt(step.state, splitPath(list));
        return thing.amount > 0 ? holds(end, thing.name) : Object.keys(end ?? {}).length > 0;
      };
      const usual = habit(thing.field, thing.amount);
      report(
        suspicion('effect', {
          title: `"${label}" ${thing.amount < 0 ? `made ${thing.name} vanish` : `made a copy of ${thing.name}`}`,
          cause: `${verb} ${thing.amount < 0 ? 'vanishes' : 'copies'}`,
          expected: `that it moves, as other things do with "${verb}"`,
          observed: quantitiesText(things),
          paths: pathsOf(things),
        }),
        { unless: () => !otherEnds.some(usual, isInSight) || moved.has(usual, thing.name) },
      );
    };
  },
};
