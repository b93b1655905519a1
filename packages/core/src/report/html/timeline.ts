import type { Frame } from '../../contract/run.ts';
import type { PlayerName } from '../../contract/step.ts';
import { byInterest, crowdsIn, type TraceChange, type TraceStep } from '../../contract/trace.ts';
import { counted, oneLine } from '../../lib/text.ts';
import { cameOrWent, laneLabels, seatsIn, valueText } from '../steps.ts';
import { type Content, html, type Markup } from './markup.ts';

export interface TimelineOptions {
  frames?: Frame[];
  /** Its last step is marked, and who first took a step does not matter. */
  isRepro?: boolean;
  /** What a finding is about, which is shown first. */
  paths?: string[];
}

const OPEN_CHANGES = 4;
const MAX_TIMELINE_CHANGES = 30;
const ROWS_WITHOUT_SCROLLING = 20;

/** Why the steps from here on were taken. */
const TAKEN: Record<PlayerName, string> = {
  script: "The test's own steps",
  route: 'Following a known route',
  planner: 'Chosen by the planner',
  model: 'Chosen by the model',
  probe: 'Trying other actions, to look for bugs',
  return: 'Repeating earlier steps, to get back to where play had been',
  proof: 'Replayed from a fresh game',
};

export function timeline(steps: TraceStep[], { frames = [], isRepro = false, paths }: TimelineOptions = {}): Markup {
  const shots = new Map(frames.map((frame) => [frame.step, frame]));
  const seats = seatsIn(steps);
  const lanes = seats.length > 0 ? seats : ['Action'];
  const note = (text: string): Markup => html`<tr class="note"><td colspan="${lanes.length + 3}">${text}</td></tr>`;
  const isExplained = !isRepro && steps.some(({ by }) => by !== steps[0]?.by || by === 'probe' || by === 'return');
  const rows = steps.map((step, index) => {
    const skipped = step.number - (steps[index - 1]?.number ?? 0) - 1;
    const frame = step.player ? undefined : shots.get(step.number);
    const cells = [
      step.number,
      ...laneLabels(step, seats).map(
        (label, lane) =>
          label &&
          html`${step.lanes && html`<b class="seat">${seats[lane]} </b>`}<code>${oneLine(label, 120)}</code>${step.reason && html`<p class="reason">${oneLine(step.reason, 240)}</p>`}`,
      ),
      [step.text && oneLine(step.text, 300), frame && picture(frame)],
      changeList(step, paths),
    ];
    return [
      skipped > 0 && note(`${counted(skipped, 'step')} left out`),
      isExplained && step.by !== steps[index - 1]?.by && note(TAKEN[step.by]),
      html`<tr${isRepro && index === steps.length - 1 && html` class="here"`}>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
    ];
  });
  return html`<div class="scroll${steps.length > ROWS_WITHOUT_SCROLLING && ' long'}" tabindex="0" data-pictures><table class="steps${seats.length > 0 && ' lanes'}"><thead><tr><th>Step</th>${lanes.map((lane) => html`<th>${lane}</th>`)}<th>The game said</th><th>What changed</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

function changeLine(change: TraceChange): Markup {
  const { path, before, after } = change;
  const event = cameOrWent(change);
  // A list's item may have only a number for a name.
  const values = event
    ? html`<b>${event}</b>${/\[\d+\]$/.test(path) && html` <span class="dim">${valueText(after ?? before, 70)}</span>`}`
    : html`<del>${valueText(before, 40)}</del> <ins>${valueText(after, 40)}</ins>`;
  return html`<p>${oneLine(path, 60)} ${values}</p>`;
}

/** The action's own changes come first. What a crowd did is one line, and is folded away with what goes on by itself. */
function changeList({ changes, moreChanges = 0 }: TraceStep, paths: string[] = []): Content {
  const crowds = crowdsIn(changes, paths);
  const singles = byInterest(changes, paths).filter((change) => !crowds.has(change));
  const own = singles.filter(({ ambient, path }) => !ambient || paths.includes(path)).length;
  const open = singles.length <= OPEN_CHANGES ? singles.length : Math.min(own || OPEN_CHANGES, OPEN_CHANGES);
  const lines = singles.slice(0, MAX_TIMELINE_CHANGES).map(changeLine);
  const folded = changes.length + moreChanges - open;
  if (folded === 0) return lines;
  const fields = [...crowds.values()];
  const omitted = singles.length - lines.length + moreChanges;
  return [
    lines.slice(0, open),
    html`<details><summary>${folded} more</summary>${[
      lines.slice(open),
      [...new Set(fields)]
        .slice(0, MAX_TIMELINE_CHANGES)
        .map(
          (field) =>
            html`<p>${oneLine(field, 60)} <span class="dim">of ${fields.filter((other) => other === field).length}</span></p>`,
        ),
      omitted > 0 && html`<p class="dim">and ${omitted} lesser changes</p>`,
    ]}</details>`,
  ];
}

export function picture({ step, png }: Frame, label?: string): Markup {
  return shot(png, `step ${step}`, label);
}

export function shot(png: string, name: string, label?: string): Markup {
  return html`<button type="button" class="shot"><img loading="lazy" alt="The screen: ${name}" src="data:image/png;base64,${png}"><small>${name}</small>${label && html` <span>${label}</span>`}</button>`;
}
