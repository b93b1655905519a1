import type * as z from 'zod';
import { TaskError } from './errors.ts';

/** Parses what a user wrote, or throws an error that names `where` and each wrong field. */
export function parseOrExplain<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
  kind: 'settings' | 'store' = 'settings',
): z.output<Schema> {
  const result = schema.safeParse(value, { jitless: true });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const said = message.replace(/^Invalid input: /, '');
    return path.length > 0 ? `${dotPath(path)}: ${said}` : said;
  });
  throw new TaskError(kind, `${where}: ${problems.slice(0, 5).join('; ')}`);
}

/** `npcs[0].hp` or `always["has gold"]`, as zod would write it, but without loading zod. */
function dotPath(path: readonly PropertyKey[]): string {
  return path
    .map((key, at) =>
      /^[\w$]+$/.test(String(key)) && typeof key !== 'number'
        ? `${at ? '.' : ''}${String(key)}`
        : `[${JSON.stringify(key)}]`,
    )
    .join('');
}
