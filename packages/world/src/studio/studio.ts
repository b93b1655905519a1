import { modelSettings, parseOrExplain, section } from '@gametask/core/base';
import { ModelClient } from '@gametask/core/engine';
import * as z from 'zod';
import { Dice } from './dice.ts';
import { GENRES } from './genres/index.ts';
import type { Genre } from './genres/workshop.ts';
import { produce, type StudioGame } from './team/producer.ts';

const optionsSchema = section({
  seed: z.int().nonnegative().default(1),
  games: z.int().min(1).max(600).default(30),
  /** The default is all six, in turn. */
  genre: z.enum(GENRES.map(({ name }) => name)).optional(),
  /** What the games should be about. With no model it only becomes their premise. */
  concept: z.string().min(1).max(300).optional(),
  /** A game grows until a trial hunt runs into this many bugs. */
  threshold: z.int().min(0).max(8).default(2),
  /** As the `model` setting. Without a name, seeded generators fill every role. */
  model: modelSettings.model,
});

export type StudioOptions = z.input<typeof optionsSchema>;

/** Makes games with known bugs. With no model, a game depends only on the seed and its name. */
export async function generateGames(options: StudioOptions = {}): Promise<StudioGame[]> {
  const {
    seed,
    games,
    genre: only,
    concept,
    threshold,
    model: settings,
  } = parseOrExplain(optionsSchema, options, 'the studio');
  const model = settings.name ? new ModelClient(settings) : undefined;
  const genres = GENRES.filter(({ name }) => !only || name === only);
  const made: StudioGame[] = [];
  for (let index = 0; index < games; index++) {
    const [genre, ordinal] = [genres[index % genres.length] as Genre, Math.floor(index / genres.length)];
    const name = `${genre.name}-${ordinal + 1}`;
    // Thirty games start with 126 bugs.
    const bugs = ordinal % 5 === 4 ? 5 : 4;
    made.push(
      await produce({ name, genre, ordinal, concept, bugs, threshold, model, dice: new Dice(`${seed}/${name}`) }),
    );
  }
  return made;
}
