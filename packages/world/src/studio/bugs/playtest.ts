import type { Dice } from '../dice.ts';
import { type Interpreter, keyOf } from '../rules/interpret.ts';
import { routeTo, type Visit } from '../rules/survey.ts';
import type { Tripwires } from './trigger.ts';

const STEPS_A_LIFE = 60;

/** Plays at random, leaning to actions that it has taken less often, and starts afresh now and then. */
export function wander(game: Interpreter, dice: Dice, steps: number): Visit[][] {
  const taken = new Map<string, number>();
  const lives: Visit[][] = [];
  for (let left = steps; left > 0; ) {
    let visit: Visit = { state: game.blueprint.start, depth: 0 };
    const life = [visit];
    lives.push(life);
    while (left-- > 0 && visit.depth < STEPS_A_LIFE) {
      const offered = game.offered(visit.state);
      if (offered.length === 0) break;
      const [one, other] = [dice.pick(offered), dice.pick(offered)];
      const action = (taken.get(keyOf(one)) ?? 0) <= (taken.get(keyOf(other)) ?? 0) ? one : other;
      taken.set(keyOf(action), (taken.get(keyOf(action)) ?? 0) + 1);
      const { state, crash } = game.step(visit.state, action);
      visit = { state, depth: visit.depth + 1, from: { visit, action } };
      life.push(visit);
      if (crash) break;
    }
  }
  return lives;
}

/**
 * How many bugs a short playtest runs into. It is told by the tripwires, not by gametask's oracles, so that the games
 * are not selected for the agent that they measure and do not change when that agent does.
 */
export function trialHunt(wires: Tripwires, dice: Dice, steps: number): number {
  const routes = wander(wires.game, dice, steps).map((life) => routeTo(life.at(-1) as Visit));
  return new Set(routes.flatMap((route) => wires.along(route).flat())).size;
}
