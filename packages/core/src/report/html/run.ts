import type { MilestoneResult, RouteReport, Run } from '../../contract/run.ts';
import { confirmedIn, suspectedIn } from '../../contract/run.ts';
import { clip, counted } from '../../lib/text.ts';
import { addedSentence, baselineSentence } from '../differences.ts';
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
  routeSentence,
} from '../phrases.ts';
import { differenceCard, findingCard, framesOf, type PageFacts } from './finding.ts';
import { journey } from './journey.ts';
import { type Content, html, type Markup } from './markup.ts';
import { anchorOf } from './suspicions.ts';
import { sweepPart } from './sweep.ts';
import { timeline } from './timeline.ts';

export function runSection(run: Run, page: PageFacts): Markup {
  const suspicions = suspectedIn(run).map((finding) => html` <a href="#${anchorOf(run, finding)}">${finding.id}</a>`);
  const next = nextStep(run);
  const { trace, error } = run;
  return html`<section class="run"><h3>${run.player && `${run.player}: `}${heading(run)}</h3>
<p class="dim">${run.game}, ${playedSentence(run)}${run.setup !== undefined && html`, setup <code>${clip(JSON.stringify(run.setup), 300)}</code>`}</p>${[
    caveat(run) && html`<p>${caveat(run)}${next && ` Next: ${next}.`}</p>`,
    run.modelUse?.analysis && html`<p><b>The model's claim:</b> ${run.modelUse.analysis}</p>`,
    error &&
      html`<pre tabindex="0">${clip(error.stack?.includes(error.message) ? error.stack : error.message, 8000)}</pre>`,
    confirmedIn(run).map((finding) => findingCard(finding, run, page)),
    suspicions.length > 0 && html`<p>Suspected, which fails no build:${suspicions}</p>`,
    run.baseline &&
      html`<p>Baseline <code>${run.baseline.file}</code>: ${baselineSentence(run)}.${next && ` Next: ${next}.`} ${addedSentence(run)}</p>`,
    run.sweep && sweepPart(run.sweep, page.root),
    run.differences?.map((difference) => differenceCard(difference, run)),
    playsOf(run).map(({ storedRoute, milestones }) => [
      storedRoute && storedRoute.status !== 'missing' && routePart(storedRoute),
      milestones && milestonePart(milestones),
    ]),
    journey(run),
    !!trace?.length &&
      html`<details${run.verdict !== 'bug' && trace.length <= 40 && html` open`}><summary>Timeline${run.kind === 'hunt' && ' of the longest line of play'}, ${counted(trace.at(-1)?.number ?? 0, 'step')}</summary>${timeline(trace, { frames: framesOf(run, page) })}</details>`,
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
