import { oneLine } from '../lib/text.ts';
import type { RuleCode, RuleTrace } from './sandbox.ts';

export interface RuleVerdict {
  /** `idle`: its `when` was false. `error`: it is neither true nor false, and says nothing about the game. */
  outcome: 'idle' | 'held' | 'broken' | 'error';
  /** The last values that it read: `player.gold 50 -> 25, player.level 2`. */
  observed: string;
  /** The paths of those values. */
  paths: string[];
  /** Of an error. */
  problem?: string;
  /** Of one that held: a field that it read and the state lacks, which may be all that made it hold. */
  absent?: string;
}

export const STOPPED_VERDICT: RuleVerdict = {
  outcome: 'error',
  observed: '',
  paths: [],
  problem: 'it was stopped, for taking too long or too much memory on one step',
};

const MOST_SHOWN_READS = 6;
const OPERATOR = '(?:[-+*/%<]|(?<!=)>|[<>]=|[!=]==?)';

export function verdictOf(
  code: RuleCode,
  outcome: string,
  trace: RuleTrace | undefined,
  hidden?: (path: string) => boolean,
  memory?: string,
): RuleVerdict {
  const { reads = [], found = [], problem, unlike } = trace ?? {};
  const evidence = evidenceOf(reads, hidden);
  // These two have no path in the state, by which to tell whether they are hidden.
  if (unlike && !hidden && outcome === 'b') {
    const [path, one, other] = unlike.map((part) => oneLine(part, 80));
    evidence.observed = `same() found ${one} against ${other}${path && ` at ${path.replace(/^\./, '')}`}`;
  } else if (code.remember && !hidden)
    evidence.observed += `${evidence.observed && ', '}memory ${oneLine(memory ?? '{}', 120)}`;
  const absent = reads.filter(([keys, value]) => value === 'undefined' && !found.includes(keys.at(-1) as string));
  if (outcome === 'h') {
    const [keys] = absent.find(([own]) => !isGuarded(code.expect, own)) ?? [];
    return { outcome: 'held', ...evidence, ...(keys && { absent: pathOfRead(keys) }) };
  }
  // A comparison with a field that is not there is false whatever the game does.
  const misnamed =
    outcome === 'b'
      ? absent.find(([keys]) => isOperand(code.expect, keys) && !isGuarded(code.expect, keys))
      : absent.at(-1);
  if (outcome === 'b' && !misnamed) return { outcome: 'broken', ...evidence };
  const lacking = misnamed && `it reads ${pathOfRead(misnamed[0])}, which the state does not have`;
  const assigns = /[\w\])]\s*[-+]?=(?![=>])/.test(code.expect) && !/\breturn\b/.test(code.expect);
  const reasons = [outcome === 'e' && (problem ?? 'it threw'), lacking, assigns && 'to compare, write ==='];
  return { outcome: 'error', ...evidence, problem: oneLine(reasons.filter(Boolean).join('; '), 300) };
}

/** The pattern of a read of this field, if code could name it after a dot. */
function fieldPattern(keys: readonly string[]): string | undefined {
  const key = keys.at(-1) as string;
  return /^[\p{L}_][\p{L}\d_]*$/u.test(key) ? String.raw`\.${key}(?![\p{L}\d_])` : undefined;
}

/** Whether the code computes or compares with this field. */
function isOperand(code: string, keys: readonly string[]): boolean {
  const field = fieldPattern(keys);
  return !!field && new RegExp(String.raw`${field}\s*${OPERATOR}|${OPERATOR}\s*[\p{L}\d_.]+${field}`, 'u').test(code);
}

/** Whether the code allows for this field's absence, or does not name it and so cannot have misspelt it. */
function isGuarded(code: string, keys: readonly string[]): boolean {
  const field = fieldPattern(keys);
  if (!field || !new RegExp(field, 'u').test(code)) return true;
  return new RegExp(String.raw`${field}\s*(?:\?|\|\|\s*\d|[!=]==?\s*(?:undefined|null|true|false))`, 'u').test(code);
}

function pathOfRead(keys: readonly string[]): string {
  return keys.reduce((path, key) => (key.startsWith('[') ? path + key : `${path}${path && '.'}${key}`), '');
}

/** A search through a list ends at the item that decides, so the last reads are the telling ones. */
function evidenceOf(
  reads: RuleTrace['reads'],
  hidden?: (path: string) => boolean,
): Pick<RuleVerdict, 'observed' | 'paths'> {
  const byPath = new Map<string, Record<string, string>>();
  for (const [[side = '', ...keys], value] of reads) {
    const path = pathOfRead(keys);
    const sides = { ...byPath.get(path), [side]: oneLine(value, 60) };
    byPath.delete(path);
    if (!hidden?.(path)) byPath.set(path, sides);
  }
  const hasChanged = ({ before, after }: Record<string, string>): boolean => !!before && !!after && before !== after;
  const ranked = [...byPath].sort(([, one], [, other]) => Number(hasChanged(one)) - Number(hasChanged(other)));
  const kept = new Set(ranked.slice(-MOST_SHOWN_READS).map(([path]) => path));
  const told = [...byPath].flatMap(([path, { before, after, first }]) => {
    if (!kept.has(path)) return [];
    const now = before && after ? `${before} -> ${after}` : (after ?? (before && `was ${before}`));
    return [path, now, first && `(at first ${first})`].filter(Boolean).join(' ');
  });
  return { observed: told.join(', '), paths: [...kept] };
}
