import { aligned, counted, oneLine, shellWord } from '@gametask/core/base';
import type { RuleReport } from '@gametask/core/engine';

/** What broke, what guards nothing, and which sentences of the docs are tested. */
export function ruleReportText({ run, rules }: RuleReport): string {
  const { documentedRules: sentences = [], usage, findings } = run;
  const block = (heading: string, lines: string[]): string =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)].join('\n') : '';
  const sentenceLines = (wanted: (sentence: (typeof sentences)[number]) => boolean, withResult = false): string[] =>
    sentences
      .filter(wanted)
      .map(({ result, sentence }) => (withResult ? result.padEnd(11) : '') + oneLine(sentence, 150));
  const ruleLines = (wanted: (rule: (typeof rules)[number]) => unknown): string[] =>
    rules.filter(wanted).map(({ id, name, problem }) => `${oneLine(id)}  ${name}${problem ? `: ${problem}` : ''}`);
  const tested = sentenceLines(({ result }) => result !== 'untested', true);
  const proposed = rules.filter(({ standing }) => standing === 'proposed').length;
  const applied = rules.filter((rule) => rule.applied > 0).length;
  const blocks = [
    block('Tested', tested),
    block(
      'Not tested: no rule',
      sentenceLines(({ result, rules: ids }) => result === 'untested' && !ids),
    ),
    block(
      'Not tested: its rules never applied',
      sentenceLines(({ result, rules: ids }) => result === 'untested' && !!ids),
    ),
    block(
      'Rules that never applied',
      ruleLines((rule) => rule.applied === 0 && !rule.broken && !rule.problem),
    ),
    block(
      'Rules that could not be judged',
      ruleLines(({ problem }) => problem),
    ),
    block(
      'Rules that fail no test, as the docs do not have their sentence',
      ruleLines(({ standing }) => standing === 'outdated'),
    ),
    ...findings.map(({ status, title, id, expected, observed, reproFile }) =>
      block(
        `${status === 'confirmed' ? 'Bug' : 'Suspicion'}: ${oneLine(title)} (${id})`,
        aligned([
          ['expected', expected && oneLine(expected, 600)],
          ['observed', oneLine(observed ?? 'see the replay', 400)],
          ['replay', reproFile && `npx gametask replay ${shellWord(reproFile)}`],
        ]),
      ),
    ),
    block(
      'Notes',
      run.notes.map((note) => oneLine(note, 300)),
    ),
    [
      `${oneLine(run.game)}: ${tested.length} of ${counted(sentences.length, 'sentence')} of the docs tested.`,
      `${counted(rules.length, 'rule')} (${rules.length - proposed} accepted, ${proposed} proposed): ${applied} applied, ${rules.filter(({ broken }) => broken).length} broken.`,
      `${counted(usage.actions, 'action')}, ${counted(usage.modelCalls, 'model call')}.`,
    ].join('\n'),
    proposed > 0 ? 'Keep the proposed rules that held with: npx gametask rules accept --held' : '',
    rules.length === 0 && !run.model
      ? 'Name a model to have rules written (GAMETASK_MODEL), or write them in gametask.rules.json.'
      : '',
  ];
  return blocks.filter(Boolean).join('\n\n');
}
