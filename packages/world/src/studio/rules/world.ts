import type { Game, Json, Observation } from '@gametask/core/base';
import * as z from 'zod';
import type { WorldDefinition } from '../../engine/definition.ts';
import { advance, begin, type Moment, restore } from '../../engine/moment.ts';
import type { Blueprint, State } from './blueprint.ts';
import { Interpreter, read } from './interpret.ts';

const ANY_JSON = z.json();

/** A blueprint on the world engine, which checks and commits each turn that the rules propose. */
function worldOf(blueprint: Blueprint): WorldDefinition {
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
    actions: (state) => game.offered(state as State),
    over: (state) => game.isOver(state as State),
  };
}

/** Unlike `worldGame`, it shows nothing of the engine's own checks, which would give bugs away. */
export function gameOf(blueprint: Blueprint): Game<State> {
  const world = worldOf(blueprint);
  let now = begin(world);
  const goTo = (moment: Moment): Observation<State> => {
    now = moment;
    const { state, narration, rejected, turn } = moment;
    const text = turn === 0 ? blueprint.intro : narration;
    return { state: state as State, text, rejected, actions: world.actions?.(state), over: world.over?.(state) };
  };
  return {
    reset: () => goTo(begin(world)),
    act: (action) => goTo(advance(world, now, action) as Moment),
    save: () => now as unknown as Json,
    load: (saved) => goTo(restore(world, saved)),
  };
}
