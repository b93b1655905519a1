import { createHash } from 'node:crypto';
import type { Frame } from '../frames.ts';
import { headline, playersOf, repairsIn, suspectedIn } from '../phrases.ts';
import {
  allRuns,
  costOf,
  gameTests,
  STANDINGS,
  type Suite,
  standingOf,
  type TestRecord,
  totalUsage,
} from '../suite.ts';
import type { SummaryRow } from '../summary.ts';
import { clip, counted, duration, grouped, oneLine } from '../text.ts';
import { html, Markup } from './markup.ts';
import { runSection } from './run.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';

/** Of base64, in the whole page. With the largest trace that we keep, one run stays under 20 MB. */
const FRAME_ROOM = 11_000_000;
const OPEN_AT_FIRST = 3;

/** One page that needs no other file, and no script but for its filters. */
export function htmlReport(suite: Suite, rows: SummaryRow[]): string {
  const all = gameTests(suite);
  const groups = STANDINGS.map((standing) => ({
    standing,
    tests: all.filter((test) => standingOf(test) === standing),
  })).filter(({ tests }) => tests.length > 0);
  const tests = groups.flatMap((group) => group.tests);
  const shown = framesThatFit(tests);
  const failed = tests.filter(({ outcome }) => outcome === 'failed').length;
  const title =
    failed > 0
      ? `${failed} of ${counted(tests.length, 'game test')} failed`
      : `${counted(tests.length, 'game test')} passed`;
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;
  const others = suite.tests.filter((test) => test.outcome === 'failed' && test.runs.length === 0).length;
  const asides = rows.filter(({ label }) => label === 'Played by' || label === 'Obsolete' || label === 'Fixed');
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="icon" href="data:,">
<title>gametask: ${title}</title><style>${new Markup(STYLE)}</style></head><body>
<header><p class="brand">gametask <span class="dim">${suite.runner}${suite.shard && `, shard ${suite.shard.index} of ${suite.shard.count}`}</span><button type="button" id="theme">Light or dark</button></p>
<h1>${title}</h1>
<div class="bar" aria-hidden="true">${groups.map(({ standing, tests }) => html`<i class="${standing}" style="flex:${tests.length}"></i>`)}</div>
${totals(tests)}${asides.map(({ label, lines }) => html`<p class="dim">${label}: ${lines.join('; ')}</p>`)}${others > 0 && html`<p class="dim">Besides these, ${counted(others, 'failure')} with no game: see the runner's own report.</p>`}
<nav aria-label="Filters">${groups.map(({ standing, tests }) => html`<button type="button" aria-pressed="false" data-standing="${standing}"><i class="${standing}"></i>${standing} <b>${tests.length}</b></button>`)}<input type="search" id="search" aria-label="Search the tests" placeholder="Search (press /)"></nav></header>
<main>${tests.map((test, index) => testSection(test, shown, index < Math.min(failed, OPEN_AT_FIRST) || tests.length === 1))}<p id="none" class="dim" hidden>No test matches.</p></main>
<script>${new Markup(SCRIPT)}</script></body></html>
`.source;
}

function totals(tests: TestRecord[]): Markup {
  const runs = tests.flatMap(allRuns);
  const last = tests.flatMap((test) => test.runs);
  const { actions, modelCalls, inputTokens, outputTokens } = totalUsage(runs);
  const distinct = (status: string): number =>
    new Set(
      last.flatMap(({ game, findings }) =>
        findings.filter((finding) => finding.status === status).map(({ id }) => `${game} ${id}`),
      ),
    ).size;
  const figures = {
    Bugs: grouped(distinct('confirmed')),
    Suspicions: grouped(distinct('suspected')),
    Repairs: grouped(last.flatMap(repairsIn).length),
    Actions: grouped(actions),
    'Model calls': grouped(modelCalls),
    Tokens: grouped(inputTokens + outputTokens),
    Cost: costOf(runs),
    'Time in tests': duration(tests.reduce((sum, { ms }) => sum + ms, 0)),
  };
  return html`<dl class="totals">${Object.entries(figures).map(([label, figure]) => figure && html`<div><dt>${label}</dt><dd>${figure}</dd></div>`)}</dl>`;
}

function testSection(test: TestRecord, shown: Set<Frame>, open: boolean): Markup {
  const { runs, earlierRuns = [], titles, project, file, line, retries } = test;
  const standing = standingOf(test);
  const suspicions = runs.flatMap(suspectedIn).length;
  const marks = [
    suspicions > 0 && counted(suspicions, 'suspicion'),
    runs.flatMap(repairsIn).length > 0 && 'route changed',
    retries && 'retried',
  ];
  const figures = [
    [...new Set(runs.flatMap(playersOf))].join(', '),
    counted(totalUsage(runs).actions, 'action'),
    duration(test.ms),
  ];
  // A gameTask's own failure is its run, which is shown in full below.
  const errors = test.outcome === 'failed' && runs.every(({ kind }) => kind === 'script') ? test.errors : [];
  return html`<details class="test" data-standing="${standing}"${open && html` open`}><summary><span class="tag ${standing}">${standing}</span><h2>${oneLine(titles.join(' > '), 300)}</h2>${marks.map((mark) => !!mark && html`<span class="tag suspected">${mark}</span>`)}<small>${project && `[${project}] `}${file}${line ? `:${line}` : ''}</small><small class="figures">${figures.filter(Boolean).join(' · ')}</small></summary>${[
    errors.map(({ message }) => html`<pre tabindex="0">${clip(message, 8000)}</pre>`),
    earlierRuns.map((run) => html`<p class="dim">Earlier attempt: ${headline(run)}</p>`),
    runs.map((run) => runSection(run, shown)),
  ]}</details>`;
}

/** Those just before a finding come first, then the ends of the traces, with failed tests ahead of passed ones. */
function framesThatFit(tests: TestRecord[]): Set<Frame> {
  const ranked = tests.flatMap(({ runs, outcome }) =>
    runs.flatMap(({ frames = [] }) => {
      const later = new Map<string | undefined, number>();
      return frames.toReversed().map((frame) => {
        const fromEnd = later.get(frame.finding) ?? 0;
        later.set(frame.finding, fromEnd + 1);
        return { frame, rank: (frame.finding ? 0 : 4) + fromEnd + (outcome === 'failed' ? 0 : 100) };
      });
    }),
  );
  const shown = new Set<Frame>();
  let room = FRAME_ROOM;
  for (const { frame } of ranked.sort((a, b) => a.rank - b.rank)) {
    room -= frame.png.length;
    if (room >= 0) shown.add(frame);
  }
  return shown;
}
