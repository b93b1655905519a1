// The file lists each distinct step once, and plays name them. So a changed price changes the line of that purchase.
import * as z from 'zod';
import type { Json } from '../contract/game.ts';
import { isAction } from '../contract/observation.ts';
import { isTaskError, TaskError } from '../lib/errors.ts';
import { canonical } from '../lib/hash.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { damaged, lineByLine, readStored } from '../lib/stored-file.ts';
import { BASELINE_VERSION, digest, type RouteOwner } from '../session/test-files.ts';
import type { Baseline, PlayMove, PlayStep, StoredPlay } from './baseline.ts';
import { isPath, OFFERS, SAYS, type StepFacts, sentenceKey } from './facts.ts';

/** Before a value, a sentence or an offer that other seeds changed. */
const BY_CHANCE = '~';
/** A step reads better in full, so it refers to another only if it is then this many times shorter. */
const WORTH_A_REFERENCE = 1.3;

const texts = z.array(z.string());
const textsByKey = z.record(z.string(), z.string());

const stepSchema = z.object({
  name: z.string(),
  do: z.custom<PlayMove['do']>(isAction, 'expected an action, with a string "kind"'),
  means: textsByKey.optional(),
  mayMean: textsByKey.optional(),
  nth: z.int().nonnegative().optional(),
  unlisted: z.boolean().optional(),
  last: z.boolean().optional(),
  /** An earlier step of the same name, whose facts this one has too, but for those in `not`. */
  like: z.string().optional(),
  not: texts.optional(),
  did: textsByKey.optional(),
  says: texts.optional(),
  offers: texts.optional(),
  /** What else other seeds changed. */
  may: texts.optional(),
  /** Too few other seeds got here to tell. */
  rare: z.boolean().optional(),
});

const natural = z.int().nonnegative();

const fileSchema = z.object({
  routes: z.string(),
  ignored: texts,
  clocks: texts,
  scenery: texts,
  dice: z.array(z.object({ verb: z.string(), moves: texts })),
  odds: z.array(
    z.object({
      play: natural,
      step: natural,
      games: natural,
      reached: natural,
      opening: z.string(),
      counts: z.record(z.string(), z.record(z.string(), natural)),
    }),
  ),
  steps: z.array(stepSchema),
  plays: z
    .array(
      z.object({
        seed: z.int(),
        setup: z.custom<Json>().optional(),
        setupHash: z.string().optional(),
        steps: texts.min(1),
      }),
    )
    .min(1),
  pictures: z
    .array(
      z.object({
        play: natural,
        step: natural,
        unsteady: z.string(),
        byChance: z.string().optional(),
        rolls: z.int().optional(),
        draws: natural.optional(),
        shows: textsByKey,
        webp: z.base64(),
      }),
    )
    .optional(),
});

type StoredStep = z.output<typeof stepSchema>;

export interface BaselineFile {
  path: string;
  shownAs: string;
  /** How to accept the game as it is, such as `run with -u`. */
  accept: string;
  /** A setup may hold a password, so only those given in `from` are written out. Those of tasks are stored as a hash. */
  setups: { own: Json | undefined; given: (Json | undefined)[]; declared: (Json | undefined)[] };
}

const hashOf = (setup: Json | undefined): string => digest(redactJson(setup));

function storedSetup(setup: Json | undefined, { own, given }: BaselineFile['setups']): object {
  const hash = hashOf(setup);
  if (hash === hashOf(own)) return {};
  return given.some((other) => hashOf(other) === hash) ? { setup } : { setupHash: hash };
}

export function baselineText(
  baseline: Baseline,
  { setups }: BaselineFile,
  about: RouteOwner & { game: string; title: string },
): string {
  const { routes, ignored, clocks, scenery, dice, odds, plays } = baseline;
  const stored = new Map<string, StoredStep>();
  const variants = new Map<string, number>();
  const whole: NamedStep[] = [];
  const nameOf = (step: PlayStep): string => {
    const key = canonical(storedStep(step));
    if (!stored.has(key)) {
      const variant = (variants.get(step.label) ?? 0) + 1;
      variants.set(step.label, variant);
      const name = `${step.label} #${variant}`;
      const entry = shortestEntry(step, whole);
      if (!entry.like) whole.push({ name, step });
      stored.set(key, { ...entry, name });
    }
    return (stored.get(key) as StoredStep).name;
  };
  const named = plays.map(({ seed, setup, steps }) => ({
    seed,
    ...storedSetup(setup, setups),
    steps: steps.map(nameOf),
  }));
  const byLabel = (a: StoredStep, b: StoredStep): number =>
    Number(labelInName(a) > labelInName(b)) - Number(labelInName(a) < labelInName(b));
  return lineByLine({
    ...redactJson({
      version: BASELINE_VERSION,
      ...about,
      routes,
      ignored,
      clocks,
      scenery,
      dice: Object.entries(dice).map(([verb, moves]) => ({ verb, moves })),
      odds: odds.map(({ play, ...rest }) => ({ of: play.steps[rest.step]?.label, play: plays.indexOf(play), ...rest })),
      steps: [...stored.values()].sort(byLabel),
      plays: named,
    }),
    // A picture's bytes could by chance read as an encoded secret.
    pictures: baseline.pictures?.map(({ play, webp, ...rest }) => ({
      play: plays.indexOf(play),
      ...redactJson(rest),
      webp,
    })),
  });
}

