import type { GameDefinition } from '../contract/definition.ts';
import type { Action, Game, Json, Observation } from '../contract/game.ts';
import type { Host } from '../contract/host.ts';
import { checkObservation, isAction } from '../contract/observation.ts';
import type { Oracle } from '../contract/oracle.ts';
import type { Party } from '../contract/party.ts';
import type { Usage } from '../contract/run.ts';
import type { Settings } from '../contract/settings/schema.ts';
import { actionText, isPassive, OBSERVE, type PlayerName, RELOAD, RESET, type Step } from '../contract/step.ts';
import { nextTurn, now, sleep } from '../lib/clock.ts';
import { aborted } from '../lib/deadline.ts';
import { isTaskError, messageOf, TaskError } from '../lib/errors.ts';
import { scramble } from '../lib/hash.ts';
import { withSeededRandom } from '../lib/random.ts';
import { freeze, frozenCopy } from '../lib/read-only.ts';
import { copyJson } from '../lib/snapshot.ts';
import type { ModelRecord } from '../llm/model-record.ts';
import { Perception } from '../perception/perception.ts';
import { Budgets } from './budget.ts';
import { Checkpoints } from './checkpoints.ts';
import { Connection, type GameAnswer, type OptionalMethod } from './connection.ts';
import type { Goal } from './goal.ts';
import { Guards } from './guards.ts';
import type { LineCoverage } from './lines/line-coverage.ts';
import { Memory } from './memory.ts';
import { OracleRunner, type Rulings } from './oracle-runner.ts';
import { RuleWatch } from './rule-watch.ts';
import { Snapshots } from './snapshots.ts';
import { actionsOnOffer } from './templates.ts';
import { UnofferedActions } from './unoffered.ts';

export interface StepOptions {
  by: PlayerName;
  reason?: string;
  /** The action is not on offer, and is sent to see that the game refuses it. */
  unoffered?: boolean;
  /** In place of `actionTimeout`. Only for shrinking a hang that was seen under the full deadline. */
  timeout?: number;
}

/** What a run makes for its session. */
export interface RunParts<State> {
  oracles(session: Session<State>): readonly Oracle<State>[];
  rulings: Rulings;
  model: ModelRecord;
  reportFolder: string;
  /** `Math.random` follows the seed while a game in this process answers. */
  seedsRandom?: boolean;
}

const UNOFFERED_REASON = 'not on offer: the game should refuse it';
// An in-process game never yields by itself, which would starve timers, signals and other tests.
const YIELD_EVERY_MS = 50;

