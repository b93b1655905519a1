import type { Finding } from '../../contract/finding.ts';
import type { Difference, Frame, Run } from '../../contract/run.ts';
import type { TraceStep } from '../../contract/trace.ts';
import { clip, counted, oneLine, shellWord } from '../../lib/text.ts';
import { reachSentence } from '../differences.ts';
import { proofSentence, replayCommand, triageCommand } from '../phrases.ts';
import { stepLabel } from '../steps.ts';
import { type Content, html, type Markup } from './markup.ts';
import { picture, shot, timeline } from './timeline.ts';

/** What the parts of one page have in common. */
export interface PageFacts {
  /** The screenshots that the page has room for. */
  shown: Set<Frame>;
  /** The project's folder. */
  root: string;
  /** The ids that findings of several games have. */
  sharedIds: Set<string>;
}

const OPEN_STEPS = 40;

export function framesOf({ frames = [] }: Run, { shown }: PageFacts, finding?: string): Frame[] {
  return frames.filter((frame) => frame.finding === finding && shown.has(frame));
}

export function findingCard(finding: Finding, run: Run, page: PageFacts): Markup {
  const { status, kind, title, id } = finding;
  return html`<article class="finding ${status}"><h4><span class="tag ${status}">${status} ${kind}</span> ${clip(title, 400)} <small>${id}</small></h4>${findingBody(finding, run, page)}</article>`;
}

export function findingBody(finding: Finding, run: Run, page: PageFacts): Markup {
  const { id, stack, steps, spec, paths } = finding;
  const facts = [
    ['Expected', finding.expected],
    ['Observed', finding.observed],
    ["A model's claim", finding.claim],
    ['As a rule', finding.rule],
    ['Proof', proofSentence(finding)],
  ];
  return html`<dl class="facts">${facts.map(([label, text]) => text && html`<dt>${label}</dt><dd>${clip(text, 2000)}</dd>`)}</dl>${[
    film(framesOf(run, page, id), steps),
    stack && html`<pre tabindex="0">${clip(stack, 8000)}</pre>`,
    reproPart(steps, finding.repro.length, paths),
    spec && html`<details><summary>As a test to keep</summary><pre tabindex="0">${spec}</pre></details>`,
    commands(finding, run, page),
  ]}`;
}

function commands({ id, status, reproFile }: Finding, { game, repros }: Run, page: PageFacts): Content {
  if (!reproFile) return undefined;
  const repro = repros?.[reproFile];
  const download =
    repro &&
    html` <a download="${reproFile.split('/').at(-1)}" href="data:application/json;base64,${Buffer.from(repro).toString('base64')}">Download the repro</a>`;
  const which = page.sharedIds.has(id) ? ` --game ${shellWord(game)}` : '';
  const row = (label: string, command: string, more?: Content): Markup =>
    html`<dt>${label}</dt><dd><code class="command">${command}</code>${more}</dd>`;
  const accept = triageCommand('accept', id) + which;
  return html`<dl class="facts commands">${[
    row('Replay it', replayCommand(reproFile, page.root), download),
    row(status === 'suspected' ? 'It is a bug' : 'Pass until it is fixed', accept),
    status === 'suspected' && row('Fail until it is fixed', `${accept} --fail`),
    status === 'suspected' && row('It is no bug', triageCommand('dismiss', id) + which),
  ]}</dl>`;
}

function film(frames: Frame[], steps: TraceStep[]): Content {
  const [first] = frames;
  if (!first) return undefined;
  // Steps that several players took are numbered otherwise than one player's pictures.
  const labels = new Map(steps.flatMap((step) => (step.player ? [] : [[step.number, stepLabel(step)] as const])));
  const labelOf = ({ step }: Frame): string => (step === 0 ? 'a fresh game' : oneLine(labels.get(step) ?? '', 80));
  return html`<div class="film" data-pictures><p>${frames.length > 1 && html`<button type="button" class="play">Play as a film</button> `}<span class="dim">${first.step > 1 && `The pictures begin at step ${first.step}. `}Choose a picture to see it at full size.</span></p><div class="strip">${frames.map((frame) => picture(frame, labelOf(frame)))}</div></div>`;
}

function reproPart(steps: TraceStep[], length: number, paths?: string[]): Content {
  if (steps.length === 0) return html`<p>It shows in a fresh game, before any action.</p>`;
  return html`<details${steps.length <= OPEN_STEPS && html` open`}><summary>Repro, ${counted(length, 'step')}</summary>${timeline(steps, { isRepro: true, paths })}</details>`;
}

export function differenceCard(difference: Difference, run: Run): Markup {
  const { kind, title, id, was, now, steps, repro, pictures } = difference;
  return html`<article class="finding suspected"><h4><span class="tag stale">${kind}</span> ${clip(title, 400)} <small>${id}</small></h4>
<pre class="diff" tabindex="0"><del>was  ${clip(was, 2000)}</del><ins>now  ${clip(now, 2000)}</ins></pre>${[
    pictures &&
      html`<div class="compared" data-pictures>${[shot(pictures.before, 'Before'), shot(pictures.after, 'After'), shot(pictures.where, 'Where')]}</div>`,
    html`<p>${reachSentence(difference, run)}</p>`,
    reproPart(steps, repro.length),
  ]}</article>`;
}
