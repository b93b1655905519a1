export const MESSAGE_LIMIT = 32 * 1024 * 1024;
export const MESSAGE_LIMIT_TEXT = "the wire protocol's limit of 32 MiB a message";

const MARK = '\u0000gametask:';
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;
const MARKED = /"\\u0000gametask:(NaN|-?Infinity)"/g;

/** Also reads the bare NaN and Infinity that Python writes: gold that became NaN is a bug to be seen. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const marked = text.replace(STRING_OR_NON_FINITE, (token) =>
      token[0] === '"' ? token : JSON.stringify(MARK + token),
    );
    if (marked === text) throw error;
    return JSON.parse(marked, (_, value) =>
      typeof value === 'string' && value.startsWith(MARK) ? Number(value.slice(MARK.length)) : value,
    );
  }
}

/** Writes NaN and Infinity as Python does, where `JSON.stringify` would hide them as null. */
export function writeJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes('null')) return text;
  const mark = (_: string, item: unknown) => (typeof item === 'number' && !Number.isFinite(item) ? MARK + item : item);
  return JSON.stringify(value, mark).replace(MARKED, '$1');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function excerpt(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}...` : text;
}
