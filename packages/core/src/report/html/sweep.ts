import { type SweepFigures, type SweepReport, sweepResult } from '../../contract/sweep.ts';
import { type Distribution, histogram } from '../../lib/statistics.ts';
import { counted, grouped } from '../../lib/text.ts';
import { endingOf, figure, playCommand, rateSentence, setupText, spreadSentence } from '../sweep.ts';
import { type Content, html, type Markup } from './markup.ts';

const COLUMNS = 30;
const MAX_ROWS = 500;

export const SWEEP_STYLE = `
.missed { --tone: var(--red) }
.sweep { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: 16px 28px; margin: 14px 0 }
.sweep figure { margin: 0 } .sweep .ends { display: flex; justify-content: space-between }
.columns { display: flex; align-items: end; gap: 1px; height: 90px; margin-top: 6px; border-bottom: 1px solid var(--line) }
.columns i { flex: 1; background: var(--blue); border-radius: 2px 2px 0 0 }
.rate { position: relative; height: 14px; margin-top: 6px; background: var(--line); border-radius: 3px }
.rate i { display: block; height: 100%; background: var(--green); border-radius: 3px }
.rate b { position: absolute; top: 3px; height: 8px; border: solid var(--ink); border-width: 0 2px; background: linear-gradient(var(--ink), var(--ink)) center / 100% 2px no-repeat }
`;

export function sweepPart(sweep: SweepReport, root: string): Content {
  const result = sweepResult(sweep.plays);
  const { setups, measures, lost } = result;
  const rates =
    setups.length > 1 ? setups.slice(0, MAX_ROWS).map((one) => rateBar(setupText(one), one)) : rateBar('wins', result);
  const rows = lost
    .slice(0, MAX_ROWS)
    .map(
      (play) =>
        html`<div>Seed ${play.seed}, ${endingOf(play)} <code class="command">${playCommand(sweep, play, root)}</code></div>`,
    );
  return [
    sweep.bound && html`<p>The bound <code>${sweep.bound.text}</code> was ${sweep.bound.met ? 'met' : 'missed'}.</p>`,
    sweep.plays.length > 0 && html`<div class="sweep">${rates}</div>`,
    html`<div class="sweep">${Object.entries(measures).map(([name, values]) => columns(name, values))}</div>`,
    lost.length > 0 &&
      html`<details${lost.length <= 20 && html` open`}><summary>${counted(lost.length, 'lost play')}</summary>${rows}${lost.length > MAX_ROWS && html`<p>and ${grouped(lost.length - MAX_ROWS)} more</p>`}</details>`,
  ];
}

const cssPercent = (part: number): string => `${(part * 100).toFixed(2)}%`;

function rateBar(name: string, figures: SweepFigures): Markup {
  const { low, high } = figures.interval;
  return html`<figure><b>${name}</b><div class="rate" aria-hidden="true"><i style="width:${cssPercent(figures.rate)}"></i><b style="left:${cssPercent(low)};width:${cssPercent(high - low)}"></b></div><figcaption>${rateSentence(figures)}</figcaption></figure>`;
}

function columns(name: string, values: Distribution): Markup {
  const bins = histogram(values, COLUMNS);
  const tallest = Math.max(...bins.map(({ count }) => count));
  const bars = bins.map(
    ({ from, to, count }) =>
      html`<i style="height:${cssPercent(count && Math.max(0.02, count / tallest))}" title="${figure(from)}${to > from && ` to ${figure(to)}`}: ${counted(count, 'play')}"></i>`,
  );
  return html`<figure><b>${name}</b><div class="columns" aria-hidden="true">${bars}</div><small class="ends"><span>${figure(values.min)}</span><span>${figure(values.max)}</span></small><figcaption>${spreadSentence(values)}</figcaption></figure>`;
}
