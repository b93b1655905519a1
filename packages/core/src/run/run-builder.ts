import type * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Finding } from '../contract/finding.ts';
import type { Host } from '../contract/host.ts';
import type { Run, Verdict } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import { actionsTo, type Step } from '../contract/step.ts';
import { withUnasked } from '../contract/unasked.ts';
import { findingsSoFar, proveFindings } from '../findings/conclude.ts';
import { describeFinding } from '../findings/describe.ts';
import { checkUnwatchedBugs, replaySavedRepros } from '../findings/saved.ts';
import { Triage } from '../findings/triage.ts';
import { now } from '../lib/clock.ts';
import { isTaskError, messageOf, stackOf, TaskError } from '../lib/errors.ts';
import { plain } from '../lib/secrets.ts';
import { ProbeTally } from '../players/prober/tally.ts';
import type { Attempt } from '../session/attempt.ts';
import { concludeRules, documentedResults } from '../session/rule-results.ts';
import type { Session } from '../session/session.ts';
import { createSession } from './create-session.ts';
import { type Recorder, startRecording } from './recording/recorder.ts';
import { checkIsDefinition, resolveSettings } from './settings/resolve.ts';

/** One session from its settings to its Run. Tasks, hunts and scripted tests differ only in what they do between. */
export class RunBuilder<State> {
  attempt: Attempt<State> | undefined;
  goal: string;
  /** Where a script stopped, which may be past the goal of its last play. */
  scriptEnd: Step<State> | undefined;
  readonly probes = new ProbeTally();
  private readonly kind: Run['kind'];
  private readonly game: GameDefinition<State>;
  private session: Session<State> | undefined;
  private triage: Triage | undefined;
  private recorder: Recorder<State> | undefined;
  private error: Run['error'];
  private crashedAtStart = false;

  constructor(kind: Run['kind'], goal: string, game: GameDefinition<State>) {
    this.kind = kind;
    this.goal = goal;
    this.game = game;
  }

  /** Checks the settings and resets the game. `own` describes the keys of `task` that are not settings. */
  async open(task: SettingsInput<State>, host: Host, own?: z.ZodRawShape, seedOffset = 0): Promise<Session<State>> {
    checkIsDefinition(this.game);
    const settings = await resolveSettings(this.game, task, host, own);
    const title = this.kind === 'task' || this.kind === 'baseline' ? this.goal : undefined;
    this.triage = new Triage(settings, this.game.name);
    this.session = createSession(
      this.game,
      { ...settings, seed: settings.seed + seedOffset },
      host,
      title,
      this.triage,
      this.kind === 'baseline',
    );
    this.recorder = startRecording(this.session);
    const { fault } = await this.session.reset();
    this.crashedAtStart = fault !== undefined;
    if (fault) throw new TaskError('adapter', `the game crashed as it started: ${fault.message}`);
    return this.session;
  }

  /** Tries the repros of accepted bugs and of earlier runs, and leaves the game freshly reset. */
  async replaySavedRepros(): Promise<void> {
    if (this.session && this.triage) await replaySavedRepros(this.session, this.triage);
  }

  /** Runs a phase, and keeps its failure for the verdict. */
  async guard(phase: () => Promise<unknown>): Promise<void> {
    try {
      await phase();
    } catch (error) {
      this.fail(error);
    }
  }

  get failed(): boolean {
    return this.error !== undefined;
  }

  fail(error: unknown): void {
    const origin = isTaskError(error) ? error.cause : error;
    const kind = isTaskError(error) ? error.kind : 'internal';
    this.error ??= { kind, message: messageOf(error), stack: stackOf(origin) };
  }

  /** The Run as it stands, with its findings not yet proved. */
  soFar(): Run {
    return this.toRun(this.session && this.triage ? findingsSoFar(this.session, this.triage) : []);
  }

  /** Proves the findings and closes the game. `keep` stores what should outlive the run, given its verdict. */
  async finish(keep?: (verdict: Verdict) => Promise<void>): Promise<Run> {
    const { session, triage } = this;
    if (!session || !triage) return this.toRun([]);
    if (!this.error) for (const note of session.guards.idle()) session.notes.add(note);
    let findings: Finding[] | undefined;
    await this.guard(async () => {
      if (!this.error) await session.settle();
      findings = await proveFindings(session, triage, this.recorder?.film);
      checkUnwatchedBugs(session, triage);
    });
    findings ??= findingsSoFar(session, triage);
    await session.close();
    if (!this.error && session.lines?.lines().length === 0) session.notes.add(session.lines.excuse);
    concludeRules(session, this.kind === 'hunt' && !this.error);
    const verdict = this.verdict(findings);
    // The finding says it all. If it was accepted or muted, the error is left to say that nothing was played.
    if (this.crashedAtStart && verdict === 'bug') this.error = undefined;
    await this.guard(async () => keep?.(verdict));
    await session.memory.store();
    return this.toRun(findings);
  }

  /** Closes the game, and proves and stores nothing. */
  async finishUnproved(): Promise<Run> {
    if (!this.error) await this.guard(async () => this.session?.settle());
    await this.session?.close();
    const run = this.soFar();
    return this.crashedAtStart && run.verdict === 'bug' ? { ...run, error: undefined } : run;
  }

  private verdict(findings: Finding[]): Verdict {
    if (findings.some(({ status }) => status === 'confirmed')) return 'bug';
    if (this.error) return 'error';
    if (this.attempt?.routeFacts?.stale) return 'stale';
    return this.attempt && !this.attempt.completed && this.kind !== 'hunt' ? 'gave-up' : 'passed';
  }

  private toRun(findings: Finding[]): Run {
    const { session, attempt } = this;
    const run: Run = {
      version: 1,
      kind: this.kind,
      game: textOr(this.game?.name),
      goal: textOr(this.goal),
      seed: session?.settings.seed ?? 1,
      setup: session?.settings.setup,
      verdict: this.verdict(findings),
      completed: attempt?.completed ?? false,
      route: attempt?.completed ? actionsTo(attempt.last) : [],
      findings,
      usage: { actions: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0, ...session?.usage },
      actionsBy: { ...session?.actionsBy },
      coverage: session
        ? session.memory.coverage()
        : { states: 0, transitions: 0, newStates: 0, places: [], actionKinds: {} },
      stop: attempt?.stop,
      error: this.error,
      notes: [...(session?.notes ?? [])],
      ms: session ? Math.round(now() - session.began) : 0,
      ...attempt?.routeFacts,
      ...(session && {
        model: session.settings.model.name,
        documentedRules: this.kind === 'hunt' ? documentedResults(session) : undefined,
        modelUse: session.model.use(),
        rules: Object.keys({ ...session.settings.always, ...session.settings.eventually }),
        known: this.triage?.known(session.referee.standing().map(({ id }) => id)),
        probes: this.probes.counts,
        lines: session.lines?.lines(),
      }),
    };
    const whole = this.recorder?.complete(run, attempt?.last, this.scriptEnd) ?? JSON.parse(JSON.stringify(run));
    const unasked = session?.referee.standingUnasked() ?? [];
    return withUnasked(
      whole,
      plain(unasked.map(({ violation, step }) => describeFinding(session as Session<State>, violation, step))),
    );
  }
}

/** A Run is made even for a task whose fields are of the wrong type. */
function textOr(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
