import { createRequire } from 'node:module';

/** Where a text holds a secret, and what is shown instead. */
export interface Span {
  start: number;
  end: number;
  shown: string;
}

/** By value, what is shown instead. */
export type Secrets = ReadonlyMap<string, string>;

/** Its tables are large, and most runs have no secret. */
const entities = (): typeof import('entities/decode') => createRequire(import.meta.url)('entities/decode');

export const HIDDEN = '[secret]';
export const SHORTEST_SECRET = 4;

const SHORTEST_FRAGMENT = 12;
/** Encodings nest, as when a URL is in JSON that is itself in JSON. */
const MOST_LAYERS = 4;

interface Escaping {
  pattern: RegExp;
  decode(escaped: string): string;
}

const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' };

/** One UTF-8 character, or else one byte, with `mark` before each pair of hex digits. */
function bytesAfter(mark: string): string {
  const more = `(?:${mark}[89ab][\\da-f])`;
  return `${mark}(?:[cd][\\da-f]${more}|e[\\da-f]${more}{2}|f[0-4]${more}{3}|[\\da-f]{2})`;
}

function fromBytes(escaped: string): string {
  const bytes = Buffer.from(escaped.replace(/[^\da-f]/gi, ''), 'hex');
  return bytes.toString(bytes.length > 1 ? 'utf8' : 'latin1');
}

function fromCodePoint(escaped: string): string {
  const point = Number.parseInt(escaped.replace(/[^\da-f]/gi, ''), 16);
  return point <= 0x10ffff ? String.fromCodePoint(point) : escaped;
}

function fromPercent(escaped: string): string {
  if (escaped === '+') return ' ';
  return escaped[1] === 'u' ? fromCodePoint(escaped) : fromBytes(escaped);
}

function fromBackslash(escaped: string): string {
  const letter = escaped.charAt(1);
  if (escaped.length === 2) return CONTROLS[letter] ?? letter;
  return letter === 'x' ? fromBytes(escaped) : fromCodePoint(escaped);
}

const PERCENT = `%u[\\da-f]{4}|${bytesAfter('%')}`;
const CODE_POINT = '\\\\u(?:00(?:0[1-9a-f]|10)[\\da-f]{4}|[\\da-f]{4}|\\{[\\da-f]{1,6}\\})';

const ESCAPINGS: Escaping[] = [
  { pattern: new RegExp(PERCENT, 'gi'), decode: fromPercent },
  // In a form a plus is a space, and elsewhere it is itself.
  { pattern: new RegExp(`\\+|${PERCENT}`, 'gi'), decode: fromPercent },
  { pattern: new RegExp(`${CODE_POINT}|${bytesAfter('\\\\x')}|\\\\.`, 'gi'), decode: fromBackslash },
  { pattern: /&#?\w{1,32};/g, decode: (entity) => entities().decodeHTMLStrict(entity) },
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a coloured diff puts these in the middle of a value
  { pattern: /\x1b\[[\d;]*m/g, decode: () => '' },
];

/** A stretch of these is hidden whole, since its characters do not line up with those of the secret. */
const PACKINGS = [
  // Mail and PEM wrap base64 in long lines. Node reads the URL-safe alphabet too.
  { pattern: /(?:[\w+/-]{60,}\r?\n(?=[\w+/-]))*[\w+/-]{6,}/g, encoding: 'base64', alignments: 4 },
  { pattern: /[\da-f]{8,}|\b[\da-f]{2}(?:[ :][\da-f]{2}){3,}/gi, encoding: 'hex', alignments: 2 },
] as const;

/** Every place where the text holds a secret, as it is or encoded. The spans may overlap. */
export function findSecrets(text: string, secrets: Secrets): Span[] {
  let shortest = SHORTEST_FRAGMENT;
  for (const value of secrets.keys()) shortest = Math.min(shortest, value.length);
  // Most escapes can be undone in either order, with the same result.
  const seen = new Map<string, { layers: number; spans: Span[] }>();

  function search(text: string, layers: number): Span[] {
    if (text.length < SHORTEST_SECRET) return [];
    const known = seen.get(text);
    if (known && known.layers >= layers) return known.spans;
    const encoded = layers > 0 ? [...escapedIn(text, layers - 1), ...packedIn(text, layers - 1)] : [];
    const spans = [...literalIn(text, secrets), ...encoded];
    seen.set(text, { layers, spans });
    return spans;
  }

  function escapedIn(text: string, layers: number): Span[] {
    return ESCAPINGS.flatMap((escaping) => {
      const decoded = text.replace(escaping.pattern, escaping.decode);
      const spans = decoded === text ? [] : search(decoded, layers);
      if (spans.length === 0) return [];
      const { starts, ends } = originsIn(text, escaping);
      return spans.map(({ start, end }) => ({ start: starts[start] ?? 0, end: ends[end - 1] ?? 0, shown: HIDDEN }));
    });
  }

  function packedIn(text: string, layers: number): Span[] {
    const holdsSecret = (decoded: string): boolean =>
      literalIn(decoded, secrets).length > 0 ||
      // A wrong alignment gives noise, which is not worth decoding further.
      (decoded.match(/[^\p{Cc}\ufffd]{8,}/gu) ?? []).some((readable) => search(readable, layers).length > 0);
    return PACKINGS.flatMap(({ pattern, encoding, alignments }) =>
      (text.match(pattern)?.some(({ length }) => length > shortest) ? [...text.matchAll(pattern)] : []).flatMap(
        ({ 0: stretch, index }) => {
          const packed = stretch.replace(/[\s:]/g, '');
          for (let skip = 0; skip < alignments && packed.length > shortest; skip++) {
            if (holdsSecret(Buffer.from(packed.slice(skip), encoding).toString()))
              return { start: index, end: index + stretch.length, shown: HIDDEN };
          }
          return [];
        },
      ),
    );
  }

  return search(text, MOST_LAYERS);
}

/** The start of a secret counts too, if it is long or ends in an ellipsis: whoever echoes a value may cut it short. */
function literalIn(text: string, secrets: Secrets): Span[] {
  const spans: Span[] = [];
  for (const [value, shown] of secrets) {
    const head = value.slice(0, SHORTEST_SECRET);
    for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
      let length = head.length;
      while (length < value.length && value[length] === text[start + length]) length++;
      const end = start + length;
      if (length === value.length) spans.push({ start, end, shown });
      else if (length >= Math.max(SHORTEST_FRAGMENT, value.length >> 1) || /^(?:…|\.\.)/.test(text.slice(end, end + 2)))
        spans.push({ start, end, shown: HIDDEN });
    }
  }
  return spans;
}

/** For each character of the decoded text, where it starts and ends in the text itself. */
function originsIn(text: string, { pattern, decode }: Escaping): { starts: number[]; ends: number[] } {
  const starts: number[] = [];
  const ends: number[] = [];
  let at = 0;
  const copyUpTo = (end: number): void => {
    while (at < end) {
      starts.push(at);
      ends.push(++at);
    }
  };
  for (const { 0: escaped, index } of text.matchAll(pattern)) {
    copyUpTo(index);
    at += escaped.length;
    for (let left = decode(escaped).length; left > 0; left--) {
      starts.push(index);
      ends.push(at);
    }
  }
  copyUpTo(text.length);
  return { starts, ends };
}
