/** JSON as JavaScript source, on one line that a terminal shows as it is. */
export function literal(value: unknown): string {
  if (typeof value === 'string') {
    const escaped = JSON.stringify(value)
      .slice(1, -1)
      .replace(/\\.|'/g, (part) => ({ '\\"': '"', "'": "\\'" })[part] ?? part)
      .replace(/[\p{C}\p{Z}]/gu, (char) => (char === ' ' ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`));
    return `'${escaped}'`;
  }
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  // Only as a computed key is `__proto__` an ordinary property.
  const keyOf = (key: string): string =>
    key === '__proto__' ? `[${literal(key)}]` : /^[a-z_$][\w$]*$/i.test(key) ? key : literal(key);
  const fields = Object.entries(value).map(([key, item]) => `${keyOf(key)}: ${literal(item)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}
