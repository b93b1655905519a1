import type { Oracle } from '../../contract/oracle.ts';
import { pathMatcher } from '../../lib/paths.ts';
import { permissionChecker } from '../../lib/validate.ts';
import { changesText } from '../evidence.ts';
import { triggerOf } from './trigger.ts';

const ANY_KIND = '*';

/** The user's lists of the paths that each kind of action may change. */
export const mayChange: Oracle = {
  name: 'may-change',
  watch({ settings, game, perception }) {
    const lists = new Map(Object.entries(settings.mayChange ?? {}));
    if (lists.size === 0) return undefined;
    const checkerFor = (kind: string): ReturnType<typeof permissionChecker> => {
      const own = kind === ANY_KIND ? [] : (lists.get(kind) ?? []);
      const patterns = [...own, ...(lists.get(ANY_KIND) ?? [])];
      // A list of nothing but denials leaves the rest free.
      const closed = kind !== ANY_KIND && (own.length === 0 || own.some((pattern) => !pattern.startsWith('!')));
      return permissionChecker({
        allow: closed ? patterns.filter((pattern) => !pattern.startsWith('!')) : undefined,
        deny: patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
      });
    };
    const checkers = new Map([ANY_KIND, ...lists.keys()].map((kind) => [kind, checkerFor(kind)]));
    const declaredNoise = pathMatcher(game.profile?.noise ?? []);
    return (step, report) => {
      const { kind } = step.action;
      if (step.passive) return;
      for (const change of step.changes) {
        const [problem] = (checkers.get(kind) ?? checkers.get(ANY_KIND))?.([change]) ?? [];
        if (!problem || declaredNoise(change.path)) continue;
        const denied = problem.check === 'denied';
        report(
          {
            kind: 'may-change',
            status: 'confirmed',
            title: `"${kind}" changed ${change.path}`,
            cause: `${kind} ${change.field}`,
            trigger: triggerOf(perception, step),
            expected: `${problem.message} (mayChange)`,
            observed: changesText([change]),
            paths: [change.path],
          },
          // A clock that ticks during an action is not that action's doing.
          { unless: () => !denied && perception.isNoise(change.field) },
        );
      }
    };
  },
};
