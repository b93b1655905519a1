import * as z from 'zod';
import type { Json } from '../contract/game.ts';
import { isTaskError, TaskError } from '../lib/errors.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { damaged, lineByLine, readStored } from '../lib/stored-file.ts';
import { BASELINE_VERSION, digest, type RouteOwner } from '../session/test-files.ts';
import type { Baseline, StoredPlay } from './baseline.ts';
import { factLineSchema, packPlays, unpackPlays } from './packed-plays.ts';

const texts = z.array(z.string());
const textsByKey = z.record(z.string(), z.string());

const natural = z.int().nonnegative();

const fileSchema = z.object({
  routes: z.string(),
  ignored: texts,
  clocks: texts,
  scenery: texts,
  randomIds: z.array(z.object({ list: z.string(), except: texts })),
  dice: z.array(z.object({ verb: z.string(), moves: texts })),
  odds: z.array(
    z.object({
      games: natural,
      reached: natural,
      counts: z.record(z.string(), z.record(z.string(), natural)),
    }),
  ),
  facts: z.array(factLineSchema),
  starts: z.array(z.object({ seed: z.int(), setup: z.custom<Json>().optional(), setupHash: z.string().optional() })),
  plays: z.base64(),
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

/** `accepted` are the titles of the differences that led to this recording. Only a reviewer reads them. */
export function baselineText(
  baseline: Baseline,
  { setups }: BaselineFile,
  about: RouteOwner & { game: string; title: string },
  accepted: string[] = [],
): string {
  const { routes, ignored, clocks, scenery, randomIds = [], dice, odds, plays } = baseline;
  const startOf = ({ seed, setup }: StoredPlay): string => JSON.stringify({ seed, ...storedSetup(setup, setups) });
  const starts = [...new Set(plays.map(startOf))];
  const packed = packPlays({
    plays: plays.map((play) => ({ start: starts.indexOf(startOf(play)), steps: play.steps })),
    odds: odds.map(({ play, step, opening }) => ({ play: plays.indexOf(play), step, opening })),
  });
  return lineByLine({
    ...redactJson({
      version: BASELINE_VERSION,
      ...about,
      lastUpdate: accepted.length > 0 ? accepted.map((title) => ({ accepted: title })) : undefined,
      routes,
      starts: starts.map((start) => JSON.parse(start)),
      ignored,
      clocks,
      scenery,
      randomIds,
      dice: Object.entries(dice).map(([verb, moves]) => ({ verb, moves })),
      facts: packed.facts,
      odds: odds.map(({ play, step, games, reached, counts }) => ({
        of: play.steps[step]?.label,
        games,
        reached,
        counts,
      })),
    }),
    // Packed bytes, and a picture's, could by chance read as an encoded secret.
    plays: packed.plays,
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
  { facts, starts, plays: packed, dice, odds: counted, pictures = [], ...rest }: z.output<typeof fileSchema>,
  { shownAs, setups }: BaselineFile,
): Baseline {
  const found = <Item>(item: Item | undefined, what: string): Item => {
    if (item === undefined) throw damaged(shownAs, `names ${what}, which it does not hold`);
    return item;
  };
  const unpacked = unpackPlays(facts, packed, shownAs);
  const stored = unpacked.plays.map(({ start, steps }) => ({ ...found(starts[start], `start ${start}`), steps }));
  const odds = unpacked.odds.map((place, index) => ({ ...place, ...found(counted[index], `odds ${index}`) }));
  const plays = stored.map(
    ({ seed, setup, setupHash, steps }): StoredPlay => ({
      seed,
      setup: setupHash ? setups.declared.find((one) => hashOf(one) === setupHash) : (revealJson(setup) ?? setups.own),
      steps,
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
