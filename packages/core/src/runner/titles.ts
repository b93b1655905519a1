import { format, inspect } from 'node:util';
import { MAX_PROCESSES } from '../contract/sweep.ts';
import { valueAt } from '../lib/paths.ts';

/** The title for one row of an `each`: `$name` and `$a.b` read the row, `%s`, `%d` and `%j` take its items, `%#` is its index. */
export function titleFor(template: string, row: unknown, index: number): string {
  const items: unknown[] = Array.isArray(row) ? [...row] : [row];
  return template.replace(/%[%#$sdifjoO]|\$([\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)*)/gu, (mark, path?: string) => {
    if (path) {
      const value = valueAt(row, path.split('.'));
      if (value === undefined) return mark;
      return typeof value === 'string' ? value : inspect(value, { breakLength: Number.POSITIVE_INFINITY });
    }
    if (mark === '%%') return '%';
    if (mark === '%#' || mark === '%$') return String(mark === '%#' ? index : index + 1);
    return items.length > 0 ? format(mark, items.shift()) : mark;
  });
}

/** None unless there are several parts. A count that is wrong is left for the test to report. */
export function partTitles(title: string, parts: unknown): string[] {
  if (typeof parts !== 'number' || !Number.isInteger(parts) || parts < 2 || parts > MAX_PROCESSES) return [];
  return Array.from({ length: parts }, (_, index) => `${title} (part ${index + 1} of ${parts})`);
}
