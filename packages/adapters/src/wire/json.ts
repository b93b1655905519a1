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

/** `JSON.stringify` would hide NaN as null and a Map as {}. This writes NaN as Python does, and refuses a Map. */
export function writeJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!losesInJson(value)) return text;
  const marked = JSON.stringify(value, (key, item) => {
    if (item instanceof Map || item instanceof Set) throw new TypeError(`"${key}" is a ${item.constructor.name}`);
    return typeof item === 'number' && !Number.isFinite(item) ? MARK + item : item;
  });
  return marked.replace(MARKED, '$1');
}

function losesInJson(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof Map || value instanceof Set || 'toJSON' in value) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some(losesInJson);
}
