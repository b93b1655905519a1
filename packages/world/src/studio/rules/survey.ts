import type { Action } from '@gametask/core/base';
import type { Dice } from '../dice.ts';
import type { Rule, State, Test } from './blueprint.ts';
import { evaluate, holds, type Interpreter, read, sizeOf } from './interpret.ts';

/** A state, and the way to it. */
export interface Visit {
  state: State;
  depth: number;
  from?: { visit: Visit; action: Action };
}

/** The states that were reached with one set of rules fired, and what has been seen among them. */
interface Stage {
  fired: Set<Rule>;
  queue: Visit[];
  seen: Set<string>;
  /** For each rule not yet fired, how nearly its tests have held. */
  wanted: { tests: Test[]; best: number }[];
}

const MAX_STATES = 6000;
const EXPANSIONS_A_STAGE = 150;

export function routeTo(last: Visit): Action[] {
  const route: Action[] = [];
  for (let { from } = last; from; { from } = from.visit) route.push(from.action);
  return route.reverse();
}

/**
 * Searches a game with its rules in hand, until it has won or met its limit of states. Firing a new rule opens a new stage;
 * within a stage, a state is kept only if it holds a new value or comes nearer to some rule (width-based search).
 */
export function survey(game: Interpreter, dice: Dice): { visits: Visit[]; win?: Visit } {
  const { start, rules } = game.blueprint;
  const open = (fired: Set<Rule>, visit: Visit): Stage => {
    const waiting = rules.filter((rule) => !fired.has(rule));
    const wanted = waiting.map(({ when, needs }) => ({ tests: [...when, ...needs.map(({ test }) => test)], best: 0 }));
    return { fired, queue: [visit], seen: new Set(), wanted };
  };
  const visits: Visit[] = [{ state: start, depth: 0 }];
  const stages = [open(new Set(), visits[0] as Visit)];
  for (let expanded = 0; stages.length > 0 && visits.length < MAX_STATES; expanded++) {
    const stage = stages.at(-1) as Stage;
    const parent = stage.queue.shift();
    if (!parent || expanded > EXPANSIONS_A_STAGE) {
      stages.pop();
      expanded = 0;
      continue;
    }
    for (const action of dice.shuffled(game.offered(parent.state))) {
      const { state, written, fired, crash } = game.step(parent.state, action);
      if (crash || fired.length === 0) continue;
      const visit = { state, depth: parent.depth + 1, from: { visit: parent, action } };
      visits.push(visit);
      if (game.hasWon(state)) return { visits, win: visit };
      if (game.isOver(state)) continue;
      if (fired.some((rule) => !stage.fired.has(rule))) {
        stages.push(open(new Set([...stage.fired, ...fired]), visit));
        expanded = 0;
      } else if (isNew(stage, state, written)) stage.queue.push(visit);
    }
  }
  return { visits };
}

export function winningRoute(game: Interpreter, dice: Dice): Action[] | undefined {
  const { win } = survey(game, dice);
  return win && routeTo(win);
}

function isNew({ seen, wanted }: Stage, state: State, written: string[]): boolean {
  const known = seen.size;
  for (const entity of written) seen.add(`${entity}=${JSON.stringify(read(entity, state))}`);
  let nearer = false;
  for (const rule of wanted) {
    const nearness = rule.tests.reduce((sum, test) => sum + nearnessOf(test, state), 0);
    nearer ||= nearness > rule.best;
    rule.best = Math.max(rule.best, nearness);
  }
  return nearer || seen.size > known;
}

function nearnessOf(test: Test, state: State): number {
  if (holds(test, state)) return 1;
  const target = evaluate(test.value, state);
  return typeof target === 'number' ? 1 / (2 + Math.abs(target - sizeOf(read(test.path, state)))) : 0;
}

/** Leaves out runs of actions, long ones first, for as long as `works` holds. */
export function shortened(route: Action[], works: (route: Action[]) => boolean): Action[] {
  let best = route;
  for (const size of [32, 16, 8, 4, 3, 2, 1, 2, 1]) {
    for (let at = best.length - size; at >= 0; at -= Math.ceil(size / 4)) {
      if (at + size > best.length) continue;
      const shorter = best.toSpliced(at, size);
      if (works(shorter)) best = shorter;
    }
  }
  return best;
}