/** A game under test. Every player's action goes through `step`, and so meets the same guards, budgets and oracles. */
export class Session<State> {
  readonly game: GameDefinition<State>;
  readonly host: Host;
  readonly usage: Usage = { actions: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  readonly actionsBy: Partial<Record<PlayerName, number>> = {};
  readonly budgets: Budgets;
  readonly checkpoints: Checkpoints<State> = new Checkpoints(this);
  readonly guards: Guards<State>;
  readonly perception: Perception<State>;
  readonly referee: OracleRunner<State>;
  readonly rules: RuleWatch<State> = new RuleWatch(this);
  readonly unoffered = new UnofferedActions();
  readonly memory: Memory<State>;
  readonly model: ModelRecord;
  /** Where the run's diagnosis and repros go. It is absolute, and not yet made. */
  readonly reportFolder: string;
  /** Things that a reader of the report should know, which are not findings. */
  readonly notes = new Set<string>();
  readonly began = now();
  /** What is being played for, if anything. */
  goal: Goal<State> | undefined;
  /** Awaited after each step, while the game still shows it. */
  afterStep: ((step: Step<State>) => Promise<void> | undefined) | undefined;
  /** Known from the first reset, if the game is several clients of one world. */
  party: Party | undefined;
  resets = 0;
  /** In actions, as the game said at its last reset. */
  resetCost = 0;
  /** With the setting `lines`. */
  lines: LineCoverage | undefined;
  /** The latest probe that ran code which nothing had run before. */
  ranNewCode: Step<State> | undefined;

  private readonly parts: RunParts<State>;
  private inForce: Settings<State>;
  private connection: Connection<State> | undefined;
  private latest: Step<State> | undefined;
  private readonly listeners = new Set<(step: Step<State>) => void>();
  private readonly snapshots = new Snapshots<State>();
  private yielded = this.began;

  constructor(game: GameDefinition<State>, settings: Settings<State>, host: Host, parts: RunParts<State>) {
    this.game = game;
    this.inForce = frozenSettings(settings);
    this.parts = parts;
    this.model = parts.model;
    this.reportFolder = parts.reportFolder;
    this.host = host;
    this.budgets = new Budgets(this.usage, host.deadline);
    this.perception = new Perception(game, settings);
    this.guards = new Guards(this);
    this.referee = new OracleRunner(this, parts.oracles(this), parts.rulings);
    this.memory = new Memory(this);
  }

  /** Frozen. Read them when they are needed, since `amend` replaces them. */
  get settings(): Settings<State> {
    return this.inForce;
  }

  /** Puts other settings in force, as for one play of a script, and returns the way to put the old ones back. */
  amend(changes: Partial<Settings<State>>): () => void {
    const replaced = Object.entries(this.inForce).filter(([name]) => name in changes);
    // The model's caps are counted for each budget, so one that is not amended must stay the same object.
    const budget = changes.budget ? {} : { budget: this.inForce.budget };
    this.inForce = Object.freeze({ ...frozenSettings({ ...this.inForce, ...changes }), ...budget });
    return () => {
      this.inForce = Object.freeze({ ...this.inForce, ...Object.fromEntries(replaced) });
    };
  }

  /** A second session of the same run, from whose play this one learns nothing. */
  aside(changes: Partial<Settings<State>>): Session<State> {
    const aside = new Session(this.game, { ...this.settings, ...changes }, this.host, this.parts);
    aside.referee.docs = this.referee.docs;
    return aside;
  }

  get current(): Step<State> {
    if (!this.latest) throw new TaskError('internal', 'the game has not been reset yet');
    return this.latest;
  }

  get canReset(): boolean {
    return this.game.reset !== 'impossible';
  }

  /** Whether a step with `RELOAD` does anything. */
  get canReload(): boolean {
    return this.supports('reload') || (this.supports('save') && this.supports('load'));
  }

  /** Hears every step, resets included, once the oracles have judged it. Returns the way to stop listening. */
  onStep(listener: (step: Step<State>) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Starts a fresh game, on a new connection if the last one crashed or hung. */
  async reset(by: PlayerName = 'return', seed: number = this.settings.seed): Promise<Step<State>> {
    await this.breathe();
    await this.settle();
    if (this.resets++ > 0 && !this.canReset) throw new TaskError('internal', 'this game cannot be reset');
    await this.rules.load();
    const { setup, startTimeout } = this.settings;
    await this.countLines();
    this.connection ??= await Connection.open(this.game.connect, this.settings, this.host, this.lines);
    const { connection } = this;
    this.party = connection.party;
    const began = now();
    const options = setup === undefined ? { seed } : { seed, setup: structuredClone(setup) };
    const reset = (game: Game<State>) => this.withDice(seed, 0, () => game.reset(options));
    const start = (): Promise<GameAnswer<unknown>> =>
      this.host.knownToStart
        ? connection.call(reset, startTimeout, 'startTimeout')
        : connection.start('reset', reset, startTimeout);
    const answer = await (this.host.aroundStep?.(RESET, by, start) ?? start());
    this.resetCost = connection.resetCost;
    return this.record(undefined, RESET, { by, seed }, answer, began);
  }

  /** The guarded step. A crash or hang comes back as a step with a `fault`, after which only `reset` works. */
  async step(action: Action, options: StepOptions): Promise<Step<State>> {
    await this.breathe();
    const before = this.current;
    if (!isAction(action)) throw new TaskError('settings', 'an action must be an object with a string "kind"');
    if (!this.allows(action)) throw new TaskError('forbidden', `"${actionText(action)}" is forbidden (forbid)`);
    if (before.fault) throw new TaskError('internal', `cannot act after a ${before.fault.kind}`);
    this.budgets.check();
    this.usage.actions++;
    this.actionsBy[options.by] = (this.actionsBy[options.by] ?? 0) + 1;
    // The game gets a copy of its own, so that nothing it does to one can change a route.
    const kept = freeze(copyJson(action, 'the action'));
    const probed = options.by === 'probe' ? this.lines : undefined;
    if (probed) await probed.read();
    const reached = probed?.reached;
    const began = now();
    const send = (): Promise<GameAnswer<unknown>> => this.send(kept, options.timeout ?? this.settings.actionTimeout);
    const answer = await (this.host.aroundStep?.(kept, options.by, send) ?? send());
    if (!probed || answer.fault) return this.record(before, kept, options, answer, began);
    const answered = now();
    await probed.read();
    // Reading the counters is no part of the action's time.
    return this.record(
      before,
      kept,
      { ...options, ranNewCode: probed.reached !== reached },
      answer,
      began + now() - answered,
    );
  }

  /** A game may answer its last action and only then die or log an error. If it did, that becomes a step of its own. */
  async settle(): Promise<void> {
    const before = this.latest;
    if (!before || before.number === 0 || !this.supports('lateErrors')) return;
    const began = now();
    const answer = await this.lateErrors(this.settings.actionTimeout);
    if (answer.fault || answer.value.errors?.length)
      await this.record(before, { kind: OBSERVE }, { by: before.by, reason: before.reason }, answer, began);
  }

  allows(action: Action, at: Step<State> = this.current): boolean {
    return isPassive(action) || !this.guards.forbids(action, at);
  }

  /** What may be done at a step: the game's list or else the templates', without the forbidden. */
  offered(at: Step<State> = this.current): Action[] {
    if (at.over || at.fault) return [];
    return actionsOnOffer(this, at).filter((action) => this.allows(action, at));
  }

  supports(method: OptionalMethod): boolean {
    return this.connection?.supports(method) ?? false;
  }

  /** Undefined if the game cannot save now. A crash or hang becomes a step with a `fault`, as for an action. */
  async save(): Promise<Json | undefined> {
    if (!this.supports('load')) return undefined;
    const began = now();
    const answer = await this.connection?.optional('save', (game) => game.save(), this.settings.actionTimeout);
    if (answer?.fault) await this.record(this.current, RELOAD, { by: 'return' }, answer, began);
    return answer?.value == null ? undefined : copySave(answer.value);
  }

  /** Puts the game back at the step where `saved` was taken. False if that did not work; reset then. */
  async load(saved: Json, at: Step<State>): Promise<boolean> {
    await this.breathe();
    await this.settle();
    this.connection ??= await this.reset().then(() => this.connection);
    const { actionTimeout } = this.settings;
    const began = now();
    const answer = await this.connection?.optional('load', (game) => game.load(structuredClone(saved)), actionTimeout);
    if (answer?.fault) await this.record(at, RELOAD, { by: 'return' }, answer, began);
    if (!answer?.value) return false;
    const loaded = checkObservation<State>(answer.value, 'load', this.notes);
    const state = freeze(copyJson(loaded.state, 'state', at.state));
    const actions = loaded.actions ? copyActions(loaded.actions, at) : at.actions;
    this.latest = Object.freeze(this.snapshots.hold({ ...at, state, actions }));
    return this.perception.sameState(this.latest, at);
  }

  /** A PNG, if the game can take one now. */
  async screenshot(): Promise<Uint8Array | undefined> {
    const answer = await this.connection?.optional(
      'screenshot',
      (game) => game.screenshot(),
      this.settings.actionTimeout,
    );
    return answer?.value;
  }

  async close(hung = false): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    if (connection && !hung) await this.lines?.close();
    await connection?.close();
  }

  /** A page forgets its counts as it reloads, so they are read before each reset. */
  private async countLines(): Promise<void> {
    const { lines, root } = this.settings;
    if (lines.length === 0) return;
    const { LineCoverage } = await import('./lines/line-coverage.ts');
    this.lines ??= await LineCoverage.start(lines, root, this.host, this.notes);
    await this.lines.read();
  }

  private async send(action: Action, timeout: number): Promise<GameAnswer<unknown>> {
    const connection = this.connection;
    if (!connection) throw new TaskError('internal', 'the game is closed');
    const { state, actions, over } = this.current;
    const unchanged = { value: { state, actions, over } };
    if (action.kind === OBSERVE) {
      if (action.ms) await sleep(Number(action.ms));
      return (await connection.optional('observe', (game) => game.observe(), timeout)) ?? this.lateErrors(timeout);
    }
    if (action.kind === RELOAD.kind) {
      const reopened = await connection.optional('reload', (game) => game.reload(), this.settings.startTimeout);
      if (reopened) return reopened;
      const saved = await connection.optional('save', (game) => game.save(), timeout);
      if (saved?.fault) return saved;
      if (saved?.value == null) return unchanged;
      return (await connection.optional('load', (game) => game.load(copySave(saved.value)), timeout)) ?? unchanged;
    }
    try {
      const { seed, number } = this.current;
      const own = copyJson(action, 'the action');
      return await connection.call((game) => this.withDice(seed, number + 1, () => game.act(own)), timeout);
    } catch (error) {
      if (!isTaskError(error, 'no-such-action')) throw error;
      return { value: { state, actions, over, rejected: true, text: error.message } };
    }
  }

  /** The throws go by the step's number, so a game that was loaded goes on as one that was played there. */
  private withDice<Result>(seed: number, number: number, call: () => Result): Result {
    return this.parts.seedsRandom ? withSeededRandom(scramble(seed) + number, call) : call();
  }

  private async lateErrors(timeout: number): Promise<GameAnswer<Partial<Observation<State>>>> {
    const { state, actions, over } = this.current;
    const answer = await this.connection?.optional('lateErrors', (game) => game.lateErrors(), timeout);
    return answer?.fault ? answer : { value: { state, actions: actions as Action[], over, errors: answer?.value } };
  }

  private async record(
    before: Step<State> | undefined,
    action: Action,
    {
      by,
      reason,
      unoffered = false,
      seed = before?.seed ?? this.settings.seed,
      ranNewCode,
    }: StepOptions & { seed?: number; ranNewCode?: boolean },
    { value, fault }: GameAnswer<unknown>,
    began: number,
  ): Promise<Step<State>> {
    const ms = Math.max(0, now() - began - (this.connection?.takePauses() ?? 0));
    if (fault) await this.close(fault.kind === 'hang');
    const seen: Observation<State> = fault
      ? { state: before ? before.state : (null as State) }
      : checkObservation<State>(value, before ? 'act' : 'reset', this.notes);
    const { state, changes } = this.snapshots.take(seen.state, before);
    const step = {
      number: before ? before.number + 1 : 0,
      before,
      seed,
      action,
      passive: isPassive(action),
      by,
      reason: unoffered ? UNOFFERED_REASON : reason,
      unoffered,
      acceptedUnoffered: false,
      followsUnoffered: false,
      state,
      previous: before ? before.state : state,
      first: before ? before.first : state,
      changes,
      text: seen.text ?? '',
      actions: seen.actions && copyActions(seen.actions, before),
      rejected: seen.rejected ?? false,
      over: seen.over ?? false,
      errors: Object.freeze(seen.errors ?? []),
      rendered: seen.rendered ? copyJson(seen.rendered, 'rendered', before?.rendered) : before?.rendered,
      fault,
      ms,
      violations: [],
      trails: new Map(),
    };
    this.latest = step;
    if (ranNewCode) this.ranNewCode = step;
    this.guards.hear(step);
    this.perception.learn(step);
    step.acceptedUnoffered = this.unoffered.accepted(step, () => this.perception.meaningful(step).length > 0);
    step.followsUnoffered = step.acceptedUnoffered || !!before?.followsUnoffered || (unoffered && !step.rejected);
    Object.freeze(this.snapshots.hold(step));
    this.referee.judge(step);
    for (const listener of this.listeners) listener(step);
    this.host.onStep?.(step, this.usage);
    await this.afterStep?.(step);
    return step;
  }

  private async breathe(): Promise<void> {
    if (now() - this.yielded > YIELD_EVERY_MS) {
      await nextTurn();
      this.yielded = now();
    }
    if (this.host.signal?.aborted) throw aborted(this.host.signal);
  }
}

/** A user's oracle may keep its own counts, so it is neither copied nor frozen. */
function frozenSettings<State>({ oracles, ...rest }: Settings<State>): Settings<State> {
  return Object.freeze({ ...frozenCopy(rest), oracles: oracles && (Object.freeze([...oracles]) as Oracle<State>[]) });
}

/** Not `copyJson`: a save is only ever handed back, so an in-process game may keep Maps in it. */
function copySave(saved: Json): Json {
  try {
    return structuredClone(saved);
  } catch (cause) {
    throw new TaskError('observation', `save must return plain data: ${messageOf(cause)}`, { cause });
  }
}

function copyActions<State>(actions: Action[], like: Step<State> | undefined): Action[] {
  return freeze(copyJson(actions, 'actions', like?.actions as Action[] | undefined));
}
