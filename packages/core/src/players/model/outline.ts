import type { Json } from '../../contract/game.ts';
import { identityOf, isRecord } from '../../lib/paths.ts';
import { redact } from '../../lib/secrets.ts';
import type { Part } from '../../perception/facts.ts';
import { isGeneratedId } from '../../perception/meaning.ts';
import type { Perception } from '../../perception/perception.ts';

/** A part of the state in a notation lighter than JSON, which keeps order and empty values: a board needs both. */
export interface Outline extends Part {
  /** As written inside its parent. */
  text: string;
  /** Undefined for a plain value. */
  inside: Outline[] | undefined;
  /** Its contents, as written after its path. */
  contents: string;
}

const LONGEST_OUTLINED_VALUE = 1000;
const MOST_TWINS = 8;
/** In characters of JSON. A state this small is shown with its noise, which costs little and may be no noise at all. */
const SMALL_STATE = 4000;
const NEEDS_QUOTES = /^$|^\s|\s$|\s\s|[,{}[\]\n\r]/;

export function outlineOf<State>(perception: Perception<State>, state: State): Outline {
  const reader = JSON.stringify(state).length <= SMALL_STATE ? perception.literal : perception;
  const read = (part: Part, hasTwin: boolean): Outline => {
    const { key, value, path } = part;
    const named = (text: string): string => (typeof key === 'string' && key !== '' ? `${key} ${text}` : text);
    if (typeof value !== 'object' || value === null) {
      const contents = promptValue(value);
      return { ...part, text: named(contents), inside: undefined, contents };
    }
    const parts = reader.parts(part);
    const namesakes = new Map<string, number>();
    for (const { path } of parts) namesakes.set(path, (namesakes.get(path) ?? 0) + 1);
    const inside = parts.flatMap((own) => {
      const count = namesakes.get(own.path) as number;
      const outline = read(own, count > 1 && count <= MOST_TWINS);
      // A part whose contents are all hidden is left out, so that it does not look empty.
      return outline.inside?.length === 0 && Object.keys(own.value as object).length > 0 ? [] : outline;
    });
    // Generated ids are left out, except to tell a few things of one name apart.
    const id = isRecord(value) && hasTwin && !perception.hidden(`${path}.id`) ? (identityOf(value) ?? key) : undefined;
    const contents = [...(isGeneratedId(id) ? [`#${id}`] : []), ...inside.map(({ text }) => text)].join(', ');
    const text = Array.isArray(value) ? `[${contents}]` : `{${contents}}`;
    return { ...part, text: named(text), inside, contents: Array.isArray(value) || !contents ? text : contents };
  };
  return read({ key: '', value: state as Json, path: '', field: '' }, false);
}

export function promptValue(value: Json | undefined, longest = LONGEST_OUTLINED_VALUE): string {
  if (typeof value === 'number') return String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));
  if (typeof value !== 'string') return String(value);
  const text = redact(value);
  const kept = text.length > longest ? `${text.slice(0, longest)}…` : text;
  return NEEDS_QUOTES.test(kept) ? JSON.stringify(kept) : kept;
}
