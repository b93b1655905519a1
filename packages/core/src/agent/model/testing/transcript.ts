import type { Session } from '../../../game/session.ts';
import type { Step } from '../../../game/step.ts';
import { redact } from '../../../report/secrets.ts';
import { oneLine } from '../../../report/text.ts';
import { fitting, gameSays } from '../briefing.ts';

const TEXT_TOKENS = 200;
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
    const label = oneLine(redact(this.session.perception.label(step.action, before)));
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

  turnPage(): void {
    this.lines = [];
  }

  private changes(before: Step<State>, after: Step<State>): string {
    const { lost, gained } = this.session.perception.differences(before, after);
    const old = new Map(lost.map(({ path, value }) => [path, value]));
    const now = new Map(gained.map(({ path, value }) => [path, value]));
    const shown = (value: unknown): string => (value === undefined ? 'none' : oneLine(redact(String(value)), 80));
    // Things come and go with every change of place, so values that moved come first.
    const paths = new Set([...[...now.keys()].filter((path) => old.has(path)), ...now.keys(), ...old.keys()]);
    const all = [...paths].map((path) => `${path} ${shown(old.get(path))} -> ${shown(now.get(path))}`);
    const kept = fitting(all, CHANGE_TOKENS);
    return (
      [...kept, ...(kept.length < all.length ? [`and ${all.length - kept.length} more`] : [])].join(', ') || 'no change'
    );
  }
}
