import type { Step } from '../../../contract/step.ts';
import { redact } from '../../../lib/secrets.ts';
import { oneLine } from '../../../lib/text.ts';
import type { Session } from '../../../session/session.ts';
import { fitting, gameSays } from '../briefing.ts';
import { changesBetween } from '../changes.ts';
import { wordingOf } from '../wording.ts';

const TEXT_TOKENS = 300;
const CHANGE_TOKENS = 250;

/** Steps with their exact changes, never buckets. Each has a number that stays its own across resets. */
export class Transcript<State> {
  private readonly session: Session<State>;
  private readonly steps: Step<State>[] = [];
  private lines: string[] = [];

  constructor(session: Session<State>) {
    this.session = session;
  }

  step(number: number): Step<State> | undefined {
    return this.steps[number - 1];
  }

  add(step: Step<State>): void {
    const before = step.before ?? step;
    const label = oneLine(redact(wordingOf(this.session.perception.meaning(step.action, before))));
    const mishap = step.fault?.kind ?? (step.rejected ? 'refused' : step.over ? 'game over' : '');
    const parts = [mishap, JSON.stringify(gameSays(step, TEXT_TOKENS)), this.changes(before, step)];
    this.lines.push(`#${this.steps.push(step)} ${label}: ${parts.filter(Boolean).join('; ')}`);
  }

  remark(text: string): void {
    this.lines.push(text);
  }

  /** The latest lines that fit. */
  text(tokens: number): string {
    return fitting(this.lines.toReversed(), tokens).reverse().join('\n');
  }

  clearLines(): void {
    this.lines = [];
  }

  private changes(before: Step<State>, after: Step<State>): string {
    const all = changesBetween(this.session.perception, before, after, { withNoise: true });
    const kept = fitting(all, CHANGE_TOKENS);
    return (
      [...kept, ...(kept.length < all.length ? [`and ${all.length - kept.length} more`] : [])].join(', ') || 'no change'
    );
  }
}
