import type { Finding } from '../contract/finding.ts';
import type { Action } from '../contract/game.ts';
import type { Run } from '../contract/run.ts';
import { confirmedIn } from '../contract/run.ts';
import { type SettingsInput, settingsShape } from '../contract/settings/schema.ts';
import { OBSERVE, type Step } from '../contract/step.ts';
import { now } from '../lib/clock.ts';
import { isTaskError, TaskError } from '../lib/errors.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { section } from '../lib/schema.ts';
import { plain } from '../lib/secrets.ts';
import { copyJson } from '../lib/snapshot.ts';
import { askGoal } from '../lib/user-code.ts';
import { playOn } from '../players/prober/play-on.ts';
import type { Attempt } from '../session/attempt.ts';
import { Goal, type GoalInput, goalShape } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { attemptGoal, keepRoute } from './reach.ts';
import type { RunBuilder } from './run-builder.ts';
import { type Watched, watch } from './watched.ts';

/** The settings hold for this play alone. */
export interface PlayOptions<State>
  extends Omit<GoalInput<State>, 'goal'>,
    Pick<SettingsInput<State>, 'budget' | 'always' | 'forbid' | 'agent' | 'actionTimeout'> {}

export interface WaitOptions {
  /** In ms. The default is `actionTimeout`. */
  timeout?: number;
  /** The pause before each look, in ms. The default is 50. */
  every?: number;
}

/** A game in progress, moved by a script and by the agent in turn. It only ever moves forward. */
export interface Player<State> {
  readonly state: State;
  /** What the game last said. */
  readonly text: string;
  /** What is on offer now. */
  readonly actions: Action[];
  /** Takes one action. A refusal shows as the step's `rejected`, and a crash or hang as its `fault`. */
  act(action: Action): Promise<Step<State>>;
  /** Lets the agent play from here to a goal. It resolves for every verdict. */
  play(goal: string, options: PlayOptions<State>): Promise<Run>;
  /** Looks for late effects until `holds` does, and rejects if the time runs out. */
  waitFor(holds: (state: State, step: Step<State>) => boolean, options?: WaitOptions): Promise<Step<State>>;
}

/** What the players of one test share. */
export interface Table {
  /** Counts the test's plays, which tells their routes apart. */
  nextPlay(): number;
  describe(player: object, run: Run, finding?: Finding): string;
}

interface Play<State> {
  goal: string;
  attempt: Attempt<State>;
  /** Whether a matcher asked if it reached its goal. */
  seen: boolean;
}

const { budget, always, forbid, agent, actionTimeout } = settingsShape;
const playSchema = section({ ...goalShape, budget, always, forbid, agent, actionTimeout });

/** One scripted player, from its start to its Run. */
export class ScriptedPlayer<State> {
  /** What the user's test holds: it shows nothing of the session, so that a runner can print it. */
  readonly player: Player<State>;
  readonly session: Session<State>;
  private readonly trial: RunBuilder<State>;
  private readonly table: Table;
  private readonly title: string;
  private readonly plays: Play<State>[] = [];
  private readonly seen = new Set<string>();
  private busy: Promise<unknown> | undefined;
  private ended: Step<State> | undefined;

  constructor(trial: RunBuilder<State>, session: Session<State>, table: Table) {
    this.trial = trial;
    this.session = session;
    this.table = table;
    this.title = trial.goal;
    const latest = (): Step<State> => this.ended ?? session.current;
    // Ours is frozen, and a test may well sort what it reads.
    const copies = new WeakMap<Step<State>, State>();
    const player: Player<State> = {
      get state() {
        if (!copies.has(latest())) copies.set(latest(), copyJson(latest().state, 'state'));
        return copies.get(latest()) as State;
      },
      get text() {
        return latest().text;
      },
      get actions() {
        return session.offered(latest());
      },
      act: (action) => this.alone('act', () => this.act(action)),
      play: (goal, options) => this.alone('play', () => this.play(goal, options)),
      waitFor: (holds, options) => this.alone('waitFor', () => this.waitFor(holds, options)),
    };
    this.player = watch(
      player,
      this.watched(
        () => this.runOf(this.worst()),
        () => this.plays,
      ),
    );
  }

  get moving(): boolean {
    return this.busy !== undefined;
  }

  /** Stops taking moves, and waits for one that the test did not await. */
  async stop(): Promise<void> {
    await this.busy?.catch(() => {});
    this.ended ??= this.session.current;
    this.trial.scriptEnd = this.ended;
  }

  /** Proves the findings, stores the routes of a test that passed, and closes the game. */
  async finish(testFailed: boolean): Promise<Run> {
    const { trial, session } = this;
    await this.stop();
    if (!testFailed && !trial.failed) await trial.guard(() => playOn(session, session.current));
    const worst = this.worst();
    trial.attempt = worst?.attempt;
    trial.goal = this.title;
    const run = await trial.finish(async (verdict) => {
      for (const { attempt } of testFailed ? [] : this.plays) await keepRoute(session, attempt, verdict);
    });
    const plays = this.plays.map(({ goal, attempt: { completed, last, routeFacts } }) => {
      const facts = plain({ goal, completed, lastStep: last.number, ...routeFacts });
      if (facts.storedRoute && routeFacts?.storedRoute) facts.storedRoute.file = routeFacts.storedRoute.file;
      return facts;
    });
    const failedPlay = worst && (run.verdict === 'gave-up' || run.verdict === 'stale');
    return { ...run, plays, goal: failedPlay ? plain(worst.goal) : run.goal };
  }

