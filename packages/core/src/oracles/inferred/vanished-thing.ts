import type { Oracle } from '../../contract/oracle.ts';
import { netQuantities, quantitiesText } from '../../perception/quantities.ts';
import { isAccepted, mentions, ownChanges, pathsOf, Seen, suspicion } from './common.ts';

/**
 * An action that elsewhere moves a thing from one list to another took one that then is nowhere, or made a copy, and
 * did nothing else. Eating, selling and drawing a card never move things in that way.
 */
export const vanishedThing: Oracle = {
  name: 'vanished thing',
  watch(context) {
    /** By verb and list, the things that were moved from it or to it. */
    const moved = new Seen();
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
      if (netQuantities(things, ({ name }) => name).length === 0)
        for (const { field, amount, name } of things) moved.add(habit(field, amount), name);
      if (others.length > 0 || !ownChanges(context, step).every(({ field }) => field.startsWith(thing.field))) return;
      // A thing that at other times moves as it should may only be out of sight.
      const usual = habit(thing.field, thing.amount);
      report(
        suspicion('effect', {
          title: `"${label}" ${thing.amount < 0 ? `made ${thing.name} vanish` : `made a copy of ${thing.name}`}`,
          cause: `${verb} ${thing.amount < 0 ? 'vanishes' : 'copies'}`,
          expected: `that it moves, as other things do with "${verb}"`,
          observed: quantitiesText(things),
          paths: pathsOf(things),
        }),
        { unless: () => moved.count(usual) === 0 || moved.has(usual, thing.name) },
      );
    };
  },
};
