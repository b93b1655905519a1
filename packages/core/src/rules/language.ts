import type { Action } from '../contract/game.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { TaskError } from '../lib/errors.ts';
import { revealJson } from '../lib/secrets.ts';
import { oneLine } from '../lib/text.ts';
import { openSandbox, type RuleCode, type RuleMemories, type RuleSandbox, type RuleScene } from './sandbox.ts';
import { type RuleVerdict, STOPPED_VERDICT, verdictOf } from './verdict.ts';

export type { RuleCode, RuleVerdict };

/** For a prompt or a tool's description. */
export const RULE_LANGUAGE_HELP = `Conditions are JavaScript expressions that give true or false (or a function body that returns one). They may read:
- before, after: the whole state before and after the step (state is another name for after); first: the state at the reset
- action: the action as the game got it, such as {kind: "buy", item: "rope"}; refused: whether the game refused it
- text: what the game said; over: whether the game has ended
- offers, offersBefore: the actions on offer after and before the step, as objects
- setup: what the test passed to the game's reset, or null
- at(after, "npcs[b7].hp"): the value at a path as changes show it, where a list's item goes by its id, name or index; undefined if absent
- delta(s => s.player.gold): after minus before, with a missing number as 0; same(a, b): deep equality; sum(list, item => number)
Compare with ===. Guard what may be absent with ?. and ??. The state is read-only, and there is no clock, randomness or I/O.`;

const LONGEST_CODE = 10_000;
const ABOUT_A_STEP = /(?<![\w$]|[^.]\.)(?:before|action|text|refused|offersBefore|delta|memory)\b/;
const NO_OFFERS: readonly Action[] = [];

/** What rules need to know of a game, beyond its steps. */
export interface RuleSurroundings<State> {
  /** For a game that lists no actions itself. */
  offered?(at: Step<State>): Action[];
  /** Values under such a path are left out of a verdict, which a model may be shown. */
  hidden?(path: string): boolean;
  setup?: unknown;
}

/** Code that cannot be compiled. The message says why. */
export class IllFormedRule extends TaskError {
  constructor(problem: string) {
    super('settings', problem);
  }
}

/** One expression about a state, or about the change between two. */
export interface CompiledCondition<State> {
  readonly text: string;
  /** `before` is the state at `from`, and the action is the last one. False also where the expression throws. */
  holds(to: Step<State>, from?: Step<State>): boolean;
  /** The same with the reason, which costs more. It is never `idle`. */
  judge(to: Step<State>, from?: Step<State>): RuleVerdict;
}

export async function openRuleLanguage<State>(
  surroundings: RuleSurroundings<State> = {},
): Promise<RuleLanguage<State>> {
  return new RuleLanguage(await openSandbox(), surroundings);
}

export class RuleLanguage<State> {
  readonly sandbox: RuleSandbox;
  readonly surroundings: RuleSurroundings<State>;

  constructor(sandbox: RuleSandbox, surroundings: RuleSurroundings<State>) {
    this.sandbox = sandbox;
    this.surroundings = surroundings;
  }

  /** Throws an `IllFormedRule`. */
  compile(text: string): CompiledCondition<State> {
    const code = { expect: text };
    const id = this.define(code, false);
    const readsOffers = mentionsOffers(code);
    let endless = false;
    const outcomeAt = (to: Step<State>, from?: Step<State>): string | undefined => {
      if (endless) return undefined;
      this.show(to, readsOffers, from);
      const outcome = this.sandbox.judge([id], {})?.outcomes;
      endless = outcome === undefined;
      return outcome;
    };
    return {
      text,
      holds: (to, from) => outcomeAt(to, from) === 'h',
      judge: (to, from) => {
        const outcome = outcomeAt(to, from);
        if (outcome === undefined) return STOPPED_VERDICT;
        return verdictOf(code, outcome, this.sandbox.explain(id, undefined), this.surroundings.hidden);
      },
    };
  }

  /** Rules that are judged together, in one visit to the sandbox for each step. Throws an `IllFormedRule`. */
  compileRules(rules: readonly RuleCode[]): RuleSet<State> {
    return new RuleSet(this, rules);
  }

  /** A condition, which may be a body that returns, in a form that can stand inside another. */
  asOperand(code: string): string {
    const bare = code.trim().replace(/;$/, '') + (code.includes('//') ? '\n' : '');
    return this.problemWith({ expect: `(${bare})` }) ? `(() => {${bare}})()` : `(${bare})`;
  }

  /** Why it cannot be compiled, if so. */
  problemWith(code: RuleCode): string | undefined {
    try {
      this.define(code);
      return undefined;
    } catch (error) {
      if (error instanceof IllFormedRule) return error.message;
      throw error;
    }
  }

  define(code: RuleCode, namesParts = true): number {
    if (sourceOf(code).length > LONGEST_CODE)
      throw new IllFormedRule(`the code is longer than the limit of ${LONGEST_CODE} characters`);
    // A stored rule has placeholders where its author saw secrets.
    const defined = this.sandbox.define(revealJson(code));
    if (defined.problem === undefined) return defined.id;
    const written = `${namesParts ? `${defined.part}: ` : ''}${JSON.stringify(oneLine(code[defined.part] ?? '', 120))}`;
    throw new IllFormedRule(
      `${written} is not a JavaScript expression, or a body that returns${code.helpers ? ', or a helper is ill-formed' : ''}: ${defined.problem}`,
    );
  }

