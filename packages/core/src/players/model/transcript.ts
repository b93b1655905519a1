import type { Action } from '../../contract/game.ts';
import { idOf } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { canonical } from '../../lib/hash.ts';
import { redact } from '../../lib/secrets.ts';
import { oneLine } from '../../lib/text.ts';
import { clipTokens, estimateTokens } from '../../lib/tokens.ts';
import { type Move, moveOf } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';
import type { ActionCatalog } from './action-catalog.ts';
import type { StateWriter } from './changes.ts';

/** A numbered step as data: a reset with a seed, or a move from an earlier step. */
export type NumberedStep = { seed: number } | { from: number; move: Move };

const STEP_TOKENS = { text: 300, changes: 400, offers: 60 };
/** Of a transcript's room, what its latest steps may take in full. */
const SHARE_IN_FULL = 0.6;
const BRIEF_STEP_TOKENS = 8;

/** The steps that a model is shown. Each has a number, which is the same whenever its line of play is taken again. */
export class Transcript<State> {
  /** By number. */
  readonly records: NumberedStep[] = [];
  /** Steps and remarks, in order. */
  lines: (Step<State> | string)[] = [];
  /** Whether a step also says which actions came and went. */
  showsOffers = true;
  /** How a finding is named at a step that shows it, if at all. */
  markOf: (id: string) => string | undefined = () => undefined;
  private readonly steps = new Map<number, Step<State>>();
  private readonly numbers = new WeakMap<Step<State>, number>();
  private readonly byOrigin = new Map<string, number>();
  private readonly session: Session<State>;
  private readonly catalog: ActionCatalog<State>;
  private readonly writer: StateWriter<State>;

  constructor(session: Session<State>, catalog: ActionCatalog<State>, writer: StateWriter<State>) {
    this.session = session;
    this.catalog = catalog;
    this.writer = writer;
  }

  /** Undefined for a record of an earlier process that has not been played in this one. */
  step(number: number): Step<State> | undefined {
    return this.steps.get(number);
  }

  numberOf(last: Step<State>): number {
    const unnumbered: Step<State>[] = [];
    for (let step: Step<State> | undefined = last; step && !this.numbers.has(step); step = step.before)
      unnumbered.push(step);
    for (const step of unnumbered.reverse()) {
      const from = step.before && this.numbers.get(step.before);
      this.name(step, this.add(from === undefined ? { seed: step.seed } : { from, move: moveOf(this.session, step) }));
    }
    return this.numbers.get(last) as number;
  }

  /** Says that a step is the one with this number, though the game has handed out other ids on the way. */
  name(step: Step<State>, number: number): void {
    this.numbers.set(step, number);
    this.steps.set(number, step);
  }

  add(record: NumberedStep): number {
    const origin = canonical('seed' in record ? record : [record.from, record.move.action]);
    if (!this.byOrigin.has(origin)) this.byOrigin.set(origin, this.records.push(record) - 1);
    return this.byOrigin.get(origin) as number;
  }

  show(line: Step<State> | string): void {
    if (typeof line !== 'string') this.numberOf(line);
    this.lines.push(line);
  }

  /** Remarks come first for room, and then the latest steps in full. Older ones keep only what the state does not hold. */
  text(tokens: number, lines: readonly (Step<State> | string)[] = this.lines): string {
    const texts = new Map<number, string>();
    let room = tokens;
    const keep = (index: number, text: string, reserve = 0): boolean => {
      const fits = room - estimateTokens(text) > reserve;
      if (fits) room -= estimateTokens(texts.set(index, text).get(index) as string) + 1;
      return fits;
    };
    const latestFirst = [...lines.entries()].reverse();
    for (const [index, line] of latestFirst)
      if (typeof line === 'string') keep(index, clipTokens(line, tokens / 3), tokens / 3);
    const steps = latestFirst.filter((entry): entry is [number, Step<State>] => typeof entry[1] !== 'string');
    const reserve = Math.min(room * (1 - SHARE_IN_FULL), steps.length * BRIEF_STEP_TOKENS);
    const heard = new Set<string>();
    let inFull = true;
    for (const [position, [index, step]] of steps.entries()) {
      const last = steps[position + 1]?.[1];
      const isNews = heard.size < heard.add(step.text).size;
      inFull &&= keep(index, this.stepText(step, last, true), reserve);
      const isRepeat = step.rejected
        ? !isNews
        : step.changes.length > 0 && canonical(step.action) === canonical(steps[position - 1]?.[1].action);
      if (!inFull && !isRepeat) keep(index, this.stepText(step, last, isNews && step.changes.length === 0));
    }
    const kept = [...texts].sort(([a], [b]) => a - b).map(([, text]) => text);
    return [...(kept.length < lines.length ? ['(some early steps are left out)'] : []), ...kept].join('\n');
  }

  stepText(step: Step<State>, last: Step<State> | undefined, inFull: boolean): string {
    const { before, fault } = step;
    const number = this.numberOf(step);
    if (!before) return `#${number} a new game, seed ${step.seed}${inFull && step.text ? `: ${saidAt(step)}` : ''}`;
    const jump = last && this.numberOf(last) === this.numberOf(before) ? '' : ` (from #${this.numberOf(before)})`;
    const facts = [
      step.unoffered && 'not on offer',
      step.rejected && 'REFUSED',
      step.over && 'GAME OVER',
      fault && `${fault.kind.toUpperCase()}: ${oneLine(fault.message, 400)}`,
      ...step.errors.slice(0, 2).map((error) => `LOGGED: ${oneLine(error, 400)}`),
      inFull && step.text && saidAt(step),
      inFull && !fault && (this.writer.changes(step, STEP_TOKENS.changes) || (!step.rejected && 'no change')),
      inFull && this.showsOffers && this.offerChanges(before, step),
      ...new Set(
        step.violations.map(idOf).map((id) => !before.violations.some((old) => idOf(old) === id) && this.markOf(id)),
      ),
    ].filter(Boolean);
    return `#${number}${jump} ${this.catalog.wording(step.action, before)}${facts.length > 0 ? ': ' : ''}${facts.join('; ')}`;
  }

  private offerChanges(before: Step<State>, step: Step<State>): string {
    if (step.fault || step.over || !step.actions || step.actions === before.actions) return '';
    const side = (title: string, at: Step<State>, other: Step<State>): string[] => {
      const shared = new Set(other.actions?.map((action) => canonical(action)));
      const own = this.session.offered(at).filter((action: Action) => !shared.has(canonical(action)));
      return own.length > 0 ? [`${title} [${this.catalog.list(own, at, STEP_TOKENS.offers / 2)}]`] : [];
    };
    return [...side('now offered', step, before), ...side('withdrawn', before, step)].join(' ');
  }
}

/** With its lines and spaces, since it may be a map or a board. */
export function gameSays({ text }: Step<unknown>, tokens: number): string {
  return clipTokens(redact(text), tokens)
    .replace(/(?:\r?\n)+/g, '\n')
    .replace(/^\n/, '')
    .trimEnd();
}

const saidAt = (step: Step<unknown>): string => JSON.stringify(gameSays(step, STEP_TOKENS.text));
