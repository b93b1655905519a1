import type { Oracle, Violation } from '../../contract/oracle.ts';
import { heldReports, isCompound, REJOIN } from '../../contract/party.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { TaskError } from '../../lib/errors.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import { shallowCopy } from '../../lib/read-only.ts';
import { probablyMeant } from '../../lib/spelling.ts';
import { checkRules } from '../../lib/validate.ts';
import { changesText, shown } from '../evidence.ts';
import { triggerOf } from './trigger.ts';

type Rule = (state: unknown, step: Step<unknown>) => boolean;

const ABOUT_A_MOVE = new Set<PropertyKey>(['previous', 'before', 'action', 'changes', 'rejected', 'text']);
/** A rejoin is no action of the game's, so a rule that says which actions may do what cannot have allowed for it. */
const ABOUT_AN_ACTION = new Set<PropertyKey>(['action', 'rejected', 'text']);
const MOST_VALUES = 4;

/** The user's `always` rules. */
export const always: Oracle = {
  name: 'always',
  watch(context) {
    const { perception } = context;
    /** By the name of each rule that is broken at a step, the action that broke it. */
    const broken = new Trail<Map<string, string>>();
    return (step, report) => {
      // A scripted test may add rules at any step.
      const rules: Record<string, Rule> | undefined = context.settings.always;
      if (!rules || step.fault) return;
      const exempt = step.passive ? ABOUT_A_MOVE : step.action.kind === REJOIN ? ABOUT_AN_ACTION : undefined;
      for (const { subject } of checkRules('always', exempt ? stateRules(rules, exempt) : rules, step.state, step)) {
        const rule = rules[subject] as Rule;
        const { read, aboutMove, answer } = watchRule(rule, step);
        // A state stays wrong through the actions that follow, but each wrong move is a violation of its own.
        const earlier = aboutMove ? undefined : broken.at(step.before)?.get(subject);
        const trigger = earlier ?? triggerOf(perception, step);
        broken.set(step, (broken.at(step) ?? new Map<string, string>()).set(subject, trigger));
        const violation: Violation = {
          kind: 'rule',
          status: 'confirmed',
          title: `"${subject}" does not hold`,
          cause: subject,
          trigger,
        };
        const slip = step.number === 0 ? misspelling(step.state, read) : undefined;
        if (slip) throw new TaskError('predicate', `always "${subject}" ${slip}`);
        if (step.number === 0 && answer === undefined)
          throw new TaskError('predicate', `always "${subject}" returned undefined; it must return true or false`);
        const changes = step.changes.filter((change) => read.has(change.keys.join('.')));
        const changed = new Set(changes.map(({ keys }) => keys.join('.')));
        // Beside a change, the few other values that the rule read say why it was wrong.
        const others = [...read.keys()].filter((path) => !changed.has(path)).slice(0, MOST_VALUES);
        const beside = changes.length === 0 || read.size <= MOST_VALUES ? others : [];
        const values = beside.map((path) => `${path} ${shown(read.get(path))}`).join(', ');
        violation.expected = subject;
        violation.observed =
          changes.length > 0
            ? changesText(changes) + (values && ` with ${values}`)
            : values || changesText(perception.meaningful(step));
        violation.paths = changes.length > 0 ? [...changes.map(({ path }) => path), ...beside] : [];
        if (aboutMove && isCompound(step.action) && (step.by === 'probe' || step.by === 'return'))
          heldReports.set(step, [...(heldReports.at(step) ?? []), () => report(violation)]);
        else report(violation);
      }
    };
  },
};

function stateRules(rules: Record<string, Rule>, exempt: Set<PropertyKey>): Record<string, Rule> {
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, withoutMove(rule, exempt)]));
}

/** Where no move was made, a rule about moves has nothing to say. It shows itself to be one by what it reads. */
function withoutMove(rule: Rule, exempt: Set<PropertyKey>): Rule {
  return (state, step) => {
    let aboutMove = false;
    const watched = onMoveRead(step, (key) => {
      aboutMove ||= exempt.has(key);
    });
    try {
      return rule(state, watched) || aboutMove;
    } catch (error) {
      if (aboutMove) return true;
      throw error;
    }
  };
}

function onMoveRead(step: Step<unknown>, listener: (key: PropertyKey) => void): Step<unknown> {
  return new Proxy(step, {
    get(target, key): unknown {
      if (ABOUT_A_MOVE.has(key)) listener(key);
      return Reflect.get(target, key);
    },
  });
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

interface RuleReading {
  /** The plain values that the rule looked at, which are its evidence. */
  read: Map<string, Plain>;
  aboutMove: boolean;
  answer: unknown;
}

function watchRule(rule: Rule, step: Step<unknown>): RuleReading {
  const read = new Map<string, Plain>();
  const reading: RuleReading = { read, aboutMove: false, answer: false };
  const copies = new Map<object, object>();
  const watch = (value: unknown, path: string): unknown => {
    if (typeof value === 'function') return value;
    if (typeof value !== 'object' || value === null) {
      read.set(path, value as Plain);
      return value;
    }
    if (!copies.has(value)) copies.set(value, shallowCopy(value));
    return new Proxy(copies.get(value) as object, {
      get: (target, key) =>
        typeof key === 'string'
          ? watch(Reflect.get(target, key), path ? `${path}.${key}` : key)
          : Reflect.get(target, key),
    });
  };
  try {
    const watched = onMoveRead(step, () => {
      reading.aboutMove = true;
    });
    reading.answer = rule(watch(step.state, ''), watched);
  } catch {
    // Some calls refuse a proxy. The rule has given its verdict already, so only evidence is lost.
  }
  return reading;
}
