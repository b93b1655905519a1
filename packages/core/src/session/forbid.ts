import type { Action, ActionPattern, Json } from '../contract/game.ts';
import { actionText } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import { askUser } from '../lib/user-code.ts';
import { LABEL_PARAMS } from '../perception/english/keys.ts';

const IDENTIFIER = /^[a-z][\w-]*$/;
const ORNAMENTS = /^[\p{Extended_Pictographic}\s]+|[\p{Extended_Pictographic}\s.!]+$/gu;

const BETWEEN_WORDS = /(?<=\p{L})[ _-](?=\p{L})/gu;

const caseless = new WeakMap<RegExp, RegExp>();

/** Letter case never matters. */
export function matches<State>(pattern: ActionPattern<State>, action: Action, state: State, setting: string): boolean {
  if (typeof pattern === 'function') return askUser(setting, pattern, action, state);
  if (typeof pattern === 'string')
    return [action.kind, actionText(action), ...labelsOf(action)].some((text) => fits(pattern, text));
  if (pattern instanceof RegExp) return [actionText(action), ...labelsOf(action)].some((text) => fits(pattern, text));
  return Object.entries(pattern).every(([param, value]) => fits(value, action[param]));
}

/** What a player would read. An id is left out, so that forbidding the kind `shop` does not forbid `go shop`. */
function labelsOf({ kind: _, ...params }: Action): string[] {
  return Object.entries(params).flatMap(([param, value]) =>
    typeof value === 'string' && (LABEL_PARAMS.has(param) || !IDENTIFIER.test(value)) ? [value] : [],
  );
}

function fits(wanted: Json | RegExp | undefined, value: Json | undefined): boolean {
  if (typeof value !== 'string') return canonical(value) === canonical(wanted);
  if (wanted instanceof RegExp) return ignoringCase(wanted).test(value);
  return typeof wanted === 'string' && folded(wanted) === folded(value);
}

function ignoringCase(pattern: RegExp): RegExp {
  if (!caseless.has(pattern)) caseless.set(pattern, new RegExp(pattern, `${pattern.flags.replace(/[giy]/g, '')}i`));
  return caseless.get(pattern) as RegExp;
}

/** "🗑 Delete  Save…", `deleteSave` and `delete_save` are all the same. */
function folded(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replaceAll('\uFE0F', '').replace(/\s+/g, ' ');
  return plain.replace(ORNAMENTS, '').replace(BETWEEN_WORDS, '') || plain;
}
