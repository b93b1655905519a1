import * as z from 'zod';
import type { WorldDefinition } from '../../engine/definition.ts';
import type { Blueprint, State } from './blueprint.ts';
import { Interpreter, read } from './interpret.ts';

const ANY_JSON = z.json();

/** A blueprint on the world engine, which checks and commits each turn that the rules propose. */
export function worldOf(blueprint: Blueprint): WorldDefinition {
  const game = new Interpreter(blueprint);
  const types = Object.keys(blueprint.start);
  return {
    name: blueprint.name,
    types: Object.fromEntries(types.map((type) => [type, ANY_JSON])),
    start: blueprint.start,
    agents: {
      rules: {
        may: { allow: types },
        propose(scene) {
          const { state, text, rejected, written, crash } = game.step(scene.state as State, scene.action);
          if (crash) throw new TypeError(crash);
          const changes = written.map((path) => ({ op: 'set' as const, path, value: read(path, state) }));
          return { narration: text, declined: rejected, changes };
        },
      },
    },
    describe: () => blueprint.intro,
    actions: (state) => game.offered(state as State),
    over: (state) => game.isOver(state as State),
  };
}
