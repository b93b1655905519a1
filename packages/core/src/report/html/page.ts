import { createHash } from 'node:crypto';
import type { Frame } from '../../contract/run.ts';
import { suspectedIn } from '../../contract/run.ts';
import { clip, counted, duration, grouped, oneLine } from '../../lib/text.ts';
import { headline, playersOf, repairsIn } from '../phrases.ts';
import {
  allRuns,
  costOf,
  gameTests,
  otherFailures,
  reportedTests,
  STANDINGS,
  type Suite,
  standingOf,
  type TestRecord,
  totalUsage,
} from '../suite.ts';
import type { SummaryRow } from '../summary.ts';
import type { PageFacts } from './finding.ts';
import { html, Markup } from './markup.ts';
import { runSection } from './run.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';
import { distinctSuspicions, suspicionsSection } from './suspicions.ts';
import { SWEEP_STYLE } from './sweep.ts';

/** Of base64, in the whole page. With the largest trace that we keep, one run stays under 20 MB. */
const FRAME_ROOM = 11_000_000;
const OPEN_AT_FIRST = 3;

const VIEWER = html`<dialog id="viewer" aria-label="Pictures"><div class="controls"><button type="button" id="play">Play</button><button type="button" id="back" aria-label="Previous picture">&larr;</button><button type="button" id="forward" aria-label="Next picture">&rarr;</button><input type="range" id="position" min="0" aria-label="Picture"><button type="button" id="size" aria-pressed="false">Actual size</button><button type="button" id="close">Close</button><b id="caption" aria-live="polite"></b></div><div class="scroll"><img id="stage" alt=""></div></dialog>`;

/** One page that needs no other file, and no script but for its filters and films. `root` is the project's folder. */
export function htmlReport(suite: Suite, rows: SummaryRow[], root = '.'): string {
  const all = reportedTests(suite);
  const groups = STANDINGS.map((standing) => ({
    standing,
    tests: all.filter((test) => standingOf(test) === standing),
  })).filter(({ tests }) => tests.length > 0);
  const tests = groups.flatMap((group) => group.tests);
  const suspicions = distinctSuspicions(tests);
  const page = { shown: framesThatFit(tests), root, sharedIds: idsOfSeveralGames(tests) };
  const failed = tests.filter(({ outcome }) => outcome === 'failed').length;
  const sections = tests.map((test, index) =>
    testSection(test, page, index < Math.min(failed, OPEN_AT_FIRST) || tests.length === 1),
  );
  const filters = [
    ...groups.map(({ standing, tests }) => ({ standing, count: tests.length })),
    ...(suspicions.length > 0 ? [{ standing: 'suspected', count: suspicions.length }] : []),
  ];
  const title = titleOf(suite);
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;
  const asides = rows.filter(({ label }) => ['Played by', 'Obsolete', 'Known', 'Fixed'].includes(label));
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="icon" href="data:,">
<title>gametask: ${title}</title><style>${new Markup(STYLE + SWEEP_STYLE)}</style></head><body>
<header><p class="brand">gametask <span class="dim">${suite.runner}${suite.shard && `, shard ${suite.shard.index} of ${suite.shard.count}`}</span><button type="button" id="theme">Light or dark</button></p>
<h1>${title}</h1>
<div class="bar" aria-hidden="true">${groups.map(({ standing, tests }) => html`<i class="${standing}" style="flex:${tests.length}"></i>`)}</div>
${totals(tests)}${asides.map(({ label, lines }) => html`<p class="dim">${label}: ${lines.join('; ')}</p>`)}
<nav aria-label="Filters">${filters.map(({ standing, count }) => html`<button type="button" aria-pressed="false" data-standing="${standing}"><i class="${standing}"></i>${standing} <b>${count}</b></button>`)}<input type="search" id="search" aria-label="Search the tests" placeholder="Search (press /)"></nav></header>
<main>${[sections.slice(0, failed), suspicionsSection(suspicions, page), sections.slice(failed)]}<p id="none" class="dim" hidden>Nothing matches.</p></main>${VIEWER}
<script>${new Markup(SCRIPT)}</script></body></html>
`.source;
}

function titleOf(suite: Suite): string {
  const played = gameTests(suite);
  const failed = played.filter(({ outcome }) => outcome === 'failed').length;
  const others = otherFailures(suite).length;
  const all = counted(played.length, 'game test');
  if (failed > 0) return `${failed} of ${all} failed${others > 0 ? `, with ${counted(others, 'other failure')}` : ''}`;
  if (others === 0) return `${all} passed`;
  return `The run failed: ${counted(others, 'failure')} outside play`;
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
  const differences = last.flatMap((run) => run.differences ?? []).length;
  const figures = {
    Bugs: grouped(distinct('confirmed')),
    Differences: differences > 0 && grouped(differences),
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

function testSection(test: TestRecord, page: PageFacts, open: boolean): Markup {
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
    runs.length > 0 && counted(totalUsage(runs).actions, 'action'),
    duration(test.ms),
  ];
  // A gameTask's own failure is its run, which is shown in full below. Any other error is a hook's or the runner's.
  const isOwn = test.errors.length === 1 && runs.some(({ kind, verdict }) => kind !== 'script' && verdict !== 'passed');
  const errors = test.outcome === 'failed' && !isOwn ? test.errors : [];
  return html`<details class="entry test" data-standing="${standing}"${open && html` open`}><summary><span class="tag ${standing}">${standing}</span><h2>${oneLine(titles.join(' > '), 300)}</h2>${marks.map((mark) => !!mark && html`<span class="tag suspected">${mark}</span>`)}<small>${project && `[${project}] `}${file}${line ? `:${line}` : ''}</small><small class="figures">${figures.filter(Boolean).join(' · ')}</small></summary>${[
    errors.map(({ message }) => html`<pre tabindex="0">${clip(message, 8000)}</pre>`),
    earlierRuns.map((run) => html`<p class="dim">Earlier attempt: ${headline(run)}</p>`),
    runs.map((run) => runSection(run, page)),
  ]}</details>`;
}

function idsOfSeveralGames(tests: TestRecord[]): Set<string> {
  const all = tests.flatMap(({ runs }) =>
    runs.flatMap(({ game, findings }) => findings.map(({ id }) => ({ game, id }))),
  );
  const games = new Map(all.map(({ id, game }) => [id, game]));
  return new Set(all.filter(({ id, game }) => games.get(id) !== game).map(({ id }) => id));
}

/** Those just before a finding come first, then the ends of the traces, with failed tests ahead of passed ones. */
function framesThatFit(tests: TestRecord[]): Set<Frame> {
  const ranked = tests.flatMap(({ runs, outcome }) =>
    runs.flatMap(({ frames = [] }) => {
      const later = new Map<string | undefined, number>();
      return frames.toReversed().map((frame) => {
        const fromEnd = later.get(frame.finding) ?? 0;
        later.set(frame.finding, fromEnd + 1);
        return { frame, rank: (frame.finding ? 0 : 1000) + fromEnd + (outcome === 'failed' ? 0 : 100) };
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