  show(to: Step<State>, withOffers: boolean, from: Step<State> = to.before ?? to): void {
    const offersAt = (step: Step<State>): readonly Action[] =>
      (withOffers && (step.actions ?? this.surroundings.offered?.(step))) || NO_OFFERS;
    const scene: RuleScene = {
      before: from === to.before ? to.previous : from.state,
      after: to.state,
      first: to.first,
      action: to.action,
      text: to.text,
      offers: offersAt(to),
      offersBefore: offersAt(from),
      // Many games ignore an action that is not on offer without saying so.
      refused: to.rejected || (to.unoffered && !to.acceptedUnoffered),
      over: to.over,
      setup: this.surroundings.setup ?? null,
    };
    this.sandbox.see(scene);
  }
}

interface JudgedStep {
  outcomes: string;
  /** With this step taken in. */
  memories: RuleMemories;
}

/** A verdict depends only on the line of play that leads to its step: not on when it is asked, nor on other lines. */
export class RuleSet<State> {
  private readonly language: RuleLanguage<State>;
  private readonly rules: readonly RuleCode[];
  private readonly ids: number[];
  private readonly readsOffers: boolean;
  private readonly remembers: boolean;
  /** The indexes of rules that were stopped, and are not run again. */
  private readonly endless = new Set<number>();
  private canForesee = true;
  private readonly judged = new Trail<JudgedStep>();

  constructor(language: RuleLanguage<State>, rules: readonly RuleCode[]) {
    this.language = language;
    this.rules = rules;
    this.ids = rules.map((rule) => language.define(rule));
    this.readsOffers = rules.some(mentionsOffers);
    this.remembers = rules.some(({ remember }) => remember !== undefined);
  }

  /** A character for each rule: `-` it did not apply, `h` held, `b` broken, `e` it threw. Ask `verdict` about the last two. */
  outcomes(step: Step<State>): string {
    let known = this.remembers ? step : undefined;
    while (known?.before && !this.judged.at(known)) known = known.before;
    for (const earlier of known ? [known, ...stepsTo(step, known.number)] : []) this.judgeOnce(earlier);
    return this.judgeOnce(step).outcomes;
  }

  verdict(index: number, step: Step<State>): RuleVerdict {
    const outcome = this.outcomes(step)[index] as string;
    if (outcome === '-') return { outcome: 'idle', observed: '', paths: [] };
    if (outcome === 'e' && this.endless.has(index)) return STOPPED_VERDICT;
    const { sandbox, surroundings } = this.language;
    const memory = this.judged.at(step.before)?.memories[index];
    this.language.show(step, this.readsOffers);
    const trace = sandbox.explain(this.ids[index] as number, memory);
    return verdictOf(this.rules[index] as RuleCode, outcome, trace, surroundings.hidden, memory);
  }

  /** For each action, the indexes of those `wanted` rules that seem about to apply if it is taken at this step. */
  foresee(step: Step<State>, actions: readonly Action[], wanted: (index: number) => boolean): number[][] {
    const ids = this.ids.map((id, index) => (wanted(index) && !this.endless.has(index) ? id : -1));
    if (!this.canForesee || ids.every((id) => id < 0)) return [];
    this.outcomes(step);
    this.language.show(step, this.readsOffers);
    const foreseen = this.language.sandbox.foresee(ids, this.judged.at(step)?.memories ?? {}, actions);
    this.canForesee = foreseen !== undefined;
    return foreseen ?? [];
  }

  private judgeOnce(step: Step<State>): JudgedStep {
    const judged = this.judged.at(step) ?? this.judgeAfresh(step);
    this.judged.set(step, judged);
    return judged;
  }

  private judgeAfresh(step: Step<State>): JudgedStep {
    const { sandbox } = this.language;
    const memories = this.judged.at(step.before)?.memories ?? {};
    if (step.fault || this.ids.length === 0) return { outcomes: '-'.repeat(this.ids.length), memories };
    const ids = this.ids.map((id, index) =>
      this.endless.has(index) || (step.passive && !speaksOf(this.rules[index] as RuleCode, step.action)) ? -1 : id,
    );
    this.language.show(step, this.readsOffers);
    const together = sandbox.judge(ids, memories);
    let outcomes = together?.outcomes ?? '';
    const changed = together?.changed ?? {};
    // The limit on running time is each rule's own.
    for (const [index, id] of together ? [] : ids.entries()) {
      const alone = sandbox.judge([id], { 0: memories[index] });
      if (!alone) this.endless.add(index);
      if (alone?.changed[0]) changed[index] = alone.changed[0];
      outcomes += alone?.outcomes ?? 'e';
    }
    for (const index of this.endless) outcomes = `${outcomes.slice(0, index)}e${outcomes.slice(index + 1)}`;
    return { outcomes, memories: Object.keys(changed).length > 0 ? { ...memories, ...changed } : memories };
  }
}

/** Whether it reads more than the state at hand. */
export function isAboutSteps(code: RuleCode): boolean {
  return ABOUT_A_STEP.test(sourceOf(code));
}

/** Where no move was made, a rule about moves has nothing to say, unless it names that kind of step. */
function speaksOf(code: RuleCode, { kind }: Action): boolean {
  return !isAboutSteps(code) || sourceOf(code).includes(kind);
}

function mentionsOffers(code: RuleCode): boolean {
  return sourceOf(code).includes('offers');
}

function sourceOf({ when, expect, remember, helpers = {} }: RuleCode): string {
  return [when, expect, remember, ...Object.values(helpers)].join('\n');
}
