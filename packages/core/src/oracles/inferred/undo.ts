import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { parentOf, valueAt } from '../../lib/paths.ts';
import { type Change, snapshot } from '../../lib/snapshot.ts';
import { suggestsTransient } from '../../perception/english/field-hints.ts';
import { netQuantities, quantitiesText } from '../../perception/quantities.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, movesBack, ownChanges, ownQuantities, pathsOf, Seen, suspicion } from './common.ts';

const ENOUGH_RESTORED = 3;
const ENOUGH_KEPT = 2;
const STEPS_TO_LEARN_VERBS = 100;
const STEPS_BACK = 12;

/** A save and a load, after which the state is not as it was. */
export const lossySave: Oracle = {
  name: 'lossy save',
  watch({ effects, perception, reopens }) {
    /** Fields whose progress has outlasted a reopening. Where one is lost, the game had only not saved yet. */
    const stored = new Set<string>();
    /** A game that stores its progress by itself keeps most of it. What it shows on opening is its own affair. */
    function forgotten(step: Step<unknown>, changed: Change[]): Change[] {
      const lost = new Set(changed.map(({ field }) => field));
      const progress = snapshot(step.previous, step.first as Json).changes.map(({ field }) => field);
      const kept = new Set(progress.filter((field) => !lost.has(field) && !perception.isNoise(field)));
      for (const field of kept) stored.add(field);
      const numbers = changed.filter(({ before }) => typeof before === 'number');
      return kept.size >= ENOUGH_KEPT * lost.size ? numbers : [];
    }
    return (step, report) => {
      if (step.action.kind !== RELOAD.kind || step.rejected || step.fault) return;
      const lasting = effects(step).changes.filter(({ field }) => !suggestsTransient(field));
      const changed = reopens() ? forgotten(step, lasting) : lasting;
      if (changed.length === 0) return;
      const evidence = { expected: 'all as it was', observed: changesText(changed), paths: pathsOf(changed) };
      report(
        suspicion('undo', { title: `saving and loading changed ${changed[0]?.path}`, cause: 'reload', ...evidence }),
        {
          unless: () => changed.every(({ field }) => perception.isNoise(field) || stored.has(field)),
        },
      );
    };
  },
};

/** An action put nearly everything back as a fresh game has it, and left something of the old game untouched. */
export const unfreshRestart: Oracle = {
  name: 'unfresh restart',
  watch({ effects, perception }) {
    /** Actions that have also left most of the game as it was, and so are no restart. */
    const ordinary = new Set<string>();
    /** A record such as a best score only ever rises, and is meant to outlast a game. */
    const fallen = new Set<string>();
    /** So is a setting, which never changes along with anything else. */
    const inPlay = new Set<string>();
    return (step, report) => {
      if (!isAccepted(step)) return;
      const { verb, label } = effects(step);
      const isFresh = ({ keys, after }: Change): boolean => isSame(valueAt(step.first, keys), after);
      for (const { field, before, after } of step.changes)
        if ((after as number) < (before as number)) fallen.add(field);
      const { changes } = effects(step);
      for (const { field } of changes.length > 1 ? changes : []) inPlay.add(field);
      if (ordinary.has(verb) || step.changes.length === 0) return;
      const restored = new Set(step.changes.filter(isFresh).map(({ field }) => field));
      // Comparing whole states is costly, and a step that restores nothing can only show that its verb is ordinary.
      if (restored.size === 0 && step.number > STEPS_TO_LEARN_VERBS) return;
      const touched = new Set<string>();
      for (const change of step.changes) for (let { path } = change; path; path = parentOf(path)) touched.add(path);
      const kept = snapshot(step.state, step.first as Json).changes.filter(
        ({ field, path }) => !perception.isNoise(field) && !touched.has(path),
      );
      const keptFields = new Set(kept.map(({ field }) => field));
      if (keptFields.size > Math.max(restored.size, 2)) ordinary.add(verb);
      const movedOn = new Set(changes.filter((change) => !isFresh(change)).map(({ field }) => field));
      if (kept.length === 0 || restored.size < Math.max(ENOUGH_RESTORED * kept.length, 2 * movedOn.size)) return;
      const isMeantToLast = ({ field, after }: Change): boolean =>
        !inPlay.has(field) || (typeof after === 'number' && !fallen.has(field));
      report(
        suspicion('undo', {
          title: `"${label}" starts the game afresh, but keeps ${kept[0]?.path}`,
          cause: `restart ${verb}`,
          expected: 'all as in a fresh game',
          observed: changesText(kept),
          paths: pathsOf(kept),
        }),
        { unless: () => ordinary.has(verb) || kept.every(isMeantToLast) },
      );
    };
  },
};

/** An action took back all that the last one did except a bonus, which the first then gives again. */
export const lingeringBonus: Oracle = {
  name: 'lingering bonus',
  watch(context) {
    const { effects, perception } = context;
    /** By action, the numbers that it has raised twice with nothing but its opposite in between. */
    const stacked = new Seen();
    return (step, report) => {
      if (!isAccepted(step) || effects(step).walked || step.changes.length === 0) return;
      const [, done, before] = movesBack(step, STEPS_BACK);
      if (!done || effects(done).walked || effects(done).label === effects(step).label) return;
      const quantities = ownQuantities(context, step);
      const { label } = effects(done);
      if (before && effects(before).label === effects(step).label)
        for (const { path, amount } of quantities) if (amount > 0) stacked.add(effects(step).label, path);
      const left = netQuantities([...ownQuantities(context, done), ...quantities]);
      // A count of deeds rises by one, and is meant to stay.
      const isBonus = left.every(
        ({ path, amount, isThing }) => !isThing && amount > 1 && !quantities.some((own) => own.path === path),
      );
      if (left.length === 0 || !isBonus) return;
      const others = ownChanges(context, done).filter(({ path }) => !left.some((bonus) => bonus.path === path));
      const isTakenBack = ({ keys, field, before }: Change): boolean =>
        field.endsWith('[]') || isSame(valueAt(step.state, keys), before);
      if (others.length === 0 || !others.every(isTakenBack)) return;
      if (!effects(step).targets.some((target) => effects(done).targets.includes(target))) return;
      report(
        suspicion('undo', {
          title: `"${effects(step).label}" did not undo "${label}"`,
          cause: [effects(done).verb, effects(step).verb].sort().join(),
          expected: 'all as it was',
          observed: quantitiesText(left),
          paths: pathsOf(left),
        }),
        { unless: () => left.every(({ path, field }) => !stacked.has(label, path) || perception.isAmbient(field)) },
      );
    };
  },
};

function isSame(one: Json | undefined, other: Json | undefined): boolean {
  return one === other || (typeof one === 'object' && typeof other === 'object' && canonical(one) === canonical(other));
}
