import type { Action } from '@gametask/core/base';
import { messageOf } from '@gametask/core/base';
import { wander } from '../bugs/playtest.ts';
import type { Dice } from '../dice.ts';
import type { Blueprint } from '../rules/blueprint.ts';
import { allHold, Interpreter, read } from '../rules/interpret.ts';
import { routeTo, shortened, survey, type Visit } from '../rules/survey.ts';

const SURVEYS = 4;
const PLAYTEST_STEPS = 1200;

export type Review = { objection: string } | { objection?: undefined; route: Action[]; visits: Visit[] };

/** The rules lead's check of a clean game: its rules name only what exists, it can be won, and each task can be done. */
export function reviewGame(blueprint: Blueprint, dice: Dice): Review {
  const { rules, start, tasks } = blueprint;
  const repeated = rules.find(({ id }, at) => rules.findIndex((other) => other.id === id) !== at);
  if (repeated) return { objection: `two rules are named "${repeated.id}"` };
  try {
    for (const { when, needs, effects, upfront = [], say } of rules) {
      const paths = [...when, ...needs.map(({ test }) => test), ...effects, ...upfront].map(({ path }) => path);
      for (const path of [...paths, ...(say.match(/(?<=\{)[^}]*/g) ?? [])]) {
        if (!path.includes('.')) return { objection: `"${path}" is no path: a path has at least two parts` };
        read(path, start);
      }
    }
    const game = new Interpreter(blueprint);
    const visits = wander(game, dice.fork('playtest'), PLAYTEST_STEPS).flat();
    const crash = visits.map(({ from }) => from && game.step(from.visit.state, from.action).crash).find(Boolean);
    if (crash) return { objection: crash };
    let win = visits.find(({ state }) => game.hasWon(state));
    let objection = '';
    for (let round = 0; round < SURVEYS; round++) {
      const found = survey(game, dice.fork(round));
      visits.push(...found.visits);
      win = found.win ?? win;
      const undone = tasks.find(({ done }) => !visits.some(({ state }) => allHold(done, state)));
      if (win && !undone) return { visits, route: shortened(routeTo(win), (route) => game.wins(route)) };
      objection = win ? `no way was found to "${undone?.goal}"` : 'no way was found to win';
    }
    return { objection };
  } catch (error) {
    return { objection: messageOf(error) };
  }
}
