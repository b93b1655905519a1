import * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Finding } from '../contract/finding.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import { confirmedIn } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import type { Step } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { plain, redact } from '../lib/secrets.ts';
import { oneLine } from '../lib/text.ts';
import { describeRun } from '../report/message.ts';
import { headline } from '../report/phrases.ts';
import { slim } from '../run/recording/slim.ts';
import { RunBuilder } from '../run/run-builder.ts';
import { type Player, ScriptedPlayer } from '../run/scripted-player.ts';
import type { Session } from '../session/session.ts';
import { traceStep } from '../session/trace.ts';
import { type Clock, startClock } from './clock.ts';
import { withDiagnosis } from './diagnoses.ts';
import { failure, type Site, siteOf } from './failure.ts';
import type { Outcome } from './game-test.ts';
import { type Layers, numberIn } from './limits.ts';
import { showProgress } from './progress.ts';
import { type Project, projectOf } from './project.ts';
import { takeTurn } from './turn.ts';

export interface StartOptions<State> extends SettingsInput<State> {
  /** What reports call this player, where a test has several. */
  name?: string;
}

export interface Agent {
  /** Connects and resets. Start a game whose reset is `impossible` twice for two players in one world. */
  start<State>(game: GameDefinition<State>, options?: StartOptions<NoInfer<State>>): Promise<Player<State>>;
}

export interface ScriptOutcome extends Outcome {
  /** Rewrites the text of an error that the test already has: a matcher's message gains its proof, and secrets go. */
  revise(text: string): string;
}

// biome-ignore lint/suspicious/noExplicitAny: one test may start games of several types
type Any = any;

interface Seat {
  name: string | undefined;
  site: Site;
  trial: RunBuilder<Any>;
  starting: boolean;
  /** Absent if the game did not start. */
  playthrough?: ScriptedPlayer<Any>;
}

/** The players of one scripted test. */
export class Script {
  readonly agent: Agent;
  private readonly host: Host;
  private readonly clock: Clock;
  private readonly title: string;
  private readonly seats: Seat[] = [];
  private readonly starting: Promise<unknown>[] = [];
  private readonly turns = new Map<string, Promise<() => void>>();
  private readonly moves: { seat: Seat; session: Session<Any>; step: Step<Any> }[] = [];
  private readonly told: { text: string; player: object; finding: string | undefined; run: Run }[] = [];
  private progress: ReturnType<typeof showProgress> | undefined;
  private project: Project | undefined;
  private plays = 0;
  private ended = false;

  /** `timeout` is the runner's for this test, in ms from now; 0 for none. */
  constructor(host: Host, timeout = 0) {
    this.host = host;
    this.clock = startClock(host, timeout);
    this.title = host.test?.titles.at(-1) ?? 'script';
    const start: Agent['start'] = (game, options = {}) => {
      const started = this.start(game, options, siteOf(start));
      this.starting.push(started.catch(() => {}));
      return started;
    };
    this.agent = { start };
  }

  /** Proves, stores and closes. `errors` are the messages with which the test has failed so far. */
  async end(errors: string[] = []): Promise<ScriptOutcome> {
    this.ended = true;
    // Proofs have limits of their own. A move that outlived a failed test, as after a timeout, is not waited for.
    this.clock.stop();
    if (errors.length > 0 && this.seats.some(({ starting, playthrough }) => starting || playthrough?.moving))
      this.clock.expire();
    await Promise.all(this.starting);
    const project = await projectOf(this.host);
    const runs = (await this.finish(errors.length > 0)).map((run) =>
      withDiagnosis(this.clock.explain(run), project, this.host, errors[0] && redact(errors[0])),
    );
    const said = (text: string): boolean =>
      errors.some((error) => oneLine(redact(error), 20_000).includes(oneLine(text, 20_000)));
    const proved = this.told.map(({ text, player, finding: id, run: then }) => {
      const run = runs[this.seats.findIndex(({ playthrough }) => playthrough === player)] as Run;
      const finding = run.findings.find((other) => other.id === id);
      const shown = finding ? run : { ...then, diagnosis: run.diagnosis };
      return { text, id, final: describeRun(shown, { ...project, finding }) };
    });
    const failures = this.seats.flatMap(({ playthrough, site }, index) => {
      const run = runs[index] as Run;
      const unseen = playthrough?.unseenIn(run);
      if (!unseen) return [];
      const finding = 'verdict' in unseen ? undefined : unseen;
      // With its bugs expected, what is left to tell is why the run failed besides them.
      const rest = finding ? run : withoutBugs(run);
      const repeated = finding
        ? proved.some(({ text, id }) => id === finding.id && said(text))
        : rest.error
          ? said(rest.error.message.split('\n')[0] ?? '') || (rest.error.kind === 'aborted' && errors.length > 0)
          : said(headline(rest));
      const expected = finding ? 'expect(player).not.toHaveNoBugs()' : 'expect(run).not.toCompleteTask()';
      const hint =
        finding || rest.verdict === 'gave-up'
          ? [`no matcher looked at this; if it is expected, write ${expected}`]
          : [];
      const message = describeRun({ ...rest, notes: [...hint, ...rest.notes] }, { ...project, finding });
      return repeated ? [] : [failure(message, rest, site)];
    });
    const revise = (text: string): string => {
      const known = proved.find((message) => text.includes(message.text));
      return redact(known ? text.replace(known.text, () => known.final) : text);
    };
    return { runs, failure: failures[0], revise };
  }

