import type { Action, Json } from '../../contract/game.ts';
import type { Stop } from '../../contract/run.ts';
import { type PlayerName, RELOAD, type Step, stepsTo } from '../../contract/step.ts';
import { isTaskError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/paths.ts';
import { revealJson } from '../../lib/secrets.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { clipTokens } from '../../lib/tokens.ts';
import { type CompiledCondition, IllFormedRule, type RuleLanguage } from '../../rules/language.ts';
import { Goal } from '../../session/goal.ts';
import { takeMove } from '../../session/move.ts';
import { isOffered } from '../../session/offers.ts';
import type { Session, StepOptions } from '../../session/session.ts';
import { reachGoal } from '../reach.ts';
import { StepTaker } from './act.ts';
import { ActionCatalog } from './action-catalog.ts';
import { literalOf, StateWriter } from './changes.ts';
import { Claims } from './claims.ts';
import { pathsLike, valueNamed } from './lookup.ts';
import type { Operation, OperationName, OperationOf } from './operations.ts';
import type { PromptDocs } from './prompt-docs.ts';
import { Transcript } from './transcript.ts';

export interface InvestigationOptions<State> {
  docs: PromptDocs;
  /** Play stops when it is reached, and never goes back beyond its start. */
  goal?: Goal<State>;
  forwardOnly?: boolean;
  /** Whose actions they are, if not a model's. */
  by?: PlayerName;
}

/** After this many steps in a row that were not on offer, the plan is taken to have lost its way. */
const MOST_MISSES = 3;
const REACH_ACTIONS = 200;
const MOST_SCREENSHOTS = 4;
const SHOWN_TOKENS = { inspect: 1500, search: 800, offers: 200 };

/** Carries out operations on a game, and writes what came of them into a transcript. */
export class Investigation<State> {
  readonly session: Session<State>;
  readonly docs: PromptDocs;
  readonly catalog: ActionCatalog<State>;
  readonly writer: StateWriter<State>;
  readonly transcript: Transcript<State>;
  readonly claims: Claims<State>;
  readonly language: RuleLanguage<State>;
  readonly canGoBack: boolean;
  /** Stops it learning from the session. */
  readonly close: () => void;
  /** Screenshots that have been asked for and not yet shown. */
  readonly images: Uint8Array[] = [];
  private readonly goal: Goal<State> | undefined;
  private readonly by: PlayerName;
  /** Steps are passed over until the plan says where to go on from. */
  private isLost = false;
  private misses = 0;

  static async open<State>(
    session: Session<State>,
    options: InvestigationOptions<State>,
  ): Promise<Investigation<State>> {
    return new Investigation(session, await session.rules.open(), options);
  }

  private constructor(session: Session<State>, language: RuleLanguage<State>, options: InvestigationOptions<State>) {
    this.session = session;
    this.language = language;
    this.docs = options.docs;
    this.goal = options.goal;
    this.by = options.by ?? 'model';
    this.canGoBack = session.canReset && !options.forwardOnly;
    this.catalog = new ActionCatalog(session);
    this.writer = new StateWriter(session);
    this.transcript = new Transcript(session, this.catalog, this.writer);
    this.claims = new Claims(this);
    this.transcript.markOf = (id) => this.claims.markOf(id);
    const learn = (step: Step<State>): void => {
      this.catalog.learn(step);
      this.writer.learn(step);
    };
    for (const step of [session.current, ...stepsTo(session.current)]) learn(step);
    this.close = session.onStep(learn);
  }

  get isDone(): boolean {
    return this.goal?.reached(this.session.current) ?? false;
  }

  /** Whether the step that is being taken must end here. */
  get isHalted(): boolean {
    return this.isDone || this.session.current.over || this.session.current.fault !== undefined;
  }

  /** Operations that cost no actions are still carried out once `actions` are spent. */
  async run(plan: readonly Operation[], actions = Number.POSITIVE_INFINITY): Promise<void> {
    const { session } = this;
    const last = session.usage.actions + actions;
    let spent: Stop | undefined;
    this.isLost = false;
    this.misses = 0;
    for (const operation of plan) {
      if (this.isDone) return;
      const moves = typeof operation === 'string' || MOVING.includes(operation.op);
      const places = typeof operation !== 'string' && (operation.op === 'back' || operation.op === 'restart');
      if (moves && (spent || (this.isLost && !places))) {
        this.sayOnce(
          `Passed over: ${spent ? 'what needed more actions than were left' : 'the steps up to the next back or restart'}.`,
        );
        continue;
      }
      spent =
        (await session.budgets.within({ actions: last - session.usage.actions, setting: 'budget' }, () =>
          this.carryOut(operation),
        )) ?? spent;
    }
    this.claims.foldRepeats();
  }

  say(remark: string): void {
    this.transcript.show(remark);
  }

  sayOnce(remark: string): void {
    if (!this.transcript.lines.includes(remark)) this.say(remark);
  }

  async send(action: Action, options: Omit<StepOptions, 'by'> = {}): Promise<Step<State>> {
    const step = await this.session.step(action, { by: this.by, ...options });
    this.transcript.show(step);
    return step;
  }

  /** For a plan, where any value counts as true or false and fields may go without `state.`. Throws an `IllFormedRule`. */
  condition(text: string): CompiledCondition<State> {
    const plain = this.language.compile(text);
    const { state } = this.session.current;
    const names = [...new Set(text.match(/(?<![\w$.'"])[A-Za-z_]\w*/g))];
    // A name of the language's own keeps its meaning, and a keyword cannot be declared.
    const isFree = (name: string): boolean => {
      const test = `typeof ${name} === 'undefined'`;
      return !this.language.problemWith({ expect: test }) && this.language.compile(test).holds(this.session.current);
    };
    const fields = names.filter((name) => isRecord(state) && Object.hasOwn(state, name) && isFree(name));
    const expect = `const {${fields}} = state ?? {}; return !!(${text})`;
    return this.language.problemWith({ expect }) ? plain : this.language.compile(expect);
  }

  /** The step with this number. One that an earlier process took is played again, which moves the game there. */
  async locate(number: number): Promise<Step<State> | undefined> {
    const { transcript, session } = this;
    const known = transcript.step(number);
    const record = transcript.records[number];
    if (known || !record || !this.canGoBack) return known;
    if ('seed' in record) transcript.name(await session.reset('return', record.seed), number);
    else {
      const from = await this.locate(record.from);
      if (!from || from.fault || (await session.checkpoints.returnTo(from)).fault) return undefined;
      const step = await takeMove(session, record.move, { by: this.by });
      if (step) transcript.name(step, number);
    }
    return transcript.step(number);
  }

  /** Puts the game at a step, or at the one before if that one crashed. */
  async returnTo(wanted: Step<State>): Promise<void> {
    const { session, transcript } = this;
    const target = (wanted.fault && wanted.before) || wanted;
    if (target === session.current) return;
    const now = await session.checkpoints.returnTo(target);
    if (session.perception.sameState(now, target)) transcript.name(now, transcript.numberOf(target));
    else
      this.say(
        `The game did not repeat itself on the way back to #${transcript.numberOf(target)}, and is at #${transcript.numberOf(now)}.`,
      );
  }

  /** Has the planner play for a goal within so many actions, or within the task's budget if that is less. */
  async plan(
    goal: Goal<State>,
    actions: number,
    seconds = this.session.settings.budget.seconds,
  ): ReturnType<typeof reachGoal<State>> {
    const { session } = this;
    const restore = session.amend({ budget: { ...session.settings.budget, actions, seconds } });
    return reachGoal(session, goal, { forwardOnly: !this.canGoBack, useModel: false }).finally(restore);
  }

  /** Shows the line of play to the current step, from where it leaves the one to `from`. */
  showWayFrom(from: Step<State>): void {
    const { transcript, session } = this;
    const shared = new Set(stepsTo(from).map((step) => transcript.numberOf(step)));
    for (const step of stepsTo(session.current)) if (!shared.has(transcript.numberOf(step))) transcript.show(step);
  }

  private async carryOut(operation: Operation): Promise<void> {
    try {
      if (typeof operation === 'string') await this.act(operation);
      else if (operation.op === 'rule') await this.claims.rule(operation);
      else if (operation.op === 'report') await this.claims.report(operation);
      else if (operation.op === 'amend') await this.claims.amend(operation);
      else await (this[operation.op] as (given: Operation) => Promise<void>).call(this, operation);
    } catch (error) {
      if (!(error instanceof IllFormedRule) && !isTaskError(error, 'forbidden')) throw error;
      this.say(`Not done: ${error.message}.`);
    }
    const { current } = this.session;
    const hasEnded = current.fault || (current.over && this.goal && !this.isDone);
    if (!hasEnded || !current.before || !this.canGoBack) return;
    // What follows a crash may well work, but a lost game needs another plan.
    this.isLost ||= !current.fault;
    this.say(`So the game was put back to #${this.transcript.numberOf(current.before)}.`);
    await this.returnTo(current.before);
  }

  private async act(line: string): Promise<void> {
    const { session, catalog, transcript } = this;
    const result = await new StepTaker(this, line).take();
    if (result === 'absent') {
      const offers = catalog.list(session.offered(), session.current, SHOWN_TOKENS.offers) || 'nothing';
      const where = `"${oneLine(line, 80)}" is not on offer at #${transcript.numberOf(session.current)}`;
      this.say(`${where}.${this.misses === 0 ? ` On offer there: ${offers}` : ''}`);
    }
    if (result === 'absent' || result === 'taken') this.misses = result === 'absent' ? this.misses + 1 : 0;
    // Where no move can be taken back, the steps after a failed one are too much of a risk.
    this.isLost = this.canGoBack ? this.misses >= MOST_MISSES : result === 'absent' || result === 'refused';
    if (this.canGoBack && result === 'taken' && !this.isHalted) await session.checkpoints.mark();
  }

  private async back({ step: number }: OperationOf<'back'>): Promise<void> {
    const step = this.canGoBack ? await this.locate(number) : undefined;
    this.isLost = !step || step.number < (this.goal?.start.number ?? 0);
    this.misses = 0;
    if (step && !this.isLost) await this.returnTo(step);
    else this.say(this.canGoBack ? `There is no way back to #${number}.` : 'This game cannot go back.');
  }

  private async restart({ seed }: OperationOf<'restart'>): Promise<void> {
    this.isLost = !this.canGoBack;
    this.misses = 0;
    this.transcript.show(this.canGoBack ? await this.session.reset(this.by, seed) : 'This game cannot be restarted.');
  }

  private async reach({ until, actions = REACH_ACTIONS }: OperationOf<'reach'>): Promise<void> {
    const { session } = this;
    const from = session.current;
    const condition = until ? this.condition(until) : undefined;
    const paths = condition?.judge(from).paths ?? [];
    const done = (state: State, step: Step<State>): boolean => {
      // The planner steers by what a goal reads and by its source, neither of which it can see in the sandbox.
      for (const path of paths) valueNamed(state, path);
      return !!condition?.holds(step) || !!this.goal?.reached(step);
    };
    const goal = condition
      ? new Goal({ goal: until, done: Object.assign(done, { toString: () => until }) }, from)
      : this.goal;
    if (!goal || goal.reached(from))
      return this.say(goal ? `"${oneLine(until)}" holds already.` : '"reach" needs a condition.');
    // Some must be left for the way back.
    const allowed = Math.max(0, Math.min(actions, session.budgets.actionsLeft - from.number - 1));
    const { completed } = await this.plan(goal, allowed);
    this.say(
      `The search ${completed ? 'reached' : `did not reach, in ${counted(allowed, 'action')},`} "${oneLine(goal.text, 80)}".`,
    );
    if (completed || !this.canGoBack) this.showWayFrom(from);
    else await this.returnTo(from);
  }

  private async force({ action }: OperationOf<'force'>): Promise<void> {
    const { session } = this;
    const given = revealJson(action as Action);
    if (given.kind.startsWith('$') || session.current.fault)
      return this.say(`"${oneLine(given.kind)}" cannot be sent.`);
    await this.send(given, { unoffered: session.current.over || !isOffered(session, given, session.current) });
  }

  private async reload(): Promise<void> {
    if (this.session.canReload) await this.send(RELOAD);
    else this.say('This game has no save and load.');
  }

  private async inspect({ path = '', step: number }: OperationOf<'inspect'>): Promise<void> {
    const { session, writer, catalog } = this;
    const step = number === undefined ? session.current : await this.look(number);
    if (!step) return;
    const at = `At #${this.transcript.numberOf(step)}`;
    const own = path.replace(/^(?:state|after)\b\.?/, '');
    const state = writer.visible(step.state as Json);
    const value = valueNamed(state, own);
    if (own && value === undefined)
      return this.say(`${at}, there is no ${oneLine(own)}. Nearest: ${oneLine(pathsLike(state, own).join(', '), 400)}`);
    if (own) return this.say(`${at}, ${oneLine(own)}: ${clipTokens(literalOf(value), SHOWN_TOKENS.inspect)}`);
    const offers = catalog.list(session.offered(step), step, SHOWN_TOKENS.inspect / 3);
    this.say(`${at}: ${writer.state(step, SHOWN_TOKENS.inspect)}\nOn offer there: ${offers || 'nothing'}`);
  }

  /** As `locate`, but it leaves the game where it is, and says so if there is no such step. */
  async look(number: number): Promise<Step<State> | undefined> {
    const { current } = this.session;
    const step = await this.locate(number);
    await this.returnTo(current);
    if (!step) this.say(`There is no step #${number}.`);
    return step;
  }

  private async search({ query }: OperationOf<'search'>): Promise<void> {
    this.say(`Found for "${oneLine(query, 80)}":\n${this.docs.search(query, SHOWN_TOKENS.search) || 'nothing'}`);
  }

  private async screenshot(): Promise<void> {
    if (!this.session.supports('screenshot')) return this.say('This game has no screenshots.');
    const png = this.images.length < MOST_SCREENSHOTS ? await this.session.screenshot() : undefined;
    const at = this.transcript.numberOf(this.session.current);
    this.say(png ? `Picture ${this.images.push(png)} shows #${at}.` : 'No screenshot could be taken.');
  }
}

const MOVING: readonly OperationName[] = ['back', 'restart', 'reach', 'force', 'reload'];
