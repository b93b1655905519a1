import { rmSync } from 'node:fs';
import { counted, oneLine } from '@gametask/core/base';
import { hunt } from '@gametask/core/engine';
import { loadCases, openCases } from '../commands/triage.ts';
import { chosenGame } from '../definitions.ts';
import { findingText } from './finding-text.ts';
import { knownDuplicates } from './investigator.ts';
import type { Answer, HuntRequest } from './requests.ts';

const MOST_FINDINGS = 10;
const MOST_NOTES = 5;

export async function huntOnce({ file, title, actions, ...choice }: HuntRequest): Promise<Answer> {
  const { game, settings } = await chosenGame(file, choice);
  const budget = { ...settings.budget, ...(actions && { actions }) };
  const run = await hunt({ ...settings, game, title, budget, proposedRules: true });
  const { usage, coverage, documentedRules: sentences, error } = run;
  const untested = sentences?.filter(({ result }) => result === 'untested').length;
  const open = openCases(await loadCases()).flatMap(({ id, game: name }) => (name === run.game ? id : []));
  const duplicates = await knownDuplicates();
  const repeats = run.findings.filter(
    ({ id, status }) => status === 'suspected' && open.includes(duplicates.get(id) ?? ''),
  );
  for (const { reproFile } of repeats) if (reproFile) rmSync(reproFile, { force: true });
  const findings = run.findings.filter((finding) => !repeats.includes(finding));
  const again = [...new Set(repeats.map(({ id }) => duplicates.get(id)))];
  // A search may not come again on what play or an earlier one found.
  const earlier = open.filter((id) => !again.includes(id) && !run.findings.some((own) => own.id === id));
  const lines = [
    ...findings.slice(0, MOST_FINDINGS).map(findingText),
    ...run.notes.slice(0, MOST_NOTES).map((note) => `Note: ${oneLine(note, 300)}`),
    `${counted(findings.length, 'finding')} in ${counted(usage.actions, 'action')} and ${counted(coverage.states, 'state')}.`,
    findings.length > MOST_FINDINGS && '"triage" lists them all.',
    again.length > 0 && `Reported already, and seen again: ${again.join(', ')}`,
    earlier.length > 0 && `Not met this time, and still open in "triage": ${oneLine(earlier.join(', '), 300)}`,
    untested &&
      `${untested} of ${counted(sentences?.length ?? 0, 'sentence')} of the docs are not tested; "rules" names them.`,
    error && `Error: ${oneLine(error.message, 600)}`,
  ];
  return { text: lines.filter(Boolean).join('\n'), exitCode: run.verdict === 'bug' ? 1 : error ? 2 : 0 };
}
