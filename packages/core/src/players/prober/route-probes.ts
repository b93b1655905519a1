import { actionText, RELOAD, type Step, stepsTo } from '../../contract/step.ts';
import { replay } from '../../replay/replay.ts';
import { type Move, movesTo } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';
import type { Explorer } from './explorer.ts';

/** One variation of the route: from one of its steps, these moves in place of the rest. */
export interface Variation<State> {
  habit: string;
  from: Step<State>;
  moves: Move[];
}

const MOST_OF_A_HABIT = 40;
const FEW_OF_MANY = 4;

/** Variations of the route that worked, taking each habit in turn and the likeliest of each first. */
export function* variationsOf<State>(
  session: Session<State>,
  explorer: Explorer<State>,
  last: Step<State>,
): Generator<Variation<State>> {
  const { perception } = session;
  const steps = stepsTo(last);
  const moves = movesTo(session, last);
  const stepAt = (index: number): Step<State> => steps[index] as Step<State>;
  const before = (index: number): Step<State> => stepAt(index).before as Step<State>;
  const labels = moves.map(({ meaning }) => actionText(meaning));
  const errands = [...moves.keys()].filter(
    (index) => !moves[index]?.travel && perception.effects(stepAt(index)).changes.length > 0,
  );
  const lasts = errands.filter((index) => labels.lastIndexOf(labels[index] as string) === index).reverse();
  const isRepeated = (index: number): boolean => labels.indexOf(labels[index] as string) < index;
  // A game that hides what is not yet allowed may still allow it.
  const insisting = (rest: Move[]): Move[] =>
    last.actions && session.unoffered.worthTrying
      ? rest.map((move) => (move.travel ? move : { ...move, offered: false, forced: true }))
      : rest;

  function* skipping(habit: string, indexes: number[]): Generator<Variation<State>> {
    for (const index of indexes) {
      if (index < moves.length - 1) yield { habit, from: before(index), moves: insisting(moves.slice(index + 1)) };
    }
  }

  function* doubling(): Generator<Variation<State>> {
    for (const index of lasts) yield { habit: 'one more', from: stepAt(index), moves: moves.slice(index) };
  }

  function* reordering(): Generator<Variation<State>> {
    for (const [at, index] of errands.entries()) {
      const next = errands[at + 1];
      if (next === undefined || labels[index] === labels[next]) continue;
      const swapped = [moves[next], moves[index]] as Move[];
      yield { habit: 'reorder', from: before(index), moves: [...swapped, ...moves.slice(next + 1)] };
    }
  }

  /** The most novel other thing to do, in place of a step or before it. */
  function* detours(habit: string, instead: boolean): Generator<Variation<State>> {
    for (const index of lasts) {
      const taken = explorer.novelty.lastChoice(stepAt(index));
      const option = explorer.options(before(index)).find(({ choice }) => {
        if (choice === taken || choice.faults > 0) return false;
        if (!instead) return choice.worked > choice.endings;
        return choice.verb === taken?.verb || choice.words.some((word) => taken?.words.includes(word));
      });
      if (!option) continue;
      const move = { action: option.action, meaning: perception.meaning(option.action, before(index)), offered: true };
      yield { habit, from: before(index), moves: [move, ...moves.slice(index + Number(instead))] };
    }
  }

  function* reloading(): Generator<Variation<State>> {
    for (const index of session.canReload ? lasts : []) {
      const reload = { action: RELOAD, meaning: RELOAD };
      yield { habit: 'save and load', from: before(index), moves: [reload, ...moves.slice(index)] };
    }
  }

  /** A way that took something to pass may not let the player through a second time. */
  function* turningBack(): Generator<Variation<State>> {
    const earned = new Set<string>();
    for (const [index, step] of steps.entries()) {
      const move = moves[index] as Move;
      const { gained, lost } = perception.effects(step);
      if (!move.travel) for (const { path } of gained) earned.add(path);
      if (!move.travel || !lost.some(({ path }) => earned.has(path))) continue;
      for (const action of session
        .offered(step)
        .filter(({ kind }) => kind === move.action.kind)
        .slice(0, FEW_OF_MANY)) {
        yield { habit: 'turn back', from: step, moves: [{ action, meaning: action, offered: true }, move] };
      }
    }
  }

  yield* turningBack();
  yield* skipping('skip one of many', lasts.filter(isRepeated).slice(0, FEW_OF_MANY));
  const habits = [
    skipping(
      'skip a step',
      lasts.filter((index) => !isRepeated(index)),
    ),
    detours('the other way', true),
    detours('interrupt and come back', false),
    doubling(),
    reloading(),
    reordering(),
  ];
  for (let round = 0; round < MOST_OF_A_HABIT; round++) {
    for (const habit of habits) {
      const { value } = habit.next();
      if (value) yield value;
    }
  }
}

export async function playVariation<State>(
  session: Session<State>,
  { habit, from, moves }: Variation<State>,
  reached: (step: Step<State>) => boolean,
): Promise<void> {
  await session.checkpoints.returnTo(from);
  if (session.current.fault) return;
  // After a reload that was refused, the rest is only the route again.
  const until = (step: Step<State>): boolean =>
    step.over || reached(step) || step.acceptedUnoffered || (step.passive && step.rejected);
  await replay(session, moves, { by: 'probe', reason: habit, navigate: true, until });
}
