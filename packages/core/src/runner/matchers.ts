import type { Finding } from '../contract/finding.ts';
import type { FindingKind } from '../contract/oracle.ts';
import type { Run } from '../contract/run.ts';
import { confirmedIn } from '../contract/run.ts';
import { unaskedIn } from '../contract/unasked.ts';
import { oneLine } from '../lib/text.ts';
import { describeRun } from '../report/message.ts';
import { headline } from '../report/phrases.ts';
import { type Watched, watcherOf } from '../run/watched.ts';
import { assertMilestones } from './assert-milestones.ts';

export interface MatcherResult {
  pass: boolean;
  message: () => string;
}

type Context = { isNot?: boolean };

/** These also fail on a suspicion of their kind, since asking states the expectation. */
const KINDS = {
  toHaveNoCrashes: 'crash',
  toHaveNoHangs: 'hang',
  toKeepRules: 'rule',
  toFitStateSchema: 'schema',
  toChangeOnlyAllowedPaths: 'may-change',
  toCountCorrectly: 'count',
  toNeverGetStuck: 'stuck',
  toHaveNoSlowdowns: 'slow',
  toEnforcePrerequisites: 'prerequisite',
  toHaveValidValues: 'value',
  toRefuseCleanly: 'refusal',
  toPayRewardsOnce: 'double-reward',
  toHaveNoFreeLoops: 'free-loop',
  toUndoCleanly: 'undo',
  toHaveTruthfulText: 'text',
  toStayInBounds: 'position',
  toHaveConsistentEffects: 'effect',
  toFollowDesign: 'design',
  toLoadAllFiles: 'asset',
  toShowTheState: 'display',
} as const satisfies Record<string, FindingKind>;

type Matcher = (this: Context, received: unknown) => MatcherResult;

const matchersByKind = Object.entries(KINDS).map(([name, kind]): [string, Matcher] => [
  name,
  function (received) {
    return toHaveNoFindings.call(this, received, kind);
  },
]);

/** Each takes a Run or a player. None passes on a run that ended in an error, with or without `.not`. */
export interface GameMatchers<R = void> extends Record<keyof typeof KINDS, () => R> {
  /** The goal was reached, by a route that is not stale. */
  toCompleteTask(): R;
  /** No finding is confirmed. */
  toHaveNoBugs(): R;
  /** No finding has this kind, not even a suspected one. For the kinds of your own oracles. */
  toHaveNoFindings(kind?: string): R;
  /** The task's accepted milestones were all reached, in order. */
  toPassMilestones(): R;
  /** The same for those in a file. This also takes the path of a trace or of a folder of screenshots. Await it. */
  toPassMilestones(file: string): Promise<R>;
}

/** For `expect.extend`, in either runner. */
export const matchers = {
  ...(Object.fromEntries(matchersByKind) as Record<keyof typeof KINDS, Matcher>),
  toHaveNoFindings,
  toCompleteTask(this: Context, received: unknown): MatcherResult {
    return judge(this, received, (run, watched) => {
      watched.saw('outcome');
      if (run.stale) return { pass: this.isNot ?? false, message: () => watched.describe(run) };
      const pass = run.completed;
      const goal = `"${oneLine(run.goal, 100)}"`;
      if (pass) return { pass, message: () => `Expected ${goal} not to be completed, but it was` };
      if (run.verdict === 'passed') throw new TypeError(`${goal} has no goal to complete: nothing was played for one`);
      return { pass, message: () => watched.describe(run) };
    });
  },
  toPassMilestones(this: Context, received: unknown, file?: string): MatcherResult | Promise<MatcherResult> {
    const check = (source: Run | string, root?: string): MatcherResult | Promise<MatcherResult> => {
      const result = assertMilestones(source, file, root);
      const worded = ({ pass, message }: Awaited<typeof result>): MatcherResult => ({ pass, message: () => message });
      return result instanceof Promise ? result.then(worded) : worded(result);
    };
    return typeof received === 'string' ? check(received) : judge(this, received, (run, { root }) => check(run, root));
  },
  toHaveNoBugs(this: Context, received: unknown): MatcherResult {
    return judge(this, received, (run, watched) => expectNone(run, watched, confirmedIn(run), 'a bug'));
  },
};

function toHaveNoFindings(this: Context, received: unknown, kind?: string): MatcherResult {
  return judge(this, received, (run, watched) => {
    if (kind === undefined) return expectNone(run, watched, run.findings, 'a finding');
    const isOfKind = (finding: Finding): boolean => finding.kind === kind;
    const unasked = unaskedIn(run).filter(isOfKind);
    const hint = `To have this replayed and shrunk, add the setting suspect: ['${kind}']`;
    const notes = unasked.length > 0 && run.kind !== 'script' ? [...run.notes, hint] : run.notes;
    const asked = { ...run, findings: [...run.findings, ...unasked], notes };
    return expectNone(asked, watched, asked.findings.filter(isOfKind), `a finding of kind "${kind}"`);
  });
}

function expectNone(run: Run, watched: Watched, findings: Finding[], what: string): MatcherResult {
  watched.saw(findings);
  const [first] = findings;
  return {
    pass: !first,
    message: () => (first ? watched.describe(run, first) : `Expected ${what}, but found none. ${headline(run)}`),
  };
}

function judge<Result>(
  { isNot = false }: Context,
  received: unknown,
  check: (run: Run, watched: Watched) => Result,
): MatcherResult | Result {
  const watched = watcherOf(received) ?? unwatched(received);
  const run = watched.run();
  return run.error ? { pass: isNot, message: () => watched.describe(run) } : check(run, watched);
}

function unwatched(received: unknown): Watched {
  const run = received as Run | undefined;
  if (!Array.isArray(run?.findings) || typeof run.verdict !== 'string') {
    const got =
      received instanceof Promise ? 'a promise; await it first' : received === null ? 'null' : typeof received;
    throw new TypeError(`expected a Run or a player, but got ${got}`);
  }
  return { run: () => run, saw() {}, describe: (shown, finding) => describeRun(shown, { finding }) };
}
