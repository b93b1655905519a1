import { TaskError } from '../game/errors.ts';
import { isRecord, valueAt } from '../game/paths.ts';
import type { Step } from '../game/step.ts';
import { probablyMeant } from '../settings/section.ts';
import { checkRules } from '../validate/validate.ts';
import { changesText, shown } from './evidence.ts';
import type { Oracle, Violation } from './oracle.ts';

type Rule = (state: unknown, step: Step<unknown>) => boolean;

const ABOUT_A_MOVE = new Set<PropertyKey>(['previous', 'before', 'action', 'changes', 'rejected', 'text']);
const MOST_VALUES = 4;

/** The user's `always` rules. */
export const always: Oracle = {
  name: 'always',
  watch({ settings, perception }) {
    return (step, report) => {
      // A scripted test may add rules at any step.
      const rules: Record<string, Rule> | undefined = settings.always;
      if (!rules || step.fault) return;
      for (const { subject } of checkRules('always', step.passive ? stateRules(rules) : rules, step.state, step)) {
        const violation: Violation = {
          kind: 'rule',
          status: 'confirmed',
          title: `"${subject}" does not hold`,
          cause: subject,
        };
        const read = valuesRead(rules[subject] as Rule, step);
        const slip = step.number === 0 ? misspelling(step.state, read) : undefined;
        if (slip) throw new TaskError('predicate', `always "${subject}" ${slip}`);
        const changes = step.changes.filter((change) => read.has(change.keys.join('.')));
        const values = [...read].slice(0, MOST_VALUES).map(([path, value]) => `${path} ${shown(value)}`);
        violation.expected = subject;
        violation.observed =
          changes.length > 0 ? changesText(changes) : values.join(', ') || changesText(perception.meaningful(step));
        violation.paths = changes.map(({ path }) => path);
        report(violation);
      }
    };
  },
};

function stateRules(rules: Record<string, Rule>): Record<string, Rule> {
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, withoutMove(rule)]));
}

/** Where no move was made, a rule about moves has nothing to say. It shows itself to be one by what it reads. */
function withoutMove(rule: Rule): Rule {
  return (state, step) => {
    let aboutMove = false;
    const watched = new Proxy(step, {
      get(target, key): unknown {
        aboutMove ||= ABOUT_A_MOVE.has(key);
        return Reflect.get(target, key);
      },
    });
    try {
      return rule(state, watched) || aboutMove;
    } catch (error) {
      if (aboutMove) return true;
      throw error;
    }
  };
}

/** A rule that fails on a new game, for a field that is one slip from a real one, has a typo. The game has no bug. */
function misspelling(state: unknown, read: Map<string, Plain>): string | undefined {
  for (const [path, value] of read) {
    const keys = path.split('.');
    const [holder, key] = [valueAt(state, keys.slice(0, -1)), keys.at(-1) as string];
    if (value !== undefined || !isRecord(holder) || key in holder || key.length < 4) continue;
    const meant = probablyMeant(key, Object.keys(holder));
    if (meant) return `reads ${path}, which the state does not have; did you mean "${meant}"?`;
  }
  return undefined;
}

type Plain = string | number | boolean | null | undefined;

/** The plain values that a rule looks at, which are its evidence. */
function valuesRead(rule: Rule, step: Step<unknown>): Map<string, Plain> {
  const read = new Map<string, Plain>();
  const watch = (value: unknown, path: string): unknown => {
    if (typeof value === 'function') return value;
    if (typeof value !== 'object' || value === null) {
      read.set(path, value as Plain);
      return value;
    }
    return new Proxy(value, {
      get: (target, key) =>
        typeof key === 'string'
          ? watch(Reflect.get(target, key), path ? `${path}.${key}` : key)
          : Reflect.get(target, key),
    });
  };
  try {
    rule(watch(step.state, ''), step);
  } catch {
    // Some calls refuse a proxy. The rule has given its verdict already, so only evidence is lost.
  }
  return read;
}