  private async start<State>(
    game: GameDefinition<State>,
    options: StartOptions<State>,
    site: Site,
  ): Promise<Player<State>> {
    if (this.ended) throw new TaskError('settings', 'agent.start was called after its test had ended');
    const seat: Seat = { name: options.name, site, starting: true, trial: new RunBuilder('script', this.title, game) };
    this.seats.push(seat);
    const project = await projectOf(this.host);
    this.project = project;
    const seconds = numberIn([options, game, project.config] as Layers, ({ report }) => report?.progressSeconds);
    this.progress ??= showProgress(this.title, this.clock.host, seconds);
    try {
      if (!this.turns.has(game?.name)) this.turns.set(game?.name, takeTurn(game, project, this.clock.host.signal));
      await this.turns.get(game?.name);
      const host: Host = { ...this.progress.host, seat: this.seats.indexOf(seat) };
      const session = await seat.trial.open(options, host, { name: z.string().min(1).optional() });
      session.onStep((step) => {
        if (!this.ended && step.number > 0) this.moves.push({ seat, session, step });
      });
      seat.playthrough = new ScriptedPlayer(seat.trial, session, {
        nextPlay: () => this.plays++,
        describe: (player, run, finding) => this.describe(player, run, finding),
      });
      return seat.playthrough.player;
    } catch (error) {
      seat.trial.fail(error);
      const run = plain(this.clock.explain(seat.trial.soFar()));
      throw failure(describeRun(run, project), run, site);
    } finally {
      seat.starting = false;
    }
  }

  private describe(player: object, run: Run, finding: Finding | undefined = confirmedIn(run)[0]): string {
    const text = describeRun(run, { root: this.project?.root, finding });
    this.told.push({ text, player, finding: finding?.id, run });
    return text;
  }

  private async finish(testFailed: boolean): Promise<Run[]> {
    try {
      // Proofs reset their games, so every player must have stopped first.
      for (const { playthrough } of this.seats) await playthrough?.stop();
      const runs: Run[] = [];
      for (const { playthrough, trial } of this.seats)
        runs.push(await (playthrough?.finish(testFailed) ?? trial.finish()));
      return runs.length > 1 ? this.interleave(runs) : runs;
    } finally {
      this.progress?.stop();
      for (const turn of await Promise.allSettled(this.turns.values())) if (turn.status === 'fulfilled') turn.value();
    }
  }

  /** Gives each of several players' Runs the one trace of them all, in the order of the moves. */
  private interleave(runs: Run[]): Run[] {
    const nameOf = (seat: Seat): string => {
      const number = this.seats.indexOf(seat) + 1;
      const shared = this.seats.some((other) => other !== seat && other.name === seat.name);
      return seat.name && !shared ? seat.name : `${seat.name ?? 'player'} ${number}`;
    };
    const trace = plain(
      this.moves.map(({ seat, session, step }, index) => ({
        ...traceStep(session, step),
        number: index + 1,
        player: nameOf(seat),
      })),
    );
    return runs.map((run, index) => {
      const seat = this.seats[index] as Seat;
      // What could not be replayed alone may have needed the other players' moves.
      const findings = run.findings.map((finding) => {
        const at = this.moves.findIndex((move) => move.seat === seat && move.step.number === finding.seenAt);
        return finding.proof?.recurred || at < 0 ? finding : { ...finding, steps: slim(trace.slice(0, at + 1)) };
      });
      return { ...run, findings, trace, player: redact(nameOf(seat)) };
    });
  }
}

function withoutBugs(run: Run): Run {
  const verdict = run.error ? 'error' : run.stale ? 'stale' : 'gave-up';
  return { ...run, verdict, findings: run.findings.filter(({ status }) => status !== 'confirmed') };
}

/** Scripted play with no test runner. `end` proves what was found, closes the games, and gives a Run for each player. */
export function createAgent(host: Host = {}): Agent & { end(): Promise<Run[]> } {
  const script = new Script(host);
  let ended: Promise<Run[]> | undefined;
  return { ...script.agent, end: () => (ended ??= script.end().then(({ runs }) => runs)) };
}