/** Undefined if there is none. */
export function loadBaseline(file: BaselineFile): Baseline | undefined {
  const { path, shownAs, accept } = file;
  try {
    const data = readStored(path, shownAs, BASELINE_VERSION);
    return data && fromStored(parseOrExplain(fileSchema, data, shownAs, 'store'), file);
  } catch (error) {
    if (!isTaskError(error, 'store')) throw error;
    throw new TaskError('store', `${error.message} To make it again, delete it and ${accept}.`, { cause: error.cause });
  }
}

function fromStored(
  { steps, plays: stored, dice, odds, pictures = [], ...rest }: z.output<typeof fileSchema>,
  { shownAs, setups }: BaselineFile,
): Baseline {
  const found = <Item>(item: Item | undefined, what: string): Item => {
    if (item === undefined) throw damaged(shownAs, `names ${what}, which it does not hold`);
    return item;
  };
  const byName = new Map<string, PlayStep>();
  for (const step of steps) {
    const like = step.like === undefined ? undefined : found(byName.get(step.like), `the step "${step.like}"`);
    byName.set(step.name, recordedStep(step, like));
  }
  const plays = stored.map(
    ({ seed, setup, setupHash, steps }): StoredPlay => ({
      seed,
      setup: setupHash ? setups.declared.find((one) => hashOf(one) === setupHash) : (revealJson(setup) ?? setups.own),
      steps: steps.map((name) => found(byName.get(name), `the step "${name}"`)),
    }),
  );
  for (const { play, step } of [...odds, ...pictures]) found(plays[play]?.steps[step], `step ${step} of play ${play}`);
  const playable = plays.filter(({ setup }, index) => setup !== undefined || !stored[index]?.setupHash);
  return {
    ...rest,
    dice: Object.fromEntries(dice.map(({ verb, moves }) => [verb, moves])),
    odds: odds
      .map((entry) => ({ ...entry, play: plays[entry.play] as StoredPlay }))
      .filter(({ play }) => playable.includes(play)),
    pictures: pictures
      .map((entry) => ({ ...entry, play: plays[entry.play] as StoredPlay }))
      .filter(({ play }) => playable.includes(play)),
    plays: playable,
    lost: plays.length - playable.length,
  };
}

const labelInName = ({ name }: StoredStep): string => name.replace(/ #\d+$/, '');

interface NamedStep {
  name: string;
  step: PlayStep;
}

/** A step in full, or by how it differs from one of the same action, if that is much shorter. */
function shortestEntry(step: PlayStep, whole: NamedStep[]): StoredStep {
  const lengthOf = (entry: StoredStep): number => JSON.stringify(entry).length * (entry.like ? WORTH_A_REFERENCE : 1);
  const entries = whole.filter((other) => other.step.label === step.label).map((like) => storedStep(step, like));
  return entries.reduce((best, entry) => (lengthOf(entry) < lengthOf(best) ? entry : best), storedStep(step));
}

function storedStep(step: PlayStep, like?: NamedStep): StoredStep {
  const { move, varies } = step;
  const base = like?.step;
  const isOwn = (key: string): boolean =>
    step.facts.get(key) !== base?.facts.get(key) || !varies?.has(key) !== !base?.varies?.has(key);
  const facts = new Map([...step.facts].filter(([key]) => isOwn(key)));
  const inherited = new Set([...(base?.facts.keys() ?? []), ...(base?.varies ?? [])]);
  const not = [...inherited].filter((key) => isOwn(key) && !facts.has(key)).sort();
  const marked = (key: string, text: string): string =>
    varies?.has(key) ? BY_CHANCE + text : text.replace(/^[~\\]/, '\\$&');
  const entries = [...facts].sort(([a], [b]) => (a < b ? -1 : 1));
  const did = entries.filter(([key]) => isPath(key) || !key.includes(' '));
  const says = [...facts].filter(([key]) => key.startsWith(SAYS));
  const offers = entries.filter(([key]) => key.startsWith(OFFERS));
  const may = [...(varies ?? [])].filter((key) => isOwn(key) && !facts.has(key)).sort();
  const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const { kind, ...params } = move.do;
  return JSON.parse(
    JSON.stringify({
      name: '',
      ...move,
      do: { kind, ...JSON.parse(canonical(params)) },
      like: like?.name,
      not: orNone(not),
      did: orNone(did) && Object.fromEntries(did.map(([key, value]) => [key, marked(key, value)])),
      says: orNone(says.map(([key, value]) => marked(key, value))),
      offers: orNone(offers.map(([key, value]) => marked(key, `${value} ${key.slice(OFFERS.length)}`))),
      may: orNone(may),
      rare: varies ? undefined : true,
    }),
  );
}

function recordedStep(stored: StoredStep, like: PlayStep | undefined): PlayStep {
  const { name: _name, like: _like, not = [], did = {}, says = [], offers = [], may = [], rare, ...move } = stored;
  const facts: StepFacts = new Map([...(like?.facts ?? [])].filter(([key]) => !not.includes(key)));
  const varies = new Set([...[...(like?.varies ?? [])].filter((key) => !not.includes(key)), ...may]);
  const add = (marked: string, entryOf: (text: string) => [key: string, value: string]): void => {
    const [key, value] = entryOf(marked.replace(/^[~\\]/, ''));
    facts.set(key, value);
    if (marked.startsWith(BY_CHANCE)) varies.add(key);
    else varies.delete(key);
  };
  for (const [key, marked] of Object.entries(did)) add(marked, (value) => [key, value]);
  for (const marked of says) add(marked, (text) => [sentenceKey(text.split('\n')[0] as string), text]);
  for (const marked of offers) {
    add(marked, (text) => [OFFERS + text.slice(text.indexOf(' ') + 1), text.slice(0, text.indexOf(' '))]);
  }
  return { move: revealJson(move), label: labelInName(stored), facts, varies: rare ? undefined : varies };
}
