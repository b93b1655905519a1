export function printTable(rows: Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column] ?? '')));
  console.log([line(columns), line(columns.map(() => '---')), ...body, ''].join('\n'));
}

export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
