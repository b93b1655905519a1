// After almost any change, plays part from their old course and meet other dice. So they are packed into one line, and
// what a reviewer reads is a list of what each action was seen to do, in which neither order nor count plays a part.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import * as z from 'zod';
import { actionSchema } from '../contract/action-schema.ts';
import { canonical } from '../lib/hash.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { damaged } from '../lib/stored-file.ts';
import { digest } from '../session/test-files.ts';
import type { PlayStep } from './baseline.ts';
import { OFFERS, SAYS, sentenceKey } from './facts.ts';

/** A fact with more values is a score or a position. Its list would differ after every update, and tell nothing. */
const MOST_VALUES_LISTED = 12;
const MOST_UNPACKED_BYTES = 200_000_000;
/** The best takes seconds for a large game. */
const PACKING_QUALITY = 9;

const position = z.int().nonnegative();
const oneOrMore = z.union([z.string(), z.array(z.string()).min(1)]);
const namesByParam = z.record(z.string(), z.string());

/** One key of one action's facts, with every value that it had. They are packed with the plays if they are `many`. */
export const factLineSchema = z.union([
  z.object({ on: z.string(), says: oneOrMore }),
  z.object({ on: z.string(), fact: z.string(), is: oneOrMore }),
  z.object({ on: z.string(), fact: z.string(), many: z.literal(true) }),
]);

type FactLine = z.output<typeof factLineSchema>;

const packedSchema = z.object({
  /** A hash of how many values each line lists, since steps refer to them by their place. */
  layout: z.string(),
  steps: z.array(
    z.object({
      label: z.string(),
      move: z.object({
        do: actionSchema,
        means: namesByParam.optional(),
        mayMean: namesByParam.optional(),
        nth: position.optional(),
        unlisted: z.boolean().optional(),
        last: z.boolean().optional(),
      }),
      /** Each is a line, and the place of a value in it or else the value itself. */
      facts: z.array(z.tuple([position, z.union([position, z.string()])])),
      varies: z.array(z.string()).optional(),
    }),
  ),
  plays: z.array(z.object({ start: position, steps: z.array(position).min(1) })).min(1),
  odds: z.array(z.object({ play: position, step: position, opening: z.string() })),
});

type Packed = z.output<typeof packedSchema>;

export interface UnpackedPlays {
  /** `start` is an index of the file's starts. */
  plays: { start: number; steps: PlayStep[] }[];
  /** Where each of the file's odds was counted. */
  odds: Packed['odds'];
}

export function packPlays({ plays, odds }: UnpackedPlays): { facts: FactLine[]; plays: string } {
  const seen = valuesSeen(plays.flatMap(({ steps }) => steps));
  const lines = new Map(seen.map(({ label, key, values }, line) => [`${label}\n${key}`, { line, values }]));
  const facts = seen.map(({ label: on, key: fact, values }): FactLine => {
    if (values.length > MOST_VALUES_LISTED) return { on, fact, many: true };
    const is = values.length > 1 ? values : (values[0] as string);
    return fact.startsWith(SAYS) ? { on, says: is } : { on, fact, is };
  });
  const packedStep = ({ label, move, facts, varies }: PlayStep): Packed['steps'][number] => ({
    label,
    move: { ...move, do: JSON.parse(canonical(move.do)) },
    facts: [...facts]
      .sort(([a], [b]) => inTellingOrder(a, b))
      .map(([key, value]) => {
        const { line, values } = lines.get(`${label}\n${key}`) as { line: number; values: string[] };
        return [line, values.length > MOST_VALUES_LISTED ? value : values.indexOf(value)];
      }),
    varies: varies && [...varies].sort(),
  });
  const indexes = new Map<string, number>();
  const steps: Packed['steps'] = [];
  const indexOf = (step: Packed['steps'][number]): number => {
    const text = JSON.stringify(step);
    if (!indexes.has(text)) indexes.set(text, steps.push(step) - 1);
    return indexes.get(text) as number;
  };
  const indexed = plays.map(({ start, steps }) => ({ start, steps: steps.map(packedStep).map(indexOf) }));
  const packed: Packed = { layout: layoutOfLines(facts), steps, plays: indexed, odds };
  const params = { [constants.BROTLI_PARAM_QUALITY]: PACKING_QUALITY };
  return { facts, plays: brotliCompressSync(JSON.stringify(redactJson(packed)), { params }).toString('base64') };
}

export function unpackPlays(lines: FactLine[], text: string, shownAs: string): UnpackedPlays {
  const packed = parseOrExplain(packedSchema, decompressed(text, shownAs), shownAs, 'store');
  const misfit = (): never => {
    throw damaged(shownAs, 'has "facts" that its "plays" were not recorded with');
  };
  if (packed.layout !== layoutOfLines(lines)) misfit();
  const factAt = ([index, which]: [number, number | string]): [string, string] => {
    const line = lines[index] ?? misfit();
    const value = typeof which === 'string' ? which : (listedIn(line)[which] ?? misfit());
    return ['fact' in line ? line.fact : sentenceKey(value.split('\n')[0] as string), value];
  };
  const steps = packed.steps.map(({ label, move, facts, varies }): PlayStep => {
    const { kind, ...params } = move.do;
    return {
      label,
      move: revealJson({ ...move, do: { kind, ...params } }),
      facts: new Map(facts.map(factAt)),
      varies: varies && new Set(varies),
    };
  });
  return {
    plays: packed.plays.map((play) => ({ ...play, steps: play.steps.map((index) => steps[index] ?? misfit()) })),
    odds: packed.odds,
  };
}

function decompressed(text: string, shownAs: string): unknown {
  try {
    const bytes = brotliDecompressSync(Buffer.from(text, 'base64'), { maxOutputLength: MOST_UNPACKED_BYTES });
    return JSON.parse(bytes.toString());
  } catch {
    throw damaged(shownAs, 'has "plays" that cannot be unpacked');
  }
}

function valuesSeen(steps: PlayStep[]): { label: string; key: string; values: string[] }[] {
  const byLabel = new Map<string, Map<string, Set<string>>>();
  for (const { label, facts } of steps) {
    const byKey = byLabel.get(label) ?? new Map<string, Set<string>>();
    byLabel.set(label, byKey);
    for (const [key, value] of facts) byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(value));
  }
  return [...byLabel]
    .sort(([a], [b]) => byCodeUnits(a, b))
    .flatMap(([label, byKey]) =>
      [...byKey]
        .sort(([a], [b]) => inTellingOrder(a, b) || byCodeUnits(a, b))
        .map(([key, values]) => ({ label, key, values: [...values].sort(byDigitsThenText) })),
    );
}

const listedIn = (line: FactLine): string[] => ('many' in line ? [] : ['says' in line ? line.says : line.is].flat());

const layoutOfLines = (lines: FactLine[]): string => digest(lines.map((line) => listedIn(line).length));

/** The same in every locale. */
const byCodeUnits = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** `+9` before `+10`. */
const byDigitsThenText = (a: string, b: string): number => a.length - b.length || byCodeUnits(a, b);

/** The state, then the sentences in the order that they were said, then the offers. */
function inTellingOrder(a: string, b: string): number {
  const partOf = (key: string): number => (key.startsWith(SAYS) ? 1 : key.startsWith(OFFERS) ? 2 : 0);
  return partOf(a) - partOf(b) || (a.startsWith(SAYS) ? 0 : byCodeUnits(a, b));
}
