import type { Action } from '@gametask/core/base';
import type { Dice } from '../dice.ts';
import type { Blueprint, Rule } from '../rules/blueprint.ts';
import { allHold, Interpreter } from '../rules/interpret.ts';
import { routeTo, shortened, type Visit, winningRoute } from '../rules/survey.ts';
import { DIFFICULTIES, type Difficulty, MUTATORS } from './mutators.ts';
import { type Bug, differ, Tripwires, withBugs } from './trigger.ts';

const TRIES = 80;
const SITES_A_MUTATOR = 4;
const WITNESSES = 4;
/** A bug that takes more actions than this to reach is one grade harder. */
const DEEP = 15;

export interface Planted {
  bugs: Bug[];
  /** Wins the game with all its bugs in. */
  route: Action[];
}

/**
 * Plants up to `count` bugs, drawing each mutator as often as any other and then one of its sites. A mutant is kept if
 * some play shows it, the earlier bugs still show, and the game can still be won.
 */
export function plant(clean: Blueprint, visits: Visit[], route: Action[], count: number, dice: Dice): Planted {
  const nearestFirst = visits.toSorted((a, b) => a.depth - b.depth);
  let planted: Planted = { bugs: [], route };
  for (let tries = 0; planted.bugs.length < count && tries < TRIES; tries++) {
    const [kind, { difficulty, mutants }] = dice.pick(Object.entries(MUTATORS));
    const sites = clean.rules
      .filter(({ id }) => !planted.bugs.some(({ rule }) => rule.id === id))
      .flatMap((rule) => mutants(rule, clean, dice).map((mutant) => ({ rule, ...mutant })));
    for (const { rule, change, fault } of dice.shuffled(sites).slice(0, SITES_A_MUTATOR)) {
      const id = `${clean.name}#${planted.bugs.length + 1}`;
      const bug: Bug = {
        id,
        kind,
        difficulty,
        description: `"${rule.id}" ${fault}.`,
        repro: [],
        rule: { ...rule, ...change },
      };
      const wires = new Tripwires(clean, [...planted.bugs, bug]);
      const shows = (which: string) => (repro: Action[]) =>
        wires.along(repro)[repro.length - 1]?.includes(which) === true;
      if (!planted.bugs.every((earlier) => shows(earlier.id)(earlier.repro))) continue;
      const witness = witnesses(clean, bug.rule, nearestFirst).find(shows(id));
      const winning =
        witness && (wires.game.wins(planted.route) ? planted.route : winningRoute(wires.game, dice.fork(id)));
      if (!witness || !winning) continue;
      const repro = shortened(witness, shows(id));
      planted = { bugs: [...planted.bugs, { ...bug, repro, difficulty: graded(difficulty, repro) }], route: winning };
      break;
    }
  }
  return planted;
}

function graded(difficulty: Difficulty, repro: Action[]): Difficulty {
  return DIFFICULTIES[DIFFICULTIES.indexOf(difficulty) + Number(repro.length > DEEP)] ?? 'hard';
}

/** Routes through the clean game whose last step the mutant would change. */
function witnesses(clean: Blueprint, mutant: Rule, visits: Visit[]): Action[][] {
  const [right, wrong] = [new Interpreter(clean), new Interpreter(withBugs(clean, [{ rule: mutant }]))];
  const found: Action[][] = [];
  for (const visit of visits) {
    const { action } = mutant;
    // A move is tried in every known state; a reaction, on the step that led to it.
    const step = action ? allHold(mutant.when, visit.state) && { visit, action } : visit.from;
    if (!step || !differ(right.step(step.visit.state, step.action), wrong.step(step.visit.state, step.action)))
      continue;
    if (found.push([...routeTo(step.visit), step.action]) === WITNESSES) break;
  }
  return found;
}
