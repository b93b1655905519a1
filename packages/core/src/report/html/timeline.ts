import type { Frame } from '../../contract/run.ts';
import type { TraceChange, TraceStep } from '../../contract/trace.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { cameOrWent, stepLabel, valueText } from '../steps.ts';
import { type Content, html, type Markup } from './markup.ts';

const OPEN_CHANGES = 3;
const MAX_TIMELINE_CHANGES = 8;
const ROWS_WITHOUT_SCROLLING = 20;

export function timeline(steps: TraceStep[], frames: Frame[] = [], marked = false): Markup {
  const shots = new Map(frames.map((frame) => [frame.step, frame]));
  const rows = steps.map((step, index) => {
    const skipped = step.number - (steps[index - 1]?.number ?? step.number - 1) - 1;
    const shot = step.player ? undefined : shots.get(step.number);
    return html`${skipped > 0 && html`<tr><td colspan="4" class="dim">${counted(skipped, 'step')} left out</td></tr>`}<tr${marked && index === steps.length - 1 && html` class="here"`}><td>${step.number}</td><td><code>${oneLine(stepLabel(step), 120)}</code>${[
      step.by !== 'proof' && html` <small>${step.by}</small>`,
      step.reason && html`<p class="reason">${oneLine(step.reason, 240)}</p>`,
    ]}</td><td>${step.text && oneLine(step.text, 300)}${shot && picture(shot)}</td><td>${changeList(step)}</td></tr>`;
  });
  return html`<div class="scroll${steps.length > ROWS_WITHOUT_SCROLLING && ' long'}" tabindex="0"><table class="steps"><thead><tr><th>Step</th><th>Action</th><th>The game said</th><th>What changed</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

function changeLine(change: TraceChange): Markup {
  const { path, before, after } = change;
  const event = cameOrWent(change);
  const values = event
    ? html`<abbr title="${valueText(after ?? before, 160)}">${event}</abbr>`
    : html`<del>${valueText(before, 40)}</del> <ins>${valueText(after, 40)}</ins>`;
  return html`<p>${oneLine(path, 60)} ${values}</p>`;
}

function changeList({ changes, moreChanges = 0 }: TraceStep): Content {
  const lines = changes.slice(0, MAX_TIMELINE_CHANGES).map(changeLine);
  const total = changes.length + moreChanges;
  if (total <= OPEN_CHANGES + 1) return lines;
  const omitted = total > lines.length && html`<p class="dim">${total - lines.length} not shown</p>`;
  return [
    lines.slice(0, OPEN_CHANGES),
    html`<details><summary>${total - OPEN_CHANGES} more</summary>${lines.slice(OPEN_CHANGES)}${omitted}</details>`,
  ];
}

export function picture({ step, png }: Frame): Markup {
  return html`<button type="button" class="shot"><img loading="lazy" alt="The screen after step ${step}" src="data:image/png;base64,${png}"><small>step ${step}</small></button>`;
}
