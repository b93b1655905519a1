import { oneLine, printable } from '../lib/text.ts';

/** Text on one line that makes no markup, link, mention or table cell of its own. */
export function prose(text: string, length = 600): string {
  return oneLine(text, length)
    .replace(/[\\`*_[\]<|~$]|&(?=[#\w])|^[#>+=-]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./g, '\\$&')
    .replace(/[@#](?=\w)/g, '$&\u200b');
}

/** Inline code, also for a table's cell. */
export function code(text: string, length = 300): string {
  const line = oneLine(text, length);
  const ticks = ticksAround(line, 1);
  const gap = ticks.length > 1 || line === '' ? ' ' : '';
  return `${ticks}${gap}${line}${gap}${ticks}`;
}

export function fenced(text: string, language = 'text'): string {
  const body = printable(text).trimEnd();
  const ticks = ticksAround(body, 3);
  return `${ticks}${language}\n${body}\n${ticks}`;
}

/** The cells are markdown already. */
export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => withEscapedBars(cell)).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

export function bullets(items: (string | false | undefined)[]): string {
  return items.flatMap((item) => (item ? [`- ${item}`] : [])).join('\n');
}

export type Block = string | false | undefined;

export function paragraphs(...blocks: Block[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

/** Nothing, if there is nothing to put under the heading. */
export function headed(heading: string, ...blocks: Block[]): string {
  return blocks.some(Boolean) ? paragraphs(heading, ...blocks) : '';
}

/** A bar ends a cell even inside inline code, unless an odd number of backslashes comes before it. */
function withEscapedBars(cell: string): string {
  return cell.replace(/(\\*)\|/g, (whole, slashes: string) => (slashes.length % 2 === 1 ? whole : `\\${whole}`));
}

function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
