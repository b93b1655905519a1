import type { Build, Engine, ExampleGame } from '../catalogue.ts';
import { bugs, regressions, updates } from './bugs.ts';
import { createStation } from './game/engine.ts';
import type { StationState } from './game/world.ts';
import { defineStation } from './station.game.ts';
import { tasks } from './tasks.ts';

function checked(build: Build = {}): Build {
  const known = new Set([...bugs, ...updates, ...regressions].map(({ name }) => name));
  const unknown = [...(build.bugs ?? []), ...(build.updates ?? [])].filter((name) => !known.has(name));
  if (unknown.length > 0) throw new Error(`The station has no bug or update named ${unknown.join(', ')}`);
  return build;
}

export const stationCatalogue: ExampleGame<StationState> = {
  name: 'station',
  engine: (build): Engine<StationState> => createStation(checked(build)),
  define: (build) => defineStation(checked(build)),
  tasks,
  bugs,
  updates,
  regressions,
};