  /** What in the final Run the test has not been told of: a finding, the run itself, or nothing. */
  unseenIn(run: Run): Finding | Run | undefined {
    const finding = confirmedIn(run).find(({ id }) => !this.seen.has(id));
    const missed = this.plays.some(({ attempt, seen }) => attempt.routeFacts?.stale || (!attempt.completed && !seen));
    return finding ?? (missed || run.error ? run : undefined);
  }

  private async act(action: Action): Promise<Step<State>> {
    if (this.session.current.fault) {
      const run = this.runOf(undefined);
      const finding = confirmedIn(run).findLast(({ kind }) => kind === this.session.current.fault?.kind);
      throw new Error(this.table.describe(this, run, finding));
    }
    try {
      return await this.session.step(action, { by: 'script' });
    } catch (error) {
      // The game is as it was after an action that was never sent.
      if (!isTaskError(error, 'forbidden') && !isTaskError(error, 'settings')) this.trial.fail(error);
      throw error;
    }
  }

  private async play(text: string, options: PlayOptions<State>): Promise<Run> {
    const { session, trial } = this;
    const start = session.current;
    const index = this.table.nextPlay();
    const stop = start.fault && { reason: 'fault' as const, message: `the game had stopped: ${start.fault.message}` };
    const play: Play<State> = { goal: text, attempt: { completed: false, last: start, stop }, seen: false };
    this.plays.push(play);
    await trial.guard(async () => {
      parseOrExplain(playSchema, { ...options, goal: text }, 'player.play');
      if (start.fault) return;
      const goal = new Goal({ ...options, goal: text }, start);
      goal.checkNotReached();
      session.goal = goal;
      const restore = override(session, options);
      try {
        play.attempt = await attemptGoal(session, goal, { forwardOnly: true, index });
      } finally {
        restore();
      }
    });
    const run = this.runOf(play);
    return watch(
      run,
      this.watched(
        () => run,
        () => [play],
      ),
    );
  }

  private async waitFor(
    holds: (state: State, step: Step<State>) => boolean,
    { timeout = this.session.settings.actionTimeout, every = 50 }: WaitOptions = {},
  ): Promise<Step<State>> {
    const { session } = this;
    const end = now() + timeout;
    for (let step = session.current; ; step = await this.act({ kind: OBSERVE, ms: every })) {
      if (askGoal('waitFor', holds, step.state, step)) return step;
      if (step.fault) continue;
      if (!session.supports('observe')) {
        throw new TaskError('unsupported', 'waitFor needs a game with an observe method, to see late effects');
      }
      if (!(now() < end)) throw new Error(`waitFor: it did not hold within ${timeout} ms (timeout)`);
    }
  }

  private async alone<T>(name: string, move: () => Promise<T>): Promise<T> {
    if (this.ended) throw new TaskError('settings', `player.${name} was called after its test had ended`);
    if (this.busy) throw new TaskError('settings', `player.${name} was called during another move; await each one`);
    const moving = move();
    this.busy = moving;
    try {
      return await moving;
    } finally {
      this.busy = undefined;
    }
  }

  /** The play that decides the verdict. */
  private worst(): Play<State> | undefined {
    const failed = this.plays.filter(({ attempt }) => !attempt.completed || attempt.routeFacts?.stale);
    return (
      failed.find(({ attempt }) => attempt.routeFacts?.stale) ??
      failed.find(({ seen }) => !seen) ??
      failed[0] ??
      this.plays.at(-1)
    );
  }

  private runOf(play: Play<State> | undefined): Run {
    this.trial.attempt = play?.attempt;
    this.trial.goal = play?.goal ?? this.title;
    return this.trial.soFar();
  }

  private watched(run: () => Run, plays: () => Play<State>[]): Watched {
    return {
      run,
      root: this.session.settings.root,
      saw: (what) => {
        if (what === 'outcome') for (const play of plays()) play.seen = true;
        else
          for (const { id, kind } of what) {
            this.seen.add(id);
            this.session.referee.ask(kind);
          }
      },
      describe: (shown, finding) => this.table.describe(this, shown, finding),
    };
  }
}

/** Puts one play's settings in force, and returns the way back. */
function override<State>(session: Session<State>, options: PlayOptions<State>): () => void {
  const { always, budget, forbid, agent, actionTimeout } = session.settings;
  const first = session.current.number + 1;
  let last = Number.POSITIVE_INFINITY;
  // A play's rules stay, for the proofs at the end, but speak only of the steps that the play took.
  for (const [name, rule] of Object.entries(options.always ?? {})) {
    const outer = always?.[name];
    const within = (state: State, step: Step<State>): boolean =>
      step.number >= first && step.number <= last ? rule(state, step) : (outer?.(state, step) ?? true);
    session.amend({ always: { ...session.settings.always, [name]: within } });
  }
  const restore = session.amend({
    budget: { ...budget, ...given(options.budget) },
    agent: { ...agent, ...given(options.agent) },
    forbid: [...forbid, ...[options.forbid ?? []].flat()],
    actionTimeout: options.actionTimeout ?? actionTimeout,
  });
  return () => {
    last = session.current.number;
    restore();
  };
}

function given(values: object = {}): object {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}
