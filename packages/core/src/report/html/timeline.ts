import type { Frame } from '../frames.ts';
import { stepLabel, valueText } from '../steps.ts';
import { counted, oneLine } from '../text.ts';
import type { TraceStep } from '../trace.ts';
import { html, type Markup } from './markup.ts';

const MAX_CHANGES = 6;

export function timeline(steps: TraceStep[], frames: Frame[] = [], marked = false): Markup {
  const shots = new Map(frames.map((frame) => [frame.step, frame]));
  const rows = steps.map((step, index) => {
    const skipped = step.number - (steps[index - 1]?.number ?? step.number - 1) - 1;
    const more = Math.max(0, step.changes.length - MAX_CHANGES) + (step.moreChanges ?? 0);
    const shot = step.player ? undefined : shots.get(step.number);
    return html`${skipped > 0 && html`<tr><td colspan="4" class="dim">${counted(skipped, 'step')} left out</td></tr>`}<tr${marked && index === steps.length - 1 && html` class="here"`}><td>${step.number}</td><td><code>${oneLine(stepLabel(step), 120)}</code>${[
      step.by !== 'proof' && html` <small>${step.by}</small>`,
      step.reason && html`<p class="reason">${oneLine(step.reason, 240)}</p>`,
    ]}</td><td>${step.text && oneLine(step.text, 300)}${shot && picture(shot)}</td><td>${[
      step.changes
        .slice(0, MAX_CHANGES)
        .map(
          ({ path, before, after }) =>
            html`<p>${oneLine(path, 60)} <del>${valueText(before, 40)}</del> <ins>${valueText(after, 40)}</ins></p>`,
        ),
      more > 0 && html`<p class="dim">and ${more} more</p>`,
    ]}</td></tr>`;
  });
  return html`<div class="scroll" tabindex="0"><table class="steps"><thead><tr><th>Step</th><th>Action</th><th>The game said</th><th>What changed</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

export function picture({ step, png }: Frame): Markup {
  return html`<button type="button" class="shot"><img loading="lazy" alt="The screen after step ${step}" src="data:image/png;base64,${png}"><small>step ${step}</small></button>`;
}
