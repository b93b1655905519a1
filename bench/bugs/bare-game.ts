import type { Action, Observation, Step } from 'gametask';
import { type Engine, taskOf } from '../../examples/catalogue.ts';
import { nounsIn } from '../../packages/core/src/perception/english/words.ts';
import { expand } from '../../packages/core/src/session/templates.ts';
import type { Case, Report } from './cases.ts';
import { BudgetSpent } from './fast-check.ts';
import { Reach } from './reach.ts';

/** The game with what its definition states (crashes, hangs, logged errors and `always`), and nothing of gametask's. */
export class BareGame {
  readonly reach = new Reach();
  /** One for each rule that was broken. */
  readonly reports = new Map<string, Report>();
  actions = 0;
  completed = false;
  /** The actions since the reset. */
  line: Action[] = [];
  seen: Observation<unknown>;
  private readonly engine: Engine<unknown>;
  private readonly definition: ReturnType<Case['game']['define']>;
  private readonly one: Case;
  private readonly budget: number;
  private nouns: string[] = [];
  private broken = false;

  constructor(one: Case, bugs: string[], budget: number) {
    this.one = one;
    this.budget = budget;
    this.engine = one.game.engine({ bugs });
    this.definition = one.game.define();
    this.seen = this.reset();
  }

  reset(): Observation<unknown> {
    const { game, bug, seed } = this.one;
    [this.line, this.nouns, this.broken] = [[], [], false];
    this.seen = this.engine.reset({ seed, setup: taskOf(game, bug.task).setup });
    return this.seen;
  }

  /** What the game lists, or else what its templates allow. Nothing once it is over or has failed. */
  offered(): Action[] {
    const { actions, state, text = '', over } = this.seen;
    if (over || this.broken) return [];
    return (
      actions ??
      (this.definition.actions ?? []).flatMap((template) => expand(template, state, { text, nouns: this.nouns }))
    );
  }

  /** Says whether the goal now holds. */
  get done(): boolean {
    return taskOf(this.one.game, this.one.bug.task).done(this.seen.state);
  }

  /** Returns what went wrong, if anything did. */
  act(action: Action): string | undefined {
    if (this.actions === this.budget) throw new BudgetSpent();
    this.actions++;
    this.line.push(action);
    const title = this.failureOf(action);
    this.broken = title !== undefined;
    if (title && !this.reports.has(title))
      this.reports.set(title, { title, repro: [...this.line], foundAfter: this.actions });
    return title;
  }

  private failureOf(action: Action): string | undefined {
    try {
      const seen = this.engine.act(action);
      if (seen instanceof Promise) return 'hang';
      this.seen = seen;
    } catch {
      return 'crash';
    }
    const { state, rejected, text = '', errors = [] } = this.seen;
    if (!rejected) {
      this.reach.add(action);
      if (!this.seen.actions) this.nouns = [...new Set([...nounsIn(text), ...this.nouns])].slice(0, 12);
    }
    this.completed ||= this.done;
    if (errors.length > 0) return 'logged error';
    // The examples' rules are about the state alone.
    return Object.entries(this.definition.always ?? {}).find(
      ([, rule]) => !rule(state, undefined as unknown as Step<unknown>),
    )?.[0];
  }
}
