import type { ExampleGame } from '../examples/catalogue.ts';
import { realmCatalogue } from '../examples/realm/catalogue.ts';
import { stationCatalogue } from '../examples/station/catalogue.ts';

/** The example games that every benchmark plays. Their states differ, and no benchmark looks inside one. */
export const games = [realmCatalogue, stationCatalogue] as ExampleGame<unknown>[];
