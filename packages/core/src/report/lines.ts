import { type FileLines, mergeLines } from '../contract/lines.ts';
import { grouped, oneLine } from '../lib/text.ts';
import { allRuns, type Suite } from './suite.ts';

export function linesIn({ tests }: Suite): FileLines[] {
  return mergeLines(tests.flatMap(allRuns).flatMap(({ lines = [] }) => lines));
}

/** The share that was reached, and then each file's other lines, from the file that has most. */
export function lineSentences(files: readonly FileLines[] = []): string[] {
  if (files.length === 0) return [];
  const total = (part: 'reached' | 'unreached'): number => files.reduce((sum, one) => sum + one[part].length, 0);
  const missed = files.filter(({ unreached }) => unreached.length > 0);
  return [
    `${grouped(total('reached'))} of ${grouped(total('reached') + total('unreached'))} lines of the game were reached`,
    ...missed
      .sort((a, b) => b.unreached.length - a.unreached.length)
      .map((one) => oneLine(`not reached: ${one.file}:${stretchesOf(one).join(', ')}`, 300)),
  ];
}

/** `12-18` for unreached lines with no reached one between them. */
function stretchesOf({ reached, unreached }: FileLines): string[] {
  const missed = new Set(unreached);
  const all = [...reached, ...unreached].sort((a, b) => a - b);
  const firsts = all.filter((line, index) => missed.has(line) && !missed.has(all[index - 1] ?? 0));
  const lasts = all.filter((line, index) => missed.has(line) && !missed.has(all[index + 1] ?? 0));
  return firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}-${lasts[index]}`));
}

/** The format that editors and coverage services read. */
export function lcovText(files: readonly FileLines[]): string {
  const record = ({ file, reached, unreached }: FileLines): string[] => [
    `SF:${file.replace(/[\r\n]/g, ' ')}`,
    ...reached.map((line) => `DA:${line},1`),
    ...unreached.map((line) => `DA:${line},0`),
    `LH:${reached.length}`,
    `LF:${reached.length + unreached.length}`,
    'end_of_record\n',
  ];
  return files.flatMap(record).join('\n');
}
