import type { Finding } from '../../contract/finding.ts';
import type { Difference, Frame, MilestoneResult, RouteReport, Run } from '../../contract/run.ts';
import { confirmedIn } from '../../contract/run.ts';
import { clip, counted } from '../../lib/text.ts';
import { addedSentence, baselineSentence, reachSentence } from '../differences.ts';
import {
  caveat,
  documentedRules,
  documentedSentence,
  effortLines,
  headline,
  knownLines,
  milestoneSentence,
  nextStep,
  playedSentence,
  playsOf,
  proofSentence,
  replayCommand,
  routeSentence,
} from '../phrases.ts';
import { graphFigure } from './graph.ts';
import { type Content, html, type Markup } from './markup.ts';
import { sweepPart } from './sweep.ts';
import { picture, timeline } from './timeline.ts';

/** `shown` are the screenshots that the page has room for. */
export function runSection(run: Run, shown: Set<Frame>, root: string): Markup {
  const framesOf = (id?: string): Frame[] =>
    run.frames?.filter((frame) => frame.finding === id && shown.has(frame)) ?? [];
  const next = nextStep(run);
  const { trace, error, graph } = run;
  return html`<section class="run"><h3>${run.player && `${run.player}: `}${heading(run)}</h3>
<p class="dim">${run.game}, ${playedSentence(run)}${run.setup !== undefined && html`, setup <code>${clip(JSON.stringify(run.setup), 300)}</code>`}</p>${[
    caveat(run) && html`<p>${caveat(run)}${next && ` Next: ${next}.`}</p>`,
    run.modelUse?.analysis && html`<p><b>The model's claim:</b> ${run.modelUse.analysis}</p>`,
    error &&
      html`<pre tabindex="0">${clip(error.stack?.includes(error.message) ? error.stack : error.message, 8000)}</pre>`,
    run.findings.map((finding) =>
      findingCard(finding, framesOf(finding.id), finding.reproFile && run.repros?.[finding.reproFile], root),
    ),
    run.baseline &&
      html`<p>Baseline <code>${run.baseline.file}</code>: ${baselineSentence(run)}.${next && ` Next: ${next}.`} ${addedSentence(run)}</p>`,
    run.sweep && sweepPart(run.sweep, root),
    run.differences?.map((difference) => differenceCard(difference, run)),
    playsOf(run).map(({ storedRoute, milestones }) => [
      storedRoute && storedRoute.status !== 'missing' && routePart(storedRoute),
      milestones && milestonePart(milestones),
    ]),
    graph && html`<h4>State graph</h4>${graphFigure(run, graph)}`,
    !!trace?.length &&
      html`<details${run.verdict !== 'bug' && trace.length <= 40 && html` open`}><summary>Timeline, ${counted(trace.at(-1)?.number ?? 0, 'step')}</summary>${timeline(trace, framesOf())}</details>`,
    !!run.documentedRules?.length &&
      html`<details><summary>${documentedSentence(run)}</summary><ul>${documentedRules(run).map(({ result, sentence, file }) => html`<li><span class="tag ${result}">${result}</span> ${clip(sentence, 300)} <small>${file}</small></li>`)}</ul></details>`,
    list('What was tried', effortLines(run)),
    list('Notes', [...knownLines(run), ...run.notes]),
  ]}</section>`;
}

/** A bug's title is on its card, just below. */
function heading(run: Run): string {
  const bugs = confirmedIn(run).length;
  if (bugs === 0) return headline(run);
  const goal = run.completed ? ', although the goal was reached' : ', and the goal was not reached';
  return `${counted(bugs, 'bug')} confirmed${run.kind === 'task' ? goal : ''}`;
}

function findingCard(finding: Finding, frames: Frame[], repro: string | undefined, root: string): Markup {
  const { status, kind, title, id, stack, steps, reproFile, spec } = finding;
  const facts = [
    ['Expected', finding.expected],
    ['Observed', finding.observed],
    ["A model's claim", finding.claim],
    ['As a rule', finding.rule],
    ['Proof', proofSentence(finding)],
  ];
  const download = repro && `data:application/json;base64,${Buffer.from(repro).toString('base64')}`;
  return html`<article class="finding ${status}"><h4><span class="tag ${status}">${status} ${kind}</span> ${clip(title, 400)} <small>${id}</small></h4>
<dl>${facts.map(([label, text]) => text && html`<dt>${label}</dt><dd>${clip(text, 2000)}</dd>`)}</dl>${[
    frames.length > 0 && html`<div class="film">${frames.map(picture)}</div>`,
    stack && html`<pre tabindex="0">${clip(stack, 8000)}</pre>`,
    steps.length > 0 &&
      html`<details${status === 'confirmed' && steps.length <= 40 && html` open`}><summary>Repro, ${counted(finding.repro.length, 'step')}</summary>${timeline(steps.slice(-300), [], true)}</details>`,
    spec && html`<details><summary>As a test to keep</summary><pre tabindex="0">${spec}</pre></details>`,
    reproFile &&
      html`<p><code class="command">${replayCommand(reproFile, root)}</code> ${download && html`<a download="${reproFile.split('/').at(-1)}" href="${download}">Download the repro</a>`}</p>`,
  ]}</article>`;
}

function differenceCard(difference: Difference, run: Run): Markup {
  const { kind, title, id, was, now, steps, repro } = difference;
  return html`<article class="finding suspected"><h4><span class="tag stale">${kind}</span> ${clip(title, 400)} <small>${id}</small></h4>
<pre class="diff" tabindex="0"><del>was  ${clip(was, 2000)}</del><ins>now  ${clip(now, 2000)}</ins></pre><p>${reachSentence(difference, run)}</p>${
    steps.length > 0 &&
    html`<details${steps.length <= 40 && html` open`}><summary>Repro, ${counted(repro.length, 'step')}</summary>${timeline(steps.slice(-300), [], true)}</details>`
  }</article>`;
}

function routePart(route: RouteReport): Content {
  const lines = route.repair?.diff.map(({ change, text }) =>
    change === 'same'
      ? html`<span>  ${text}</span>`
      : change === 'added'
        ? html`<ins>+ ${text}</ins>`
        : html`<del>- ${text}</del>`,
  );
  return html`<h4>Route</h4><p>${routeSentence(route)} <code>${route.file}</code></p>${[
    !!lines?.length && html`<pre class="diff" tabindex="0">${lines}</pre>`,
    route.absorbed.length > 0 && html`<ul>${route.absorbed.map((line) => html`<li>Held through ${line}</li>`)}</ul>`,
  ]}`;
}

function milestonePart(result: MilestoneResult): Content {
  const items = result.milestones.map(
    ({ name, step }) =>
      html`<li>${name} ${step === undefined ? html`<span class="tag bug">missed</span>` : html`<small>step ${step}</small>`}</li>`,
  );
  return html`<h4>Milestones</h4><p>${milestoneSentence(result)}</p><ol>${items}</ol>`;
}

function list(heading: string, lines: string[]): Content {
  return lines.length > 0 && html`<h4>${heading}</h4><ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}
