import type { Finding } from '../../contract/finding.ts';
import { type Run, suspectedIn } from '../../contract/run.ts';
import { hashText } from '../../lib/hash.ts';
import { clip, counted, oneLine } from '../../lib/text.ts';
import type { TestRecord } from '../suite.ts';
import { findingBody, type PageFacts } from './finding.ts';
import { type Content, html } from './markup.ts';

/** One suspicion, with the shortest repro of all the tests that met it. */
export interface DistinctSuspicion {
  finding: Finding;
  run: Run;
  tests: string[];
}

const OPEN_SUSPICIONS = 3;

export const anchorOf = ({ game }: Run, { id }: Finding): string => `s-${hashText(`${game} ${id}`).toString(36)}`;

export function distinctSuspicions(tests: TestRecord[]): DistinctSuspicion[] {
  const distinct = new Map<string, DistinctSuspicion>();
  for (const { runs, titles } of tests) {
    for (const [run, finding] of runs.flatMap((run) => suspectedIn(run).map((finding) => [run, finding] as const))) {
      const key = `${run.game} ${finding.id}`;
      const known = distinct.get(key) ?? { finding, run, tests: [] };
      known.tests.push(titles.join(' > '));
      distinct.set(key, finding.repro.length < known.finding.repro.length ? { ...known, finding, run } : known);
    }
  }
  return [...distinct.values()];
}

export function suspicionsSection(suspicions: DistinctSuspicion[], page: PageFacts): Content {
  if (suspicions.length === 0) return undefined;
  const entries = suspicions.map(
    ({ finding, run, tests }, index) =>
      html`<details class="entry suspicion suspected" data-standing="suspected" id="${anchorOf(run, finding)}"${index < OPEN_SUSPICIONS && html` open`}><summary><span class="tag suspected">suspected ${finding.kind}</span><h3>${clip(finding.title, 400)}</h3><small>${finding.id}</small><small class="figures">${run.game} · ${counted(new Set(tests).size, 'test')}</small></summary>
<div class="run"><p class="dim">Seen in ${oneLine([...new Set(tests)].map((title) => `"${title}"`).join(', '), 600)}.</p>${findingBody(finding, run, page)}</div></details>`,
  );
  return html`<section id="suspicions"><h2>${counted(suspicions.length, 'suspicion')}</h2><p class="dim">A suspicion is a guess, and fails no build. Accept it as a bug or dismiss it with one of its commands, and commit the file that this writes.</p>${entries}</section>`;
}
